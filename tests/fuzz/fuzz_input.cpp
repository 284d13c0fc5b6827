#include "fuzz/fuzz_input.hpp"

#include <boxen/boxen.hpp>

#include <algorithm>
#include <cstring>

#include "core/comparison/judge.hpp"
#include "fuzz/surface_case.hpp"
#include "support/describe.hpp"
#include "support/flush_to_zero.hpp"
#include "support/oracle.hpp"

namespace boxen::test {
namespace {

using Bytes = std::span<const std::uint8_t>;
using Indices = std::vector<Index>;

/// The bytes as shapes made of numbers of type T, the last one filled up with zeros.
template <class T, class Shape>
std::vector<Shape> read_all(Bytes bytes, bool flushing) {
    std::vector<Shape> shapes;
    do {
        std::array<T, sizeof(Shape) / sizeof(T)> numbers{};
        const std::size_t size = std::min(bytes.size(), sizeof(Shape));
        if (size > 0) std::memcpy(numbers.data(), bytes.data(), size);
        if (flushing) std::replace_if(numbers.begin(), numbers.end(), is_subnormal_number<T>, T{0});
        shapes.push_back(std::bit_cast<Shape>(numbers));
        bytes = bytes.subspan(size);
    } while (!bytes.empty());
    return shapes;
}

template <class Item, class Predicate>
Indices indices_where(const std::vector<Item>& items, Predicate holds) {
    Indices found;
    for (Index i = 0; i < items.size(); ++i) {
        if (holds(items[i])) found.push_back(i);
    }
    return found;
}

/// What a plain loop finds: the least reported value, then the lowest index.
template <class T, class Function>
std::optional<ItemHit<T>> least(const std::vector<Box<T>>& boxes, Function result_for) {
    std::optional<ItemHit<T>> best;
    for (Index i = 0; i < boxes.size(); ++i) {
        const auto result = result_for(boxes[i]);
        if (result && (!best || result->t < best->t)) best = {i, result->t};
    }
    return best;
}

template <class A, class B>
bool same_first(const std::optional<A>& a, const std::optional<B>& b) {
    return a && b ? a->index == b->index && a->t == b->t : !a && !b;
}

/// Holds a query against many boxes. Each check gives the name of the call that was wrong, or null.
template <class T, template <class> class Query>
class BoxCase {
public:
    BoxCase(Bytes bytes, bool flushing)
        : query_(read_all<T, Query<T>>(bytes, flushing).front()),
          rest_(bytes.subspan(std::min(bytes.size(), sizeof query_))),
          boxes_(read_all<T, Box<T>>(rest_, flushing)),
          flushing_(flushing) {}

    [[nodiscard]] std::string fault() const {
        std::string scalar = disagreement(boxes_.front(), query_, {.no_subnormals = flushing_});
        if (!scalar.empty()) return scalar;
        const char* call = container_fault();
        if (call == nullptr) call = mesh_fault();
        if (call == nullptr) return {};
        std::string text = std::string("wrong: ") + call + "\n  query " + describe(query_);
        for (const Box<T>& box : boxes_) text += "\n  box   " + describe(box);
        return text;
    }

private:
    template <template <class> class Kind>
    static constexpr bool is = std::is_same_v<Query<T>, Kind<T>>;
    static constexpr bool is_shape = !is<Edit> && !is<Mat4> && !is<Move> && !is<AtTriangle> && !is<AtOriented>;
    static constexpr bool is_line = is<Ray> || is<Segment>;

    /// Containers must equal a plain loop over the scalar tests, which the first box holds against the oracle.
    [[nodiscard]] const char* container_fault() const {
        const FlushToZero mode(flushing_);
        Indices met;
        if constexpr (is_shape) met = indices_where(boxes_, [&](const Box<T>& box) { return intersects(box, query_); });
        const BoxTree<T> built(boxes_);
        BoxTree<T> grown;
        for (const Box<T>& box : boxes_) grown.insert(box);
        for (const char* call : {query_fault(BoxArray<T>(boxes_), met), query_fault(built, met),
                                 query_fault(grown, met), tree_fault(built), tree_fault(grown)}) {
            if (call != nullptr) return call;
        }
        return nullptr;
    }

