#include "mesh/solid/cuts.hpp"

#include "mesh/shapes/leaves.hpp"
#include "mesh/storage/scale.hpp"

namespace boxen::detail {
namespace {

Vec3d unit_along(const Vec3d& v) noexcept {
    return v * (1 / square_root(dot(v, v)));
}

/// Keeps the part of a segment where a value that has those numbers at its ends is not negative. False if there is
/// none.
bool clip(Vec3d& from, double at_from, Vec3d& to, double at_to) noexcept {
    if (at_from < 0 && at_to < 0) return false;
    if (at_from < 0 || at_to < 0) (at_from < 0 ? from : to) = zero_between(from, at_from, to, at_to);
    return true;
}

}  // namespace

// Turning a part rounds its vertices by a few u of the largest coordinate, and this file's arithmetic errs by some tens
// of u in double. Where that is much of the mesh's size, three roundings are left to step off a face.
template <Real T>
Hairline Hairline::of(const Box<T>& bounds, bool are_floats) noexcept {
    const double scale = unit_scale(bounds), reach = largest_coordinate(bounds) * scale;
    const double diagonal = length(widen(bounds.max) * scale - widen(bounds.min) * scale);
    const double usual = reach * (std::same_as<T, float> ? 0x1p-20 : 0x1p-46);
    const double width = minimum(usual, maximum(diagonal / 256, 3 * roundoff<T> * reach));
    return {scale, maximum(width, are_floats ? 0x1p-20 * minimum(reach, diagonal) : 0)};
}

template <Real T>
Facet<T>::Facet(const Triangle<T>& its_triangle, Hairline its_hairline) noexcept
    : triangle(its_triangle), hairline(its_hairline), corners{Vec3d{}, local(triangle.b), local(triangle.c)} {
    Vec3d longest = corners[2] - corners[1];
    for (const Vec3d& edge : {corners[1], corners[2]})
        longest = dot(edge, edge) > dot(longest, longest) ? edge : longest;
    const Vec3d product = cross(corners[1], corners[2]);
    const double square = dot(longest, longest);
    if (!(dot(product, product) > 4 * hairline.width * hairline.width * square)) return;
    // The product of a sliver has lost digits. Set square to the longest edge, it errs only across the sliver.
    normal = unit_along(product - longest * (dot(product, longest) / square));
}

template <Real T>
Vec3d Facet<T>::local(const Vec3<T>& point) const noexcept {
    return widen(point) * hairline.scale - widen(triangle.a) * hairline.scale;
}

template <Real T>
Vec3<T> Facet<T>::in_world(const Vec3d& point, double hairlines) const noexcept {
    return narrow<T>((widen(triangle.a) * hairline.scale + (point + normal * (hairlines * hairline.width))) /
                     hairline.scale);
}

Vec3d inner_point(Polygon polygon) noexcept {
    Vec3d sum;
    double total = 0, weight = 1;
    for (const Vec3d& corner : polygon) {
        sum += (corner - polygon[0]) * weight;
        total += weight;
        weight += 0.1234567 / weight;
    }
    return polygon[0] + sum * (1 / total);
}

template <Real T>
bool Cutter<T>::cut(Judge judge) {
    kept.items.clear();
    kept.offsets.assign(1, 0);
    return split(0, 0, judge);
}

/// The first few are a fair sample.
template <Real T>
bool Cutter<T>::is_tangled() const noexcept {
    const auto parts = [&](const Cut& line, const Cut& cut) {
        const double from = dot(line.across, cut.from) - line.level, to = dot(line.across, cut.to) - line.level;
        return minimum(from, to) < -8 * width_ && maximum(from, to) > 8 * width_;
    };
    const std::size_t sample = std::min<std::size_t>(cuts_.size(), 48);
    std::size_t crossings = 0;
    for (std::size_t i = 0; i < sample; ++i) {
        for (std::size_t k = 0; k < i; ++k)
            crossings += std::size_t{parts(cuts_[i], cuts_[k]) && parts(cuts_[k], cuts_[i])};
    }
    return crossings >= 4 && crossings * cuts_.size() > sample * sample / 2;
}

template <Real T>
void Cutter<T>::start(const Facet<T>& facet) {
    width_ = facet.hairline.width;
    corners_.assign(facet.corners.begin(), facet.corners.end());
    cuts_.clear();
    mesh_.placement == nullptr ? add_own_cuts(facet) : add_placed_cuts(facet);
    // An order that owes nothing to the tree, and is as good as random, which keeps the pieces few.
    const auto rank = [](const Cut& cut) {
        const std::uint64_t bits = to_bits(cut.from.x + 3 * cut.from.y + 7 * cut.from.z);
        return std::tuple((bits ^ bits >> 32) * 0x9E3779B97F4A7C15, cut.to.x, cut.to.y, cut.to.z, cut.level);
    };
    std::sort(cuts_.begin(), cuts_.end(), [&](const Cut& a, const Cut& b) { return rank(a) < rank(b); });
}

template <Real T>
void Cutter<T>::add_own_cuts(const Facet<T>& facet) {
    RaisedTriangle<T> raised{
        facet.triangle, narrow<T>(facet.normal), {}, narrow<T>(facet.hairline.width / facet.hairline.scale)};
    for (std::size_t i = 0; i < 3; ++i)
        raised.inward[i] = narrow<T>(unit_along(cross(facet.normal, facet.corners[(i + 1) % 3] - facet.corners[i])));
    near_.clear();
    kernels<MeshInsideKernels, T>().triangles_across(mesh_.own, raised, near_, meter_);
    meter_.add_steps(near_.size());
    for (const Place place : near_) {
        if (const int weight = mesh_.weight_of(mesh_.own.item_at(place)); weight != 0)
            add_cut(facet, mesh_.own.triangle_at(place), std::abs(weight));
    }
}

template <Real T>
void Cutter<T>::add_placed_cuts(const Facet<T>& facet) {
    const auto raised = [&](std::size_t i) { return facet.in_world(facet.corners[i], 1); };
    for_triangles_near<T>(mesh_, Triangle<T>{raised(0), raised(1), raised(2)}, meter_,
                          [&](const Triangle<T>& other, Index index) {
                              if (const int weight = mesh_.weight_of(index); weight != 0)
                                  add_cut(facet, other, std::abs(weight));
                          });
}

template <Real T>
void Cutter<T>::add_cut(const Facet<T>& facet, const Triangle<T>& other, int weight) {
    const double width = facet.hairline.width;
    const Vec3d points[3] = {facet.local(other.a), facet.local(other.b), facet.local(other.c)};
    double heights[3];
    for (int i = 0; i < 3; ++i) heights[i] = dot(points[i], facet.normal) - width;
    const int above = int{heights[0] > 0} + int{heights[1] > 0} + int{heights[2] > 0};
    if (above % 3 == 0) return;
    int lone = 0;
    while ((heights[lone] > 0) != (above == 1)) ++lone;
    const int second = next_axis(lone), third = next_axis(second);
    const Vec3d from = zero_between(points[lone], heights[lone], points[second], heights[second]);
    const Vec3d to = zero_between(points[lone], heights[lone], points[third], heights[third]);

    Cut cut{from, to, cross(to - from, facet.normal), 0, weight};
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3d &start = facet.corners[i], inward = cross(facet.normal, facet.corners[(i + 1) % 3] - start);
        if (!clip(cut.from, dot(inward, cut.from - start), cut.to, dot(inward, cut.to - start))) return;
    }
    // Such is the trace of a neighbour that has only that corner in common.
    for (const Vec3d& corner : facet.corners) {
        const auto is_near = [&](const Vec3d& end) { return dot(end - corner, end - corner) < 64 * width * width; };
        if (is_near(cut.from) && is_near(cut.to)) return;
    }
    if (!(dot(cut.across, cut.across) > 0x1p-20 * width * width)) return;
    cut.across = unit_along(cut.across);
    // A steep face is followed down to the facet itself, so that the pieces end just where it does.
    const int farthest = absolute(heights[second]) > absolute(heights[third]) ? second : third;
    const double shift = width * dot(cut.across, points[farthest] - points[lone]) / (heights[lone] - heights[farthest]);
    cut.level = dot(cut.across, from) + (absolute(shift) <= 8 * width ? shift : 0);
    cuts_.push_back(cut);
}

