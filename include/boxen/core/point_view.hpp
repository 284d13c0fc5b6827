#pragma once

#include <cstring>
#include <iterator>

#include "boxen/core/vec3.hpp"
#include "boxen/exact/fail.hpp"

namespace boxen {

/// A range over `count` points in the caller's buffer, each three T in a row, `stride_bytes` apart (0 means packed).
/// Reading it throws std::invalid_argument if the stride is shorter than a point.
template <Real T>
struct PointView {
    const T* data = nullptr;
    std::size_t count = 0;
    std::size_t stride_bytes = 0;

    class Iterator {
    public:
        using value_type = Vec3<T>;
        using reference = Vec3<T>;
        using pointer = void;
        using difference_type = std::ptrdiff_t;
        using iterator_category = std::input_iterator_tag;
        using iterator_concept = std::forward_iterator_tag;

        Iterator() = default;
        BOXEN_INLINE BOXEN_HOST_DEVICE Iterator(const T* first, std::size_t offset, std::size_t stride) noexcept
            : first_(first), offset_(offset), stride_(stride) {}

        BOXEN_INLINE BOXEN_HOST_DEVICE Vec3<T> operator*() const noexcept {
            const auto coordinate = [&](std::size_t axis) {
                T value;
                std::memcpy(&value, reinterpret_cast<const char*>(first_) + offset_ + axis * sizeof value,
                            sizeof value);
                return value;
            };
            return {coordinate(0), coordinate(1), coordinate(2)};
        }
        BOXEN_INLINE BOXEN_HOST_DEVICE Iterator& operator++() noexcept {
            offset_ += stride_;
            return *this;
        }
        BOXEN_INLINE BOXEN_HOST_DEVICE Iterator operator++(int) noexcept {
            return {first_, std::exchange(offset_, offset_ + stride_), stride_};
        }
        BOXEN_INLINE BOXEN_HOST_DEVICE bool operator==(const Iterator& other) const noexcept {
            return offset_ == other.offset_;
        }

    private:
        const T* first_ = nullptr;
        std::size_t offset_ = 0;
        std::size_t stride_ = 0;
    };

    /// The bytes from one point to the next.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE std::size_t stride() const {
        if (stride_bytes != 0 && stride_bytes < sizeof(Vec3<T>)) {
            detail::fail<std::invalid_argument>("boxen: stride_bytes is shorter than a point; it counts bytes");
        }
        return stride_bytes == 0 ? sizeof(Vec3<T>) : stride_bytes;
    }

    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE std::size_t size() const noexcept { return count; }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE Iterator begin() const { return {data, 0, stride()}; }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE Iterator end() const { return {data, count * stride(), stride()}; }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE Vec3<T> operator[](std::size_t i) const {
        return *Iterator{data, i * stride(), 0};
    }
};

template <Real T, class... Counts>
PointView(const T*, Counts...) -> PointView<T>;

using PointViewf = PointView<float>;
using PointViewd = PointView<double>;

}  // namespace boxen
