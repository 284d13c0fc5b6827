// How far a surface reaches is found by branch and bound. Depth changes no faster than position, so one sample bounds a
// whole branch. A triangle is cut where the other surface crosses it, and its inner pieces are covered. Places where
// that found the surface inside are the seeds for the largest ball: one is raised on each, and the largest few are
// moved to where they can grow. A ball in a bar cannot see the wider place where two bars join, so the common box is
// then searched as the surfaces were, for a bounded time. All that only steers. What is reported rests on a single
// sample.

#include "scene/clashes/depth.hpp"

#include <queue>

#include "boxen/core/triangle_distance.hpp"
#include "mesh/solid/holes.hpp"
#include "scene/clashes/ascent.hpp"
#include "scene/clashes/rough_foot.hpp"

namespace boxen::detail {
namespace {

Slope slope_of(const Sounding& found) noexcept {
    const Vec3d way = found.point - found.foot;
    return {found.point, found.depth, way == Vec3d{} ? way : normalized(found.depth < 0 ? -way : way)};
}

template <Real T>
class DepthSearch {
public:
    DepthSearch(const Part<T>& a, const Part<T>& b, const Room& room, const Gauge& gauge, Meter& meter)
        : probes_{{a, gauge, meter}, {b, gauge, meter}},
          gauge_(gauge),
          meter_(meter),
          thickest_(room.thickness * gauge.hairline.scale),
          farthest_{room.reaches[0] * gauge.hairline.scale, room.reaches[1] * gauge.hairline.scale} {
        const Boxd of_a = gauge.scaled(a.bounds), of_b = gauge.scaled(b.bounds);
        common_ = {clamp(of_a.min, of_b), clamp(of_a.max, of_b)};
    }

    Intrusion<T> run() {
        if (thickest_ > limit() && probes_[0].holds(common_.center()) && probes_[1].holds(common_.center()))
            grow_ball(common_.center());
        for (side_ = 0; side_ < 2; ++side_) search_surface();
        if (thickest_ > limit()) search_balls();
        if (depth_ > gauge_.tolerance && 4 * widest_ > depth_) search_cells();
        return {narrow<T>(minimum(depth_ / gauge_.hairline.scale, widen(largest<T>))),
                {gauge_.in_world<T>(points_[0]), gauge_.in_world<T>(points_[1])}};
    }

private:
    static constexpr std::size_t most_seeds = 64;
    static constexpr std::size_t most_balls = 4;
    static constexpr int most_cells = 512;
    static constexpr int most_turns_in_holes = 8;

    enum class Kind : std::uint8_t { node, leaf, triangle };

    /// Of a tree.
    struct Lane {
        double promise;
        double ceiling;  // no point of it is deeper
        Kind kind;
        Index number;  // a triangle's is its place

        bool operator<(const Lane& other) const noexcept {
            return std::tie(promise, kind, number) < std::tie(other.promise, other.kind, other.number);
        }
    };

    /// A point of a surface that stands for some area, and the way into its own solid.
    struct Seed {
        Vec3d point;
        Vec3d inward;
        double area;
    };

    struct Ball {
        Vec3d center;
        double radius;
    };

    /// What is no deeper is not looked for.
    [[nodiscard]] double limit() const noexcept {
        return maximum(1.08 * depth_, 1.5 * gauge_.tolerance) + gauge_.error;
    }
    [[nodiscard]] static double at_least(double distance) noexcept {
        return distance * (1 - 4 * distance_tolerance<T>);
    }
    [[nodiscard]] const Probe<T>& other() const noexcept { return probes_[1 - side_]; }

    void search_surface() {
        const Part<T>& own = probes_[side_].part;
        surface_ = own.solid.has_sheet ? own.test.mesh() : probes_[side_].boundary;
        deepest_.reset();
        outer_.clear();
        Cutter<T> cutter(other().part.test.mesh(), meter_);
        std::priority_queue<Lane> lanes;
        const auto is_open = [&] { return maximum(farthest_[side_], thickest_) > limit(); };
        lanes.push({inf<double>(), inf<double>(), Kind::node, 0});
        while (!lanes.empty() && is_open()) {
            const Lane lane = lanes.top();
            lanes.pop();
            if (lane.ceiling <= limit()) continue;
            if (lane.kind == Kind::triangle) {
                search_triangle(lane.number, cutter);
            } else {
                lane.kind == Kind::leaf ? add_triangles(lane, lanes) : add_lanes(lane, lanes);
            }
        }
        if (may_enter_by_a_hole()) search_holes();
        if (deepest_) polish(deepest_->first, deepest_->second);
    }

