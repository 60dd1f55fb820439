#include "track/learn/predictor.hpp"

#include "math/random.hpp"

namespace deadeye::detail {
namespace {

// How many episodes the regression, the trust and the scores each fade over.
constexpr double lesson_span = 16'384, trust_span = 2048, score_span = 512;
constexpr std::uint32_t refit_period = 16;

Outcome difference(Outcome a, const Outcome& b) {
    for (std::size_t k = 0; k < horizon_count; ++k) a[k] -= b[k];
    return a;
}

void add_to(Outcome& sum, const Outcome& term, float weight) {
    for (std::size_t k = 0; k < horizon_count; ++k) sum[k] += term[k] * weight;
}

Outcome everywhere(const Vec3f& velocity) {
    Outcome outcome;
    outcome.fill(velocity);
    return outcome;
}

template <std::size_t count>
std::array<float, count> parts_of(const std::array<Outcome, count>& hints, std::size_t horizon, float Vec3f::* axis) {
    std::array<float, count> parts{};
    for (std::size_t i = 0; i < count; ++i) parts[i] = hints[i][horizon].*axis;
    return parts;
}

constexpr std::array own_axes{&Vec3f::x, &Vec3f::y, &Vec3f::z};

}  // namespace

// The regression learns what linear dead reckoning misses, so that its penalty pulls towards that and not towards rest.
Outcome Predictor::regress(const Features& features) const {
    Outcome outcome = std::bit_cast<Outcome>(regression_(features));
    for (Vec3f& mean : outcome) mean += Vec3f{features[0], features[1], features[2]};
    return outcome;
}

Predictor::Memories Predictor::remember(Recall::Index index, const Situation& situation, const Context& context) const {
    const Neighbours near = recall_.nearest(index, index == Recall::by_move ? situation.move_key : situation.place_key,
                                            context.slot, context.time);
    Memories memories{};
    if (near.count < neighbour_count) return memories;
    const auto scale = static_cast<float>(square(context.usual_speed));
    const float nearest = near.items[0].distance / scale, farthest = near.items.back().distance / scale + 1e-6F;
    memories.confidence = 1 / (1 + nearest / (index == Recall::by_move ? 0.05F : 0.6F));

    float broad_sum = 0, sharp_sum = 0;
    for (const Neighbour& neighbour : near) {
        const Episode& episode = recall_[neighbour.episode];
        const float distance = neighbour.distance / scale,
                    closeness = (nearest + farthest / 12) / (distance + farthest / 12);
        Memory memory{
            episode.outcome, episode.surprise, {}, 1.2F - distance / farthest, closeness * closeness * closeness};
        if (index == Recall::by_place) {
            // What happens at a place keeps its direction in the world.
            const Heading& from = episode.heading;
            const Heading turn{situation.heading.local(from.forward), situation.heading.local(from.side), {0, 0, 1}};
            for (std::size_t k = 0; k < horizon_count; ++k)
                memory.outcome[k] = turn.world(memory.outcome[k]), memory.surprise[k] = turn.world(memory.surprise[k]);
            memory.offset = situation.heading.local(vec_cast<Vec3f>(episode.position - situation.position));
        }
        broad_sum += memory.broad, sharp_sum += memory.sharp;
        memories.list.push(memory);
    }
    for (Memory& memory : memories.list.items) memory.broad /= broad_sum, memory.sharp /= sharp_sum;
    return memories;
}

Predictor::Analysis Predictor::analyse(const Situation& situation, const Context& context) const {
    Analysis analysis{regress(situation.features),
                      {},
                      {},
                      remember(Recall::by_move, situation, context),
                      remember(Recall::by_place, situation, context),
                      {}};
    auto& hints = analysis.hints;
    hints[0] = difference(everywhere(situation.velocity), analysis.regressed);
    hints[1] = analysis.regressed;
    std::size_t first = 2;
    for (const Memories* memories : {&analysis.by_move, &analysis.by_place}) {
        for (const Memory& memory : memories->list) {
            const float sure = memory.sharp * memories->confidence;
            const Outcome instead = difference(memory.outcome, analysis.regressed);
            add_to(hints[first], memory.surprise, memory.broad);
            add_to(hints[first + 1], memory.surprise, sure);
            add_to(hints[first + 2], instead, sure);
            if (memories == &analysis.by_move)
                add_to(hints[8], instead, memory.broad);
            else
                add_to(hints[9], everywhere(memory.offset), sure);
        }
        first += 3;
    }
    hints[10] = difference(network_(situation.features), analysis.regressed);
    // Trust starts from an even-handed mixture, and learns how to depart from it.
    analysis.presumed = analysis.regressed;
    add_to(analysis.presumed, hints[10], 0.5F);
    add_to(analysis.presumed, hints[2], 0.2F);
    add_to(analysis.presumed, hints[6], 0.5F);
    analysis.combined = analysis.presumed;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (const auto axis : own_axes)
            analysis.combined[k].*axis += trust_[k][axis == &Vec3f::z ? 1 : 0](parts_of(hints, k, axis))[0];
    }
    return analysis;
}

