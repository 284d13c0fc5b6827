#!/usr/bin/env bash
# Checks two things that differ in Clang's Microsoft mode, by the code that it emits. It needs no Windows headers.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
require_packages clang-19

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo '#include <float.h>' >"$work/cfloat"
cat >"$work/probe.cpp" <<'END'
#include <boxen/exact/config.hpp>
template <class T>
struct Shared {
    BOXEN_INLINE T member(T a, T b, T c) { return a * b + c; }
};
auto used = &Shared<float>::member;
END

assembly() {
    clang-19 --driver-mode=cl /std:c++20 /O2 /arch:AVX2 /WX /Iinclude "/I$work" "$@" /c "/Fa$work/probe.s" \
        "/Fo$work/probe.obj" -- "$work/probe.cpp"
    cat "$work/probe.s"
}

fail() {
    echo "FAILED  $1" >&2
    exit 1
}

read -ra library_flags < <(sed -n 's|.*\(/fp:precise\).*:\(/clang:[^>]*\)>.*|\1 \2|p' src/CMakeLists.txt)
code=$(assembly "${library_flags[@]}")
[[ $code == *vmulss*vaddss* ]] || fail "the library's flags let Clang fuse"
echo "ok      ${library_flags[*]} does not fuse"
if grep -q 'globl.*member' <<<"$code"; then fail "the linker may pick any file's copy of a member"; fi
echo "ok      each file keeps its own copy of a member"
