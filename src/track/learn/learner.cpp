#include "track/learn/learner.hpp"

#include "math/random.hpp"
#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

// A trail holds 2 s of past, at this spacing or more. Snapshots that are closer would only repeat a lesson.
constexpr double trail_spacing = 0.04;
constexpr std::uint32_t trail_length = 52;
// A lesson waits for the last horizon, and then for a snapshot to arrive. There is room for it to wait this long.
constexpr double longest_lesson = 1.6;
// A lesson is remembered when it is this old, since what was done just now is what is likeliest to be done again. So
// the end of a life is not lost either.
constexpr double earliest_recall = 0.25;
// The blend and the scoreboard have few numbers to learn, and gain nothing from more trials than this.
constexpr double trials_per_second = 60;
// Every lesson is remembered, but the regression and the network gain nothing from learning more than this many.
constexpr double trainings_per_second = 240;
// Faster than this many usual speeds is a glitch or an unmarked teleport, and would swamp the least squares.
constexpr float wildest_speed = 20;

/// Room for what `entities` can open while one waits, at no more than `per_second` in all.
std::uint32_t room_for(std::uint32_t entities, double per_second) {
    // A few entities may be sent seldom, and then their lessons wait for longer.
    constexpr double spare = 32;
    return entities > 0 ? static_cast<std::uint32_t>(min(entities / trail_spacing, per_second) * longest_lesson + spare)
                        : 0;
}

template <class Numbers>
bool is_within(const Numbers& numbers, float limit) {
    const auto row = bits_as<std::array<float, sizeof(Numbers) / sizeof(float)>>(numbers);
    return all_of(row, [&](float number) { return abs(number) <= limit; });
}

}  // namespace

Learner::Learner(const TrackerOptions& options)
    : entities_(options.model == Model::learned ? options.max_entities : 0),
      lesson_room_(room_for(entities_, options.lessons_per_second)),
      trial_room_(room_for(entities_, trials_per_second)),
      lessons_per_second_(options.lessons_per_second),
      view_(options.view),
      trails_(entities_, trail_length, false),
      up_(unit_or(options.up, {0, 0, 1})),
      is_up_given_(options.up != Vec3{}),
      guesses_up_(!is_up_given_) {}

void Learner::allocate(Arena& arena) {
    trails_.allocate(arena);
    subjects_ = arena.take<Subject>(entities_);
    sightings_ = arena.take<Sighting>(entities_);
    lessons_ = arena.take<Lesson>(lesson_room_);
    lesson_starts_ = arena.take<LessonStart>(lesson_room_);
    trials_ = arena.take<ModelTrial>(trial_room_);
    predictor_ = entities_ > 0 ? arena.take_on_cache_line<Predictor>(1) : nullptr;
}

bool Learner::Budget::take(double now, double per_second, bool overdue) {
    // What is saved up covers a burst of two or three packets.
    const double most = max(per_second / 8, 1.0);
    left = min(left + max(now - time, 0.0) * per_second, most);
    time = now;
    if (left < (overdue ? 1 : max(most / 2, 1.0)) || per_second == 0) return false;
    --left;
    return true;
}

bool Learner::Sampler::picks(double now, double per_second, std::uint64_t seed) {
    rate = rate / (1 + max(now - time, 0.0)) + 1;
    time = now;
    const std::uint32_t word = random_words(seed, offers++, 0U).first;
    return unit_interval<double>(&word) * rate < per_second;
}

Bearings Learner::bearings() const { return {up_, origin_, std::clamp(sqrt(mean_square_speed_), 1e-15, 1e15)}; }

