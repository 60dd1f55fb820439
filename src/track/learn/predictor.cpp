#include "track/learn/predictor.hpp"

#include "math/random.hpp"
#include "track/learn/mode_search.hpp"

namespace deadeye::detail {
namespace {

Vec3f simple_guess(Contender contender, const Situation& situation, std::size_t horizon) {
    if (contender == Contender::hold) return {};
    if (contender == Contender::linear) return situation.velocity();
    return situation.velocity() + situation.acceleration() * static_cast<float>(horizons[horizon] / 2);
}

Outcome change_in(const Episode& episode) { return difference(episode.outcome, steady(episode.velocity)); }

}  // namespace

Analysis Predictor::analyse(const Situation& situation) const {
    const Neighbours alike_moves = look_up(recall_, Recall::by_move, situation);
    const Neighbours alike_places = look_up(recall_, Recall::by_place, situation);
    Analysis analysis{};
    Opinions& opinions = analysis.opinions;
    auto& corrections = opinions.corrections;
    const auto inputs = bits_as<InputRow>(situation.inputs);
    const Outcome change = regression_(inputs);
    opinions.regressed = steady(situation.velocity());
    add_to(opinions.regressed, change, 1);
    corrections[Expert::network] = difference(network_(inputs), change);
    corrections[Expert::dead_reckoning] = difference({}, change);
    corrections[Expert::standing] = difference({}, opinions.regressed);

    Memories& by_move = analysis.memories[Recall::by_move];
    remember(recall_, Recall::by_move, alike_moves, situation, by_move);
    const Recollection moves = recollect_all(by_move, opinions.regressed);
    const Recollection close_moves = recollect_closest(by_move, opinions.regressed);
    corrections[Expert::move_surprise] = moves.surprise;
    corrections[Expert::move_repeat] = moves.repeat;
    corrections[Expert::close_move_surprise] = close_moves.surprise;
    corrections[Expert::close_move_repeat] = close_moves.repeat;

    Memories& by_place = analysis.memories[Recall::by_place];
    remember(recall_, Recall::by_place, alike_places, situation, by_place);
    const Recollection close_places = recollect_closest(by_place, opinions.regressed);
    corrections[Expert::place_surprise] = recollect_all(by_place, opinions.regressed).surprise;
    corrections[Expert::close_place_surprise] = close_places.surprise;
    corrections[Expert::close_place_repeat] = close_places.repeat;
    corrections[Expert::place_pull] = steady(close_places.offset);

    blender_.blend(opinions);
    return analysis;
}

// A fit to a few alike lessons can be off by any amount. Shown, that would fling an entity across the map, and scored,
// it would keep its model out for hours. So a guess may be no more than twice as bold as anything that has been seen.
bool Predictor::is_plausible(const Vec3f& guess, const Vec3f& velocity) const {
    const Vec3f change = guess - velocity;
    return dot(change, change) <= 4 * (widest_squared_change_ + dot(velocity, velocity));
}

Vec3f Predictor::plausible(const Vec3f& guess, const Situation& situation) const {
    return is_plausible(guess, situation.velocity()) ? guess : situation.velocity();
}

Vec3f Predictor::guess_of(Contender contender, const Situation& situation, const Opinions& opinions,
                          std::size_t horizon) const {
    assert(contender != Contender::mode);
    if (contender < Contender::regression) return simple_guess(contender, situation, horizon);
    return plausible((contender == Contender::regression ? opinions.regressed : opinions.blended)[horizon], situation);
}

/// Huber's weight, so that one crash does not rewrite everything.
double Predictor::weight_of(const Vec3f& surprise, std::size_t horizon) const {
    // In usual squared errors. Any less would also discount sharp turns, which are most of what there is to learn.
    constexpr double ordinary_surprise = 2;
    const double ordinary = ordinary_surprise * scoreboard_.mean_square(horizon, Contender::regression);
    return ordinary > 0 ? 1 / sqrt(1 + dot(surprise, surprise) / ordinary) : 1;
}

Outcome Predictor::quick(const Situation& situation) const {
    Outcome outcome = regression_.from_motion(situation.inputs.motion);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const Contender best = scoreboard_.most_accurate(k, Contender::regression);
        outcome[k] = best == Contender::regression ? plausible(situation.velocity() + outcome[k], situation)
                                                   : simple_guess(best, situation, k);
    }
    return outcome;
}

