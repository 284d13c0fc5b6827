#pragma once

#include "boxen/core/bounds.hpp"
#include "boxen/core/point_view.hpp"

namespace boxen {

/// bounds_of(points), with vector instructions.
[[nodiscard]] Boxf bounds_of_batch(const PointViewf& points);
[[nodiscard]] Boxd bounds_of_batch(const PointViewd& points);

/// bounds_of(points, matrix), with vector instructions.
[[nodiscard]] Boxf bounds_of_batch(const PointViewf& points, const Mat4f& matrix);
[[nodiscard]] Boxd bounds_of_batch(const PointViewd& points, const Mat4d& matrix);

}  // namespace boxen
