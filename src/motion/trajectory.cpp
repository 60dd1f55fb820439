// A trajectory's storage and its public calls. One block holds three parallel arrays, of which the states from `first_`
// on are in use, so dropping old states only moves an index. 2D is stored as 3D.

#include "deadeye/trajectory.hpp"

#include "math/traps.hpp"
#include "motion/waypoints.hpp"

namespace deadeye {

using namespace detail;

namespace {

constexpr std::size_t waypoint_bytes = sizeof(double) + sizeof(Body) + sizeof(WaypointExtras);
// Within this, the difference of two times is finite.
constexpr double latest_waypoint_time = 1e300;
// This many take seconds already, so more are taken for a mistake.
constexpr std::size_t most_chords = 1'000'000'000;

State widen_state(const State& state) { return state; }
State widen_state(const State2& state) {
    return {.position = widen(state.position),
            .velocity = widen(state.velocity),
            .acceleration = widen(state.acceleration),
            .angles = {state.angles},
            .angular_velocity = {state.angular_velocity},
            .angular_acceleration = {state.angular_acceleration}};
}

template <class V>
auto narrow_angles(const Vec3& angles) {
    if constexpr (V::dimensions == 2)
        return angles.x;
    else
        return angles;
}

void copy_waypoints(const Waypoints& from, const Waypoints& to) {
    if (from.size == 0) return;
    std::memmove(to.times, from.times, from.size * sizeof(double));
    std::memmove(to.bodies, from.bodies, from.size * sizeof(Body));
    std::memmove(to.extras, from.extras, from.size * sizeof(WaypointExtras));
}

Phase phase_at(const Waypoints& path, double time) {
    if (time < path.times[0]) return Phase::before;
    return time > path.times[path.size - 1] ? Phase::after : Phase::inside;
}

Status check_distance_query(const Waypoints& path, double from, double to, double tolerance) {
    DEADEYE_TRY(path.check_query(to - from));
    return require(tolerance > 0 && tolerance < 1, Status::bad_tolerance);
}

}  // namespace

const char* to_string(Phase phase) {
    if (phase == Phase::before) return "before";
    return phase == Phase::after ? "after" : "inside";
}

template <Vector V>
struct BasicTrajectory<V>::Access {
    /// The arrays in a block that has room for `capacity` states, from state `first` on.
    static Waypoints view(const BasicTrajectory& self, const Block& memory, std::size_t capacity, std::size_t first) {
        auto* times = reinterpret_cast<double*>(memory.data());
        auto* bodies = reinterpret_cast<Body*>(times + capacity);
        auto* extras = reinterpret_cast<WaypointExtras*>(bodies + capacity);
        return {times + first, bodies + first, extras + first, self.size_, self.options_};
    }
    static Waypoints view(const BasicTrajectory& self) { return view(self, self.memory_, self.capacity_, self.first_); }

    static Status check_change(const TrajectoryOptions& options, double time, const State& state) {
        const Orientation last = V::dimensions == 3 ? Orientation::quaternion : Orientation::plain_angles;
        DEADEYE_TRY(require(options.max_extrapolation >= 0 && is_up_to(options.orientation, last), Status::bad_option));
        DEADEYE_TRY(require(within(time, -latest_waypoint_time, latest_waypoint_time), Status::bad_time));
        DEADEYE_TRY(check(Motion{state.position, state.velocity, state.acceleration}));
        const bool finite =
            check(Motion{state.angles, state.angular_velocity, state.angular_acceleration}) == Status::ok;
        return require(finite && is_rotation(state.rotation), Status::bad_orientation);
    }

    /// Writes waypoint i, which is one past the last to append.
    static Status put(BasicTrajectory& self, std::size_t i, double time, const BasicState<V>& given) {
        assert(i <= self.size_);
        const State state = widen_state(given);
        DEADEYE_TRY(check_change(self.options_, time, state));
        const double* times = view(self).times;
        const bool is_in_order = (i == 0 || time > times[i - 1]) && (i + 1 >= self.size_ || time < times[i + 1]);
        DEADEYE_TRY(require(is_in_order, Status::time_not_later));
        if (i == self.size_) {
            DEADEYE_TRY(make_room(self));
            ++self.size_;
        }
        assert(self.first_ + self.size_ <= self.capacity_);
        const Waypoints path = view(self);
        path.times[i] = time;
        path.bodies[i] = {state.position, state.velocity};
        path.extras[i] = {state.acceleration,
                          {state.angles, state.angular_velocity, state.angular_acceleration},
                          unit_rotation(state.rotation)};
        // Each estimate uses three waypoints, so a change reaches its neighbours, and an end that is two places away.
        path.estimate_rates(i < 3 ? 0 : i - 1, std::min(i + 3, path.size));
        return Status::ok;
    }

