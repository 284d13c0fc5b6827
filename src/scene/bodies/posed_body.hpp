#pragma once

// A body in the world, and the tests of two.

#include "convex/mesh_search.hpp"
#include "scene/bodies/data.hpp"
#include "scene/instances/data.hpp"

namespace boxen::detail {

/// Most poses need no more than its box, so the rest is made when it is wanted.
template <Real T>
class PosedBody {
public:
    PosedBody(const PreparedBody<T>& own) noexcept : own_(&own) {}

    void pose(const Mat4<T>& matrix) noexcept {
        placement_ = Placement<T>(matrix);
        if (!is_empty()) box_ = PlacedBox(own_->box, placement_, own_->radius());
        has_convex_ = false;
        instance_.reset();
    }

    [[nodiscard]] bool is_empty() const noexcept { return own_->bounds.min.x > own_->bounds.max.x; }
    [[nodiscard]] bool is_convex() const noexcept { return own_->convex != nullptr; }
    [[nodiscard]] const PlacedBox& box() const noexcept { return box_; }
    [[nodiscard]] Vec3<T> sample() const noexcept { return placement_(own_->sample); }

    const ConvexData& convex() {
        if (!std::exchange(has_convex_, true)) convex_.set_image(*own_->convex, placement_.matrix);
        return convex_;
    }

    // For a mesh.

    [[nodiscard]] PlacedMesh<T> mesh() const noexcept { return {own_->mesh->view, &placement_}; }
    [[nodiscard]] Triangle<T> triangle(Index index) const noexcept { return placement_(own_->mesh->triangle(index)); }
    [[nodiscard]] const Solid<T>& solid() const noexcept { return *own_->solid; }
    const Instance<T>& instance() {
        return instance_ ? *instance_ : instance_.emplace(*own_->body.mesh(), placement_.matrix);
    }
    bool holds(const Vec3<T>& point, Meter& meter);

private:
    const PreparedBody<T>* own_;
    Placement<T> placement_;
    PlacedBox box_;
    bool has_convex_ = false;
    ConvexData convex_;
    std::optional<Instance<T>> instance_;
};

/// Neither body is empty.
template <Real T>
class BodyPairs {
public:
    explicit BodyPairs(Meter& meter) noexcept : meter_(meter), search_(meter) {}

    bool collide(PosedBody<T>& a, PosedBody<T>& b);
    /// It may give none if they are beyond the horizon.
    std::optional<Separation<T>> separation(PosedBody<T>& a, PosedBody<T>& b, double horizon, bool may_collide);

private:
    /// For pairs with a mesh. Unless it `is_wanted`, the point may be any.
    std::optional<Vec3<T>> common_point(PosedBody<T>& a, PosedBody<T>& b, bool is_wanted);
    std::optional<Vec3<T>> convex_within(const ConvexData& convex, PosedBody<T>& mesh);
    std::optional<Vec3<T>> one_mesh_within(PosedBody<T>& a, PosedBody<T>& b);

    Meter& meter_;
    ConvexSearch<T> search_;
    ConvexData parts_[2];
};

}  // namespace boxen::detail
