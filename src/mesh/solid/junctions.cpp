// There are three ways to weigh, and each serves where another fails.
//   As given: right for a clean mesh, also if its parts cross each other.
//   By cells: the sides that face each other round an edge bound one cell of space, which is filled or empty. That
//   needs no orientation, but parts must not cross. By propagation: for parts that cross, and are spoilt too.

#include "mesh/solid/junctions.hpp"

#include "base/disjoint_sets.hpp"
#include "base/grouping.hpp"

namespace boxen::detail {
namespace {

using PatchWeights = std::vector<int>;

double volume_by(const Complex& complex, const PatchWeights& weights) noexcept {
    double volume = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) volume += weights[i] * complex.patches[i].volume;
    return absolute(volume);
}

std::int64_t excess_at(std::span<const Complex::Use> junction, const PatchWeights& weights) noexcept {
    std::int64_t excess = 0;
    for (const auto& [patch, way] : junction) excess += way * weights[patch];
    return excess;
}

/// Of the edges that do not cancel.
double open_length(const Complex& complex, const PatchWeights& weights) noexcept {
    double length = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) length += std::abs(weights[i]) * complex.patches[i].free_length;
    for (std::size_t i = 0; i < complex.lengths.size(); ++i)
        length += static_cast<double>(std::abs(excess_at(complex.junctions[i], weights))) * complex.lengths[i];
    return length;
}

PatchWeights as_given(const Complex& complex) {
    int divisor = 0;
    for (const Complex::Patch& patch : complex.patches) divisor = std::gcd(divisor, patch.given);
    PatchWeights weights;
    for (const Complex::Patch& patch : complex.patches) weights.push_back(patch.given / std::max(divisor, 1));
    return weights;
}

bool is_cup(const Complex::Patch& patch) noexcept {
    return patch.free_length == 0 && is_roomy(patch.own_volume, patch.area, 0x1p-10);
}

/// Side 2 p is the front of patch p, and side 2 p + 1 its back.
class Cells {
public:
    Cells(const Complex& complex, Meter& meter) : complex_(complex) {
        DisjointSets sides(2 * complex.patches.size());
        for (std::size_t i = 0; i < complex.junctions.size(); ++i) {
            meter.add_steps(1);
            Complex::Use last = complex.junctions[i].back();
            for (const Complex::Use use : complex.junctions[i]) {
                sides.join(2 * last.patch + Index{last.way < 0}, 2 * use.patch + Index{use.way > 0});
                last = use;
            }
        }
        cells_.resize(sides.number(cell_of_));
        sides_ = grouped<Index>(cells_.size(), [&](const auto& add) {
            for (Index side = 0; side < cell_of_.size(); ++side) add(cell_of_[side], side);
        });
        measure();
        fill(meter);
    }

    /// False if parts must cross each other.
    [[nodiscard]] bool are_sound() const noexcept {
        for (Index patch = 0; patch < complex_.patches.size(); ++patch) {
            if (cell_of_[2 * patch] == cell_of_[2 * patch + 1] && is_cup(complex_.patches[patch])) return false;
        }
        const auto is_closed_outside = [](const Cell& cell) { return cell.is_outside && !cell.is_open; };
        return complex_.has_order && std::count_if(cells_.begin(), cells_.end(), is_closed_outside) <= 1;
    }

    [[nodiscard]] Weighing weighing() const {
        Weighing result;
        for (Index patch = 0; patch < complex_.patches.size(); ++patch) {
            const auto is_filled = [&](Index side) { return int{cells_[cell_of_[side]].state == State::filled}; };
            result.weights.push_back(is_filled(2 * patch + 1) - is_filled(2 * patch));
            result.is_double_sided.push_back(has_twin(patch));
        }
        return result;
    }

private:
    enum class State : std::uint8_t { unknown, empty, filled };

    struct Cell {
        double volume = 0;
        double area = 0;
        double hollow_share = 0;  // of the area, which says that it is a cavity
        bool is_open = false;
        bool is_outside = false;
        bool is_between_twins = false;
        State state = State::unknown;
    };

    [[nodiscard]] bool has_twin(Index patch) const noexcept {
        return cells_[cell_of_[2 * patch]].is_between_twins || cells_[cell_of_[2 * patch + 1]].is_between_twins;
    }

    void measure() {
        for (Index side = 0; side < cell_of_.size(); ++side) {
            const Complex::Patch& patch = complex_.patches[side / 2];
            Cell& cell = cells_[cell_of_[side]];
            cell.volume += side % 2 == 0 ? -patch.volume : patch.volume;
            cell.area += patch.area;
            cell.is_open |= patch.free_length > 0;
        }
        const auto by_volume = [](const Cell& a, const Cell& b) { return a.volume < b.volume; };
        std::min_element(cells_.begin(), cells_.end(), by_volume)->is_outside = true;
        for (Index i = 0; i < cells_.size(); ++i) {
            Cell& cell = cells_[i];
            cell.is_outside |= cell.volume < 0 && is_roomy(cell.volume, cell.area, 0x1p-12);
            cell.is_between_twins =
                !cell.is_outside && sides_[i].size() == 2 && !is_roomy(cell.volume, cell.area, 0x1p-6);
        }

        // A wall between parts is listed once for each. If that leaves an even number round every edge, any other patch
        // has the solid on one side only. If not, it faces an empty cell as the outer patches face the outside.
        Index unit = ~Index{0};
        for (const Complex::Patch& patch : complex_.patches) unit = std::min(unit, patch.listings);
        bool is_even = true;
        for (std::size_t i = 0; i < complex_.junctions.size(); ++i) {
            Index listings = 0;
            for (const Complex::Use use : complex_.junctions[i])
                listings += complex_.patches[use.patch].listings / unit;
            is_even &= listings % 2 == 0;
        }
        // 1 if the patch was given facing that side's cell, -1 if away from it.
        const auto facing = [&](Index side) {
            return std::clamp(complex_.patches[side / 2].given, -1, 1) * (side % 2 == 0 ? 1 : -1);
        };
        double outward = 0;
        for (Index side = 0; side < cell_of_.size(); ++side)
            outward += cells_[cell_of_[side]].is_outside ? facing(side) * complex_.patches[side / 2].area : 0;
        for (Index side = 0; side < cell_of_.size(); ++side) {
            const Complex::Patch& patch = complex_.patches[side / 2];
            const bool is_wall = patch.listings / unit % 2 == 0 || has_twin(side / 2);
            const bool faces_away = facing(side) == (outward < 0 ? 1 : -1);
            Cell& cell = cells_[cell_of_[side]];
            if (!is_wall && (is_even || !faces_away)) cell.hollow_share += patch.area / cell.area;
        }
    }

