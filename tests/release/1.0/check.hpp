// Checks that hold under NDEBUG. A program ends with `return failures != 0;`.
#pragma once

#include <cmath>
#include <cstdio>
#include <type_traits>

inline int failures = 0;

inline void record(bool holds, const char* text, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    ++failures;
}

template <class Error, class Call>
bool throws(const Call& call) {
    try {
        call();
    } catch (const Error&) {
        return true;
    }
    return false;
}

// For numbers that the manual allows to round.
inline bool about(double value, double expected) {
    return std::abs(value - expected) <= 1e-6 * (1 + std::abs(expected));
}

template <class V>
bool about(const V& v, double x, double y, double z) {
    return about(v.x, x) && about(v.y, y) && about(v.z, z);
}

#define CHECK(...) record(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_THROWS(Error, ...) \
    record(throws<Error>([&] { static_cast<void>(__VA_ARGS__); }), #__VA_ARGS__ " throws " #Error, __FILE__, __LINE__)
#define CHECK_TYPE(Type, ...) static_assert(std::is_same_v<std::remove_cvref_t<decltype(__VA_ARGS__)>, Type>)