Outcome Predictor::most_accurate(const Situation& situation, const Analysis& analysis) const {
    Outcome outcome;
    for (std::size_t k = 0; k < horizon_count; ++k)
        outcome[k] = guess_of(scoreboard_.most_accurate(k, Contender::blend), situation, analysis.opinions, k);
    return outcome;
}

Predictor::Forecast Predictor::expected(const Situation& situation, const Analysis& analysis) const {
    Forecast forecast{most_accurate(situation, analysis)};
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const Contender best = scoreboard_.most_accurate(k, Contender::blend);
        // Half the overall score, and half the scatter of what followed alike situations.
        double variance = scoreboard_.mean_square(k, best);
        double scatter = 0;
        for (const Memory& memory : analysis.memories[Recall::by_move].list)
            scatter += memory.broad * dot(memory.surprise[k], memory.surprise[k]);
        const double usual_scatter = scoreboard_.mean_square(k, Contender::regression);
        if (scatter > 0 && usual_scatter > 0) variance *= (1 + scatter / usual_scatter) / 2;
        forecast.errors[k] = sqrt(variance) * horizons[k];
    }
    return forecast;
}

Predictor::Forecast Predictor::likeliest(const Situation& situation, const Analysis& analysis, double elapsed,
                                         double radius) const {
    Forecast forecast = expected(situation, analysis);
    if (radius == 0) return forecast;
    const double time = std::clamp(elapsed, horizons.front(), horizons.back());
    const HorizonSpan moment(time);
    const double tolerance = radius / max(elapsed, time);
    const std::size_t nearest = moment.share < 0.5 && moment.k > 0 ? moment.k - 1 : moment.k;
    const Contender best = scoreboard_.most_hitting(nearest, tolerance * time / horizons[nearest]);
    if (best == Contender::mode) forecast.outcome = ModeSearch(situation, analysis).mode(moment, tolerance);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        Vec3f& mean = forecast.outcome[k];
        mean = best == Contender::mode ? plausible(mean, situation) : guess_of(best, situation, analysis.opinions, k);
    }
    return forecast;
}

void Predictor::open_trial(const Situation& situation, const Analysis& analysis, ModelTrial& trial) {
    trial.opinions = analysis.opinions;
    // At random, or entities that are sent in turn could each keep to a rung of their own.
    trial.rung = static_cast<std::uint8_t>(random_words(Draw::rung, trials_++, 0U).first % Scoreboard::rung_count);
    ModeSearch search(situation, analysis);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const Outcome mode = search.mode(HorizonSpan(horizons[k]), scoreboard_.tolerance_of(k, trial.rung));
        trial.modes[k] = plausible(mode[k], situation);
    }
}

void Predictor::judge(const Situation& situation, const ModelTrial& trial, const Sequel& sequel) {
    const Opinions& opinions = trial.opinions;
    Scoreboard::Misses misses;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (std::size_t c = 0; c < Scoreboard::contender_count; ++c) {
            const auto contender = static_cast<Contender>(c);
            const Vec3f guess =
                contender == Contender::mode ? trial.modes[k] : guess_of(contender, situation, opinions, k);
            const Vec3f miss = guess - sequel.outcome[k];
            // Where the end is not known, each is taken to have done as it usually does.
            misses[k][c] =
                k < sequel.known ? dot(miss, miss) : static_cast<float>(scoreboard_.mean_square(k, contender));
        }
    }
    scoreboard_.add(misses, trial.rung);

    for (std::size_t k = 0; k < sequel.known; ++k) {
        if (!is_plausible(opinions.presumed[k], situation.velocity())) continue;
        blender_.add(opinions, k, sequel.outcome[k], weight_of(sequel.outcome[k] - opinions.presumed[k], k));
    }
    blender_.finish_trial();
}

