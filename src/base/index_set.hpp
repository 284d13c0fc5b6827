#pragma once

#include <algorithm>
#include <cstdint>

#include "base/bits.hpp"
#include "base/buffer.hpp"
#include "boxen/lists.hpp"

namespace boxen::detail {

/// Indices below a limit, in a bit each, with the lowest quick to find.
class IndexSet {
public:
    IndexSet() = default;
    explicit IndexSet(std::size_t limit) : words_(words_for(limit)), groups_(words_for(words_for(limit))) {}

    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] bool has(std::size_t index) const noexcept { return (words_[index / 64] & bit(index)) != 0; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept { return bytes_held(words_) + bytes_held(groups_); }

    /// The set must not be empty.
    [[nodiscard]] Index lowest() noexcept {
        while (groups_[first_group_] == 0) ++first_group_;
        const std::size_t word = 64 * first_group_ + static_cast<std::size_t>(std::countr_zero(groups_[first_group_]));
        return static_cast<Index>(64 * word + static_cast<std::size_t>(std::countr_zero(words_[word])));
    }

    void add(std::size_t index) noexcept {
        BOXEN_ASSERT(!has(index));
        words_[index / 64] |= bit(index);
        groups_[index / 4096] |= bit(index / 64);
        first_group_ = std::min(first_group_, index / 4096);
        ++count_;
    }

    void remove(std::size_t index) noexcept {
        BOXEN_ASSERT(has(index));
        if ((words_[index / 64] ^= bit(index)) == 0) groups_[index / 4096] ^= bit(index / 64);
        --count_;
    }

    void raise_limit_to(std::size_t limit) {
        if (words_for(limit) <= words_.size()) return;
        groups_.resize(words_for(words_for(limit)));
        words_.resize(words_for(limit));
    }

    /// Gives up the room beyond a limit that every index is below.
    void shrink_to(std::size_t limit) {
        words_.resize(words_for(limit));
        groups_.resize(words_for(words_.size()));
        words_.shrink_to_fit();
        groups_.shrink_to_fit();
    }

private:
    static std::size_t words_for(std::size_t bits) noexcept { return (bits + 63) / 64; }
    static std::uint64_t bit(std::size_t index) noexcept { return std::uint64_t{1} << index % 64; }

    std::vector<std::uint64_t> words_;
    std::vector<std::uint64_t> groups_;  // a bit for each word that is not 0
    std::size_t first_group_ = 0;        // those before it are 0
    std::size_t count_ = 0;
};

}  // namespace boxen::detail
