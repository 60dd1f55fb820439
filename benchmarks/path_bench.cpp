#include <memory>

#include "bench.hpp"
#include "boost_path.hpp"

namespace deadeye::bench::path {
namespace {

struct Path {
    Trajectory trajectory;
    std::vector<double> times, queries;
    Arrays<double> positions, velocities, ours, theirs;
    std::unique_ptr<BoostPath> boost;

    Path(std::size_t segments, int per_segment, bool shuffled) {
        Random random(1);
        double time = 0;
        for (std::size_t i = 0; i <= segments; ++i, time += random.between(0.05, 0.15)) {
            times.push_back(time), positions.push(random.in_box(100)), velocities.push(random.in_box(10));
            trajectory.add(time, {positions[i], velocities[i]});
            for (int k = 0; k < per_segment && i > 0; ++k)
                queries.push_back(std::lerp(times[i - 1], time, (k + random.between(0, 1)) / per_segment));
        }
        if (shuffled) std::shuffle(queries.begin(), queries.end(), std::mt19937(1));
        boost = std::make_unique<BoostPath>(times, positions, velocities);
        ours = theirs = Arrays<double>(queries.size());
    }

    template <class At>
    void query(Arrays<double>& out, At at) const {
        for (std::size_t i = 0; i < queries.size(); ++i) {
            const Vec3 p = at(queries[i]);
            out.x[i] = p.x, out.y[i] = p.y, out.z[i] = p.z;
        }
    }

    void in_sequence() {
        Cursor cursor;
        query(ours, [&](double time) { return *trajectory.position(time, &cursor); });
    }
    void at_random() {
        query(ours, [&](double time) { return *trajectory.position(time); });
    }
    void batch() {
        const auto from = [&](const auto& array, std::size_t first) {
            return std::span(array).subspan(first, queries.size());
        };
        const auto columns = [&](const Arrays<double>& a, std::size_t first) {
            return Columns<const double>{from(a.x, first), from(a.y, first), from(a.z, first)};
        };
        segment_positions({from(times, 0), from(times, 1), columns(positions, 0), columns(velocities, 0),
                           columns(positions, 1), columns(velocities, 1), queries, ours.out()});
    }
    void plain_loop() {
        for (std::size_t i = 0; i < queries.size(); ++i) {
            const double duration = times[i + 1] - times[i];
            const double share = (queries[i] - times[i]) / duration;
            const double rest = 1 - share;
            const double to_end = share * share * (3 - 2 * share);
            const Vec3 p = positions[i] * (1 - to_end) + positions[i + 1] * to_end +
                           velocities[i] * (duration * share * rest * rest) -
                           velocities[i + 1] * (duration * share * share * rest);
            theirs.x[i] = p.x;
            theirs.y[i] = p.y;
            theirs.z[i] = p.z;
        }
    }
    void with_boost() { query(theirs, std::cref(*boost)); }
};

Case path_case(void (Path::*ours)(), void (Path::*baseline)(), std::size_t segments, int per_segment, bool shuffled) {
    const auto path = std::make_shared<Path>(segments, per_segment, shuffled);
    return {path->queries.size(), [=] { (*path.*ours)(); }, [=] { (*path.*baseline)(); },
            [=] {
                return for_all(path->queries.size(),
                               [&](std::size_t i) { return length(path->ours[i] - path->theirs[i]) < 1e-9; });
            }};
}

const bool added =
    add("path_sequential", [] { return path_case(&Path::in_sequence, &Path::with_boost, 9'999, 6, false); }) &&
    add("path_random", [] { return path_case(&Path::at_random, &Path::with_boost, 9'999, 6, true); }) &&
    add("path_batch", [] { return path_case(&Path::batch, &Path::plain_loop, 10'000, 1, false); });

}  // namespace
}  // namespace deadeye::bench::path
