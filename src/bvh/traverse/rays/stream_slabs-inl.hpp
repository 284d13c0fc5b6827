// The filter of fused_slabs-inl.hpp, made for all the lines of a chunk at once, and with parallel axes. For wide
// targets.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_STREAM_SLABS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_STREAM_SLABS
#undef BOXEN_BVH_TRAVERSE_RAYS_STREAM_SLABS
#else
#define BOXEN_BVH_TRAVERSE_RAYS_STREAM_SLABS
#endif

#include "bvh/traverse/rays/fused_slabs-inl.hpp"
#include "bvh/traverse/rays/line_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

// The constants and their derivation are those of FusedSlabs. Boxes are of Ordinary size, so nothing overflows.
// A parallel axis counts as rising, with the inverse 1 / Ordinary::least, and its pad is raised by `longest`, a time by
// which the line has left the boxes on its fastest axis. So where the origin is between the bounds, the line enters
// before 0 and leaves after any hit. For usual lines that widens a box by far less than its rounding.
template <Real T>
class StreamSlabs {
public:
    /// One line's column of the rows.
    class OfLine {
    public:
        OfLine() = default;

        HWY_INLINE OfLine(const StreamSlabs& all, std::size_t line, unsigned falling) : column_(&all.rows_[line]) {
            std::copy_n(row_offsets[falling].begin(), 6, offsets_);
        }

        /// When the line enters the boxes at the earliest, and when it has left them or `t_max` has come.
        template <std::size_t Width>
        [[nodiscard]] HWY_INLINE auto times(Slice<T, Width> boxes, T t_max) const {
            static_assert(Width == 8);
            const auto time = [&](std::size_t i) BOXEN_LANE_LAMBDA {
                const auto* const bounds =
                    reinterpret_cast<const T*>(reinterpret_cast<const char*>(&boxes.boxes) + offsets_[i]);
                return hn::MulAdd(boxes.load(bounds), boxes.splat(column_[2 * i * row_length]),
                                  boxes.splat(column_[(2 * i + 1) * row_length]));
            };
            return std::pair{maximum_if_positive(maximum_if_positive(time(0), time(1)),
                                                 maximum_if_positive(time(2), boxes.splat(column_[12 * row_length]))),
                             minimum_if_positive(minimum_if_positive(time(3), time(4)),
                                                 minimum_if_positive(time(5), boxes.splat(t_max)))};
        }

    private:
        /// [falling]: the bytes where the rows start that a line meets first, and then those that it meets last.
        static constexpr auto row_offsets = [] {
            std::array<std::array<std::uint16_t, 6>, 8> table{};
            for (std::size_t i = 0; i < 8 * 6; ++i) {
                table[i / 6][i % 6] =
                    static_cast<std::uint16_t>(first_rows<8 * sizeof(T)>[i / 6 ^ (i % 6 < 3 ? 0 : 7)][i % 3]);
            }
            return table;
        }();

        const T* column_;
        std::uint16_t offsets_[6];
    };

    /// For the lines below `end`, and boxes with no coordinate above `extent` in size.
    HWY_INLINE StreamSlabs(const LineLanes<T>& lanes, std::size_t end, T extent) {
        const hn::ScalableTag<T> tag;
        using V = hn::Vec<decltype(tag)>;
        constexpr T margin = FusedSlabs<T>::margin;
        for (std::size_t i = 0; i < end; i += hn::Lanes(tag)) {
            auto lines = line_vectors(lanes, [&](const T* row) BOXEN_LANE_LAMBDA { return hn::Load(tag, row + i); });
            const V longest = (longest_component(lines.origin) + hn::Set(tag, extent)) * constant<V>(2) / lines.length;
            const auto store = [&](std::size_t row, V values)
                                   BOXEN_LANE_LAMBDA { hn::Store(values, tag, rows_ + row * row_length + i); };
            const auto set_axis = [&](std::size_t axis, V origin, V true_inverse) BOXEN_LANE_LAMBDA {
                const V inverse = hn::Min(true_inverse, constant<V>(1 / Ordinary<T>::least));
                const V p = origin * inverse;
                const V pad = hn::MulAdd(hn::Abs(p), constant<V>(8 * roundoff<T>), constant<V>(8 * tiny<T>)) +
                              hn::IfThenElseZero(hn::Lt(inverse, true_inverse), longest);
                store(2 * axis, inverse * constant<V>(1 - margin));
                store(2 * axis + 1, hn::MulSub(p, constant<V>(margin - 1), pad));
                store(2 * axis + 6, inverse * constant<V>(1 + margin));
                store(2 * axis + 7, hn::NegMulAdd(p, constant<V>(1 + margin), pad));
            };
            set_axis(0, lines.origin.x, lines.inverse.x);
            set_axis(1, lines.origin.y, lines.inverse.y);
            set_axis(2, lines.origin.z, lines.inverse.z);
            store(12, lines.t_min);
        }
    }

private:
    static constexpr std::size_t row_length = sizeof(typename LineLanes<T>::Row) / sizeof(T);

    /// A scale and a shift for the entry on each axis, the same for the exits, and t_min.
    alignas(64) T rows_[13 * row_length];
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
