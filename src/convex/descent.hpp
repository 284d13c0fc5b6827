#pragma once

// The method of Gilbert, Johnson and Keerthi in plain arithmetic. It may go astray, so it is trusted only for what can
// be checked: a plane that the whole difference lies beyond, and a blend of its vertices.

#include "convex/difference.hpp"

namespace boxen::detail {

/// A point of each core from its anchor, and the way from the first to the second, in the difference's unit.
struct CorePoints {
    Vec3d on_a;
    Vec3d on_b;
    Vec3d way;
};

struct Simplex {
    DifferenceVertex vertices[4];
    int size;

    /// At about the point of its affine hull that is nearest to the origin, but always within it, or NaN.
    [[nodiscard]] CorePoints blend(const MinkowskiDifference& difference) const noexcept;
    /// True only if the true vertices have the origin between them.
    [[nodiscard]] bool surely_holds_origin() const noexcept;
};

class Descent {
public:
    explicit Descent(const MinkowskiDifference& difference);

    /// False once it can get no nearer. That is so after a bounded number of steps.
    bool step();

    [[nodiscard]] const Simplex& simplex() const noexcept { return simplex_; }
    /// About its distance from the origin, squared.
    [[nodiscard]] double square() const noexcept { return square_; }
    /// All of the difference is at least so high along that unit vector, which is the last one tried.
    [[nodiscard]] double height() const noexcept { return height_; }
    [[nodiscard]] const Vec3d& normal() const noexcept { return normal_; }

private:
    void keep(const DifferenceVertex& a) noexcept;
    void keep(const DifferenceVertex& a, const DifferenceVertex& b) noexcept;
    void keep(const DifferenceVertex& a, const DifferenceVertex& b, const DifferenceVertex& c) noexcept;
    void keep(const DifferenceVertex& a, const DifferenceVertex& b, const DifferenceVertex& c,
              const DifferenceVertex& d) noexcept;

    const MinkowskiDifference& difference_;
    Simplex simplex_;
    Vec3d toward_;  // its nearest point
    double square_;
    Vec3d normal_;
    double height_ = -largest<double>;
    int steps_left_ = 64;
};

}  // namespace boxen::detail
