#pragma once

// The macros of <windows.h> that break geometry code. Microsoft's standard library copes with them, while libstdc++
// undefines some and trips over others, so the standard headers that the core uses come first.

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#define pascal
#define IN
#define OUT
