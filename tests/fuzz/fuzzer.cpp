// The entry points for libFuzzer. scripts/fuzz.sh builds and runs them.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "fuzz/fuzz_input.hpp"

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string fault = boxen::test::fuzz_disagreement({data, size});
    if (fault.empty()) return 0;
    std::fprintf(stderr, "%s\n", fault.c_str());
    std::abort();
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed) {
    if (seed % 4 != 0) return LLVMFuzzerMutate(data, size, max_size);
    const std::vector<std::uint8_t> input = boxen::test::hard_fuzz_input(seed);
    size = std::min(input.size(), max_size);
    std::copy_n(input.begin(), size, data);
    return size;
}
}
