#pragma once

#include "scene/clashes/covering.hpp"
#include "scene/clashes/part.hpp"

namespace boxen::detail {

/// How a pair is measured: in double, and scaled so that no product overflows.
struct Gauge {
    Hairline hairline;
    double tolerance;  // at least the default
    double error;      // by which a sample may miss the triangle that it was taken of

    template <Real T>
    static Gauge of(const Part<T>& a, const Part<T>& b, double tolerance) noexcept;

    template <Real T>
    [[nodiscard]] Vec3d scaled(const Vec3<T>& point) const noexcept {
        return widen(point) * hairline.scale;
    }
    template <Real T>
    [[nodiscard]] Triangled scaled(const Triangle<T>& t) const noexcept {
        return {scaled(t.a), scaled(t.b), scaled(t.c)};
    }
    template <Real T>
    [[nodiscard]] Boxd scaled(const Box<T>& box) const noexcept {
        return {scaled(box.min), scaled(box.max)};
    }
    template <Real T>
    [[nodiscard]] Vec3<T> in_world(const Vec3d& point) const noexcept {
        const Vec3d end{largest<T>, largest<T>, largest<T>};
        return narrow<T>(clamp(point / hairline.scale, Boxd{-end, end}));
    }
};

/// A point, and what is nearest to it on the boundary of a part.
struct Sounding {
    Vec3d point;
    Vec3d foot;
    double depth = 0;  // the distance; negative if the point is known to be outside
    Triangled triangle;
};

/// Measures from points to one part, in the coordinates of a Gauge.
template <Real T>
class Probe {
public:
    Probe(const Part<T>& its_part, const Gauge& gauge, Meter& meter)
        : part(its_part), boundary(part.test.mesh()), faces_(part.boundary(meter)), gauge_(gauge), meter_(meter) {
        if (&faces_ != &part.instance.walked()) boundary = {{faces_.view, boundary.placement}};
    }

    [[nodiscard]] Sounding nearest(const Vec3d& point) const;
    [[nodiscard]] bool holds(const Vec3d& point) const { return part.test.contains(gauge_.in_world<T>(point), meter_); }
    [[nodiscard]] Sounding sound(const Vec3d& point) const {
        Sounding found = nearest(point);
        if (found.depth > 0 && !holds(found.point)) found.depth = -found.depth;
        return found;
    }
    /// Far more than covering a polygon by its triangles takes.
    [[nodiscard]] std::size_t most_samples() const noexcept { return 1024 + 64 * part.instance.mesh().size(); }

    const Part<T>& part;
    WeightedMesh<T> boundary;

private:
    const MeshData<T>& faces_;
    Gauge gauge_;
    Meter& meter_;
};

/// True if each boundary lies within the tolerance of the other; false if some of one is half as far again.
template <Real T>
bool are_duplicates(const Part<T>& a, const Part<T>& b, const Gauge& gauge, Meter& meter);

}  // namespace boxen::detail
