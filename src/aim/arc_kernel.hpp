#pragma once

// The fast path of `aim`, for straight shots and parabolas. It answers only what it can vouch for, and leaves the rest
// (grazing shots, extreme scales, bad input) to the general solver.

#include "aim/lead_kernel.hpp"

namespace deadeye::DEADEYE_ISA {

/// In the frame that falls with the shot, the target is at D(t) = offset + velocity t + bend t^2, and every possible
/// shot is on a sphere of radius speed * t.
template <class N>
struct Chase {
    Xyz<N> offset, velocity, bend;
    N speed;

    [[nodiscard]] DEADEYE_INLINE Xyz<N> at(const N& t) const { return offset + (velocity + bend * t) * t; }
};

/// The inputs of one shot.
template <class N>
struct ArcSetting {
    Xyz<N> shooter, inherited, target, target_velocity, target_acceleration;
    N speed;

    [[nodiscard]] DEADEYE_INLINE Chase<N> chase(const Xyz<N>& gravity) const {
        return {target - shooter, target_velocity - inherited, (target_acceleration - gravity) * N(0.5), speed};
    }
    [[nodiscard]] DEADEYE_INLINE Xyz<N> target_at(const N& t) const {
        return target + (target_velocity + target_acceleration * (t * N(0.5))) * t;
    }
};

template <class N>
struct ArcAnswer {
    N time;
    Xyz<N> direction;
    N miss;
    MaskOf<N> found;
};

/// c0 + c1 t + c2 t^2 + c3 t^3 + c4 t^4.
template <class N>
struct Quartic {
    N c0, c1, c2, c3, c4;
};

/// |D|^2 - less t^2. With the speed's square for `less`, its roots are the meetings.
template <class N>
DEADEYE_INLINE Quartic<N> squared_distance(const Chase<N>& chase, const N& less) {
    const auto& [r, v, h, speed] = chase;
    return {dot(r, r), N(2) * dot(r, v), (dot(v, v) - less) + N(2) * dot(r, h), N(2) * dot(v, h), dot(h, h)};
}

/// What kind of chase it is, and the quartic whose first root answers it.
template <class N>
struct ArcQuestion {
    Quartic<N> quartic;
    MaskOf<N> curved;  ///< And of a scale at which nothing overflows.
    MaskOf<N> slower;  ///< Curved, with a target that starts slower than the shot.

    DEADEYE_INLINE ArcQuestion(const Chase<N>& chase, bool high) {
        constexpr bool single = is_single_precision<N>;
        N ss = chase.speed * chase.speed, vv = dot(chase.velocity, chase.velocity);
        N tiny(single ? 0x1p-24 : 0x1p-200), huge(single ? 0x1p36 : 0x1p200);
        auto [c0, c1, c2, c3, c4] = squared_distance(chase, ss);
        curved = c4 > tiny && c0 > tiny && chase.speed > tiny && (c0 + vv) + (c4 + ss) < huge;
        slower = curved && vv < ss;
        // The last root is the first of the same quartic in 1 / t, whose coefficients are reversed.
        quartic = {high ? c4 : c0, high ? c3 : c1, c2, high ? c1 : c3, high ? c0 : c4};
    }
};

/// Finds the first positive root of a quartic with c0 > 0 and c4 > 0: `start`, two strides, and `finish`.
/// A batch takes many searches through each stage in turn, since a stage waits on a square root and a division.
template <class N>
class RootSearch {
public:
    DEADEYE_INLINE void start(const Quartic<N>& quartic, const MaskOf<N>& wanted) {
        q_ = {quartic.c0, quartic.c1, quartic.c2, quartic.c3, quartic.c4};
        c2_ = quartic.c2, c3_ = quartic.c3, time_ = N(0), active_ = wanted;
    }

    /// Finds the first root of the quartic's parabola.
    DEADEYE_INLINE void measure() {
        N descent = sqrt(q_.c1 * q_.c1 - q_.c2 * (N(4) * q_.c0));
        descent_ = descent, length_ = (q_.c0 + q_.c0) / (descent - q_.c1);
    }

    /// Expands the quartic about that root.
    DEADEYE_INLINE void move() {
        auto [c0, c1, c2, c3, c4] = q_;
        N h = length_, hh = h * h, thrice = N(3) * c3, fourfold = (N(4) * c4) * h;
        active_ = active_ && descent_ > c1;
        time_ = time_ + h;
        q_.c0 = hh * h * (c3 + c4 * h), q_.c1 = hh * (thrice + fourfold) - descent_;
        q_.c2 = c2 + h * (thrice + (N(6) * c4) * h), q_.c3 = c3 + fourfold;
    }

    DEADEYE_INLINE void stride() {
        if (any(active_)) measure(), move();
    }

