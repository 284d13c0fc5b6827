// Boost.Geometry's R-tree, packed.
#include <boost/geometry/algorithms/distance.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include <memory>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

namespace geometry = boost::geometry;
using BoostPoint = geometry::model::point<float, 3, geometry::cs::cartesian>;
using BoostBox = geometry::model::box<BoostPoint>;
using Entry = std::pair<BoostBox, std::uint32_t>;

BoostPoint boost_point(const Point& p) {
    return {p[0], p[1], p[2]};
}

BoostBox boost_box(const Box& box) {
    return {boost_point(box.min), boost_point(box.max)};
}

// Answers each query with answer(tree, query), on a tree of 8 or 16 entries a node.
template <class Query, class Answer>
Pass on_tree(const Boxes& boxes, std::size_t node_entries, const std::vector<Query>& queries, Answer answer) {
    std::vector<Entry> entries;
    entries.reserve(boxes.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i) entries.emplace_back(boost_box(boxes[i]), i);
    const auto with = [&](auto parameters) {
        const auto tree = std::make_shared<geometry::index::rtree<Entry, decltype(parameters)>>(entries);
        return answering(queries, [tree, answer](const Query& query) { return answer(*tree, query); });
    };
    return node_entries == 8 ? with(geometry::index::linear<8>{}) : with(geometry::index::linear<16>{});
}

}  // namespace

Pass boost_box_queries(const Boxes& boxes, const Boxes& queries, std::size_t node_entries) {
    return on_tree(boxes, node_entries, converted(queries, boost_box), [](const auto& tree, const BoostBox& query) {
        std::uint64_t sum = 0;
        tree.query(geometry::index::intersects(query),
                   boost::make_function_output_iterator([&](const Entry& entry) { sum += entry.second + 1; }));
        return sum;
    });
}

Pass boost_nearest(const Boxes& boxes, const std::vector<Point>& points, std::size_t node_entries) {
    return on_tree(boxes, node_entries, converted(points, boost_point), [](const auto& tree, const BoostPoint& point) {
        Entry nearest{};
        tree.query(geometry::index::nearest(point, 1), &nearest);
        return geometry::distance(point, nearest.first);
    });
}

}  // namespace boxen::bench::peers
