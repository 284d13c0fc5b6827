#pragma once

#include <span>
#include <utility>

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

/// Sorts flights by what is on top of their stacks, without a branch, and gives those that are done. `ItemFlag` is the
/// top bit, which marks an item there. It is 0 if items are tested with their node, so that `at_nodes` has all flights.
template <auto ItemFlag, class Flight, std::size_t Capacity>
BOXEN_HOT Flights<Flight, Capacity> regroup(Flights<Flight, Capacity>& at_nodes,
                                            Flights<Flight, Capacity>& at_items) noexcept {
    if constexpr (ItemFlag != 0) {
        for (Flight* const flight : at_items.all()) at_nodes.add(flight);
    }
    Flights<Flight, Capacity> landed;
    std::size_t nodes = 0, items = 0;
    for (std::size_t i = 0, count = at_nodes.size; i < count; ++i) {
        Flight* const flight = at_nodes.flights[i];
        at_nodes.flights[nodes] = at_items.flights[items] = landed.flights[i - nodes - items] = flight;
        const std::size_t is_item = (flight->targets[flight->top] & ItemFlag) != 0 ? 1 : 0;
        items += is_item;
        nodes += (flight->top != 0 ? 1 : 0) - is_item;
    }
    at_items.size = items;
    landed.size = std::exchange(at_nodes.size, nodes) - nodes - items;
    return landed;
}

}  // namespace boxen::detail