    /// That is looked into only while no overlap is known.
    [[nodiscard]] bool may_enter_by_a_hole() const noexcept {
        return depth_ <= gauge_.tolerance && !other().part.test.changes_only_at_faces();
    }

    void search_holes() {
        std::vector<ShapeCell> cells;
        for (Index i = 0; i < outer_.size(); ++i) {
            if (is_valid(outer_[i].second)) cells.push_back({i, Boxd::from(hull(outer_[i].second)), true});
        }
        const auto nearest = [&](Index piece, const Vec3d& to) {
            return rough_foot(gauge_.scaled(outer_[piece].second), gauge_.scaled(to)) / gauge_.hairline.scale;
        };
        const auto triangle = [&](Index piece) { return outer_[piece].second; };
        for (int turn = 0; turn < most_turns_in_holes; ++turn) {
            const auto clearance = narrow<T>(limit() / gauge_.hairline.scale);
            const auto found =
                HoleSearches<T>::of_triangles(other().part.test, triangle, nearest, cells, clearance, meter_);
            if (!found) return;
            const Place place = outer_[found->shape].first;
            const Triangled t = gauge_.scaled(surface_.triangle_at(place));
            const Sounding start = other().sound(rough_foot(t, gauge_.scaled(found->point)));
            note_reach(start, t);
            polish(start, t);
            add_seed(place, start.point, thickest_);
        }
    }

    [[nodiscard]] int weight_at(Place place) const noexcept { return surface_.weight_of(surface_.own.item_at(place)); }

    /// Facing into its own solid. Where a cut so far in front of it is outside the other solid, or the cutter passes
    /// over some 8 such widths, no depth above the limit is lost.
    [[nodiscard]] Facet<T> facet_at(Place place) const noexcept {
        const int outward = weight_at(place) * probes_[side_].part.instance.handedness();
        const Triangle<T> triangle = as_weighted(surface_.triangle_at(place), -outward);
        const auto [a, b, c] = gauge_.scaled(triangle);
        const Vec3d product = cross(b - a, c - a);
        const double squares = dot(b - a, b - a) + dot(c - a, c - a),
                     breadth = square_root(dot(product, product) / squares);
        const double width = squares > 0 ? minimum(gauge_.tolerance / 8, breadth / 32) : 0;
        return {triangle, {gauge_.hairline.scale, maximum(width, gauge_.hairline.width)}};
    }

    [[nodiscard]] bool is_near(const Boxd& box) const noexcept {
        return boxen::intersects(box, common_.expanded(gauge_.hairline.width));
    }

    /// They get no sample, since cutting one costs little more.
    void add_triangles(const Lane& leaf, std::priority_queue<Lane>& lanes) const {
        for (unsigned used = surface_.own.leaves[leaf.number].used(); used != 0;) {
            const Place place = place_of(leaf.number, take_lowest(used));
            if (is_near(gauge_.scaled(hull(surface_.triangle_at(place)))))
                lanes.push({leaf.promise, leaf.ceiling, Kind::triangle, place});
        }
    }

    void add_lanes(const Lane& parent, std::priority_queue<Lane>& lanes) {
        const Node<T>& node = surface_.own.bvh.node(parent.number);
        for (unsigned used = node.used(); used != 0;) {
            const unsigned lane = take_lowest(used);
            const Kind kind = node.is_branch(lane) ? Kind::node : Kind::leaf;
            const Index number = Leaf<T>(node).item(lane);
            const Boxd box = gauge_.scaled(surface_.in_world(node.boxes.get(lane)));
            if (!is_near(box)) continue;
            if (length(box.size()) > 4 * maximum(farthest_[side_], thickest_)) {
                lanes.push({parent.promise, parent.ceiling, kind, number});
                continue;
            }
            Place sampled = 0;
            surface_.own.bvh.all_below(node, lane, [&](Index leaf) { return sampled = place_of(leaf, 0), false; });
            const Triangled t = gauge_.scaled(surface_.triangle_at(sampled));
            const Sounding found = other().sound(inner_point(std::array{t.a, t.b, t.c}));
            note_reach(found, t);
            const auto reach = [&](int k) { return maximum(found.point[k] - box.min[k], box.max[k] - found.point[k]); };
            const double radius = norm(reach(0), reach(1), reach(2));
            const Lane next{found.depth + radius / 2, found.depth + radius, kind, number};
            if (next.ceiling > limit()) lanes.push(next);
            if (found.depth > -2 * gauge_.hairline.width) add_seed(sampled, found.point, radius);
        }
    }

