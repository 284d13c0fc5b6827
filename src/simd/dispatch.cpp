#include "simd/dispatch.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <mutex>

#include "base/errors.hpp"
#include "boxen/simd_target.hpp"

namespace boxen {
namespace detail {
namespace {

// Highway gives each target a bit, the better ones the lower.
constexpr std::int64_t fallbacks = HWY_EMU128 | HWY_SCALAR;

std::int64_t best_of(std::int64_t targets) {
    return targets & -targets;
}

/// Asking Highway also resets the program's own choice to all that the CPU has, so that is put back.
std::int64_t runnable_targets() {
    // A ChosenTarget is one atomic mask, which it has no call to read.
    using Mask = std::atomic<std::int64_t>;
    static_assert(std::is_standard_layout_v<hwy::ChosenTarget> && sizeof(hwy::ChosenTarget) == sizeof(Mask));
    Mask& programs_choice = reinterpret_cast<Mask&>(hwy::GetChosenTarget());
    const std::int64_t before = programs_choice;
    const std::int64_t supported = hwy::SupportedTargets();
    programs_choice = before;
    return supported & HWY_TARGETS;
}

std::vector<const char*> names_of(std::int64_t targets) {
    std::vector<const char*> names;
    for (; targets != 0; targets &= targets - 1) names.push_back(hwy::TargetName(best_of(targets)));
    return names;
}

bool is_same_name(std::string_view a, std::string_view b) {
    const auto is_same_letter = [](unsigned char x, unsigned char y) { return std::toupper(x) == std::toupper(y); };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), is_same_letter);
}

/// The named target and all worse ones.
std::int64_t targets_up_to(std::string_view cap) {
    if (cap.empty()) return ~std::int64_t{0};
    if (is_same_name(cap, "SCALAR") || is_same_name(cap, "EMU128")) return fallbacks;
    std::string known;
    for (int bit = 0; bit < 63; ++bit) {
        const std::string_view name = hwy::TargetName(std::int64_t{1} << bit);
        if (name == "Unknown") continue;
        if (is_same_name(cap, name)) return -(std::int64_t{1} << bit);
        known.append(known.empty() ? "" : ", ").append(name);
    }
    refuse<std::invalid_argument>("BOXEN_SIMD_TARGET is \"" + std::string(cap) + "\", which is none of " + known);
}

static_assert(HWY_MAX_DYNAMIC_TARGETS + 2 < target_slot_count);

// The choice is made with no static that has a guard: a child forked meanwhile would wait for that for ever. Threads
// that race choose alike.
constinit hwy::ChosenTarget table_index;
constinit std::atomic<std::int64_t> target_bit = 0;

void choose_among(std::int64_t allowed) {
    // A library built for a high baseline has nothing below it.
    const std::int64_t best = allowed != 0 ? best_of(allowed) : HWY_STATIC_TARGET;
    table_index.Update(best);
    target_slot = table_index.GetIndex() + 1;
    target_bit = best;
}

void choose_at_first_call() {
    if (target_bit != 0) return;
    // Two threads in runnable_targets could lose the program's choice. The C library starts this anew in a child.
    static constinit std::once_flag is_asked;
    static constinit std::int64_t runnable = 0;
    std::call_once(is_asked, [] { runnable = runnable_targets(); });
    const char* cap = std::getenv("BOXEN_SIMD_TARGET");
    choose_among(runnable & targets_up_to(cap == nullptr ? "" : cap));
}

}  // namespace

const hwy::ChosenTarget& chosen_target() {
    choose_at_first_call();
    return table_index;
}

std::vector<const char*> simd_targets() {
    return names_of(runnable_targets());
}

void use_simd_target(std::string_view name) {
    choose_among(runnable_targets() & targets_up_to(name));
}

}  // namespace detail

const char* simd_target() {
    detail::choose_at_first_call();
    return hwy::TargetName(detail::target_bit);
}

}  // namespace boxen
