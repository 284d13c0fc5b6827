#pragma once

// What the library's tests range over: number types, containers, instruction sets, families and sizes.

#include <gtest/gtest.h>
#include <boxen/boxen.hpp>

#include <functional>

#include "library/plain_loop.hpp"
#include "support/float_bits.hpp"

namespace boxen::test {

using Reals = testing::Types<float, double>;
using Containers = testing::Types<BoxArrayf, BoxArrayd, BoxTreef, BoxTreed>;

template <class Container>
using RealOf = decltype(Container().bounds().min.x);

/// Nothing, one, and either side of each vector width, of a mask's word and of a node.
inline constexpr std::array<std::size_t, 19> edge_sizes{0,  1,  2,  3,  4,  5,  7,  8,  9,  15,
                                                        16, 17, 31, 32, 33, 63, 64, 65, 257};
inline constexpr std::array<unsigned, 4> thread_counts{1, 2, 7, 0};

/// Runs the body on each instruction set that this CPU has, until it fails.
inline void on_every_target(const std::function<void()>& body) {
    for (const char* target : detail::simd_targets()) {
        SCOPED_TRACE(target);
        detail::use_simd_target(target);
        if (!testing::Test::HasFailure()) body();
    }
    detail::use_simd_target("");
}

/// Runs the body with a generator of each family, until it fails.
template <class T>
void for_every_family(const std::function<void(Generator<T>&)>& body, std::uint64_t seed = 1) {
    for (const Family family : all_families) {
        SCOPED_TRACE(name_of(family));
        Generator<T> generator(seed, family);
        if (!testing::Test::HasFailure()) body(generator);
    }
}

/// Every family on every instruction set, each of which gets inputs of its own.
template <class T>
void for_every_target_and_family(const std::function<void(Generator<T>&)>& body) {
    std::uint64_t seed = 0;
    on_every_target([&] { for_every_family<T>(body, ++seed); });
}

/// The message of the Error that the call throws; "" if it returns.
template <class Error>
std::string message_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

template <class Error>
bool throws(const std::function<void()>& call) {
    return !message_of<Error>(call).empty();
}

template <class T>
Vec3<T> at(int x, int y, int z) {
    return Vec3<T>::from(std::array{x, y, z});
}

/// The unit cube with its least corner there.
template <class T>
Box<T> cube_at(int x, int y = 0, int z = 0) {
    return {at<T>(x, y, z), at<T>(x + 1, y + 1, z + 1)};
}

/// Unit cubes that touch, nx by ny by nz from the origin; z varies fastest.
template <class T>
Boxes<T> lattice(int nx, int ny = 1, int nz = 1) {
    Boxes<T> boxes;
    for (int i = 0; i < nx * ny * nz; ++i) boxes.push_back(cube_at<T>(i / (ny * nz), i / nz % ny, i % nz));
    return boxes;
}

template <class T>
Vec3<T> random_vector(Generator<T>& generator) {
    return {generator.uniform(), generator.uniform(), generator.uniform()};
}

/// Boxes of edges up to `edge`, spread from -4 to 4.
template <class T>
Boxes<T> scattered(Generator<T>& generator, std::size_t count, T edge) {
    Boxes<T> boxes(count);
    for (Box<T>& box : boxes) {
        const Vec3<T> corner = random_vector(generator) * 4;
        box = Box<T>::from_corners(corner, corner + random_vector(generator) * edge);
    }
    return boxes;
}

}  // namespace boxen::test