    void add_seed(Place place, const Vec3d& point, double radius) {
        if (thickest_ <= limit() || weight_at(place) == 0) return;
        const double size = minimum(radius, thickest_);
        const Vec3d inward = facet_at(place).normal;
        if (inward == Vec3d{}) return;
        seeds_.push_back({point, inward, size * size});
        // In a plain clash the first ball fills the room, which ends the search.
        if (const auto ball = seeds_.size() == 1 ? raise_ball(seeds_[0], gauge_.tolerance / 4) : std::nullopt)
            grow_ball(ball->center);
    }

    void search_triangle(Place place, Cutter<T>& cutter) {
        const Facet<T> facet = facet_at(place);
        const Triangled t = gauge_.scaled(facet.triangle);
        if (facet.is_thin()) {
            for (const Vec3d& corner : {t.a, t.b, t.c}) note_reach(other().sound(corner), t);
            note_reach(other().sound(inner_point(std::array{t.a, t.b, t.c})), t);
            return;
        }
        const auto witness_at = [&](const Vec3d& point) -> std::optional<Witness> {
            if (farthest_[side_] <= limit()) return std::nullopt;
            const Sounding found = other().nearest(rough_foot(t, point));
            if (found.depth > depth_ + gauge_.error && other().holds(found.point)) note_reach(found, t);
            if (found.depth >= limit()) return std::nullopt;
            return Witness{found.triangle, found.depth, limit()};
        };
        std::vector<Vec3d> corners;
        cutter.start(facet);
        cutter.cut([&](Polygon piece, std::int64_t crossing_weight) {
            if (crossing_weight != 0) return true;
            const Vec3d middle = inner_point(piece);
            if (!other().part.test.contains(facet.in_world(middle, 1), meter_)) {
                for (std::size_t i = 2; i < piece.size() && may_enter_by_a_hole(); ++i)
                    outer_.push_back(
                        {place,
                         {facet.in_world(piece[0], 1), facet.in_world(piece[i - 1], 1), facet.in_world(piece[i], 1)}});
                return false;
            }
            add_seed(place, t.a + middle, length(piece[0] - middle));
            corners.assign(piece.begin(), piece.end());
            for (Vec3d& corner : corners) corner += t.a;
            cover_polygon(corners, other().most_samples(), witness_at);
            return false;
        });
    }

    void note_reach(const Sounding& found, const Triangled& t) noexcept {
        const double depth = at_least(found.depth) - gauge_.error;
        if (depth <= depth_) return;
        depth_ = depth;
        points_[side_] = found.point;
        points_[1 - side_] = found.foot;
        deepest_ = {found, t};
    }

    /// Within its triangle, so that a plain case gets its plain number.
    void polish(Sounding start, Triangled t) {
        const Vec3d product = cross(t.b - t.a, t.c - t.a), normal = product == Vec3d{} ? product : normalized(product);
        const auto along = [&](const Sounding& found) {
            Slope slope = slope_of(found);
            slope.gradient -= normal * dot(normal, slope.gradient);
            return slope;
        };
        const auto slope_at = [&](const Vec3d& point) {
            const Sounding found = other().sound(rough_foot(t, point));
            note_reach(found, t);
            return along(found);
        };
        for (const Vec3d& corner : {t.a, t.b, t.c}) slope_at(corner);
        if (depth_ < farthest_[side_] * (1 - 0x1p-12)) ascend(along(start), length(common_.size()), slope_at);
    }

    /// Of seeds that are spread evenly by area.
    void search_balls() {
        double area = 0;
        for (const Seed& seed : seeds_) area += seed.area;
        const double step = seeds_.size() > most_seeds ? area / most_seeds : 0;
        std::vector<Ball> balls;
        double ahead = step / 2, largest_radius = depth_ / 2;
        for (const Seed& seed : seeds_) {
            if ((ahead -= seed.area) > 0) continue;
            ahead = step;
            const std::optional<Ball> ball = raise_ball(seed, maximum(largest_radius / 4, gauge_.tolerance / 4));
            if (!ball) continue;
            balls.push_back(*ball);
            largest_radius = maximum(largest_radius, ball->radius);
        }
        const auto is_smaller = [](const Ball& a, const Ball& b) { return a.radius < b.radius; };
        for (std::size_t turn = 0; turn < most_balls && !balls.empty() && thickest_ > limit(); ++turn) {
            const Ball ball = *std::max_element(balls.begin(), balls.end(), is_smaller);
            const Ball grown = grow_ball(ball.center);
            std::erase_if(balls, [&](const Ball& next) {
                return length(next.center - ball.center) <= ball.radius ||
                       length(next.center - grown.center) <= grown.radius;
            });
        }
    }

