#pragma once

#include "boxes/tree/store.hpp"

namespace boxen::detail {

/// Boxes in blocks, padded with empty ones to whole words of a mask.
template <Real T>
class ArrayStore {
public:
    ArrayStore() = default;

    ArrayStore(std::span<const Box<T>> boxes, const Execution& /*execution*/) : size_(boxes.size()) {
        blocks_.resize(word_count() * blocks_per_word);
        for (std::size_t i = 0; i < blocks_.size() * block_width; ++i) set(i, i < size_ ? boxes[i] : Box<T>{});
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t word_count() const noexcept { return (size_ + 63) / 64; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept { return bytes_held(blocks_); }
    [[nodiscard]] Box<T> get(std::size_t i) const noexcept { return blocks_[i / block_width].get(i % block_width); }

    [[nodiscard]] Box<T> bounds() const noexcept {
        Box<T> all;
        for (const Block<T>& block : blocks_) all.merge(block.bounds());
        return all;
    }

    void set(std::size_t i, const Box<T>& box) noexcept {
        Block<T>& block = blocks_[i / block_width];
        box.is_empty() ? block.clear(i % block_width) : block.set(i % block_width, box);
    }

    void append(const Box<T>& box) {
        if (size_ % 64 == 0) {
            make_room(blocks_, blocks_per_word);
            for (std::size_t i = 0; i < blocks_per_word; ++i) blocks_.emplace_back().clear();
        }
        set(size_++, box);
    }

    void refit(std::span<const Box<T>> boxes, const IndexSet& removed, const Execution& /*execution*/) noexcept {
        for (std::size_t i = 0; i < size_; ++i) {
            if (!removed.has(i)) set(i, boxes[i]);
        }
    }

    void reserve(std::size_t count) { reserve_in_memory(blocks_, (count + 63) / 64 * blocks_per_word); }
    void shrink_to_fit(const Execution& /*execution*/) { blocks_ = Buffer<Block<T>>(blocks_); }

    [[nodiscard]] TreeStore<T> as_tree(const Execution& execution) const {
        std::vector<Box<T>> boxes(size_);
        for (std::size_t i = 0; i < size_; ++i) boxes[i] = get(i);
        return TreeStore<T>(boxes, execution);
    }

    void mask(const Shape<T>& shape, std::span<std::uint64_t> words) const {
        kernels<ScanKernels, T>().mask(blocks_.data(), shape, words);
    }

    void visit(const Shape<T>& shape, Meter& meter, IndexSink sink) const {
        meter.add_steps(word_count());
        const auto scan = kernels<ScanKernels, T>().mask;
        // Chunks grow, so that a visit that stops early reads little, and a long one seldom prepares the shape.
        constexpr std::size_t longest_chunk = 256;
        std::uint64_t words[longest_chunk];
        for (std::size_t first = 0, chunk = 16; first < word_count();
             first += std::exchange(chunk, std::min(4 * chunk, longest_chunk))) {
            const std::span<std::uint64_t> part(words, std::min(chunk, word_count() - first));
            scan(blocks_.data() + first * blocks_per_word, shape, part);
            if (!report(part, static_cast<Index>(first * 64), sink)) return;
        }
    }

    void collect(const Line<T>& line, Closest<T>& closest) const {
        Meter meter;
        visit(line, meter, [&](std::span<const Index> indices) {
            for (const Index index : indices) closest.offer({entry_time(get(index), line), index}, index);
            return true;
        });
    }

    [[nodiscard]] std::optional<BoxHit<T>> first_hit(const Line<T>& line) const {
        return first_accepted_hit<T>(*this, line, nullptr);
    }

    void sweep(const Swept<T>& swept, ImpactTime<T> time_of) const {
        Meter meter;
        visit(swept, meter, [&](std::span<const Index> indices) {
            for (const Index index : indices) time_of(index, get(index));
            return true;
        });
    }

    void nearest(const NearestQuery<T>& query, std::vector<Neighbor<T>>& out, Meter& meter) const {
        meter.add_steps(word_count());
        query.answer(size_, out, meter,
                     [&](KClosest<T>& closest) { kernels<ScanKernels, T>().nearest(blocks_, query.point, closest); });
    }

    void append_hits(const Line<T>& line, Listed /*all*/, std::vector<BoxHit<T>>& hits, Meter& meter) const {
        append_entrances(*this, line, hits, meter);
    }

    void cast(Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits, Meter& meter) const {
        for (std::size_t i = 0; i < lines.size(); ++i, meter.add_steps(word_count())) hits[i] = first_hit(lines[i]);
    }

    void cast(Lines<T> lines, std::span<bool> hits, Meter& meter) const {
        for (std::size_t i = 0; i < lines.size(); ++i) hits[i] = meets_any<T>(*this, lines[i], meter);
    }

    static constexpr bool visits_in_order = true;

private:
    static bool report(std::span<const std::uint64_t> words, Index first, IndexSink sink) {
        constexpr std::size_t capacity = 512;
        Index found[capacity];
        std::size_t count = 0;
        for (std::uint64_t word : words) {
            while (word != 0) found[count++] = first + take_lowest(word);
            first += 64;
            if (count + 64 > capacity && !sink({found, std::exchange(count, 0)})) return false;
        }
        return count == 0 || sink({found, count});
    }

    Buffer<Block<T>> blocks_;
    std::size_t size_ = 0;
};

}  // namespace boxen::detail
