#pragma once

#include <cfloat>

// Under -ffast-math, Clang 15 gives FLT_EVAL_METHOD as -1, "unknown", on every CPU. So Clang is judged by its target.
#if defined(__clang__) && (defined(__i386__) || defined(__x86_64__)) && !defined(__SSE2_MATH__)
#define BOXEN_EXCESS_PRECISION 1
#elif defined(FLT_EVAL_METHOD) && (FLT_EVAL_METHOD == 2 || (FLT_EVAL_METHOD < 0 && !defined(__clang__)))
#define BOXEN_EXCESS_PRECISION 1
#else
#define BOXEN_EXCESS_PRECISION 0
#endif
#if BOXEN_EXCESS_PRECISION
#error "boxen cannot be exact with x87 excess precision (-mfpmath=387): compile with -msse2 -mfpmath=sse"
#endif
#if defined(_M_FP_FAST) && !defined(__clang__)
#error "boxen cannot be exact under /fp:fast: compile the files that include it with /fp:precise"
#endif

static_assert(sizeof(0.5) == sizeof(double), "boxen cannot be exact under -fsingle-precision-constant: drop that flag");

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#define BOXEN_FINITE_MATH 1
#else
#define BOXEN_FINITE_MATH 0
#endif

// The library is compiled with known, strict flags. A caller's are unknown, and some unsafe ones define no macro.
#if defined(BOXEN_BUILDING_LIBRARY) && (BOXEN_FINITE_MATH || defined(__FAST_MATH__))
#error "boxen's own sources need -fno-fast-math -ffp-contract=off, which its CMake files set"
#endif
#if (defined(__GNUC__) || defined(__clang__)) && !defined(BOXEN_BUILDING_LIBRARY) && !defined(__CUDA_ARCH__)
#define BOXEN_PINS_VALUES 1
#else
#define BOXEN_PINS_VALUES 0
#endif

// The linker keeps one copy of each inline function, whatever flags it was compiled with. So that a caller's copy
// never replaces the library's, nor a -ffast-math copy a strict one, each kind of build has its own symbols: free
// functions stand in `inline namespace BOXEN_ABI`, and members of shared types carry BOXEN_INLINE.
#if defined(BOXEN_BUILDING_LIBRARY)
#define BOXEN_ABI in_library
#define BOXEN_ABI_TAG "in_library"
#elif BOXEN_FINITE_MATH
#define BOXEN_ABI in_fast_math
#define BOXEN_ABI_TAG "in_fast_math"
#else
#define BOXEN_ABI in_caller
#define BOXEN_ABI_TAG "in_caller"
#endif

#if defined(__clang__) && defined(_MSC_VER)
// Microsoft's name mangling has no tags, so each file keeps its own copy.
#define BOXEN_INLINE [[clang::internal_linkage]]
#elif defined(__GNUC__) || defined(__clang__)
#define BOXEN_INLINE [[gnu::abi_tag(BOXEN_ABI_TAG)]]
#else
#define BOXEN_INLINE
#endif

// Every function of the core that is not constexpr carries this, or one of the three macros that hold it. With
// --expt-relaxed-constexpr, nvcc silently drops a constexpr function's calls of one that does not. Without that flag,
// the core is for the host alone.
#if defined(__CUDACC_RELAXED_CONSTEXPR__)
#define BOXEN_HOST_DEVICE __host__ __device__
#else
#define BOXEN_HOST_DEVICE
#endif

#if defined(__GNUC__) || defined(__clang__)
#define BOXEN_HOT [[gnu::always_inline]] BOXEN_HOST_DEVICE inline
#define BOXEN_OUTLINED [[gnu::noinline, gnu::pure]] BOXEN_HOST_DEVICE
#define BOXEN_APART [[gnu::noinline]] BOXEN_HOST_DEVICE
#define BOXEN_HOT_LAMBDA __attribute__((always_inline))
#else
#define BOXEN_HOT BOXEN_HOST_DEVICE inline
#define BOXEN_OUTLINED BOXEN_HOST_DEVICE
#define BOXEN_APART BOXEN_HOST_DEVICE
#define BOXEN_HOT_LAMBDA
#endif

#if (defined(__GNUC__) || defined(__clang__)) && !defined(__NVCC__)
#define BOXEN_UNROLL _Pragma("GCC unroll 8")
#else
#define BOXEN_UNROLL
#endif

// nvcc takes the tag of each member template for a second one and warns, though the tag holds.
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#pragma nv_diag_suppress 2648
#endif