    // Sliding the states down only when that frees a quarter of the block keeps add and drop amortised O(1).
    static Status make_room(BasicTrajectory& self) {
        if (self.first_ + self.size_ < self.capacity_) return Status::ok;
        if (self.first_ <= self.capacity_ / 4) return self.reserve(self.size_ + self.size_ / 2 + 3);
        copy_waypoints(view(self), view(self, self.memory_, self.capacity_, 0));
        self.first_ = 0;
        return Status::ok;
    }
};

template <Vector V>
BasicTrajectory<V>::BasicTrajectory(BasicTrajectory&& other) noexcept {
    *this = std::move(other);
}

template <Vector V>
BasicTrajectory<V>& BasicTrajectory<V>::operator=(BasicTrajectory&& other) noexcept {
    options_ = other.options_;
    memory_ = std::move(other.memory_);
    capacity_ = std::exchange(other.capacity_, 0);
    first_ = std::exchange(other.first_, 0);
    size_ = std::exchange(other.size_, 0);
    return *this;
}

template <Vector V>
Status BasicTrajectory<V>::set_start(double time, const BasicState<V>& state) {
    DEADEYE_MASK_TRAPS(set_start(time, state));
    return Access::put(*this, 0, time, state);
}

template <Vector V>
Status BasicTrajectory<V>::set_end(double time, const BasicState<V>& state) {
    DEADEYE_MASK_TRAPS(set_end(time, state));
    return Access::put(*this, size_ < 2 ? size_ : size_ - 1, time, state);
}

template <Vector V>
Status BasicTrajectory<V>::add(double time, const BasicState<V>& state) {
    DEADEYE_MASK_TRAPS(add(time, state));
    return Access::put(*this, size_, time, state);
}

template <Vector V>
Status BasicTrajectory<V>::update(double time, const BasicState<V>& state) {
    DEADEYE_TRY(add(time, state));
    return drop_before(time);
}

template <Vector V>
Status BasicTrajectory<V>::drop_before(double time) {
    DEADEYE_MASK_TRAPS(drop_before(time));
    DEADEYE_TRY(require(is_finite(time), Status::bad_time));
    const Waypoints path = Access::view(*this);
    if (size_ < 3 || time < path.times[0]) return Status::ok;
    const std::size_t dropped = path.segment_at(min(time, path.times[size_ - 1]), nullptr);
    first_ += dropped;
    size_ -= dropped;
    return Status::ok;
}

template <Vector V>
Status BasicTrajectory<V>::reserve(std::size_t count) {
    DEADEYE_TRY(require(count < std::numeric_limits<std::size_t>::max() / waypoint_bytes / 2, Status::out_of_memory));
    // With a quarter of the block spare, `make_room` can always slide the states down, and need not allocate.
    const std::size_t capacity = count + count / 3 + 2;
    if (capacity <= capacity_) return Status::ok;
    Block memory = memory_.another(capacity * waypoint_bytes);
    DEADEYE_TRY(require(memory.data() != nullptr, Status::out_of_memory));
    copy_waypoints(Access::view(*this), Access::view(*this, memory, capacity, 0));
    memory_ = std::move(memory);
    capacity_ = capacity;
    first_ = 0;
    return Status::ok;
}

template <Vector V>
Status BasicTrajectory<V>::copy_from(const BasicTrajectory& other) {
    if (&other == this) return Status::ok;
    DEADEYE_TRY(reserve(other.size_));
    options_ = other.options_;
    first_ = 0;
    size_ = other.size_;
    copy_waypoints(Access::view(other), Access::view(*this));
    return Status::ok;
}

template <Vector V>
std::span<const double> BasicTrajectory<V>::times() const {
    return {Access::view(*this).times, size_};
}

template <Vector V>
Result<BasicSample<V>> BasicTrajectory<V>::sample(double time, Cursor* cursor) const {
    DEADEYE_MASK_TRAPS(sample(time, cursor));
    const Waypoints path = Access::view(*this);
    DEADEYE_TRY(path.check_query(time));
    Cursor own;
    if (!cursor) cursor = &own;
    const Motion motion = path.motion(time, cursor);
    BasicSample<V> sample;
    Motion turn;
    if (options_.orientation != Orientation::quaternion) {
        turn = path.angles(time, cursor);
    } else if constexpr (V::dimensions == 3) {
        const Spin spin = path.spin(time, cursor);
        sample.rotation = spin.rotation;
        turn = {{}, spin.velocity, spin.acceleration};
    }
    sample.position = vec_cast<V>(motion.position);
    sample.velocity = vec_cast<V>(motion.velocity);
    sample.acceleration = vec_cast<V>(motion.acceleration);
    sample.angles = narrow_angles<V>(turn.position);
    sample.angular_velocity = narrow_angles<V>(turn.velocity);
    sample.angular_acceleration = narrow_angles<V>(turn.acceleration);
    sample.phase = phase_at(path, time);
    return {Status::ok, sample};
}

template <Vector V>
Result<V> BasicTrajectory<V>::position(double time, Cursor* cursor) const {
    // Between two waypoints, the arithmetic is safe unless the position itself overflows.
    DEADEYE_MASK_TRAPS_UNLESS(is_moderate(time), position(time, cursor));
    const Waypoints path = Access::view(*this);
    if (path.interpolates(time) && !options_.limit_overshoot) {
        const std::size_t i = path.segment_at(time, cursor);
        const Hermite curve{path.bodies[i], path.bodies[i + 1], path.times[i + 1] - path.times[i]};
        if (const double elapsed = time - path.times[i]; elapsed < curve.duration) {
            if constexpr (V::dimensions == 3)
                return {Status::ok, curve.position_inside(elapsed)};
            else
                return {Status::ok, vec_cast<V>(curve.position_inside(elapsed))};
        }
    }
    DEADEYE_MASK_TRAPS(position(time, cursor));
    DEADEYE_TRY(path.check_query(time));
    return {Status::ok, vec_cast<V>(path.motion(time, cursor).position)};
}

template <Vector V>
Result<V> BasicTrajectory<V>::velocity(double time, Cursor* cursor) const {
    DEADEYE_MASK_TRAPS(velocity(time, cursor));
    DEADEYE_TRY(Access::view(*this).check_query(time));
    return {Status::ok, vec_cast<V>(Access::view(*this).motion(time, cursor).velocity)};
}

template <Vector V>
Result<V> BasicTrajectory<V>::acceleration(double time, Cursor* cursor) const {
    DEADEYE_MASK_TRAPS(acceleration(time, cursor));
    DEADEYE_TRY(Access::view(*this).check_query(time));
    return {Status::ok, vec_cast<V>(Access::view(*this).motion(time, cursor).acceleration)};
}

template <Vector V>
auto BasicTrajectory<V>::angles(double time, Cursor* cursor) const -> Result<Angles> {
    DEADEYE_MASK_TRAPS(angles(time, cursor));
    DEADEYE_TRY(Access::view(*this).check_query(time));
    DEADEYE_TRY(require(options_.orientation != Orientation::quaternion, Status::bad_option));
    return {Status::ok, narrow_angles<V>(Access::view(*this).angles(time, cursor).position)};
}

template <Vector V>
Result<Quat> BasicTrajectory<V>::rotation(double time, Cursor* cursor) const {
    DEADEYE_MASK_TRAPS(rotation(time, cursor));
    DEADEYE_TRY(Access::view(*this).check_query(time));
    DEADEYE_TRY(require(options_.orientation == Orientation::quaternion, Status::bad_option));
    return {Status::ok, Access::view(*this).spin(time, cursor).rotation};
}

template <Vector V>
Result<double> BasicTrajectory<V>::chord_distance(double from, double to, std::size_t chords) const {
    DEADEYE_MASK_TRAPS(chord_distance(from, to, chords));
    DEADEYE_TRY(Access::view(*this).check_query(to - from));
    DEADEYE_TRY(require(chords <= most_chords, Status::bad_length));
    chords = std::max<std::size_t>(chords, 1);
    Cursor cursor;
    V previous = *position(from, &cursor);
    double sum = 0;
    for (std::size_t i = 1; i <= chords; ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(chords);
        const double time = i == chords ? to : from + (to - from) * share;
        const V next = *position(time, &cursor);
        sum += length(next - previous);
        previous = next;
    }
    return {Status::ok, sum};
}

template <Vector V>
Result<double> BasicTrajectory<V>::distance(double from, double to, double tolerance) const {
    DEADEYE_MASK_TRAPS(distance(from, to, tolerance));
    DEADEYE_TRY(check_distance_query(Access::view(*this), from, to, tolerance));
    return {Status::ok, Access::view(*this).distance(min(from, to), max(from, to), tolerance)};
}

template <Vector V>
Result<double> BasicTrajectory<V>::time_at_distance(double from, double distance, double tolerance) const {
    DEADEYE_MASK_TRAPS(time_at_distance(from, distance, tolerance));
    DEADEYE_TRY(check_distance_query(Access::view(*this), from, from, tolerance));
    DEADEYE_TRY(require(is_non_negative(distance), Status::bad_radius));
    return Access::view(*this).time_at_distance(from, distance, tolerance);
}

template class BasicTrajectory<Vec2>;
template class BasicTrajectory<Vec3>;

}  // namespace deadeye