// Over a second or so, things go farther across than up. Motion in a plane is taken as seen from the side if it is much
// flatter than it is wide, and otherwise as seen from above.
void Learner::guess_up(const Vec3& travel) {
    travel_squares_ += Vec3{travel.x * travel.x, travel.y * travel.y, travel.z * travel.z};
    ++travels_;
    // The guess is made again each time that the evidence has doubled.
    constexpr std::uint64_t least_travels = 32;
    constexpr double planar_share = 1e-9, flat_share = 0.6;
    if (travels_ < least_travels || !std::has_single_bit(travels_)) return;
    std::array<std::pair<double, Vec3>, 3> axes{
        {{travel_squares_.z, {0, 0, 1}}, {travel_squares_.y, {0, 1, 0}}, {travel_squares_.x, {1, 0, 0}}}};
    insertion_sort(std::span(axes), [](const auto& a, const auto& b) { return a.first < b.first; });
    const bool from_the_side =
        axes[0].first < planar_share * axes[1].first && axes[1].first < flat_share * axes[2].first;
    const Vec3 up = axes[from_the_side ? 1 : 0].second;
    if (std::exchange(up_, up) == up) return;
    predictor_->forget();
    physique_ = {};
    drop_lessons();
}

void Learner::drop_lessons() {
    for (Lesson& lesson : std::span(lessons_, lesson_room_)) lesson.number = 0;
}

void Learner::extend_trail(std::uint32_t slot, const Knot& knot, bool continues) {
    Timeline trail = trails_[slot];
    if (!continues) {
        trail.clear();
        subjects_[slot] = {.last_analysis_time = -infinity, .last_lesson_time = -infinity};
    }
    if (trail.size() > 1 && trail.newest().time - trail[trail.size() - 2].time < trail_spacing) trail.drop_newest();
    trail.insert({.time = knot.time, .position = knot.body.position, .velocity = knot.body.velocity});
}

void Learner::measure_speed(const Body& body) {
    // The usual speed follows this many snapshots, so it hardly changes while a lesson waits.
    constexpr double most_speeds = 4096;
    double speed_squared = dot(body.velocity, body.velocity);
    // Nothing caps the very first speeds, so one that the next show to be wild is struck out.
    if (speed_squared > 0 && first_moves_ < doubtful_moves) {
        ++first_moves_;
        if (mean_square_speed_ > square(wildest_speed) * speed_squared) speeds_ = 0;
    }
    if (mean_square_speed_ == 0)
        origin_ = body.position;
    else
        speed_squared = min(speed_squared, square(wildest_speed) * mean_square_speed_);
    speeds_ = min(speeds_ + 1, most_speeds);
    mean_square_speed_ += (speed_squared - mean_square_speed_) / speeds_;
}

/// When the budget is short, each entity has its turn, and not just those that come first in a packet.
bool Learner::may_analyse(std::uint32_t slot, double now) {
    const double time = trails_[slot].newest().time;
    double& last = subjects_[slot].last_analysis_time;
    if (!analysis_budget_.take(now, lessons_per_second_, (time - last) * lessons_per_second_ >= slots_used_))
        return false;
    last = time;
    return true;
}

/// `interval` is the time since its last snapshot, or 0.
void Learner::follow_gaze(Subject& subject, std::span<const double> values, double interval) const {
    // The smoothed rate of turn follows over about as long as a player takes to react.
    constexpr double smoothing_time = 0.15;
    constexpr double least_interval = 1e-3;
    Gaze& gaze = subject.gaze;
    if (view_.pitch) gaze.pitch = static_cast<float>(sincos(values[*view_.pitch]).sin);
    if (!view_.yaw) return;
    const Vec3 fallback = perpendicular(up_);
    const Vec3 ahead = unit_or(project_on_plane(view_.forward, up_), fallback);
    const auto [sin, cos] = sincos(view_.clockwise ? -values[*view_.yaw] : values[*view_.yaw]);
    const Vec3 direction = ahead * cos + cross(up_, ahead) * sin;
    if (interval > 0) {
        const Vec3 before = widen(gaze.direction);
        const double turn =
            atan2(dot(cross(before, direction), up_), dot(before, direction)) / max(interval, least_interval);
        gaze.turn = static_cast<float>(turn);
        gaze.earlier_turn += static_cast<float>((turn - gaze.earlier_turn) * interval / (interval + smoothing_time));
    }
    gaze.direction = vec_cast<Vec3f>(direction);
}

