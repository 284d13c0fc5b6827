#pragma once

#include <boxen/boxen.hpp>

#include <bit>
#include <cmath>
#include <map>
#include <string>

namespace boxen::golden {

/// A hash of the bits of results, for each name of a query.
class Hashes {
public:
    std::map<std::string, std::uint64_t> by_name;
    std::string suffix;

    template <class... Results>
    void add(const std::string& name, const Results&... results) {
        hash_ = &by_name[name + suffix];
        each(results...);
    }

private:
    template <class... Values>
    void each(const Values&... values) {
        (one(values), ...);
    }

    void mix(std::uint64_t bits) {
        *hash_ = (*hash_ + bits + 1) * 0x9E3779B97F4A7C15U;
        *hash_ ^= *hash_ >> 29;
    }

    // clang-format off
    template <class V>
    void one(const V& v) {
        if constexpr (std::is_floating_point_v<V>) mix(std::isnan(v) ? 1 : std::bit_cast<std::uint64_t>(double{v}));
        else if constexpr (std::is_scalar_v<V>) mix(static_cast<std::uint64_t>(v));
        else if constexpr (requires { v.has_value(); }) v ? each(true, *v) : each(false);
        else if constexpr (requires { std::begin(v); }) { for (const auto& item : v) one(item); mix(std::size(v)); }
        else if constexpr (requires { v.words(); }) each(v.counts(), v.words());
        else if constexpr (requires { v.x; }) each(v.x, v.y, v.z);
        else if constexpr (requires { v.offsets; }) each(v.items, v.offsets);
        else {
            constexpr int members = member_count<V>();
            if constexpr (members == 2) { const auto& [a, b] = v; each(a, b); }
            if constexpr (members == 3) { const auto& [a, b, c] = v; each(a, b, c); }
            if constexpr (members == 4) { const auto& [a, b, c, d] = v; each(a, b, c, d); }
            if constexpr (members == 5) { const auto& [a, b, c, d, e] = v; each(a, b, c, d, e); }
            if constexpr (members == 6) { const auto& [a, b, c, d, e, f] = v; each(a, b, c, d, e, f); }
            if constexpr (members == 7) { const auto& [a, b, c, d, e, f, g] = v; each(a, b, c, d, e, f, g); }
            if constexpr (members == 8) { const auto& [a, b, c, d, e, f, g, h] = v; each(a, b, c, d, e, f, g, h); }
            static_assert(members >= 2 && members <= 8);
        }
    }
    // clang-format on

    struct Anything {
        template <class V>
        operator V() const;
    };

    template <class V, class... Members>
    static constexpr int member_count() {
        if constexpr (requires(V v) { v.first; }) {
            return 2;
        } else if constexpr (requires { V{Members{}..., Anything{}}; }) {
            return member_count<V, Members..., Anything>();
        } else {
            return sizeof...(Members);
        }
    }

    std::uint64_t* hash_ = nullptr;
};

}  // namespace boxen::golden
