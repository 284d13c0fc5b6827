#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// A fuzz input is a byte that picks float or double and the kind of query, a byte whose lowest bit turns flush-to-zero
// on, then raw numbers: the query's, and six for each box. Missing bytes are zero.
namespace boxen::test {

/// Puts the input to the scalar tests, a BoxArray, two BoxTrees and a Mesh. Empty if every answer is right.
std::string fuzz_disagreement(std::span<const std::uint8_t> input);

/// An input from one of the hard families, to mutate further: random bits alone almost never make a near tie.
std::vector<std::uint8_t> hard_fuzz_input(std::uint64_t seed);

}  // namespace boxen::test
