#include "mesh/pairs/fans.hpp"

namespace boxen::detail {
namespace {

/// True if the whole box is surely on the side of the plane that the normal points to. Each of the three terms has two
/// roundings, and their sums two more. The mesh is of Ordinary size, and the normal at most 2.
template <Real T>
bool is_in_front(const Box<T>& box, const Vec3<T>& point, const Vec3d& normal) noexcept {
    double height = 0, size = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double term =
            normal[axis] * (widen(normal[axis] < 0 ? box.max[axis] : box.min[axis]) - widen(point[axis]));
        height += term;
        size += absolute(term);
    }
    return height > 5 * roundoff<double> * size + 16 * tiny<double>;
}

}  // namespace

template <Real T>
Fans<T>::Fans(const MeshView<T>& mesh, Meter& meter) {
    find_below(mesh, 0, std::nullopt, meter);
}

template <Real T>
std::optional<typename Fans<T>::Sector> Fans<T>::sector_around(const Vec3<T>& hub, const MeshView<T>& mesh,
                                                               const Node<T>& node, unsigned lane, Meter& meter) {
    Sector sector{hub, {}};
    const bool is_shared = mesh.bvh.all_below(node, lane, [&](Index leaf) {
        meter.add_steps(1);
        for (unsigned lanes = mesh.leaves[leaf].used(); lanes != 0;) {
            auto [a, b, c] = mesh.leaves[leaf].get(take_lowest(lanes));
            if (a != hub) std::swap(a, b == hub ? b : c);
            if (a != hub) return false;
            sector.rim.merge(b);
            sector.rim.merge(c);
        }
        return true;
    });
    return is_shared ? std::optional(sector) : std::nullopt;
}

template <Real T>
void Fans<T>::find_below(const MeshView<T>& mesh, Index index, const std::optional<Sector>& above, Meter& meter) {
    const Node<T>& node = mesh.bvh.node(index);
    for (unsigned lanes = node.used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        Triangle<T> first;
        mesh.bvh.all_below(node, lane, [&](Index leaf) { return first = mesh.leaves[leaf].get(0), false; });
        std::optional<Sector> sector = above ? sector_around(above->hub, mesh, node, lane, meter) : std::nullopt;
        for (const Vec3<T>& corner : {first.a, first.b, first.c}) {
            if (!sector) sector = sector_around(corner, mesh, node, lane, meter);
        }
        if (sector) {
            sectors_.resize(std::max<std::size_t>(sectors_.size(), place_of(index + 1, 0)));
            sectors_[place_of(index, lane)] = sector;
        }
        if (node.is_branch(lane)) find_below(mesh, mesh.bvh.index_of(mesh.bvh.child(node, lane)), sector, meter);
    }
}

template <Real T>
unsigned Fans<T>::narrow(Place own, Index node, unsigned lanes) const noexcept {
    if (std::max(own, place_of(node, 0)) >= sectors_.size() || !sectors_[own]) return lanes;
    const auto& [hub, rim] = *sectors_[own];
    const auto way_to = [from = widen(hub)](const Box<T>& box) {
        const Vec3d way = widen(box.min) / 2 + widen(box.max) / 2 - from;
        return way / square_root(dot(way, way) + tiny<double>);
    };
    const Vec3d way = way_to(rim);
    for (unsigned left = lanes; left != 0;) {
        const unsigned lane = take_lowest(left);
        const std::optional<Sector>& other = sectors_[place_of(node, lane)];
        if (!other || other->hub != hub) continue;
        const Vec3d normal = way - way_to(other->rim);
        lanes ^= unsigned{is_in_front(rim, hub, normal) && is_in_front(other->rim, hub, -normal)} << lane;
    }
    return lanes;
}

template class Fans<float>;
template class Fans<double>;

}  // namespace boxen::detail
