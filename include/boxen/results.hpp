#pragma once

// What queries over many boxes or triangles return.

#include "boxen/core/box.hpp"
#include "boxen/lists.hpp"

namespace boxen {

/// The entrance into box `index`.
template <Real T>
struct BoxHit {
    Index index = 0;
    T t = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const BoxHit&) const = default;
};

/// A hit on the caller's own primitive.
template <Real T>
struct ItemHit {
    Index index = 0;
    T t = 0;

    BOXEN_INLINE constexpr bool operator==(const ItemHit&) const = default;
};

/// The Contact with box `index`.
template <Real T>
struct BoxContact {
    Index index = 0;
    T t = 0;
    Vec3<T> normal;
    Box<T> box;

    BOXEN_INLINE constexpr bool operator==(const BoxContact&) const = default;
};

template <Real T>
struct Neighbor {
    Index index = 0;
    T distance = 0;

    BOXEN_INLINE constexpr bool operator==(const Neighbor&) const = default;
};

/// A hit on triangle `index`, at point = (1 - u - v) a + u b + v c.
/// `normal` is the unit vector along (b - a) x (c - a).
template <Real T>
struct MeshHit {
    Index index = 0;
    T t = 0;
    T u = 0;
    T v = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const MeshHit&) const = default;
};

/// The nearest point of triangle `index`, at point = (1 - u - v) a + u b + v c.
template <Real T>
struct MeshPoint {
    Index index = 0;
    T distance = 0;
    T u = 0;
    T v = 0;
    Vec3<T> point;

    BOXEN_INLINE constexpr bool operator==(const MeshPoint&) const = default;
};

/// Where a moving sphere or capsule stops, after t times its displacement, short of `point` on triangle `index`.
/// `normal` is the unit vector from there to the shape.
template <Real T>
struct MeshContact {
    Index index = 0;
    T t = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const MeshContact&) const = default;
};

/// How far a sphere or capsule gets as it slides, and what turned it aside or stopped it, in the order met. The `t` of
/// a contact is the share of the move that was used up by then.
template <Real T, class Contact = MeshContact<T>>
struct Slide {
    Vec3<T> displacement;
    std::vector<Contact> contacts;

    BOXEN_INLINE bool operator==(const Slide&) const = default;
};

/// Points on a mesh, and the triangle of each.
template <Real T>
struct Samples {
    std::vector<Vec3<T>> points;
    std::vector<Index> indices;

    BOXEN_INLINE bool operator==(const Samples&) const = default;
};

/// The nearest points of two surfaces, and the triangles that they lie on.
template <Real T>
struct Gap {
    Index index_a = 0;
    Index index_b = 0;
    T distance = 0;
    Vec3<T> point_a;
    Vec3<T> point_b;

    BOXEN_INLINE constexpr bool operator==(const Gap&) const = default;
};

using BoxHitf = BoxHit<float>;
using BoxHitd = BoxHit<double>;
using ItemHitf = ItemHit<float>;
using ItemHitd = ItemHit<double>;
using BoxContactf = BoxContact<float>;
using BoxContactd = BoxContact<double>;
using Neighborf = Neighbor<float>;
using Neighbord = Neighbor<double>;
using MeshHitf = MeshHit<float>;
using MeshHitd = MeshHit<double>;
using MeshPointf = MeshPoint<float>;
using MeshPointd = MeshPoint<double>;
using MeshContactf = MeshContact<float>;
using MeshContactd = MeshContact<double>;
using Slidef = Slide<float>;
using Slided = Slide<double>;
using Samplesf = Samples<float>;
using Samplesd = Samples<double>;
using Gapf = Gap<float>;
using Gapd = Gap<double>;

}  // namespace boxen