/// Fills in the inputs that are not of the entity's own motion.
void Learner::look_around(std::uint32_t slot, Situation& situation) const {
    // One that has been silent for longer has probably gone.
    constexpr double longest_silence = 0.5;
    const Sighting& own = sightings_[slot];
    Vec3f offset;
    Vec3f velocity;
    float least = FLT_MAX;
    for (const Sighting& other : std::span(sightings_, slots_used_)) {
        const auto age = static_cast<float>(min(own.time - other.time, longest_silence));
        const Vec3f apart = other.place + other.velocity * age - own.place;
        if (&other == &own || !(abs(age) < longest_silence && dot(apart, apart) < least)) continue;
        least = dot(apart, apart);
        offset = apart;
        velocity = other.velocity;
    }
    const Gaze& gaze = subjects_[slot].gaze;
    situation.inputs.rival = rival_inputs(situation, offset, velocity);
    situation.inputs.view = view_inputs(situation, gaze);
    if (level_) level_.sense(level_, start_of(slot).position, gaze.direction, physique_, situation);
}

void Learner::open_lesson(std::uint32_t slot, const Situation& situation, const Analysis& analysis, double now) {
    Subject& subject = subjects_[slot];
    const Knot& knot = trails_[slot].newest();
    if (knot.time < subject.last_lesson_time + trail_spacing || mean_square_speed_ == 0) return;
    if (!is_within(situation.inputs, wildest_speed * situation.usual_speed)) return;
    const bool trains = training_sampler_.picks(now, trainings_per_second, Draw::training);
    if (level_ && trains) level_.measure(level_, start_of(slot).position, situation, physique_);

    const std::uint64_t number = ++lessons_opened_;
    Lesson& lesson = lessons_[number % lesson_room_];
    lesson = {.number = number, .previous = subject.last_lesson, .time = knot.time, .trains = trains};
    lesson_starts_[number % lesson_room_] = {knot.body.position, situation};
    subject.last_lesson = number;
    subject.last_lesson_time = knot.time;
    if (!trial_sampler_.picks(now, trials_per_second, Draw::trial)) return;
    lesson.trial = ++trials_opened_;
    predictor_->open_trial(situation, analysis, trials_[lesson.trial % trial_room_]);
}

/// Takes the entity's lessons as far as its trail now allows. `is_last` says that the trail will get no longer.
void Learner::study(std::uint32_t slot, bool is_last) {
    const Timeline trail = trails_[slot];
    for (std::uint64_t number = subjects_[slot].last_lesson; number != 0;) {
        const auto place = static_cast<std::size_t>(number % lesson_room_);
        Lesson& lesson = lessons_[place];
        if (lesson.number != number || lesson.time < trail[0].time) return;
        number = lesson.previous;
        const double age = trail.newest().time - lesson.time;
        const bool is_over = is_last || age >= horizons.back();
        if (age < earliest_recall || (lesson.episode && !is_over)) continue;
        if (is_over) lesson.number = 0;

        const auto& [position, situation] = lesson_starts_[place];
        const Sequel sequel = sequel_of(trail, lesson.time, position, situation.heading);
        if (sequel.known == 0 || !is_within(sequel.outcome, wildest_speed * situation.usual_speed)) continue;
        if (!lesson.episode) {
            lesson.episode = predictor_->memorise(situation, sequel);
            if (lesson.trains) predictor_->practise(*lesson.episode);
        }
        if (is_over) finish(lesson, situation, sequel);
    }
}

void Learner::finish(const Lesson& lesson, const Situation& situation, const Sequel& sequel) {
    if (lesson.trial != 0 && trials_opened_ - lesson.trial < trial_room_)
        predictor_->judge(situation, trials_[lesson.trial % trial_room_], sequel);
    predictor_->learn(situation, sequel, lesson.episode.value_or(0), lesson.trains);
    ++progress_.lessons;
    if (guesses_up_) guess_up(widen(situation.heading.world(sequel.outcome[sequel.known - 1])));
}

