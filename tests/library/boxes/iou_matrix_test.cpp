#include "library/work.hpp"

namespace boxen::test {
namespace {

template <class T>
struct IouMatrixTest : testing::Test {};
TYPED_TEST_SUITE(IouMatrixTest, Reals, );

template <class T>
void expect_single_ious(const Boxes<T>& rows, const Boxes<T>& columns) {
    std::vector<T> ious(rows.size() * columns.size(), -1);
    iou_matrix(rows, columns, ious, {});
    for (std::size_t n = 0; n < ious.size(); ++n) {
        const T single = iou(rows[n / columns.size()], columns[n % columns.size()]);
        ASSERT_EQ(std::bit_cast<Bits<T>>(ious[n]), std::bit_cast<Bits<T>>(single)) << n;
    }
}

TYPED_TEST(IouMatrixTest, EqualsSingleCalls) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        const Boxes<T> boxes = generator.boxes(21);
        expect_single_ious(boxes, boxes);
    });
    Generator<T> generator(1, Family::random);
    expect_single_ious(scattered<T>(generator, 258, 5), scattered<T>(generator, 259, 5));
}

}  // namespace
}  // namespace boxen::test
