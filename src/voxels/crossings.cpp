// On each line of lowest corners along z, a triangle changes the winding number from the first corner past it on. The
// lines are taken a bundle at a time, so that few crossings are held at once.

#include "voxels/crossings.hpp"

#include "base/radix_sort.hpp"
#include "boxen/core/detail/parity.hpp"
#include "mesh/shapes/leaves.hpp"

namespace boxen::detail {
namespace {

template <Real T>
class Bundle {
public:
    Bundle(const Walls<T>& walls, Run xs, Run ys, Meter& meter) noexcept
        : walls_(walls), xs_(xs), ys_(ys), levels_(walls.counts[2] + 1), meter_(meter) {}

    void cross(const WeightedMesh<T>& mesh) {
        const Box<T> column{{walls_.at[0][xs_.begin], walls_.at[1][ys_.begin], -inf<T>()},
                            {walls_.at[0][xs_.end - 1], walls_.at[1][ys_.end - 1], inf<T>()}};
        for_triangles_near<T>({mesh.own}, column, meter_, [&](const Triangle<T>& triangle, Index index) {
            if (const int weight = mesh.weight_of(index); weight != 0) add_crossings(triangle, weight);
        });
    }

    /// Each line is crossed as often one way as the other, so the sum starts from 0 on each.
    void fill(bool by_parity, std::span<std::uint64_t> words) {
        const std::uint64_t places = std::uint64_t{xs_.size()} * ys_.size() * levels_;
        radix_sort(std::span(crossings_), static_cast<unsigned>(std::bit_width(places)),
                   [](std::uint64_t crossing) { return crossing >> 8; });
        std::int64_t winding = 0;
        for (std::size_t n = 0; n + 1 < crossings_.size(); ++n) {
            winding += static_cast<std::int8_t>(crossings_[n]);
            const std::uint64_t place = crossings_[n] >> 8;
            const auto length = static_cast<std::size_t>((crossings_[n + 1] >> 8) - place);
            if ((by_parity ? winding % 2 : winding) == 0 || length == 0) continue;
            const auto line = static_cast<std::size_t>(place / levels_);
            const std::size_t first =
                number_of(walls_.counts, xs_.begin + line / ys_.size(), ys_.begin + line % ys_.size(),
                          static_cast<std::size_t>(place % levels_));
            meter_.add_steps(1 + length / 64);
            for_bits_of({first, first + length}, words, mark_bits);
        }
    }

private:
    void add_crossings(Triangle<T> t, int weight) {
        const Box<T> bounds = hull(t);
        // The moved line through a wall passes just above it.
        const auto lines_within = [&](int axis, Run run) {
            const std::vector<T>& at = walls_.at[axis];
            run.begin = first_not(run, [&](std::size_t i) { return at[i] < bounds.min[axis]; });
            return Run{run.begin, first_not(run, [&](std::size_t i) { return at[i] < bounds.max[axis]; })};
        };
        const Run xs = lines_within(0, xs_), ys = lines_within(1, ys_);
        const Vec3<T> second = t.b;
        if (xs.size() == 0 || ys.size() == 0 || !face_upward(t)) return;
        const auto change = static_cast<std::uint8_t>(t.b == second ? -weight : weight);
        const Run zs = walls_.cells_meeting(bounds, 2);
        for (std::size_t i = xs.begin; i < xs.end; ++i) {
            Run row = ys;
            const auto keep_left_of = [&](const Vec3<T>& p, const Vec3<T>& q) {
                const bool left_comes_last = q.x >= p.x;
                const std::size_t turning = first_not(row, [&](std::size_t j) {
                    return is_left_of(p, q, {walls_.at[0][i], walls_.at[1][j], 0}) != left_comes_last;
                });
                (left_comes_last ? row.begin : row.end) = turning;
            };
            keep_left_of(t.a, t.b);
            keep_left_of(t.b, t.c);
            keep_left_of(t.c, t.a);
            meter_.add_steps(1 + row.size());
            for (std::size_t j = row.begin; j < row.end; ++j) {
                const std::size_t k = first_not(zs, [&](std::size_t level) {
                    return side_of(t, {walls_.at[0][i], walls_.at[1][j], walls_.at[2][level]}) < 0;
                });
                const std::uint64_t line = (i - xs_.begin) * ys_.size() + (j - ys_.begin);
                crossings_.push_back((line * levels_ + k) << 8 | change);
            }
        }
    }

    const Walls<T>& walls_;
    Run xs_;
    Run ys_;
    std::uint64_t levels_;  // on a line: its corners, and one past them
    Meter& meter_;
    std::vector<std::uint64_t> crossings_;  // a level of a line, and a byte for the change there
};

}  // namespace

template <Real T>
void fill_by_crossings(const WeightedMesh<T>& mesh, bool by_parity, const Walls<T>& walls,
                       std::span<std::uint64_t> words, const Execution& execution) {
    const std::size_t nx = walls.counts[0], ny = walls.counts[1];
    const std::size_t lines = std::clamp<std::size_t>(nx * ny / 16, 64, 4096);
    const std::size_t depth = std::min({ny, lines, std::max<std::size_t>(64, lines / nx)}), width = lines / depth;
    const std::size_t across = piece_count(ny, depth);
    Executor::run(execution, [&](Executor executor) {
        executor.for_pieces(piece_count(nx, width) * across, 1, 1, [&](std::size_t n, std::size_t /*end*/) {
            const std::size_t i = n / across * width, j = n % across * depth;
            run_metered(executor, [&](Meter& meter) {
                Bundle<T> bundle(walls, {i, std::min(i + width, nx)}, {j, std::min(j + depth, ny)}, meter);
                bundle.cross(mesh);
                bundle.fill(by_parity, words);
            });
        });
    });
}

template void fill_by_crossings(const WeightedMesh<float>&, bool, const Walls<float>&, std::span<std::uint64_t>,
                                const Execution&);
template void fill_by_crossings(const WeightedMesh<double>&, bool, const Walls<double>&, std::span<std::uint64_t>,
                                const Execution&);

}  // namespace boxen::detail
