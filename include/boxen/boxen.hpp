#pragma once

// All of boxen. Link with boxen::boxen.

#include "boxen/bodies.hpp"
#include "boxen/bounds_batch.hpp"
#include "boxen/box_array.hpp"
#include "boxen/box_tree.hpp"
#include "boxen/convex.hpp"
#include "boxen/core.hpp"
#include "boxen/execution.hpp"
#include "boxen/grid.hpp"
#include "boxen/iou_matrix.hpp"
#include "boxen/mesh.hpp"
#include "boxen/scene.hpp"
#include "boxen/simd_target.hpp"
#include "boxen/voxels.hpp"
