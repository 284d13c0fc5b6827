#include "fuzz/fuzz_input.hpp"

#include <gtest/gtest.h>

#include "support/generator.hpp"

namespace boxen::test {
namespace {

// A short, seeded stand-in for scripts/fuzz.sh: hard inputs, each checked again as its bytes are overwritten.
TEST(Fuzz, DamagedHardInputsAgreeWithTheOracle) {
    Generator<float> dice(1, Family::random);
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        std::vector<std::uint8_t> input = hard_fuzz_input(seed);
        for (const int damaged_bytes : {0, 2, 60}) {
            for (int i = 0; i < damaged_bytes; ++i) {
                input[dice.index_below(input.size())] = static_cast<std::uint8_t>(dice.integer(0, 255));
            }
            ASSERT_EQ(fuzz_disagreement(input), "") << "seed " << seed;
        }
    }
}

}  // namespace
}  // namespace boxen::test