    template <class Container>
    [[nodiscard]] const char* query_fault(const Container& container, [[maybe_unused]] const Indices& met) const {
        if constexpr (is_shape) {
            if (container.find(query_) != met) return "find";
            if (container.count(query_) != met.size() || container.any(query_) == met.empty()) return "count or any";
        }
        if constexpr (is<Frustum>) {
            const auto is_kept = [&](const Box<T>& box) { return may_intersect(box, query_); };
            if (container.cull(query_) != indices_where(boxes_, is_kept)) return "cull";
        }
        if constexpr (is_line) {
            const auto first = least(boxes_, [&](const Box<T>& box) { return entrance(box, query_); });
            if (!same_first(container.first_hit(query_), first)) return "first_hit";
        }
        if constexpr (is<Move>) {
            const Box<T>& moving = query_.obstacle;  // Here the stored boxes are the obstacles.
            const auto first =
                least(boxes_, [&](const Box<T>& box) { return sweep(moving, query_.displacement, box); });
            if (!same_first(container.sweep(moving, query_.displacement), first)) return "sweep";
        }
        return nullptr;
    }

    [[nodiscard]] const char* tree_fault(const BoxTree<T>& tree) const {
        if (!detail::health_of(tree).first_broken_invariant.empty()) return "the tree's invariants";
        if constexpr (is<Vec3>) {
            const auto first = least(boxes_, [&](const Box<T>& box) {
                return box.is_empty() || !is_valid(query_) ? std::nullopt
                                                           : std::optional(ItemHit<T>{0, distance(box, query_)});
            });
            const auto expected = first ? std::vector{Neighbor<T>{first->index, first->t}} : std::vector<Neighbor<T>>{};
            if (tree.nearest(query_) != expected) return "nearest";
        }
        if constexpr (is_line) return batch_fault(tree);
        if constexpr (is<Edit>) {
            std::vector<std::pair<Index, Index>> pairs;
            for (Index i = 0; i < boxes_.size(); ++i) {
                for (Index j = i + 1; j < boxes_.size(); ++j) {
                    if (intersects(boxes_[i], boxes_[j])) pairs.emplace_back(i, j);
                }
            }
            if (tree.pairs() != pairs) return "pairs";
            std::erase_if(pairs,
                          [&](auto pair) { return !interiors_intersect(boxes_[pair.first], boxes_[pair.second]); });
            if (tree.interior_pairs() != pairs) return "interior_pairs";
        }
        return nullptr;
    }

    /// The line 17 times: a packet, and one more for a stream.
    template <class Holder>
    [[nodiscard]] const char* batch_fault(const Holder& scene) const {
        constexpr std::size_t count = 17;
        const std::vector<Query<T>> lines(count, query_);
        const auto first = scene.first_hit(query_);
        std::vector<std::remove_const_t<decltype(first)>> hits(count);
        bool any[count];
        scene.first_hits(lines, hits);
        scene.any_hits(lines, any);
        if (std::count(hits.begin(), hits.end(), first) != count) return "first_hits";
        return std::count(any, any + count, first.has_value()) == count ? nullptr : "any_hits";
    }

    /// The boxes' numbers, read again as triangles.
    [[nodiscard]] const char* mesh_fault() const {
        if constexpr (is_shape) {
            const auto triangles = read_all<T, Triangle<T>>(rest_, flushing_);
            const Indices met = indices_where(triangles, [&](const Triangle<T>& triangle) {
                if constexpr (is_line) {
                    return oracle::hit(triangle, query_).has_value();
                } else if constexpr (is<Box>) {
                    return intersects(query_, triangle);
                } else {
                    return intersects(triangle, query_);
                }
            });
            std::vector<Vec3<T>> vertices;
            for (const auto& [a, b, c] : triangles) vertices.insert(vertices.end(), {a, b, c});
            const FlushToZero mode(flushing_);
            return mesh_query_fault(Mesh<T>(vertices, indices_where(vertices, [](const Vec3<T>&) { return true; })),
                                    met);
        }
        return nullptr;
    }

