#pragma once

// The fast path of `aim`, for straight shots and parabolas.
//
// The meetings are the roots of a quartic. Its formula needs cube roots and loses digits, so the first root is
// approached from time 0 instead: each step goes to the root of the quartic's second-order Taylor expansion, and one of
// Halley's method finishes. The kernel answers only what it can vouch for, and leaves the rest (grazing shots, extreme
// scales and bad input) to the general solver.

#include "aim/lead_kernel.hpp"

namespace deadeye::DEADEYE_ISA {

/// In the frame that falls with the shot, the target is at D(t) = offset + velocity t + bend t^2, and every possible
/// shot is on a sphere of radius speed * t.
template <class N>
struct RelativeMotion {
    Xyz<N> offset, velocity;
    Xyz<N> bend;  ///< Half of the target's acceleration in that frame.
    N speed;      ///< At the muzzle.

    [[nodiscard]] DEADEYE_INLINE Xyz<N> at(const N& t) const { return offset + (velocity + bend * t) * t; }
};

/// The inputs of one shot.
template <class N>
struct ArcInputs {
    Xyz<N> shooter, inherited, target, target_velocity, target_acceleration;
    N speed;

    [[nodiscard]] DEADEYE_INLINE RelativeMotion<N> relative(const Xyz<N>& gravity) const {
        return {target - shooter, target_velocity - inherited, (target_acceleration - gravity) * N(0.5), speed};
    }
    [[nodiscard]] DEADEYE_INLINE Xyz<N> target_at(const N& t) const {
        return target + (target_velocity + target_acceleration * (t * N(0.5))) * t;
    }
};

template <class N>
struct ArcSolution {
    N time;            ///< Seconds of flight.
    Xyz<N> direction;  ///< Its length is 1.
    N miss;            ///< A length, which is 0 for a hit.
    MaskOf<N> found;   ///< The lanes that the kernel vouches for.
};

/// c0 + c1 t + c2 t^2 + c3 t^3 + c4 t^4.
template <class N>
struct Quartic {
    N c0, c1, c2, c3, c4;
};

/// |D|^2 - less t^2. With the speed's square for `less`, its roots are the meetings.
template <class N>
DEADEYE_INLINE Quartic<N> squared_distance(const RelativeMotion<N>& relative, const N& less) {
    const auto& [r, v, h, speed] = relative;
    return {dot(r, r), N(2) * dot(r, v), (dot(v, v) - less) + N(2) * dot(r, h), N(2) * dot(v, h), dot(h, h)};
}

/// What kind of motion it is, and the quartic whose first root answers it.
template <class N>
struct ArcEquation {
    Quartic<N> quartic;
    MaskOf<N> curved;  ///< The motion is curved, and of a scale at which nothing overflows.
    MaskOf<N> slower;  ///< It is `curved`, and the target starts slower than the shot.

    DEADEYE_INLINE ArcEquation(const RelativeMotion<N>& relative, bool high) {
        constexpr bool single = is_single_precision<N>;
        N ss = relative.speed * relative.speed;
        N vv = dot(relative.velocity, relative.velocity);
        // Between these, products of three coefficients neither overflow nor underflow.
        N tiny(single ? 0x1p-24 : 0x1p-200);
        N huge(single ? 0x1p36 : 0x1p200);
        auto [c0, c1, c2, c3, c4] = squared_distance(relative, ss);
        curved = c4 > tiny && c0 > tiny && relative.speed > tiny && (c0 + vv) + (c4 + ss) < huge;
        slower = curved && vv < ss;
        // The last root is the first of the same quartic in 1 / t, whose coefficients are reversed.
        quartic = {high ? c4 : c0, high ? c3 : c1, c2, high ? c1 : c3, high ? c0 : c4};
    }
};

/// Finds the first positive root of a quartic with c0 > 0 and c4 > 0: `start`, two steps, and `finish`.
/// A batch takes many searches through each stage in turn, since a stage waits on a square root and a division.
template <class N>
class RootSearch {
public:
    DEADEYE_INLINE void start(const Quartic<N>& quartic, const MaskOf<N>& wanted) {
        q_ = {quartic.c0, quartic.c1, quartic.c2, quartic.c3, quartic.c4};
        c2_ = quartic.c2;
        c3_ = quartic.c3;
        time_ = N(0);
        active_ = wanted;
    }

    /// Finds the first root of the quartic's three lowest terms.
    DEADEYE_INLINE void measure() {
        N descent = sqrt(q_.c1 * q_.c1 - q_.c2 * (N(4) * q_.c0));
        descent_ = descent;
        length_ = (q_.c0 + q_.c0) / (descent - q_.c1);
    }

    /// Expands the quartic about that root.
    DEADEYE_INLINE void move() {
        auto [c0, c1, c2, c3, c4] = q_;
        N h = length_;
        N hh = h * h;
        N thrice = N(3) * c3;
        N fourfold = (N(4) * c4) * h;
        active_ = active_ && descent_ > c1;
        time_ = time_ + h;
        q_.c0 = hh * h * (c3 + c4 * h);
        q_.c1 = hh * (thrice + fourfold) - descent_;
        q_.c2 = c2 + h * (thrice + (N(6) * c4) * h);
        q_.c3 = c3 + fourfold;
    }

    DEADEYE_INLINE void step() {
        if (!any(active_)) return;
        measure();
        move();
    }

