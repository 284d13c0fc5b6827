#include "support/flush_to_zero.hpp"

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace boxen::test {
namespace {

#if defined(__SSE2__)
constexpr std::uint64_t flush_bits = 0x8040;  // FTZ and DAZ of MXCSR

std::uint64_t read_control() {
    return _mm_getcsr();
}

void write_control(std::uint64_t bits) {
    _mm_setcsr(static_cast<unsigned>(bits));
}
#elif defined(__aarch64__)
constexpr std::uint64_t flush_bits = 1 << 24;  // FZ of FPCR

std::uint64_t read_control() {
    std::uint64_t bits = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
}

void write_control(std::uint64_t bits) {
    __asm__ volatile("msr fpcr, %0" : : "r"(bits));
}
#else
#error "The tests can switch flush-to-zero only on x86 and AArch64"
#endif

}  // namespace

FlushToZero::FlushToZero(bool enabled) : saved_(read_control()) {
    if (enabled) write_control(saved_ | flush_bits);
}

FlushToZero::~FlushToZero() {
    write_control(saved_);
}

}  // namespace boxen::test
