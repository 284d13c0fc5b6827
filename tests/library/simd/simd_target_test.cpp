// BOXEN_SIMD_TARGET is read once, so each case starts this program anew with another value.

#include <gtest/gtest.h>
#include <boxen/box_array.hpp>
#include <boxen/simd_target.hpp>

#include <cstdlib>

namespace boxen {
namespace {

/// Expects a new process with that setting to print something that matches.
void expect_target(const char* setting, const std::string& expected) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto report = [&] {
        setenv("BOXEN_SIMD_TARGET", setting, 1);
        try {
            const std::size_t found = BoxArrayf{Boxf::everything()}.count(Vec3f{});
            std::fprintf(stderr, "%zu with %s.", found, simd_target());
        } catch (const std::invalid_argument& error) {
            std::fprintf(stderr, "refused: %s", error.what());
        }
        std::_Exit(0);
    };
    EXPECT_EXIT(report(), testing::ExitedWithCode(0), expected);
}

TEST(SimdTargetTest, IsTheBestWithoutACap) {
    expect_target("", "1 with " + std::string(detail::simd_targets().at(0)) + "\\.");
}

TEST(SimdTargetTest, IsTheOneThatTheEnvironmentNames) {
    for (const char* target : detail::simd_targets()) expect_target(target, "1 with " + std::string(target) + "\\.");
}

TEST(SimdTargetTest, RefusesAnUnknownName) {
    expect_target("AVX9", "refused: .*BOXEN_SIMD_TARGET");
}

}  // namespace
}  // namespace boxen