    /// Ends with a step of Halley's method, once its error, the cube of the step, is near rounding. That rarely takes
    /// another stride. The result is positive only if it is certainly the first root.
    DEADEYE_INLINE N finish() {
        N root(0);
        for (int strides = 0; strides < 24 && any(active_); ++strides) {
            auto [c0, c1, c2, c3, c4] = q_;
            N limit = time_ * N(is_single_precision<N> ? -0x1p-8 : -0x1p-16);
            auto is_near = active_ && abs(c0) * (abs(c2) * time_ + abs(c1)) < c1 * abs(c1) * limit;
            root = select(is_near, time_ + c0 * c1 / (c0 * c2 - c1 * c1), root);
            active_ = active_ && !is_near;
            stride();
        }
        // The quartic falls through this root. With c2 < 0 it has two positive roots at most, by Descartes' rule, and
        // with c2 >= -3 c3 t it lies above its tangent all the way back to 0. Either way no root comes before.
        return select(c2_ < N(0) || c2_ + N(3) * c3_ * root >= N(0), root, N(0));
    }

private:
    Quartic<N> q_;  ///< In the time since `time_`.
    N time_, descent_, length_, c2_, c3_;
    MaskOf<N> active_;
};

/// The shot for what a RootSearch found, or the straight one where the chase is not curved.
template <class N>
DEADEYE_INLINE ArcAnswer<N> meeting_arc(const Chase<N>& chase, const MaskOf<N>& curved, const N& root, bool high,
                                        const N& max_time) {
    N time = high ? N(1) / root : root;
    if (!high && any(!curved)) {
        const auto& [r, v, h, speed] = chase;
        Lead<N> straight = lead(r, v, speed);
        time = select(h.x == N(0) && h.y == N(0) && h.z == N(0) && straight.trusted, straight.time, time);
    }
    Xyz<N> direction = chase.at(time) * (N(1) / (chase.speed * time));
    N squared = dot(direction, direction);
    auto lands = abs(squared - N(1)) < N(is_single_precision<N> ? 0x1p-17 : 0x1p-41);
    return {time, direction * (N(1.5) - squared * N(0.5)), N(0), lands && time > N(0) && time <= max_time};
}

/// Minimises |D| - speed t by Halley's method: `start`, two steps, and `finish`. For a target that starts slower than
/// the shot there is one minimum: the gap falls while the target is below the shot, and is convex while it is above. At
/// maximum range on level ground it is at sqrt(2) speed / gravity.
template <class N>
class ClosestSearch {
public:
    DEADEYE_INLINE void start(const Chase<N>& chase) {
        Quartic<N> squared = squared_distance(chase, N(0));
        N time = (chase.speed * N(0.8F) * sqrt(squared.c4) - squared.c3 * N(0.25)) * (N(1) / squared.c4);
        squared_ = squared, time_ = time, active_ = time > N(0);
    }

    DEADEYE_INLINE void step(const N& speed) {
        auto [c0, c1, c2, c3, c4] = squared_;
        // With p = |D|^2, these are the gap's first three derivatives, each over |D|.
        N t = time_, tt = t * t, third = c3 * t, fourth = c4 * tt;
        N p = (c0 + c1 * t) + tt * ((c2 + third) + fourth), inverse = N(1) / p;
        N along = (c1 * N(0.5) + t * (c2 + N(1.5) * third + N(2) * fourth)) * inverse;
        N falling = speed * inverse * sqrt(p) - along;
        N curving = max((c2 + N(3) * third + N(6) * fourth) * inverse - along * along, fourth * N(0x1p-6) * inverse);
        N half_jerk = N(1.5) * ((c3 + N(4) * c4 * t) * inverse - along * curving), square = curving * curving;
        // Far from the minimum, the step is kept within twice and half of Newton's.
        N change = falling * curving / min(max(square + falling * half_jerk, square * N(0.5)), square + square);
        time_ = select(active_, t + max(min(change, t), t * N(-0.5)), t);
        active_ = active_ && !(abs(falling) < curving * (t * N(0x1p-5)));
    }

    DEADEYE_INLINE ArcAnswer<N> finish(const Chase<N>& chase, const N& max_time) {
        for (int steps = 0; steps < 16 && any(active_); ++steps) step(chase.speed);
        Xyz<N> towards = chase.at(time_);
        N distance = sqrt(dot(towards, towards)), miss = distance - chase.speed * time_;
        auto clear = miss > distance * N(is_single_precision<N> ? 0x1p-12 : 0x1p-24);
        return {time_, towards * (N(1) / distance), miss, !active_ && clear && time_ > N(0) && time_ <= max_time};
    }

private:
    Quartic<N> squared_;
    N time_;
    MaskOf<N> active_;
};

}  // namespace deadeye::DEADEYE_ISA