    /// Ends with a step of Halley's method, once its error, the cube of the step, is near rounding. That rarely takes
    /// a third step. The result is positive only if it is certainly the first root.
    DEADEYE_INLINE N finish() {
        // A search that takes more is near a graze, and is left to the general solver.
        constexpr int most_steps = 24;
        // About the cube root of the precision, as a share of the time.
        constexpr double small_step = is_single_precision<N> ? 0x1p-8 : 0x1p-16;
        N root(0);
        for (int steps = 0; steps < most_steps && any(active_); ++steps) {
            auto [c0, c1, c2, c3, c4] = q_;
            N limit = time_ * N(-small_step);
            auto is_near = active_ && abs(c0) * (abs(c2) * time_ + abs(c1)) < c1 * abs(c1) * limit;
            root = select(is_near, time_ + c0 * c1 / (c0 * c2 - c1 * c1), root);
            active_ = active_ && !is_near;
            step();
        }
        // The quartic falls through this root. With c2 < 0 it has two positive roots at most, by Descartes' rule, and
        // with c2 >= -3 c3 t it lies above its tangent all the way back to 0. Either way no root comes before.
        return select(c2_ < N(0) || c2_ + N(3) * c3_ * root >= N(0), root, N(0));
    }

private:
    Quartic<N> q_;      ///< In the time since `time_`.
    N time_;            ///< How far the search has got.
    N descent_;         ///< How steeply the three lowest terms fall through their root.
    N length_;          ///< The step to that root.
    N c2_, c3_;         ///< Of the quartic as it was given.
    MaskOf<N> active_;  ///< The lanes that are still searching.
};

/// The shot for what a RootSearch found, or the straight one where the motion is not curved.
template <class N>
DEADEYE_INLINE ArcSolution<N> meeting_arc(const RelativeMotion<N>& relative, const MaskOf<N>& curved, const N& root,
                                          bool high, const N& max_time) {
    N time = high ? N(1) / root : root;
    if (!high && any(!curved)) {
        const auto& [r, v, h, speed] = relative;
        Lead<N> straight = lead(r, v, speed);
        time = select(h.x == N(0) && h.y == N(0) && h.z == N(0) && straight.trusted, straight.time, time);
    }
    Xyz<N> direction = relative.at(time) * (N(1) / (relative.speed * time));
    N squared = dot(direction, direction);
    // At a true meeting that direction's length is 1, so the miss is half of this, as a share of the distance.
    constexpr double most_error = is_single_precision<N> ? 0x1p-17 : 0x1p-41;
    auto lands = abs(squared - N(1)) < N(most_error);
    // One step of Newton's method for the reciprocal square root normalises it.
    return {time, direction * (N(1.5) - squared * N(0.5)), N(0), lands && time > N(0) && time <= max_time};
}

/// Minimises |D| - speed t by Halley's method: `start`, two steps, and `finish`. For a target that starts slower than
/// the shot there is one minimum: the gap falls while the target is below the shot, and is convex while it is above. At
/// maximum range on flat ground it is at sqrt(2) speed / gravity.
template <class N>
class ClosestSearch {
public:
    DEADEYE_INLINE void start(const RelativeMotion<N>& relative) {
        Quartic<N> squared = squared_distance(relative, N(0));
        // The first guess is a little past that sqrt(2) speed / gravity, which would have 0.71 here.
        constexpr float first_guess = 0.8F;
        N time = (relative.speed * N(first_guess) * sqrt(squared.c4) - squared.c3 * N(0.25)) * (N(1) / squared.c4);
        squared_ = squared;
        time_ = time;
        active_ = time > N(0);
    }

    DEADEYE_INLINE void step(const N& speed) {
        // A floor on the second derivative keeps the step heading downhill.
        constexpr double least_curving = 0x1p-6;
        // The gap is flat at its minimum, so a step under this share of the time is the last.
        constexpr double small_step = 0x1p-5;
        auto [c0, c1, c2, c3, c4] = squared_;
        // With p = |D|^2, these are the gap's first three derivatives, each over |D|.
        N t = time_;
        N tt = t * t;
        N third = c3 * t;
        N fourth = c4 * tt;
        N p = (c0 + c1 * t) + tt * ((c2 + third) + fourth);
        N inverse = N(1) / p;
        N along = (c1 * N(0.5) + t * (c2 + N(1.5) * third + N(2) * fourth)) * inverse;
        N falling = speed * inverse * sqrt(p) - along;
        N curving =
            max((c2 + N(3) * third + N(6) * fourth) * inverse - along * along, fourth * N(least_curving) * inverse);
        N half_jerk = N(1.5) * ((c3 + N(4) * c4 * t) * inverse - along * curving);
        N square = curving * curving;
        // Far from the minimum, the step is kept within twice and half of Newton's.
        N change = falling * curving / min(max(square + falling * half_jerk, square * N(0.5)), square + square);
        time_ = select(active_, t + max(min(change, t), t * N(-0.5)), t);
        active_ = active_ && !(abs(falling) < curving * (t * N(small_step)));
    }

    DEADEYE_INLINE ArcSolution<N> finish(const RelativeMotion<N>& relative, const N& max_time) {
        // A search that takes more is left to the general solver, as is a miss by less than this share, which may be a
        // graze.
        constexpr int most_steps = 16;
        constexpr double least_miss = is_single_precision<N> ? 0x1p-12 : 0x1p-24;
        for (int steps = 0; steps < most_steps && any(active_); ++steps) step(relative.speed);
        Xyz<N> towards = relative.at(time_);
        N distance = sqrt(dot(towards, towards));
        N miss = distance - relative.speed * time_;
        auto clear = miss > distance * N(least_miss);
        return {time_, towards * (N(1) / distance), miss, !active_ && clear && time_ > N(0) && time_ <= max_time};
    }

private:
    Quartic<N> squared_;  ///< |D|^2.
    N time_;              ///< How far the search has got.
    MaskOf<N> active_;    ///< The lanes that are still searching.
};

}  // namespace deadeye::DEADEYE_ISA