Learner::Path Learner::path_of(const Outcome& outcome, const Heading& heading, const Body& start,
                               double duration) const {
    Path path;
    for (std::size_t k = 0; k < horizon_count; ++k) path.means[k] = heading.world(outcome[k]);
    if (!is_within(path.means, FLT_MAX)) path.means = steady(vec_cast<Vec3f>(start.velocity));
    if (level_) level_.confine(level_, bearings(), start, duration, path.means, path.confinement);
    return path;
}

void Learner::observe(std::uint32_t slot, const Knot& knot, std::span<const double> values, bool continues, double now,
                      double shown_for) {
    const double interval = continues ? knot.time - trails_[slot].newest().time : 0;
    // A stall leaves a gap that no curve can be trusted across.
    const bool is_unbroken = continues && interval <= horizons.back();
    if (!is_unbroken) study(slot, true);
    const std::optional<Vec3> before = level_ && is_unbroken ? std::optional(start_of(slot).position) : std::nullopt;
    extend_trail(slot, knot, is_unbroken);
    measure_speed(knot.body);
    if (level_) level_.find_footing(level_, bearings(), before, knot.body, subjects_[slot].footing);
    follow_gaze(subjects_[slot], values, is_unbroken ? interval : 0);
    sightings_[slot] = {vec_cast<Vec3f>(knot.body.position - origin_), vec_cast<Vec3f>(knot.body.velocity), knot.time};
    slots_used_ = std::max(slots_used_, slot + 1);
    study(slot, false);

    Situation situation = situation_of(trails_[slot], bearings());
    Outcome outcome;
    ++progress_.snapshots;
    if (may_analyse(slot, now)) {
        look_around(slot, situation);
        const Analysis analysis = predictor_->analyse(situation);
        outcome = predictor_->most_accurate(situation, analysis);
        open_lesson(slot, situation, analysis, now);
    } else {
        outcome = predictor_->quick(situation);
        ++progress_.rationed;
    }
    subjects_[slot].path = path_of(outcome, situation.heading, start_of(slot), shown_for);
}

void Learner::fill_in(std::uint32_t slot, const Snapshot& snapshot) {
    Timeline trail = trails_[slot];
    const std::uint32_t i = trail.knot_before(snapshot.time);
    const bool has_room = i + 1 < trail.size() && snapshot.time - trail[i].time >= trail_spacing / 2 &&
                          trail[i + 1].time - snapshot.time >= trail_spacing / 2;
    if (has_room) trail.insert({.time = snapshot.time, .position = snapshot.position, .velocity = snapshot.velocity});
}

Body Learner::start_of(std::uint32_t slot) const {
    const Body& body = trails_[slot].newest().body;
    return level_ ? Body{body.position + widen(subjects_[slot].footing.nudge), body.velocity} : body;
}

Body Learner::present(std::uint32_t slot, double elapsed) const {
    const Path& path = subjects_[slot].path;
    const Body start = start_of(slot);
    Body body = follow(start, [&](std::size_t k) { return widen(path.means[k]); }, path.confinement, elapsed);
    if (elapsed < 0) body.position = reach(start.position, body.position);
    return body;
}

void Learner::predict(std::uint32_t slot, double elapsed, std::optional<double> radius, Course& course) const {
    Situation situation = situation_of(trails_[slot], bearings());
    look_around(slot, situation);
    const Analysis analysis = predictor_->analyse(situation);
    const Predictor::Forecast forecast = radius ? predictor_->likeliest(situation, analysis, elapsed, *radius)
                                                : predictor_->expected(situation, analysis);
    course.start = start_of(slot);
    const Path path = path_of(forecast.outcome, situation.heading, course.start, infinity);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        course.mean_velocities[k] = widen(path.means[k]);
        course.errors[k] = is_finite(forecast.errors[k]) ? forecast.errors[k] : 0;
    }
    course.confinement = path.confinement;
}

}  // namespace deadeye::detail