Vec3f Predictor::classic(Contender contender, const Situation& situation, std::size_t horizon) {
    if (contender == hold) return {};
    return situation.velocity +
           situation.acceleration * static_cast<float>(contender == quadratic ? horizons[horizon] / 2 : 0);
}

// A fit to a few alike lessons can be off by any amount. Shown, that would fling an entity across the map, and scored,
// it would keep its model out for hours.
Vec3f Predictor::plausible(const Vec3f& guess, const Situation& situation) const {
    const Vec3f change = guess - situation.velocity;
    return dot(change, change) <= 4 * (widest_squared_change_ + dot(situation.velocity, situation.velocity))
               ? guess
               : situation.velocity;
}

/// The best so far of the contenders up to `last`.
Predictor::Contender Predictor::leader(std::size_t horizon, Contender last) const {
    const auto& errors = squared_errors_[horizon];
    return static_cast<Contender>(std::min_element(errors.begin(), errors.begin() + last + 1) - errors.begin());
}

Outcome Predictor::quick(const Situation& situation) const {
    Outcome outcome = regress(situation.features);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const Contender best = leader(k, regression);
        outcome[k] = best == regression ? plausible(outcome[k], situation) : classic(best, situation, k);
    }
    return outcome;
}

Predictor::Forecast Predictor::settle(const Situation& situation, const Analysis& analysis) const {
    Forecast forecast{};
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const Contender best = leader(k, full);
        forecast.outcome[k] = best == full         ? plausible(analysis.combined[k], situation)
                              : best == regression ? plausible(analysis.regressed[k], situation)
                                                   : classic(best, situation, k);
        // Half the overall score, and half the scatter of what followed alike situations.
        double variance = scored_ > 0 ? squared_errors_[k][best] / scored_ : 0, scatter = 0;
        for (const Memory& memory : analysis.by_move.list)
            scatter += memory.broad * dot(memory.surprise[k], memory.surprise[k]);
        if (scatter > 0 && squared_errors_[k][regression] > 0)
            variance = (variance + scatter * squared_errors_[k][best] / squared_errors_[k][regression]) / 2;
        forecast.errors[k] = sqrt(variance) * horizons[k];
    }
    return forecast;
}

Predictor::Forecast Predictor::expected(const Situation& situation, const Context& context) const {
    return settle(situation, analyse(situation, context));
}

// Each memory suggests outcomes: what followed it, and its surprise on top of today's regression. Mean shift then finds
// where those are densest at the scale of the radius.
Predictor::Forecast Predictor::likeliest(const Situation& situation, const Context& context, double elapsed,
                                         double radius) const {
    const Analysis analysis = analyse(situation, context);
    Forecast forecast = settle(situation, analysis);
    const double time = std::clamp(elapsed, horizons.front(), horizons.back());
    const auto [k, share] = HorizonSpan(time);
    if (analysis.by_move.list.count == 0 || radius == 0) return forecast;

    struct Guess {
        Outcome outcome;
        float weight;
    };
    Few<Guess, 4 * neighbour_count + 4> guesses;
    guesses.push({forecast.outcome, leader(k, full) < regression ? 2 : 0.15F});
    for (const Memories* memories : {&analysis.by_move, &analysis.by_place}) {
        const float trust =
            memories == &analysis.by_move ? 0.5F + memories->confidence : 0.1F + 2.0F * memories->confidence;
        for (const Memory& memory : memories->list) {
            const float weight = trust * (0.8F * memory.broad + 0.2F * memory.sharp);
            Guess adjusted{analysis.regressed, weight}, repeated{memory.outcome, weight * 1.5F};
            add_to(adjusted.outcome, memory.surprise, 1);
            for (Guess* guess : {&adjusted, &repeated}) {
                add_to(guess->outcome, everywhere(memory.offset), 0.7F);
                guesses.push(*guess);
            }
        }
    }

    // In units of the kernel's reach.
    std::array<Vec3f, guesses.items.size()> points{};
    const auto scale = static_cast<float>(smaller(time / (2.0 * radius), 1e6 / context.usual_speed));
    for (std::size_t i = 0; i < guesses.count; ++i) {
        const Outcome& outcome = guesses.items[i].outcome;
        const Vec3f& before = outcome[k > 0 ? k - 1 : 0];
        points[i] = (before + (outcome[k] - before) * static_cast<float>(share)) * scale;
    }
    const auto nearness = [&](std::size_t i, const Vec3f& centre) {
        const float inside = 1 - dot(points[i] - centre, points[i] - centre);
        return (inside + abs(inside)) / 2;
    };
    Vec3f centre;
    float densest = -1;
    for (std::size_t i = 0; i < guesses.count; i += i == 0 ? 1 : 2) {
        float density = 0;
        for (std::size_t j = 0; j < guesses.count; ++j)
            density += guesses.items[j].weight * nearness(j, points[i]) * nearness(j, points[i]);
        if (density > densest) densest = density, centre = points[i];
    }
    for (int round = 0; round < 4; ++round) {
        Vec3f sum;
        Outcome path{};
        float total = 0;
        for (std::size_t i = 0; i < guesses.count; ++i) {
            const float weight = guesses.items[i].weight * nearness(i, centre);
            sum += points[i] * weight, total += weight;
            if (round == 3 && weight > 0) add_to(path, guesses.items[i].outcome, weight);
        }
        if (!(total > 0)) break;
        centre = sum / total;
        for (std::size_t h = 0; round == 3 && h < horizon_count; ++h)
            forecast.outcome[h] = plausible(path[h] / total, situation);
    }
    return forecast;
}

