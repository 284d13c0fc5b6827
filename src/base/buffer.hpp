#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace boxen::detail {

/// Leaves new elements unset, so that the threads that fill them are the first to touch them, and asks for huge pages
/// for a large array, which spares it most page faults and address translations.
template <class V>
struct BufferAllocator {
    using value_type = V;

    BufferAllocator() = default;
    template <class Other>
    BufferAllocator(const BufferAllocator<Other>& /*other*/) noexcept {}

    V* allocate(std::size_t count) {
        void* const memory = ::operator new(count * sizeof(V), alignment(count));
#if defined(MADV_HUGEPAGE)
        if (count * sizeof(V) >= huge_page) ::madvise(memory, count * sizeof(V), MADV_HUGEPAGE);
#endif
        return static_cast<V*>(memory);
    }

    void deallocate(V* memory, std::size_t count) noexcept {
        ::operator delete(memory, alignment(count));
    }

    void construct(V* place) noexcept {
        ::new (place) V;
    }

    bool operator==(const BufferAllocator&) const = default;

private:
    static constexpr std::size_t huge_page = std::size_t{2} << 20;

    static std::align_val_t alignment(std::size_t count) noexcept {
        return std::align_val_t{count * sizeof(V) >= huge_page ? huge_page : 64};
    }
};

template <class V>
using Buffer = std::vector<V, BufferAllocator<V>>;

/// After this, appending that many elements cannot throw.
template <class Vector>
void make_room(Vector& vector, std::size_t extra) {
    if (vector.capacity() - vector.size() < extra) vector.reserve(vector.size() + vector.size() / 2 + extra);
}

/// Also writes to the new room, so that the system need not find pages for it later.
template <class Vector>
void reserve_in_memory(Vector& vector, std::size_t capacity) {
    if (capacity <= vector.capacity()) return;
    const std::size_t size = vector.size();
    vector.reserve(capacity);
    vector.resize(capacity);
    std::fill(vector.data() + size, vector.data() + capacity, typename Vector::value_type{});
    vector.resize(size);
}

template <class Vector>
std::size_t bytes_held(const Vector& vector) noexcept {
    return vector.capacity() * sizeof(typename Vector::value_type);
}

}  // namespace boxen::detail
