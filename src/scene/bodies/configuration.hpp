#pragma once

// All bodies in one configuration, and the search over their pairs.

#include "scene/bodies/posed_body.hpp"

namespace boxen::detail {

/// Keeps its memory from one configuration to the next. No answer depends on an earlier one.
template <Real T>
class Configuration {
public:
    Configuration(const BodiesData<T>& data, Meter& meter);

    /// None of the poses has a fault.
    void pose(std::span<const Mat4<T>> poses);
    [[nodiscard]] bool collides();
    [[nodiscard]] std::optional<BodySeparation<T>> nearest(T max_distance);

private:
    /// A pair by its place in the list, and a lower bound on its distance.
    struct Candidate {
        double gap;
        std::size_t place;

        bool operator<(const Candidate& other) const noexcept {
            return std::pair(gap, place) < std::pair(other.gap, other.place);
        }
    };

    /// The pairs to check, less some that are farther apart.
    std::span<const IndexPair> pairs_within(double distance);
    /// Some two bodies are no farther apart.
    [[nodiscard]] double least_distance_above() const;

    const BodiesData<T>& data_;
    Meter& meter_;
    BodyPairs<T> tests_;
    std::vector<PosedBody<T>> bodies_;
    std::vector<IndexPair> near_pairs_;
    std::vector<Candidate> candidates_;
};

}  // namespace boxen::detail