void Predictor::learn(const Situation& situation, const Outcome& outcome, const Context& context) {
    const Analysis analysis = analyse(situation, context);
    const Outcome surprise = difference(outcome, analysis.regressed);
    constexpr double score_kept = 1 - 1 / score_span;
    scored_ = scored_ * score_kept + 1;
    double least_weight = 1;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const std::array guesses{classic(linear, situation, k), classic(hold, situation, k),
                                 classic(quadratic, situation, k), plausible(analysis.regressed[k], situation),
                                 plausible(analysis.combined[k], situation)};
        for (std::size_t c = 0; c < contenders; ++c)
            squared_errors_[k][c] =
                squared_errors_[k][c] * score_kept + dot(guesses[c] - outcome[k], guesses[c] - outcome[k]);
        // Huber's weight, so that one crash does not rewrite everything.
        const double weight =
            1 / sqrt(1 + dot(surprise[k], surprise[k]) * scored_ / (4.0 * squared_errors_[k][regression] + DBL_MIN));
        least_weight = smaller(least_weight, weight);
        for (const auto axis : own_axes)
            trust_[k][axis == &Vec3f::z ? 1 : 0].add(parts_of(analysis.hints, k, axis),
                                                     {outcome[k].*axis - analysis.presumed[k].*axis}, weight);
    }
    for (const Vec3f& change : difference(outcome, everywhere(situation.velocity)))
        widest_squared_change_ = larger(widest_squared_change_, dot(change, change));
    regression_.add(
        situation.features,
        std::bit_cast<std::array<float, 3 * horizon_count>>(difference(outcome, everywhere(situation.velocity))),
        least_weight);
    recall_.add(situation, {situation.heading, situation.position, situation.features, outcome, surprise},
                {context.time, context.slot});

    if (recall_.size() == 1) network_.reset();
    network_.measure({&situation.features, &outcome});
    std::array<Network::Example, 16> batch{};
    for (std::uint32_t i = 0; i < batch.size(); ++i) {
        const Episode& episode = recall_[random_words(0, learned_, i).first % recall_.size()];
        batch[i] = {&episode.features, &episode.outcome};
    }
    network_.train(batch);

    if (++learned_ % refit_period != 0) return;
    regression_.refit(30, 1 - refit_period / lesson_span);
    for (auto& pair : trust_) {
        for (auto& trust : pair) trust.refit(400, 1 - refit_period / trust_span);
    }
    // Surprises are measured against the regression, so they are renewed in turn as it changes.
    for (std::uint32_t i = 0; i < std::min(recall_.size(), 16 * refit_period); ++i) {
        Episode& episode = recall_[refreshed_++ % recall_.size()];
        episode.surprise = difference(episode.outcome, regress(episode.features));
    }
}

void Predictor::forget() {
    regression_ = {};
    trust_ = {};
    squared_errors_ = {};
    scored_ = 0, widest_squared_change_ = 0;
    recall_.clear();
}

}  // namespace deadeye::detail
