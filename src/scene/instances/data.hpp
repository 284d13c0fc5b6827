#pragma once

#include "boxen/scene.hpp"
#include "bvh/dynamic/dynamic_bvh.hpp"
#include "bvh/traverse/rays/local_frame.hpp"
#include "mesh/solid/boundary.hpp"
#include "mesh/storage/data.hpp"

namespace boxen::detail {

template <Real T>
class Instance {
public:
    Instance() noexcept = default;
    /// Throws unless the matrix is finite and affine.
    Instance(const Mesh<T>& mesh, const Mat4<T>& matrix);

    [[nodiscard]] const Mesh<T>& mesh() const noexcept { return mesh_; }
    [[nodiscard]] const Mat4<T>& matrix() const noexcept { return baked_ ? baked_->matrix : placement_.matrix; }

    /// What queries walk.
    [[nodiscard]] BOXEN_HOT PlacedMesh<T> placed() const noexcept { return {view_, &placement_}; }
    [[nodiscard]] BOXEN_HOT const MeshView<T>& view() const noexcept { return view_; }
    [[nodiscard]] BOXEN_HOT const Placement<T>& placement() const noexcept { return placement_; }
    /// Usable only if the mesh is of Ordinary size, both in its own space and in the world.
    [[nodiscard]] BOXEN_HOT const LocalFrame<T>& frame() const noexcept { return frame_; }
    [[nodiscard]] const MeshData<T>& walked() const noexcept;
    [[nodiscard]] Triangle<T> triangle(Index index) const noexcept { return placement_(walked().triangle(index)); }

    /// The sign of the matrix's determinant.
    [[nodiscard]] int handedness() const noexcept { return handedness_; }
    /// Turns the normal of a placed triangle back if the matrix mirrors. No component becomes -0.
    BOXEN_HOT void keep_outside(Vec3<T>& normal) const noexcept {
        if (handedness_ < 0) normal = Vec3<T>{} - normal;
    }

    /// A box around it that is quick to find, and the smallest.
    [[nodiscard]] Box<T> loose_bounds() const noexcept;
    [[nodiscard]] Box<T> bounds() const noexcept;

    /// What an inside test needs of an open mesh as it is placed.
    struct OpenSolid {
        Boundary<T> boundary;
        Box<T> bounds;
    };

    Once<OpenSolid> open_solid;

private:
    /// Where placing may overflow, it is done once, so that the walks need no case for that.
    struct Baked {
        Mesh<T> mesh;
        Mat4<T> matrix;
    };

    MeshView<T> view_;
    LocalFrame<T> frame_;
    Placement<T> placement_;
    int handedness_ = 1;
    Mesh<T> mesh_;
    std::shared_ptr<const Baked> baked_;
};

template <Real T>
struct SceneData {
    std::vector<Instance<T>> instances;  // a removed one is empty
    DynamicBvh<T> tree;                  // of their loose bounds
    IndexSet removed;
    bool may_have_mirrored = false;  // false until an instance is

    /// Throws unless it is present.
    [[nodiscard]] const Instance<T>& at(std::size_t instance) const;
    [[nodiscard]] Box<T> bounds() const noexcept;
    /// Calls f(instance) for at least those whose loose bounds meet the shape, until it returns false.
    void for_instances_near(const Shape<T>& shape, Meter& meter, FunctionRef<bool(Index)> f) const;
};

template <Real T>
const SceneData<T>& data_of(const Scene<T>& scene) noexcept {
    return scene.data_ ? *scene.data_ : blank<SceneData<T>>();
}

}  // namespace boxen::detail
