#include "boxen/detail/long_calls.hpp"
#include "mesh/inside.hpp"
#include "walks/point_order.hpp"

namespace boxen::detail {

template <Real T>
void PointCalls<T>::nearest_each(const Mesh<T>& mesh, Points points, std::span<std::optional<MeshPoint<T>>> found,
                                 T max_distance, const Execution& execution) {
    const auto answer = [&](Points some, auto results, Meter& meter) {
        kernels<MeshPointKernels, T>().nearest_each(mesh.data().view, some, max_distance, results, meter);
    };
    answer_along_curve("nearest_each", points, found, mesh.bounds(), execution, answer);
}

template <Real T>
void PointCalls<T>::contains_each(const Mesh<T>& mesh, Points points, std::span<bool> inside, Inside rule,
                                  const Execution& execution) {
    const InsideTest<T> test(mesh.data(), rule, points.size(), execution);
    const auto answer = [&](Points some, auto results, Meter& meter) {
        for (std::size_t i = 0; i < some.size(); ++i) results[i] = test.contains(some[i], meter);
    };
    answer_along_curve("contains_each", points, inside, mesh.bounds(), execution, answer);
}

template <Real T>
void PointCalls<T>::winding_numbers(const Mesh<T>& mesh, Points points, std::span<double> numbers,
                                    const Execution& execution) {
    const InsideTest<T> test = winding_test(mesh, execution);
    const auto answer = [&](Points some, auto results, Meter& meter) {
        for (std::size_t i = 0; i < some.size(); ++i) results[i] = test.winding_number(some[i], meter);
    };
    answer_along_curve("winding_numbers", points, numbers, mesh.bounds(), execution, answer);
}

template <Real T>
void PointCalls<T>::signed_distances(const Mesh<T>& mesh, Points points, std::span<T> distances, Inside rule,
                                     const Execution& execution) {
    const InsideTest<T> test(mesh.data(), rule, points.size(), execution);
    const auto answer = [&](Points some, auto results, Meter& meter) {
        kernels<MeshPointKernels, T>().distances(mesh.data().view, some, results, meter);
        for (std::size_t i = 0; i < some.size(); ++i) {
            if (results[i] != 0 && test.contains(some[i], meter)) results[i] = -results[i];
        }
    };
    answer_along_curve("signed_distances", points, distances, mesh.bounds(), execution, answer);
}

template <Real T>
InsideTest<T> PointCalls<T>::winding_test(const Mesh<T>& mesh, const Execution& execution) {
    return {mesh.data(), Inside::winding, 0, execution};
}

template struct PointCalls<float>;
template struct PointCalls<double>;

}  // namespace boxen::detail
