#pragma once

// NumPy arrays as spans, and vectors as NumPy arrays, without copies.

#include <memory>
#include <span>

#include "bindings.hpp"

namespace boxen::python {

template <class T>
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;

/// The array as items that are each a few of its numbers in a row.
template <class Item, class T>
std::span<Item> items_of(const Array<T>& array) {
    return {reinterpret_cast<Item*>(array.data()), array.nbytes() / sizeof(Item)};
}

/// The same for an array that must hold `count` items.
template <class Item, class T>
std::span<Item> items_of(const Array<T>& array, std::size_t count) {
    if (array.nbytes() != count * sizeof(Item)) throw std::invalid_argument("boxen: an array has the wrong length");
    return items_of<Item>(array);
}

/// An array with one item for each of `count` queries, or one for them all.
template <class Item>
class Broadcast {
public:
    template <class T>
    Broadcast(const Array<T>& array, std::size_t count)
        : step_(array.nbytes() == sizeof(Item) ? 0 : 1), items_(items_of<const Item>(array, step_ == 0 ? 1 : count)) {}

    const Item& operator[](std::size_t i) const noexcept { return items_[i * step_]; }

private:
    std::size_t step_;
    std::span<const Item> items_;
};

/// A flat array of T that owns the items.
template <class T, class Item>
nb::object to_array(std::vector<Item> items) {
    auto kept = std::make_unique<std::vector<Item>>(std::move(items));
    const nb::capsule owner(kept.get(), [](void* p) noexcept { delete static_cast<std::vector<Item>*>(p); });
    std::vector<Item>& owned = *kept.release();
    return nb::ndarray<nb::numpy, T>(owned.data(), {owned.size() * sizeof(Item) / sizeof(T)}, owner).cast();
}

}  // namespace boxen::python
