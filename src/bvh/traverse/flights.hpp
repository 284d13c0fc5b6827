#pragma once

#include <span>

#include "boxen/exact/config.hpp"

namespace boxen::detail {

/// Those queries of a stream that wait for the same step.
template <class Flight, std::size_t Capacity>
struct Flights {
    Flight* flights[Capacity];
    std::size_t size = 0;

    BOXEN_HOT void add(Flight* flight) noexcept { flights[size++] = flight; }
    [[nodiscard]] BOXEN_HOT std::span<Flight* const> all() const noexcept { return {flights, size}; }

    /// Fills a list without a branch, and with its end in a register.
    class Filler {
    public:
        BOXEN_HOT explicit Filler(Flights& list) noexcept : list_(list), size_(list.size) {}
        BOXEN_HOT ~Filler() { list_.size = size_; }

        BOXEN_HOT void add_if(bool condition, Flight* flight) noexcept {
            list_.flights[size_] = flight;
            size_ += condition ? 1 : 0;
        }

    private:
        Flights& list_;
        std::size_t size_;
    };
};

}  // namespace boxen::detail
