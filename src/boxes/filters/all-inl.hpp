// Every lane filter. It needs no guard, as each file has its own.

#include "boxes/filters/box-inl.hpp"
#include "boxes/filters/capsule-inl.hpp"
#include "boxes/filters/line-inl.hpp"
#include "boxes/filters/oriented_box-inl.hpp"
#include "boxes/filters/plane-inl.hpp"
#include "boxes/filters/sphere-inl.hpp"
#include "boxes/filters/triangle-inl.hpp"