/// The piece and its cuts are the tops of the stacks, from those places on. True if all of it is kept.
template <Real T>
bool Cutter<T>::split(std::size_t first_corner, std::size_t first_cut, Judge judge) {
    const std::size_t end_corner = corners_.size(), end_cut = cuts_.size(), kept_before = kept.size();
    const auto piece = [&] { return Polygon(corners_).subspan(first_corner, end_corner - first_corner); };
    const auto beyond = [](const Cut& cut, const Vec3d& point) { return dot(cut.across, point) - cut.level; };
    const auto divides = [&](const Cut& cut) {
        double least = 0, most = 0;
        for (const Vec3d& corner : piece()) {
            least = minimum(least, beyond(cut, corner));
            most = maximum(most, beyond(cut, corner));
        }
        return least < -width_ && most > width_;
    };
    meter_.add_steps(1 + end_cut - first_cut);
    while (first_cut < end_cut && !divides(cuts_[first_cut])) ++first_cut;

    bool is_kept = true;
    if (first_cut == end_cut) {
        is_kept = judge(piece(), 0);
    } else {
        std::int64_t crossing_weight = 0;
        for (std::size_t i = first_cut; i < end_cut; ++i) crossing_weight += cuts_[i].weight;
        if (!judge(piece(), crossing_weight)) return false;
        const Cut line = cuts_[first_cut];
        for (const double side : {1.0, -1.0}) {
            corners_.reserve(std::bit_ceil(3 * end_corner));
            append_clipped(corners_, piece(), [&](const Vec3d& point) { return side * beyond(line, point); });
            for (std::size_t i = first_cut + 1; i < end_cut; ++i) {
                Cut cut = cuts_[i];
                if (clip(cut.from, side * beyond(line, cut.from), cut.to, side * beyond(line, cut.to)))
                    cuts_.push_back(cut);
            }
            is_kept &= split(end_corner, end_cut, judge);
            corners_.resize(end_corner);
            cuts_.resize(end_cut);
        }
    }
    if (!is_kept) return false;
    // It takes the place of its parts.
    kept.items.resize(kept.offsets[kept_before]);
    kept.offsets.resize(kept_before + 1);
    kept.items.insert(kept.items.end(), piece().begin(), piece().end());
    kept.offsets.push_back(kept.items.size());
    return true;
}

template Hairline Hairline::of(const Boxf&, bool) noexcept;
template Hairline Hairline::of(const Boxd&, bool) noexcept;
template struct Facet<float>;
template struct Facet<double>;
template class Cutter<float>;
template class Cutter<double>;

}  // namespace boxen::detail
