#include "boxen/box_array.hpp"

#include "boxes/array/store.hpp"

namespace boxen {

template <Real T>
void BoxArray<T>::mask(const detail::Query<T>& shape, std::span<std::uint64_t> words) const {
    detail::require_length("mask", this->store().word_count(), "words", words.size());
    this->store().mask(shape.shape, words);
}

template class BoxArray<float>;
template class BoxArray<double>;

}  // namespace boxen