/// Past what is known, the episode is taken to stay as far from the regression as it has got.
void Predictor::record(const InputRow& inputs, const Sequel& sequel, Episode& episode) const {
    assert(sequel.known > 0);
    Outcome regressed = regression_(inputs);
    add_to(regressed, steady(episode.velocity), 1);
    episode.outcome = sequel.outcome;
    const std::size_t last = sequel.known - 1;
    for (std::size_t k = sequel.known; k < horizon_count; ++k) {
        const Vec3f guess = regressed[k] + (sequel.outcome[last] - regressed[last]);
        episode.outcome[k] = is_plausible(guess, episode.velocity) ? guess : sequel.outcome[last];
    }
    episode.surprise = difference(episode.outcome, regressed);
}

std::uint32_t Predictor::memorise(const Situation& situation, const Sequel& sequel) {
    const auto inputs = bits_as<InputRow>(situation.inputs);
    const std::uint32_t index = recall_.add(situation.move_key, situation.place_key);
    Episode& episode = recall_[index];
    episode.forward = situation.heading.forward;
    episode.side = situation.heading.side;
    episode.place = situation.place;
    episode.velocity = situation.velocity();
    episode.acceleration = situation.acceleration();
    episode.inputs.pack(situation.inputs);
    record(inputs, sequel, episode);

    if (recall_.size() == 1) network_.reset();
    return index;
}

void Predictor::practise(std::uint32_t index) {
    // A young network has the most to gain from a step. Once the memory is full, a quarter as many do as well.
    constexpr std::uint32_t lessons_per_late_step = 4;
    const Episode& episode = recall_[index];
    network_.measure(episode.inputs.unpacked(), change_in(episode));
    if (recall_.size() < Recall::capacity || ++late_lessons_ % lessons_per_late_step == 0) rehearse();
}

void Predictor::learn(const Situation& situation, const Sequel& sequel, std::uint32_t index, bool trains) {
    Episode& episode = recall_[index];
    // With thousands of lessons a second, its room may already be another's.
    if (episode.place != situation.place || episode.velocity != situation.velocity()) return;
    const auto inputs = bits_as<InputRow>(situation.inputs);
    record(inputs, sequel, episode);
    const Outcome change = change_in(episode);
    double weight = 1;
    for (std::size_t k = 0; k < sequel.known; ++k) {
        weight = min(weight, weight_of(episode.surprise[k], k));
        widest_squared_change_ = max(widest_squared_change_, dot(change[k], change[k]));
    }
    if (trains) regression_.add(inputs, change, weight, recall_.size());
}

/// Trains the network on a batch of episodes, drawn at random so that it does not just follow the latest.
void Predictor::rehearse() {
    std::array<Episode*, Network::batch_size> chosen;
    for (std::uint32_t i = 0; i < chosen.size(); ++i) {
        chosen[i] = &recall_[random_words(Draw::batch, rehearsals_, i).first % recall_.size()];
        prefetch_bytes(chosen[i], sizeof(Episode));
    }
    ++rehearsals_;
    Network::Batch batch;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        Episode& episode = *chosen[i];
        batch.inputs[i] = episode.inputs.unpacked();
        batch.changes[i] = change_in(episode);
        // Surprises are measured against the regression, so they are renewed as it changes.
        episode.surprise = difference(batch.changes[i], regression_(batch.inputs[i]));
    }
    network_.train(batch);
}

void Predictor::forget() { std::memset(static_cast<void*>(this), 0, sizeof(*this)); }

}  // namespace deadeye::detail
