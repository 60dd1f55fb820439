#include "track/learn/scoreboard.hpp"

namespace deadeye::detail {
namespace {

// Errors fade over this many trials: ten seconds of a match, or half a minute of one entity.
constexpr double error_span = 512;
// At first they fade sooner, over about the last third of all trials. Otherwise the guesses that a model made before it
// had learned anything would keep it out long after it had.
constexpr double least_error_span = 16, error_span_growth = 1.5;
// Tolerances, as shares of the blend's error. Far below these nothing hits but what is exact, and above them all does.
constexpr std::array<double, Scoreboard::rung_count> rung_shares{0.1, 0.3, 0.9};
// Hitting is easy above this rate. Below it, the mode is preferred to the blend unless that has this many times its
// hits.
constexpr double easy_share = 0.9, mode_allowance = 1.25;

}  // namespace

void Scoreboard::add(const Misses& misses, std::size_t rung) {
    const double kept = 1 - 1 / min(least_error_span + error_span_growth * scored_, error_span);
    scored_ = scored_ * kept + 1;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (std::size_t c = 0; c < contender_count; ++c)
            squared_errors_[k][c] = squared_errors_[k][c] * kept + misses[k][c];
    }
    std::uint32_t& trials = trials_[rung];
    misses_[rung][trials % kept_trials] = misses;
    if (++trials == 2 * kept_trials) trials = kept_trials;
}

Contender Scoreboard::most_accurate(std::size_t horizon, Contender last) const {
    const auto& errors = squared_errors_[horizon];
    const auto* const best = std::min_element(errors.data(), &errors[static_cast<std::size_t>(last)] + 1);
    return static_cast<Contender>(best - errors.data());
}

Contender Scoreboard::most_hitting(std::size_t horizon, double tolerance) const {
    std::size_t rung = 0;
    while (rung + 1 < rung_count && square(tolerance) > tolerance_of(horizon, rung) * tolerance_of(horizon, rung + 1))
        ++rung;
    std::array<std::uint32_t, contender_count> hits{};
    for (std::uint32_t i = 0; i < std::min(trials_[rung], kept_trials); ++i) {
        for (std::size_t c = 0; c < contender_count; ++c)
            hits[c] += misses_[rung][i][horizon][c] < square(tolerance) ? 1 : 0;
    }
    const auto hits_of = [&](Contender contender) { return hits[static_cast<std::size_t>(contender)]; };

    // Where nearly all hit, or none, the least error is the best guide. Otherwise the mode is, if it comes close: it
    // was tried with the rung's tolerance, and does better with the caller's own.
    Contender best = most_accurate(horizon, Contender::blend);
    const bool is_easy = hits_of(best) >= easy_share * std::min(trials_[rung], kept_trials);
    if (hits_of(Contender::mode) * (is_easy ? 1 : mode_allowance) > hits_of(best)) best = Contender::mode;
    for (const Contender simple : {Contender::linear, Contender::hold, Contender::quadratic}) {
        if (hits_of(simple) > hits_of(best)) best = simple;
    }
    return best;
}

double Scoreboard::mean_square(std::size_t horizon, Contender contender) const {
    return scored_ > 0 ? squared_errors_[horizon][static_cast<std::size_t>(contender)] / scored_ : 0;
}

double Scoreboard::tolerance_of(std::size_t horizon, std::size_t rung) const {
    return rung_shares[rung] * sqrt(mean_square(horizon, Contender::blend));
}

}  // namespace deadeye::detail
