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
struct Scene {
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
    MaskOf<N> out_of_reach;  ///< Certainly so, and fit for `closest_arc`.
};

template <class N>
struct March {
    N root;
    MaskOf<N> none;
};

/// The first positive root of a quartic with c0 > 0 and c4 > 0, in the lanes that are `active`.
///
/// Around any t, the terms q3 h^3 + q4 h^4 are at least -h^2 min(q3, 0)^2 / (4 q4). That gives a parabola that lies
/// below the quartic for all h > 0, so stepping to its first root can never pass one, and if it has none there is none.
template <class N>
DEADEYE_INLINE March<N> first_root(const N& c0, const N& c1, const N& c2, const N& c3, const N& c4, MaskOf<N> active) {
    N settled(is_single_precision<N> ? 0x1p-6 : 0x1p-14), zero(0), sag_scale = N(0.0625) / c4;
    N twice_c2 = c2 + c2, thrice_c3 = N(3) * c3, four_c4 = N(4) * c4, six_c4 = N(6) * c4;
    N t = zero, q0 = c0, q1 = c1, q2 = c2, q3 = c3;
    N left_out = zero, descent(1);
    auto none = zero < zero;
    for (int steps = 0; steps < 24; ++steps) {
        N dip = q3 - abs(q3), sag = dip * dip * sag_scale;
        N root = sqrt(q1 * q1 - (q2 - sag) * (N(4) * q0)), divisor = root - q1, step = (q0 + q0) / divisor;
        auto has_root = divisor > zero;
        none = none || (active && !has_root);
        active = active && has_root;
        t = select(active, t + step, t);
        left_out = select(active, step * step * (sag + step * (q3 + step * c4)), left_out);
        descent = select(active, root, descent);
        active = active && abs(step) > t * settled;
        if (!any(active)) break;
        N tt = t * t;
        q0 = (c0 + c1 * t) + tt * ((c2 + c3 * t) + c4 * tt);
        q1 = (c1 + twice_c2 * t) + tt * (thrice_c3 + four_c4 * t);
        q2 = (c2 + thrice_c3 * t) + six_c4 * tt;
        q3 = c3 + four_c4 * t;
    }
    // One Newton step on what the last parabola left out costs far less than another round.
    return {t + left_out / descent, none};
}

template <class N>
DEADEYE_INLINE ArcAnswer<N> solve_arc(const Chase<N>& chase, bool high, const N& max_time) {
    constexpr bool single = is_single_precision<N>;
    const auto& [r, v, h, speed] = chase;
    N rr = dot(r, r), vv = dot(v, v), hh = dot(h, h), ss = speed * speed;
    N tiny(single ? 0x1p-24 : 0x1p-200), huge(single ? 0x1p36 : 0x1p200);
    auto curved = hh > tiny && rr > tiny && speed > tiny && rr + vv + hh + ss < huge;

    // |D|^2 - (speed t)^2. Its last root is the first of the same quartic in 1 / t, whose coefficients are reversed.
    N c1 = N(2) * dot(r, v), c2 = (vv - ss) + N(2) * dot(r, h), c3 = N(2) * dot(v, h);
    March<N> march = first_root(high ? hh : rr, high ? c3 : c1, c2, high ? c1 : c3, high ? rr : hh, curved);
    N time = high ? N(1) / march.root : march.root;

    auto led = hh < N(0);
    if (!high && any(!curved)) {
        Lead<N> straight = lead(r, v, speed);
        led = h.x == N(0) && h.y == N(0) && h.z == N(0) && straight.trusted;
        time = select(led, straight.time, time);
    }

    Xyz<N> towards = chase.at(time);
    Xyz<N> direction = towards * (N(1) / (speed * time));
    N excess = dot(direction, direction) - N(1);
    auto lands = abs(excess) < N(single ? 0x1p-17 : 0x1p-41) && time > N(0);
    return {time, direction * (N(1) - excess * N(0.5)), N(0),
            (led || (curved && !march.none)) && lands && time <= max_time, curved && march.none && vv < ss};
}

/// Minimises |D| - speed t by Newton's method. For a target that starts slower than the shot there is one minimum,
/// after the fall has made up the difference; at maximum range on level ground it is at sqrt(2) speed / gravity.
template <class N>
DEADEYE_INLINE ArcAnswer<N> closest_arc(const Chase<N>& chase, const N& max_time) {
    N hh = dot(chase.bend, chase.bend);
    N t = (chase.speed * N(0.8F) * sqrt(hh) - dot(chase.velocity, chase.bend) * N(0.5)) / hh;
    auto active = t > N(0);
    for (int steps = 0; steps < 16 && any(active); ++steps) {
        Xyz<N> place = chase.at(t), pace = chase.velocity + chase.bend * (t + t);
        N squared = dot(place, place), along = dot(place, pace);
        N curvature = (dot(pace, pace) + N(2) * dot(place, chase.bend)) * squared - along * along;
        N step = (chase.speed * sqrt(squared) - along) * squared / larger(curvature, squared * hh * t * t * N(0x1p-6));
        t = select(active, t + larger(smaller(step, t), t * N(-0.5)), t);
        active = active && !(abs(step) < t * N(0x1p-8));
    }
    Xyz<N> towards = chase.at(t);
    N distance = sqrt(dot(towards, towards)), miss = distance - chase.speed * t;
    auto clear = miss > distance * N(is_single_precision<N> ? 0x1p-12 : 0x1p-24);
    return {t, towards * (N(1) / distance), miss, !active && clear && t > N(0) && t <= max_time, active};
}

}  // namespace deadeye::DEADEYE_ISA