    [[nodiscard]] const char* mesh_query_fault(const Mesh<T>& mesh, const Indices& met) const {
        if constexpr (is_line) {
            const auto hits = mesh.all_hits(query_);
            Indices hit(hits.size());
            std::transform(hits.begin(), hits.end(), hit.begin(), [](const MeshHit<T>& one) { return one.index; });
            std::sort(hit.begin(), hit.end());
            if (hit != met || mesh.find(query_) != met || mesh.any(query_) == met.empty())
                return "Mesh::all_hits, find or any";
            const auto first = hits.empty() ? std::nullopt : std::optional(hits.front());
            return mesh.first_hit(query_) == first ? batch_fault(mesh) : "Mesh::first_hit";
        } else {
            return mesh.find(query_) == met && mesh.any(query_) != met.empty() ? nullptr : "Mesh::find or any";
        }
    }

    Query<T> query_;
    Bytes rest_;
    std::vector<Box<T>> boxes_;
    bool flushing_;
};

template <class T, template <class> class Query>
std::string check(Bytes numbers, bool flushing) {
    return BoxCase<T, Query>(numbers, flushing).fault();
}

template <class Shape>
void append(std::vector<std::uint8_t>& bytes, const Shape& shape) {
    const auto more = std::bit_cast<std::array<std::uint8_t, sizeof shape>>(shape);
    bytes.insert(bytes.end(), more.begin(), more.end());
}

template <class T, template <class> class Query>
void append_hard_numbers(std::vector<std::uint8_t>& bytes, std::uint64_t seed, Family family, Limits limits) {
    Generator<T> generator(seed, family, limits);
    const std::vector<Box<T>> boxes = generator.boxes(static_cast<std::size_t>(generator.one_in(4) ? 40 : 3));
    if constexpr (std::is_same_v<Query<T>, Ray<T>>) {
        if (generator.one_in(2)) {
            const Triangle<T> triangle = generator.triangle(boxes.front());
            append(bytes, generator.ray(triangle));
            return append(bytes, triangle);
        }
    }
    append(bytes, draw<Query>(generator, boxes.front()));
    for (const Box<T>& box : boxes) append(bytes, box);
}

/// Placed vertices can be subnormal, so nothing is flushed.
template <class T>
std::string check_surfaces(Bytes numbers, bool /*flushing*/) {
    const SurfaceCase<T> asked = read_all<T, SurfaceCase<T>>(numbers, false).front();
    const char* call = asked.fault();
    return call == nullptr ? "" : std::string("wrong: ") + call + "\n  case " + describe(asked);
}

template <class T>
void append_hard_surfaces(std::vector<std::uint8_t>& bytes, std::uint64_t seed, Family family, Limits limits) {
    Generator<T> generator(seed, family, limits);
    append(bytes, SurfaceCase<T>::drawn(generator));
}

struct Kind {
    std::string (*check)(Bytes, bool);
    void (*append_hard_numbers)(std::vector<std::uint8_t>&, std::uint64_t, Family, Limits);
};

#define BOXEN_KIND(T, Query) Kind{check<T, Query>, append_hard_numbers<T, Query>},
constexpr std::array kinds{Kind{check_surfaces<float>, append_hard_surfaces<float>},
                           Kind{check_surfaces<double>, append_hard_surfaces<double>},
                           BOXEN_EACH_QUERY(BOXEN_KIND, float) BOXEN_EACH_QUERY(BOXEN_KIND, double)};

}  // namespace

std::string fuzz_disagreement(std::span<const std::uint8_t> input) {
    if (input.size() < 2) return {};
    return kinds[input[0] % kinds.size()].check(input.subspan(2), input[1] % 2 == 1);
}

std::vector<std::uint8_t> hard_fuzz_input(std::uint64_t seed) {
    Generator<float> dice(seed, Family::random);
    const auto kind = static_cast<std::uint8_t>(dice.index_below(kinds.size()));
    const Family family = all_families[dice.index_below(all_families.size())];
    const bool flushing = dice.one_in(4);
    std::vector<std::uint8_t> input{kind, static_cast<std::uint8_t>(flushing)};
    kinds[kind].append_hard_numbers(input, seed, family, {.no_subnormals = flushing});
    return input;
}

}  // namespace boxen::test
