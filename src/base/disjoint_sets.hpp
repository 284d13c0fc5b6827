#pragma once

#include <cstdint>
#include <vector>

namespace boxen::detail {

/// Union-find, in which each member also lies either the way of its set's leader or the other way.
class DisjointSets {
public:
    struct Member {
        std::uint32_t leader;  // the lowest of the set
        bool is_reversed;
    };

    /// For fewer than 2^31 members.
    explicit DisjointSets(std::size_t count) : links_(count) {
        for (std::uint32_t member = 0; member < count; ++member) links_[member] = member << 1;
    }

    Member find(std::uint32_t member) noexcept {
        std::uint32_t reversed = 0;
        for (; links_[member] >> 1 != member; member = links_[member] >> 1) {
            links_[member] = links_[links_[member] >> 1] ^ (links_[member] & 1);
            reversed ^= links_[member] & 1;
        }
        return {member, reversed != 0};
    }

    /// False if they are in one set already, and lie otherwise.
    bool join(std::uint32_t a, std::uint32_t b, bool are_opposite = false) noexcept {
        const Member first = find(a), second = find(b);
        const bool differ = (first.is_reversed != second.is_reversed) != are_opposite;
        if (first.leader == second.leader) return !differ;
        const bool is_first_lower = first.leader < second.leader;
        links_[is_first_lower ? second.leader : first.leader] =
            (is_first_lower ? first.leader : second.leader) << 1 | std::uint32_t{differ};
        return true;
    }

    /// Fills in the set of each member, counting from 0 in the order of their leaders. Gives their count.
    std::uint32_t number(std::vector<std::uint32_t>& set_of) {
        set_of.resize(links_.size());
        std::uint32_t count = 0;
        for (std::uint32_t member = 0; member < links_.size(); ++member) {
            const std::uint32_t leader = find(member).leader;
            set_of[member] = leader == member ? count++ : set_of[leader];
        }
        return count;
    }

private:
    std::vector<std::uint32_t> links_;  // twice the next member towards the leader, and 1 if it lies the other way
};

}  // namespace boxen::detail
