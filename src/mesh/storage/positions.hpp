#pragma once

#include <vector>

#include "boxen/core/vec3.hpp"
#include "boxen/lists.hpp"

namespace boxen::detail {

/// Gives each distinct position a number, counting from 0, through a hash table with open addressing.
template <Real T>
class Positions {
public:
    explicit Positions(std::size_t most) : table_(std::bit_ceil(most + most / 4 + 2), vacant) {}

    Index number_of(const Vec3<T>& point) {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis) {
            hash = (hash ^ to_bits(point[axis] + 0)) * 0x9E3779B97F4A7C15;  // The sum turns -0 into 0.
            hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
        }
        for (std::size_t slot = hash >> std::countl_zero(std::uint64_t{table_.size() - 1});; ++slot) {
            Index& number = table_[slot & (table_.size() - 1)];
            if (number == vacant) {
                number = static_cast<Index>(points_.size());
                points_.push_back(point);
            }
            if (points_[number] == point) return number;
        }
    }

    std::vector<Vec3<T>> take_points() noexcept { return std::move(points_); }

private:
    static constexpr Index vacant = ~Index{0};

    std::vector<Index> table_;
    std::vector<Vec3<T>> points_;
};

}  // namespace boxen::detail