    /// The largest that touches the surface at the seed, if it is worth a look. Each try shrinks to what it ran into.
    std::optional<Ball> raise_ball(const Seed& seed, double least_radius) const {
        const Vec3d within = seed.point + seed.inward * (2 * least_radius);
        if (!probes_[0].holds(within) || !probes_[1].holds(within)) return std::nullopt;
        double radius = thickest_ / 2;
        for (int turn = 0; turn < 12 && radius >= least_radius; ++turn) {
            const Vec3d center = seed.point + seed.inward * radius;
            Sounding found = probes_[0].nearest(center);
            if (found.depth > 0.9 * radius) found = probes_[1].nearest(center);
            if (found.depth > 0.9 * radius) return Ball{center, radius};
            const Vec3d way = found.foot - seed.point;
            radius = clamp(dot(way, way) / (2 * dot(way, seed.inward)), radius / 16, radius * 0.95);
        }
        return std::nullopt;
    }

    Ball grow_ball(const Vec3d& center) {
        const auto slope_at = [&](const Vec3d& point) {
            const Sounding found[2] = {probes_[0].sound(point), probes_[1].sound(point)};
            const std::size_t side = found[1].depth < found[0].depth ? 1 : 0;
            // A ball may bulge through a hole, but counts only as far as the boxes leave room.
            const double depth = minimum(2 * at_least(found[side].depth), thickest_);
            if (depth > depth_) {
                const Vec3d arm = (found[side].foot - found[side].point) * (depth / 2 / at_least(found[side].depth));
                depth_ = depth;
                points_[side] = found[side].point + arm;
                points_[1 - side] = found[side].point - arm;
            }
            return slope_of(found[side]);
        };
        const Slope start = slope_at(center);
        const Slope top = depth_ < thickest_ * (1 - 0x1p-12) ? ascend(start, length(common_.size()), slope_at) : start;
        widest_ = maximum(widest_, top.value);
        return {top.point, top.value};
    }

    void search_cells() {
        struct Cell {
            double promise;
            int number;
            Boxd box;

            bool operator<(const Cell& other) const noexcept {
                return std::pair(promise, number) < std::pair(other.promise, other.number);
            }
        };
        std::priority_queue<Cell> cells;
        cells.push({0, 0, common_});
        for (int count = 0; count < most_cells && !cells.empty() && thickest_ > limit();) {
            Boxd halves[2] = {cells.top().box, cells.top().box};
            cells.pop();
            const Vec3d size = halves[0].size();
            const int axis = size.z > maximum(size.x, size.y) ? 2 : int{size.y > size.x};
            halves[0].max[axis] = halves[1].min[axis] = halves[0].center()[axis];
            for (const Boxd& box : halves) {
                const double radius = length(box.size()) / 2;
                double depth = probes_[0].sound(box.center()).depth;
                if (2 * (depth + radius) > limit()) depth = minimum(depth, probes_[1].sound(box.center()).depth);
                if (depth > 1.01 * widest_) grow_ball(box.center());
                ++count;
                if (2 * (depth + radius) > limit()) cells.push({depth + radius / 2, count, box});
            }
        }
    }

    Probe<T> probes_[2];
    Gauge gauge_;
    Meter& meter_;
    double thickest_;
    double farthest_[2];
    Boxd common_;  // of both bounds
    double depth_ = 0;
    double widest_ = 0;  // the radius of a ball so far
    Vec3d points_[2];
    std::vector<Seed> seeds_;
    // Of the surface that is being searched.
    std::size_t side_ = 0;
    WeightedMesh<T> surface_;
    std::optional<std::pair<Sounding, Triangled>> deepest_;
    std::vector<std::pair<Place, Triangle<T>>> outer_;  // its pieces that seem to be outside, with their faces
};

}  // namespace

template <Real T>
Intrusion<T> deepest_intrusion(const Part<T>& a, const Part<T>& b, const Room& room, const Gauge& gauge, Meter& meter) {
    return DepthSearch<T>(a, b, room, gauge, meter).run();
}

template Intrusion<float> deepest_intrusion(const Part<float>&, const Part<float>&, const Room&, const Gauge&, Meter&);
template Intrusion<double> deepest_intrusion(const Part<double>&, const Part<double>&, const Room&, const Gauge&,
                                             Meter&);

}  // namespace boxen::detail
