#pragma once

// The one mechanism behind every exact answer. A test writes its polynomial once, as a generic lambda:
//
//     sign_of<T>([&](auto n) { return n(bx, ax) * n(cy, ay) - n(by, ay) * n(cx, ax); })
//
// where n(x) is an input and n(a, b) the difference a - b of two. It may also take absolute() of a term. It runs on
// up to three kinds of number, each slower and surer than the last.

#include "boxen/exact/big_integer.hpp"
#include "boxen/exact/estimate.hpp"
#include "boxen/exact/unrounded.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// What a filter says. Only `unsure` goes on to sign_of.
enum class Verdict { no, yes, unsure };

template <class Make>
BOXEN_APART auto made_apart(const Make& make) noexcept {
    return make();
}

/// Gives make(), a term of numbers like X. Only an Estimate is worth the code of working it out in place.
template <class X, class Make>
BOXEN_HOT auto made_of(const Make& make) noexcept {
    if constexpr (requires(X x) { x.magnitude; }) {
        return make();
    } else {
        return made_apart(make);
    }
}

template <Real T, class Polynomial>
BOXEN_OUTLINED int sign_near_zero(const Polynomial& polynomial) noexcept {
    const Unrounded plain = polynomial(AsUnrounded<T>{});
    if (plain.is_exact) return (plain.value > 0 ? 1 : 0) - (plain.value < 0 ? 1 : 0);
    return polynomial(AsExact{}).sign();
}

/// The exact sign, -1, 0 or 1, of a polynomial of degree 6 or less. An input that is not finite gives any of the three.
template <Real T, class Polynomial>
BOXEN_HOT int sign_of(const Polynomial& polynomial) noexcept {
    const auto estimate = polynomial(AsEstimate<T>{});
    if (estimate.has_sure_sign()) [[likely]] {
        return estimate.value > 0 ? 1 : -1;
    }
    return sign_near_zero<T>(polynomial);
}

}  // namespace boxen::detail::inline BOXEN_ABI
