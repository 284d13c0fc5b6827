// A row of the benchmark sets contestants on the same work. The harness runs them in turn, round after round, and
// compares their answers; report.py takes the medians and the ratios.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "peers/peers.hpp"

namespace boxen::bench {

struct Work {
    std::size_t items = 1;  ///< The time of a pass is divided by this.
    std::size_t answers = 0;
    peers::Pass pass;
    /// Writes the answers after a pass, untimed, where the pass leaves them in another form.
    peers::Pass read_answers = nullptr;
};

/// The least that a contestant's time divided by the subject's should be. Zero sets no target.
using Target = double;
constexpr Target times_as_fast(double factor) {
    return factor;
}
constexpr Target at_most_times_the_cost(double factor) {
    return 1 / factor;
}

struct Contestant {
    /// If it starts with "boxen", one answer that differs from the subject's fails the run.
    std::string name;
    /// Called once, untimed, and only if the filter selects this contestant.
    std::function<Work()> prepare;
    Target target = 0;
};

struct Rules {
    int rounds = 5;
    double tolerance = 0;  ///< How far, relatively, two answers may lie apart: for distances, never for counts.
    bool same_answers = true;
};

/// Names run from general to particular, as in "tree/build/bunny". `item` is what a time is given for. The first
/// contestant is the subject.
void add_row(const std::string& name, const std::string& item, std::vector<Contestant> contestants, Rules rules = {});

/// Something counted and not timed.
struct Figure {
    double value = 0;
    std::size_t cases = 0;  ///< Of how many, where the value is a number of cases.
};

struct Measure {
    std::string name;
    std::function<Figure()> take;
};

/// `limit` is the most that the first figure should be.
void add_figures(const std::string& name, const std::string& unit, std::optional<double> limit,
                 const std::vector<Measure>& measures);

/// Takes Google Benchmark's options. Returns the exit status: 2 for a bad option or filter, 3 if boxen's answers
/// disagree.
int run(int argc, char** argv, const char* simd_target);

}  // namespace boxen::bench
