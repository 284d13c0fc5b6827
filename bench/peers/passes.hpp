// What the peers' adapters share.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "peers.hpp"

namespace boxen::bench::peers {

template <class From, class Convert>
auto converted(const std::vector<From>& items, Convert convert) {
    std::vector<std::invoke_result_t<Convert, const From&>> result;
    result.reserve(items.size());
    for (const From& item : items) result.push_back(convert(item));
    return result;
}

/// Answers each query with answer(query).
template <class Query, class Answer>
Pass answering(std::vector<Query> queries, Answer answer) {
    return [queries = std::move(queries), answer = std::move(answer)](double* answers) {
        for (const Query& query : queries) *answers++ = static_cast<double>(answer(query));
    };
}

/// Answers each query with the number of boxes for which test(box, query) holds.
template <class AnyBox, class Query, class Test>
Pass counting(std::vector<AnyBox> boxes, std::vector<Query> queries, Test test) {
    return answering(std::move(queries), [boxes = std::move(boxes), test](const Query& query) {
        unsigned count = 0;
        for (const AnyBox& box : boxes) count += test(box, query) ? 1U : 0U;
        return count;
    });
}

inline bool overlap(const Box& a, const Box& b) {
    int all = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        all &= static_cast<int>(a.min[axis] <= b.max[axis]) & static_cast<int>(b.min[axis] <= a.max[axis]);
    }
    return all != 0;
}

/// 1 / x, kept finite so that a zero direction makes no NaN.
inline float finite_reciprocal(float x) {
    constexpr float tiny = 1e-18F;
    return 1 / (std::abs(x) < tiny ? tiny : x);
}

/// The slab test: cuts [enter, leave] down to where the line is in the box. `inverse` holds the direction's
/// reciprocals.
inline void clip_to_slabs(const Box& box, const Point& origin, const Point& inverse, float& enter, float& leave) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const float a = (box.min[axis] - origin[axis]) * inverse[axis];
        const float b = (box.max[axis] - origin[axis]) * inverse[axis];
        enter = std::max(enter, std::min(a, b));
        leave = std::min(leave, std::max(a, b));
    }
}

}  // namespace boxen::bench::peers
