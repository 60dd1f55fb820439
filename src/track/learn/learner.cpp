#include "track/learn/learner.hpp"

namespace deadeye::detail {
namespace {

// A trail holds 2 s of past and the last horizon of future, at this spacing or more.
constexpr double trail_spacing = 0.04;
constexpr std::uint32_t trail_length = 84;
// Enough for every snapshot of ten entities at 20 Hz.
constexpr double lessons_per_second = 200, recalls_per_second = 200;
// Faster than this many usual speeds is a glitch or an unmarked teleport, and would swamp the least squares.
constexpr double wild = 20;

bool is_sound(const Outcome& outcome) {
    return std::ranges::all_of(outcome, [](const Vec3f& mean) { return is_finite(mean); });
}

}  // namespace

Learner::Learner(std::uint32_t entities, const Vec3& up)
    : entities_(entities),
      trails_(entities, trail_length, false),
      up_(unit_or(up, {0, 0, 1})),
      guesses_up_(up == Vec3{}) {}

void Learner::lay_out(Arena& arena) {
    trails_.lay_out(arena);
    pupils_ = arena.take<Pupil>(entities_);
    predictor_ = arena.take<Predictor>(entities_ > 0 ? 1 : 0);
}

bool Learner::Ration::take(double now, double per_second) {
    left = smaller(left + abs(now - time) * per_second, per_second / 8);
    time = now;
    if (left < 1) return false;
    --left;
    return true;
}

Surroundings Learner::surroundings() const { return {up_, origin_, std::clamp(sqrt(mean_square_speed_), 1e-15, 1e15)}; }

// Over a second or so, things go farther across than up. Motion in a plane is taken as seen from the side if it is much
// flatter than it is wide, and otherwise as seen from above.
void Learner::guess_up(const Vec3& travel) {
    travel_squares_ += Vec3{travel.x * travel.x, travel.y * travel.y, travel.z * travel.z};
    ++travels_;
    if (travels_ < 32 || !std::has_single_bit(travels_)) return;
    std::array<std::pair<double, Vec3>, 3> axes{
        {{travel_squares_.z, {0, 0, 1}}, {travel_squares_.y, {0, 1, 0}}, {travel_squares_.x, {1, 0, 0}}}};
    insertion_sort(std::span(axes), [](const auto& a, const auto& b) { return a.first < b.first; });
    const bool from_the_side = axes[0].first < 1e-9 * axes[1].first && axes[1].first < 0.6 * axes[2].first;
    const Vec3 up = axes[from_the_side ? 1 : 0].second;
    if (std::exchange(up_, up) != up) predictor_->forget();
}

void Learner::study(std::uint32_t slot, double now) {
    const Timeline trail = trails_[slot];
    Pupil& pupil = pupils_[slot];
    const double ripe = trail.newest().time - horizons.back();
    if (ripe < pupil.learned_until + trail_spacing || !lessons_.take(now, lessons_per_second)) return;
    // The earliest that is not yet studied, unless the ration has left several waiting.
    std::uint32_t i = trail.knot_before(ripe);
    for (int back = 0; back < 2 && i > 0 && trail[i - 1].time > pupil.learned_until; ++back) --i;
    if (trail[i].time > ripe || trail[i].time <= pupil.learned_until) return;
    pupil.learned_until = trail[i].time;

    const Situation situation = situation_at(trail, i, surroundings());
    const Outcome outcome = outcome_after(trail, i, situation.heading);
    const double limit = wild * surroundings().usual_speed;
    const bool is_tame =
        std::ranges::all_of(situation.features, [&](float feature) { return abs(feature) <= limit; }) &&
        std::ranges::all_of(outcome, [&](const Vec3f& mean) { return norm(lift(mean)) <= limit; });
    if (!is_tame || mean_square_speed_ == 0) return;
    predictor_->learn(situation, outcome, context(slot, trail[i].time));
    if (guesses_up_) guess_up(lift(situation.heading.world(outcome.back())));
}

void Learner::observe(std::uint32_t slot, const Knot& knot, bool continues, double now) {
    Timeline trail = trails_[slot];
    // A stall leaves a gap that no curve can be trusted across.
    if (!continues || knot.time - trail.newest().time > horizons.back()) {
        trail.clear();
        pupils_[slot].learned_until = knot.time - trail_spacing;
    }
    if (trail.size() > 1 && trail.newest().time - trail[trail.size() - 2].time < trail_spacing) trail.drop_newest();
    trail.insert({.time = knot.time, .position = knot.body.position, .velocity = knot.body.velocity});

    const double speed_squared = dot(knot.body.velocity, knot.body.velocity);
    if (mean_square_speed_ == 0) origin_ = knot.body.position;
    speeds_ = smaller(speeds_ + 1, 4096.0);
    mean_square_speed_ +=
        ((mean_square_speed_ > 0 ? smaller(speed_squared, square(wild) * mean_square_speed_) : speed_squared) -
         mean_square_speed_) /
        speeds_;
    study(slot, now);

    const Situation situation = situation_at(trail, trail.size() - 1, surroundings());
    Outcome& ready = pupils_[slot].ready;
    ready = recalls_.take(now, recalls_per_second) ? predictor_->expected(situation, context(slot, knot.time)).outcome
                                                   : predictor_->quick(situation);
    for (Vec3f& mean : ready) mean = situation.heading.world(mean);
    if (!is_sound(ready)) ready.fill(vec_cast<Vec3f>(knot.body.velocity));
}

void Learner::fill_in(std::uint32_t slot, const Snapshot& snapshot) {
    Timeline trail = trails_[slot];
    const std::uint32_t i = trail.knot_before(snapshot.time);
    const bool has_room = i + 1 < trail.size() && snapshot.time - trail[i].time >= trail_spacing / 2 &&
                          trail[i + 1].time - snapshot.time >= trail_spacing / 2;
    if (has_room) trail.insert({.time = snapshot.time, .position = snapshot.position, .velocity = snapshot.velocity});
}

Body Learner::present(std::uint32_t slot, const Body& start, double elapsed) const {
    return follow(start, [&](std::size_t k) { return lift(pupils_[slot].ready[k]); }, elapsed);
}

void Learner::predict(std::uint32_t slot, double elapsed, std::optional<double> radius, Course& course) const {
    const Timeline trail = trails_[slot];
    const Situation situation = situation_at(trail, trail.size() - 1, surroundings());
    const Predictor::Context now = context(slot, trail.newest().time);
    const Predictor::Forecast forecast =
        radius ? predictor_->likeliest(situation, now, elapsed, *radius) : predictor_->expected(situation, now);
    const bool is_usable = is_sound(forecast.outcome);
    for (std::size_t k = 0; k < horizon_count; ++k)
        course.mean_velocities[k] =
            is_usable ? lift(situation.heading.world(forecast.outcome[k])) : course.start.velocity;
    if (is_usable) course.errors = forecast.errors;
}

}  // namespace deadeye::detail