    /// From the outside in. The neighbours of an empty cell are filled.
    void fill(Meter& meter) {
        std::vector<Index> filled;
        const auto fill_one = [&](Index cell) {
            if (cells_[cell].state != State::unknown) return;
            cells_[cell].state = State::filled;
            filled.push_back(cell);
        };
        const auto fill_around = [&](Index cell) {
            for (const Index side : sides_[cell]) fill_one(cell_of_[side ^ 1]);
        };
        for (Cell& cell : cells_) cell.state = cell.is_outside ? State::empty : State::unknown;
        for (Index cell = 0; cell < cells_.size(); ++cell) {
            if (cells_[cell].is_outside) fill_around(cell);
        }
        for (std::size_t next = 0; next < filled.size(); ++next) {
            meter.add_steps(1);
            for (const Index side : sides_[filled[next]]) {
                const Index cell = cell_of_[side ^ 1];
                if (cells_[cell].state != State::unknown || !is_cavity(cell)) {
                    fill_one(cell);
                } else {
                    cells_[cell].state = State::empty;
                    fill_around(cell);
                }
            }
        }
    }

    /// A part that juts into a cavity has many faces like the cavity's, but a smaller share of them.
    [[nodiscard]] bool is_cavity(Index cell) const noexcept {
        const double share = cells_[cell].hollow_share;
        return share > 0.5 && std::none_of(sides_[cell].begin(), sides_[cell].end(), [&](Index side) {
                   const Cell& neighbor = cells_[cell_of_[side ^ 1]];
                   return neighbor.state == State::unknown && neighbor.hollow_share > share + 0x1p-20;
               });
    }

    const Complex& complex_;
    std::vector<Index> cell_of_;  // each side
    Lists<Index> sides_;          // of each cell
    std::vector<Cell> cells_;
};

/// Largest first, a patch faces away from its own volume. An edge with one patch left then settles that one.
PatchWeights by_propagation(const Complex& complex, const PatchWeights& given, Meter& meter) {
    const std::size_t count = complex.patches.size();
    std::vector<std::size_t> unsettled(complex.junctions.size());
    for (std::size_t i = 0; i < unsettled.size(); ++i) unsettled[i] = complex.junctions[i].size();
    const Lists<Index> junctions_of = grouped<Index>(count, [&](const auto& add) {
        for (Index i = 0; i < unsettled.size(); ++i) {
            for (const Complex::Use use : complex.junctions[i]) add(use.patch, i);
        }
    });
    std::vector<std::pair<double, Index>> order;
    for (Index patch = 0; patch < count; ++patch) order.emplace_back(-complex.patches[patch].area, patch);
    std::sort(order.begin(), order.end());

    PatchWeights weights(count);
    std::vector<bool> is_settled(count);
    std::vector<Index> ripe;
    const auto settle = [&](Index patch, std::int64_t weight) {
        meter.add_steps(junctions_of[patch].size());
        weights[patch] = static_cast<int>(std::clamp<std::int64_t>(weight, -64, 64));
        is_settled[patch] = true;
        for (const Index junction : junctions_of[patch]) {
            if (--unsettled[junction] == 1) ripe.push_back(junction);
        }
    };
    for (const auto& [minus_area, patch] : order) {
        if (is_settled[patch]) continue;
        const Complex::Patch& facts = complex.patches[patch];
        settle(patch, !is_cup(facts) ? std::clamp(given[patch], -1, 1) : facts.own_volume > 0 ? 1 : -1);
        while (!ripe.empty()) {
            const auto junction = complex.junctions[ripe.back()];
            ripe.pop_back();
            for (const auto& [last, way] : junction) {
                if (!is_settled[last]) settle(last, -way * excess_at(junction, weights));
            }
        }
    }
    return weights;
}

}  // namespace

Weighing weigh(const Complex& complex, Meter& meter) {
    const Cells cells(complex, meter);
    Weighing best = cells.weighing();
    PatchWeights given = as_given(complex);
    const double given_length = open_length(complex, given), given_volume = volume_by(complex, given);
    if (!cells.are_sound()) {
        best = {by_propagation(complex, given, meter), std::vector<char>(given.size())};
        if (given_length == 0 && given_volume > 0) return {std::move(given), best.is_double_sided};
    }
    // As given, overlapping parts count twice, and a part that is mirrored or double-sided counts too little.
    const double length = open_length(complex, best.weights), volume = volume_by(complex, best.weights);
    const bool closes_more = length < given_length / 2 && (length == 0 ? volume > 0 : volume > given_volume / 2);
    const bool holds_more = (length <= given_length || given_volume == 0) && volume > given_volume * (1 + 0x1p-20);
    if (!closes_more && !holds_more) best.weights = std::move(given);
    return best;
}

}  // namespace boxen::detail
