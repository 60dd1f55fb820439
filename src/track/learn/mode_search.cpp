// Each memory suggests outcomes, and so do the models. The search starts at the candidate that has the most weight
// around it, and takes one step of mean shift from there (Fukunaga and Hostetler, 1975).

#include "track/learn/mode_search.hpp"

namespace deadeye::detail {
namespace {

// Weights, beside which all the memories of one kind weigh their trust. The blend is right when a moment can go only
// one way. Standing still is what a player does who does nothing.
constexpr float blend_weight = 0.6F, standing_weight = 0.3F;
// Dead reckoning, or standing, gains this much if it would have been exact at every moment of alike movement.
constexpr float dead_reckoning_votes = 3, standing_votes = 2;

/// A kind of memory weighs this much, and more with its confidence. Alike movement always says something. A
/// place says little unless the match is close, and then it is nearly a replay.
struct Trust {
    float least, confident;
};
constexpr std::array<Trust, Recall::index_count> trusts{{{1.5F, 1}, {0.3F, 4}}};

// What followed a memory keeps the game's exact speeds and stops, so it weighs more than the regression with its
// surprise.
constexpr float repeat_weight = 1.3F;
// The share of the way to a remembered line that is made up in a second: paths gather at doors and corners.
constexpr float pull_rate = 0.8F;
// A memory's weight is this much its sharp one, and the rest its broad one. With more, the peak is often just the
// outcome of the nearest memory, which is a poorer bet than standing still where players choose afresh each time.
constexpr float sharp_share = 0.2F;
// In tolerances. The candidates are few, so the kernel is wider than a hit, or chance clusters would win. It has fallen
// to 0.7 at the tolerance itself.
constexpr double kernel_reach = 2.5;
// In usual speeds. Floats tell no finer.
constexpr double least_reach = 1e-6;

}  // namespace

ModeSearch::ModeSearch(const Situation& situation, const Analysis& analysis)
    : usual_speed_(situation.usual_speed), moves_(analysis.memories[Recall::by_move]) {
    const Opinions& opinions = analysis.opinions;
    add(opinions.blended, blend_weight);
    add({}, 0);
    add(steady(situation.velocity()), 0);
    Outcome& accelerating = add(steady(situation.velocity()), 0);
    for (std::size_t k = 0; k < horizon_count; ++k)
        accelerating[k] += situation.acceleration() * static_cast<float>(horizons[k] / 2);
    for (std::size_t index = 0; index < Recall::index_count; ++index) {
        const Memories& memories = analysis.memories[index];
        const float trust = trusts[index].least + trusts[index].confident * memories.confidence;
        for (const Memory& memory : memories.list) {
            const float weight = trust * (memory.broad * (1 - sharp_share) + memory.sharp * sharp_share);
            const Outcome pull = steady(memory.offset * pull_rate);
            add_to(add(pull, weight * repeat_weight), memory.outcome, 1);
            Outcome& adjusted = add(pull, weight);
            add_to(adjusted, opinions.regressed, 1);
            add_to(adjusted, memory.surprise, 1);
        }
    }
}

Outcome& ModeSearch::add(const Outcome& outcome, float weight) {
    outcomes_[count_] = outcome;
    weights_[count_] = weight;
    return outcomes_[count_++];
}

/// No memory has just this velocity, so where a simple method is exact they would all be a little off. They vote for
/// it.
void ModeSearch::weigh_simple_methods(std::size_t horizon, float scale) {
    const auto per_tolerance = static_cast<float>(scale * kernel_reach);
    const auto nearness = [&](const Vec3f& miss) {
        return max(1 - dot(miss, miss) * per_tolerance * per_tolerance, 0.0F);
    };
    weights_[standing] = standing_weight;
    weights_[linear] = 0;
    weights_[quadratic] = 0;
    for (const Memory& memory : moves_.list) {
        const Vec3f change = memory.outcome[horizon] - memory.velocity;
        const float vote = dead_reckoning_votes * memory.broad;
        const float straight = nearness(change);
        const float curved = nearness(change - memory.acceleration * static_cast<float>(horizons[horizon] / 2));
        weights_[curved > straight ? quadratic : linear] += vote * max(straight, curved);
        weights_[standing] += standing_votes * memory.broad * nearness(memory.outcome[horizon]);
    }
}

Outcome ModeSearch::mode(const HorizonSpan& moment, double tolerance) {
    // The points are in units of the kernel's reach.
    const auto scale = static_cast<float>(1 / max(kernel_reach * tolerance, least_reach * usual_speed_));
    weigh_simple_methods(moment.k, scale);
    const auto share = static_cast<float>(moment.share);
    std::array<float, capacity> x{}, y{}, z{}, densities{};
    for (std::size_t i = 0; i < count_; ++i) {
        const Vec3f& before = outcomes_[i][moment.k > 0 ? moment.k - 1 : 0];
        const Vec3f point = (before + (outcomes_[i][moment.k] - before) * share) * scale;
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
    }
    run_job(jobs::PointDensity{x.data(), y.data(), z.data(), weights_.data(), count_, densities.data()});
    const auto peak =
        static_cast<std::size_t>(std::max_element(densities.data(), &densities[count_]) - densities.data());

    Outcome sum{};
    float total = 0;
    for (std::size_t i = 0; i < count_; ++i) {
        const Vec3f apart{x[i] - x[peak], y[i] - y[peak], z[i] - z[peak]};
        const float weight = weights_[i] * (1 - dot(apart, apart));
        if (!(weight > 0)) continue;
        add_to(sum, outcomes_[i], weight);
        total += weight;
    }
    if (!(total > 0)) return outcomes_[blended];
    for (Vec3f& mean : sum) mean = mean / total;
    return sum;
}

}  // namespace deadeye::detail
