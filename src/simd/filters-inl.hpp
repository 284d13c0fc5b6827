// Every lane filter. It needs no guard, as each file has its own.

#include "simd/box_filter-inl.hpp"
#include "simd/line_filter-inl.hpp"
#include "simd/plane_filter-inl.hpp"
#include "simd/sphere_filter-inl.hpp"
#include "simd/triangle_filter-inl.hpp"
