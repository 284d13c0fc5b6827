#pragma once

#include <span>

#include "boxen/core/iou.hpp"
#include "boxen/execution.hpp"

namespace boxen {

/// ious[i * columns.size() + k] = iou(rows[i], columns[k]). Throws std::invalid_argument unless there is a place for
/// each.
void iou_matrix(std::span<const Boxf> rows, std::span<const Boxf> columns, std::span<float> ious,
                const Execution& execution = {});
void iou_matrix(std::span<const Boxd> rows, std::span<const Boxd> columns, std::span<double> ious,
                const Execution& execution = {});

}  // namespace boxen
