#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <sstream>

#include "peers/embree.hpp"

namespace boxen::bench {
namespace {

constexpr double seconds_a_round = 0.03;

struct Row {
    std::string name;
    std::string item;
    std::vector<Contestant> contestants;
    Rules rules;
};

struct Entry {
    Work work;
    std::vector<double> answers;
    std::vector<double> first_answers;  // Moving boxes answer otherwise in later passes.
};

// Only the row in hand holds its contestants' memory.
struct Stage {
    const Row* row = nullptr;
    std::vector<std::optional<Entry>> entries;
};

Stage stage;
bool boxen_disagreed = false;

Entry& entry_of(const Row& row, std::size_t contestant) {
    if (stage.row != &row) stage = {&row, std::vector<std::optional<Entry>>(row.contestants.size())};
    std::optional<Entry>& entry = stage.entries[contestant];
    if (!entry) {
        entry = {row.contestants[contestant].prepare(), {}, {}};
        entry->answers.resize(entry->work.answers);
    }
    return *entry;
}

std::size_t count_differences(const std::vector<double>& a, const std::vector<double>& b, double tolerance) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) count += std::abs(a[i] - b[i]) <= tolerance * std::abs(a[i]) ? 0 : 1;
    return count;
}

void compare_with_subject(benchmark::State& state, const Row& row, std::size_t contestant, const Entry& entry) {
    const std::optional<Entry>& subject = stage.entries.front();
    if (!row.rules.same_answers || contestant == 0 || !subject || entry.answers.empty()) return;
    if (entry.answers.size() != subject->answers.size()) return;
    const std::size_t differences = count_differences(subject->first_answers, entry.first_answers, row.rules.tolerance);
    state.counters["differing"] = static_cast<double>(differences);
    state.counters["cases"] = static_cast<double>(entry.answers.size());
    if (differences != 0 && row.contestants[contestant].name.starts_with("boxen")) boxen_disagreed = true;
}

void time_contestant(benchmark::State& state, const Row& row, std::size_t contestant) {
    Entry& entry = entry_of(row, contestant);
    while (state.KeepRunning()) {
        entry.work.pass(entry.answers.data());
        if (entry.first_answers.size() == entry.answers.size()) continue;
        state.PauseTiming();
        if (entry.work.read_answers) entry.work.read_answers(entry.answers.data());
        entry.first_answers = entry.answers;
        state.ResumeTiming();
    }
    state.SetLabel(row.item);
    state.counters["items"] = static_cast<double>(entry.work.items);
    state.counters["target"] = row.contestants[contestant].target;
    state.counters["place"] = static_cast<double>(contestant);
    compare_with_subject(state, row, contestant, entry);
}

}  // namespace

void add_row(const std::string& name, const std::string& item, std::vector<Contestant> contestants, Rules rules) {
    const auto row = std::make_shared<const Row>(Row{name, item, std::move(contestants), rules});
    for (int round = 0; round < rules.rounds; ++round) {
        for (std::size_t i = 0; i < row->contestants.size(); ++i) {
            benchmark::RegisterBenchmark((name + ":" + row->contestants[i].name).c_str(),
                                         [row, i](benchmark::State& state) { time_contestant(state, *row, i); })
                ->MinTime(seconds_a_round)
                ->UseRealTime();
        }
    }
}

void add_figures(const std::string& name, const std::string& unit, std::optional<double> limit,
                 const std::vector<Measure>& measures) {
    for (const Measure& measure : measures) {
        const auto take = [=, is_subject = &measure == measures.data()](benchmark::State& state) {
            stage = {};
            Figure figure;
            while (state.KeepRunning()) figure = measure.take();
            state.SetLabel(unit);
            state.counters["figure"] = figure.value;
            state.counters["cases"] = static_cast<double>(figure.cases);
            if (is_subject && limit) state.counters["limit"] = *limit;
        };
        benchmark::RegisterBenchmark((name + ":" + measure.name).c_str(), take)->Iterations(1);
    }
}

int run(int argc, char** argv, const char* simd_target) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    benchmark::AddCustomContext("simd_target", simd_target);
    if (peers::embree_is_held_to_avx2()) benchmark::AddCustomContext("embree_isa", "AVX2");
    benchmark::AddCustomContext("compiler", BOXEN_BENCH_COMPILER);
    // The console's preamble warns of Debian's debug build of Google Benchmark, which runs between passes only.
    std::ostringstream preamble;
    benchmark::ConsoleReporter console(benchmark::ConsoleReporter::OO_None);
    console.SetErrorStream(&preamble);
    const std::size_t matched = benchmark::RunSpecifiedBenchmarks(&console);
    if (matched == 0) std::fputs(preamble.str().c_str(), stderr);
    stage = {};
    benchmark::Shutdown();
    if (boxen_disagreed) std::fputs("Two of boxen's ways to one answer disagree: see \"differing\".\n", stderr);
    return matched == 0 ? 2 : boxen_disagreed ? 3 : 0;
}

}  // namespace boxen::bench
