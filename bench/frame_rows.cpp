// What the upkeep of a BoxTree costs at its worst: the slowest edit, and the slowest frame.
#include <boxen/boxen.hpp>

#include <chrono>

#include "rows.hpp"

namespace boxen::bench {
namespace {

template <class F>
double seconds_for(const F& f) {
    const auto start = std::chrono::steady_clock::now();
    f();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class T>
struct Edited {
    std::string name;
    BoxTree<T> tree;
    Boxes boxes;
    double slowest_edit = 0;
};

/// Plays the edits of a scenario, each inside timed(edit).
template <class T, class Timed>
void play(const std::string& scenario, std::size_t count, Edited<T>& result, const Timed& timed) {
    BoxTree<T>& tree = result.tree;
    Boxes& boxes = result.boxes;
    boxes = random_boxes(count);
    tree = scenario == "inserted" ? BoxTree<T>() : BoxTree<T>(boxes);
    tree.reserve(count);
    const auto update = [&](Index i, const Boxf& box) {
        boxes[i] = box;
        timed([&] { tree.update(i, Box<T>::from(box)); });
    };
    if (scenario == "inserted") {
        for (const Boxf& box : boxes) timed([&] { tree.insert(Box<T>::from(box)); });
    } else if (scenario == "jiggling") {
        const Boxf home = boxes[0];
        for (int i = 0; i < 5'000'000; ++i) update(0, home.translated(home.size() * (i % 2 == 0 ? 0.01F : 0)));
    } else if (scenario == "replaced") {
        for (Index i = 0; i < count; ++i) timed([&] { tree.remove(i); });
        for (const Boxf& box : boxes) timed([&] { tree.insert(Box<T>::from(box)); });
    } else {
        peers::Swarm flying = swarm(count);
        for (std::uint32_t frame = 0; frame < 160; ++frame) {
            flying.move_some(frame, [&](Index i) { update(i, std::bit_cast<Boxf>(flying.boxes[i])); });
        }
    }
}

// A tree does the same work in every run, so the least of three times for each edit is free of the machine's pauses.
template <class T>
const Edited<T>& edited_by(const std::string& scenario, std::size_t count) {
    static Edited<T> last;
    if (const std::string name = scenario + std::to_string(count); std::exchange(last.name, name) == name) return last;
    std::vector<float> times;
    for (int run = 0; run < 3; ++run) {
        std::size_t edit = 0;
        play(scenario, count, last, [&](const auto& f) {
            const auto time = static_cast<float>(seconds_for(f));
            if (run == 0) times.push_back(time);
            times[edit] = std::min(times[edit], time);
            ++edit;
        });
    }
    last.slowest_edit = *std::max_element(times.begin(), times.end());
    return last;
}

template <class T>
void add_edit_rows(const std::string& scenario, std::size_t count) {
    const auto edited = [=]() -> const Edited<T>& { return edited_by<T>(scenario, count); };
    const auto thousandths = [=] {
        const auto boxes = in_type<T>(edited().boxes);
        const auto build = [&] { return seconds_for([&] { BoxTree<T>{boxes}; }); };
        return Figure{1000 * edited().slowest_edit / std::min({build(), build(), build()})};
    };
    const std::string name = scenario + variant_name<T>(count);
    add_figures("stall/" + name, "thousandths of a build", 10, {{"boxen", thousandths}});
    const auto add = [&](const std::string& query, const std::function<Work(BoxTree<T>)>& work) {
        add_row("edited/" + query + "/" + name, "query",
                {{"boxen, edited", [=] { return work(edited().tree); }},
                 {"boxen, fresh tree", [=] { return work(BoxTree<T>(edited().boxes)); }, at_most_times_the_cost(1.5)}});
    };
    add("box", [=](BoxTree<T> tree) { return index_sums(std::move(tree), boxes_like(edited().boxes, 1 << 16)); });
    add("first_hit", [=](BoxTree<T> tree) {
        return first_hit_each(std::move(tree), in_type<T>(random_rays(bounds_of(edited().boxes), 1 << 16)));
    });
}

peers::Pass boxen_frames(const peers::Swarm& start) {
    const auto tree = std::make_shared<BoxTree<float>>(boxes_of(start));
    tree->reserve(start.boxes.size());
    return [flying = start, tree, frame = 0U](double* answers) mutable {
        const auto box = [&](Index i) { return std::bit_cast<Boxf>(flying.boxes[i]); };
        *answers = flying.play_frame(
            frame++, [&](Index i) { tree->update(i, box(i)); }, [&](Index i) { return index_sum(*tree, box(i)); });
    };
}

constexpr std::size_t frame_count = 1000;

/// The sorted times of the frames of each contestant. They take turns, so that all meet the same machine.
std::vector<std::vector<double>> frame_times(std::size_t count) {
    const peers::Swarm start = swarm(count);
    const std::vector passes{boxen_frames(start), peers::bullet_frames(start, peers::Leaves::tight),
                             peers::bullet_frames(start, peers::Leaves::stretched)};
    std::vector<std::vector<double>> times(passes.size());
    constexpr std::size_t turn = 50;
    for (std::size_t done = 0; done < frame_count; done += turn) {
        for (std::size_t i = 0; i < passes.size(); ++i) {
            double answer = 0;
            for (std::size_t frame = 0; frame < turn; ++frame)
                times[i].push_back(seconds_for([&] { passes[i](&answer); }));
        }
    }
    for (std::vector<double>& own : times) std::sort(own.begin(), own.end());
    return times;
}

void add_frame_rows_of(std::size_t count) {
    const auto times = std::make_shared<std::vector<std::vector<double>>>();
    const auto add = [&](const std::string& statistic, std::size_t rank) {
        const auto of = [=](std::size_t contestant) {
            return [=] {
                if (times->empty()) *times = frame_times(count);
                return Figure{1000 * (*times)[contestant][rank - 1]};
            };
        };
        add_figures("frame/" + std::to_string(count) + "/" + statistic, "ms", std::nullopt,
                    {{"boxen", of(0)}, {"Bullet", of(1)}, {"Bullet, stretched leaves", of(2)}});
    };
    add("median", frame_count / 2);
    add("99.9th percentile", frame_count * 999 / 1000);
    add("worst", frame_count);
}

}  // namespace

void add_frame_rows() {
    for (const std::size_t count : {100'000U, 1'000'000U}) {
        for (const char* scenario : {"moving", "jiggling", "inserted", "replaced"}) {
            add_edit_rows<float>(scenario, count);
            add_edit_rows<double>(scenario, count);
        }
        add_frame_rows_of(count);
    }
}

}  // namespace boxen::bench
