#pragma once

#include <string>

#include "core/comparison/answers.hpp"
#include "support/generator.hpp"

// Holds the core's answers against the oracle and the documented laws. With Limits::no_subnormals the core runs with
// flush-to-zero on, and a reported number may then be off by a few least normal numbers.
namespace boxen::test {

/// Empty if every answer for this box and query is right; else names the first wrong one, with the input.
template <class T, template <class> class Query>
std::string disagreement(const Box<T>& box, const Query<T>& query, Limits limits = {});

/// The first disagreement on `cases` seeded inputs of each family.
template <class T, template <class> class Query>
std::string first_disagreement(int cases, Limits limits = {}, std::uint64_t seed = 1);

}  // namespace boxen::test
