// The threads of a call: nested work, failures, and forks at any moment.

#include "base/executor.hpp"

#include <gtest/gtest.h>
#include <boxen/box_tree.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

#include "base/team.hpp"

#ifdef __linux__
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace boxen::detail {
namespace {

void visit_by_halves(Team& team, std::span<int> visits) {
    if (visits.size() == 1) return static_cast<void>(++visits[0]);
    const std::size_t half = visits.size() / 2;
    team.share(
        2, [&](std::size_t i) { visit_by_halves(team, i == 0 ? visits.first(half) : visits.subspan(half)); }, [] {});
}

TEST(ExecutorTest, NestedLoopsTakeEachStepOnce) {
    for (const unsigned size : {1U, 2U, 3U, 16U}) {
        std::vector<int> visits(5000);
        Team team(size);
        visit_by_halves(team, visits);
        EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), 5000) << size;
    }
}

TEST(ExecutorTest, ATeamRunsAsManyStepsAtOnceAsItsSizeAndNoMore) {
    constexpr int size = 4;
    std::atomic<int> running = 0;
    std::atomic<int> begun = 0;
    const auto step = [&](std::size_t) {
        EXPECT_LE(++running, size);
        for (++begun; begun < size;) std::this_thread::yield();
        --running;
    };
    Team(size).share(100, step, [] {});
    EXPECT_EQ(begun, 100);
}

TEST(ExecutorTest, AThreadThatWaitsForAnotherStillPolls) {
    const auto caller = std::this_thread::get_id();
    std::atomic<int> begun = 0;
    std::atomic<int> polls = 0;
    const auto step = [&](std::size_t) {
        for (++begun; begun < 2;) std::this_thread::yield();
        while (std::this_thread::get_id() != caller && polls < 3) std::this_thread::yield();
    };
    Team(2).share(2, step, [&] { ++polls; });
    EXPECT_GE(polls, 3);
}

TEST(ExecutorTest, TheFirstExceptionOfNestedPartsComesOut) {
    const auto job = [](Executor executor) {
        executor.for_pieces(100, 1, [&](std::size_t outer, std::size_t) {
            executor.both([] {},
                          [&] {
                              if (outer == 57) throw std::range_error("57");
                          });
        });
        ADD_FAILURE() << "went on after a failure";
    };
    for (const unsigned threads : {1U, 2U, 0U}) EXPECT_THROW(Executor::run({threads}, job), std::range_error);
}

#ifdef __linux__
TEST(ExecutorTest, AChildForkedAmidThreadedCallsMakesItsOwnAndExits) {
    std::vector<Boxd> row(3000);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = Boxd{{0, 0, 0}, {1, 1, 1}}.translated({double(i), 0, 0});
    const auto is_right = [&] { return BoxTreed(row, 2).pairs(2).size() == row.size() - 1; };
    std::atomic<bool> is_over = false;
    std::thread busy([&] {
        while (!is_over) EXPECT_TRUE(is_right());
    });
    std::fflush(nullptr);
    for (int i = 0; i < 60 && !HasFailure(); ++i) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(20);
            std::exit(is_right() ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        EXPECT_EQ(status, 0);
        EXPECT_TRUE(is_right());
    }
    is_over = true;
    busy.join();
}
#endif

}  // namespace
}  // namespace boxen::detail
