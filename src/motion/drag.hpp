#pragma once

// Flight under quadratic drag, which has no formula. Only the four weights of a Response are integrated, and not the
// vectors. A smooth flight takes adaptive steps by the Dormand-Prince 5(4) pair, which estimates its own error at no
// extra cost. A stepped preset is followed tick by tick, as the engine does it.

#include "motion/dynamics.hpp"

namespace deadeye::detail {

template <class N>
DEADEYE_INLINE Response<N> operator+(const Response<N>& a, const Response<N>& b) {
    return {a.keep + b.keep, a.gain + b.gain, a.reach + b.reach, a.drop + b.drop};
}

template <class N>
DEADEYE_INLINE Response<N> operator*(const Response<N>& a, double weight) {
    const N w(weight);
    return {a.keep * w, a.gain * w, a.reach * w, a.drop * w};
}

/// Integrates the Response under drag, forwards in time. It depends on the launch through two numbers only, u . u and
/// u . g, so lanes can carry neighbouring launches on the same steps and give clean derivatives.
template <class N>
class DragIntegrator {
public:
    /// `uu` and `ug` are those two dot products, and `tolerance` is the error in position that a step may make. With
    /// `smooth`, a stepped preset is flown as if it had no ticks, which is a cheap approximation.
    DragIntegrator(const Dynamics& dynamics, N uu, N ug, double tolerance, bool smooth = false)
        : dynamics_(dynamics),
          uu_(uu),
          twice_ug_(ug + ug),
          gg_(dot(dynamics.air_gravity, dynamics.air_gravity)),
          tolerance_(tolerance),
          ticking_(dynamics.stepped && !smooth) {}

    /// The response at a time no earlier than the last one asked for. NaN if that takes too many steps.
    Response<N> at(double time) { return ticking_ ? tick_to(time) : integrate_to(time); }

private:
    // These bound the work of one call. The first is 19 hours at 60 ticks a second.
    static constexpr double most_ticks = 1 << 22;
    static constexpr double most_steps = 1 << 16;

    // The usual control of the step's length. It aims a little under the tolerance, so that few steps are rejected, and
    // limits how fast the length changes.
    static constexpr double safety = 0.9;
    static constexpr double most_growth = 4;
    static constexpr double most_shrinkage = 0.2;
    // A step is stretched by up to this factor to end at the time that is asked for, rather than leave a sliver.
    static constexpr double most_stretch = 1.1;
    // A step that is this share of the time is lost in rounding.
    static constexpr double least_step_share = 1e-18;

    static Response<N> failure() { return {N(not_a_number), N(not_a_number), N(not_a_number), N(not_a_number)}; }

    /// The share of its velocity through the air that drag takes each second.
    [[nodiscard]] DEADEYE_INLINE N resistance(const Response<N>& r) const {
        return N(dynamics_.drag) * sqrt(abs(r.keep * (r.keep * uu_ + r.gain * twice_ug_) + r.gain * r.gain * N(gg_)));
    }

    /// The derivative of each weight by time.
    [[nodiscard]] DEADEYE_INLINE Response<N> rate(const Response<N>& r) const {
        const N loss = resistance(r) + N(dynamics_.decay);
        return {-(loss * r.keep), N(1) - loss * r.gain, r.keep, r.gain};
    }

    Response<N> tick_to(double time) {
        const double ticks = dynamics_.ticks_before(time);
        if (!(ticks <= most_ticks)) return failure();
        const Response<double> one = dynamics_.one_tick;
        Response<N> r = state_;
        for (; progress_ < ticks; ++progress_) {
            const N loss = resistance(r);
            const N kept = N(one.keep) - N(one.gain) * loss;
            const N carried = N(one.reach) - N(one.drop) * loss;
            r = {r.keep * kept, r.gain * kept + N(one.gain), r.reach + r.keep * carried,
                 r.drop + (r.gain * carried + N(one.drop))};
        }
        state_ = r;
        return dynamics_.within_tick(r, resistance(r), time - ticks * dynamics_.tick);
    }

    Response<N> integrate_to(double time) {
        const double speed = sqrt(first_lane(uu_));
        const double gravity = sqrt(gg_);
        Response<N> y = state_;
        Response<N> k1 = rate(y);
        if (step_ == 0) {
            // The first step is a guess from how fast the forces change. The control below corrects it.
            const double decay_rate = dynamics_.drag * speed + dynamics_.decay + sqrt(dynamics_.drag * gravity);
            step_ = 3 * sqrt(sqrt(tolerance_ / (speed + gravity * time) * decay_rate)) / decay_rate;
            if (!(step_ > 0)) step_ = time;
        }
        for (int steps = 0; progress_ < time; ++steps) {
            if (steps > most_steps) return failure();
            const double left = time - progress_;
            const double h = step_ * most_stretch >= left ? left : step_;
            const Response<N> k2 = rate(y + k1 * (h / 5));
            const Response<N> k3 = rate(y + k1 * (h * (3. / 40)) + k2 * (h * (9. / 40)));
            const Response<N> k4 = rate(y + k1 * (h * (44. / 45)) + k2 * (h * (-56. / 15)) + k3 * (h * (32. / 9)));
            const Response<N> k5 = rate(y + k1 * (h * (19372. / 6561)) + k2 * (h * (-25360. / 2187)) +
                                        k3 * (h * (64448. / 6561)) + k4 * (h * (-212. / 729)));
            const Response<N> k6 =
                rate(y + k1 * (h * (9017. / 3168)) + k2 * (h * (-355. / 33)) + k3 * (h * (46732. / 5247)) +
                     k4 * (h * (49. / 176)) + k5 * (h * (-5103. / 18656)));
            const Response<N> next = y + k1 * (h * (35. / 384)) + k3 * (h * (500. / 1113)) + k4 * (h * (125. / 192)) +
                                     k5 * (h * (-2187. / 6784)) + k6 * (h * (11. / 84));
            const Response<N> k7 = rate(next);
            const Response<N> e = k1 * (71. / 57600) + k3 * (-71. / 16695) + k4 * (71. / 1920) +
                                  k5 * (-17253. / 339200) + k6 * (22. / 525) + k7 * (-1. / 40);

            // An error in velocity goes on moving the body for the rest of the flight, or for about as long again.
            const N lasting(min(left, progress_ + 3 * h));
            const double error = h * first_lane((abs(e.reach) + abs(e.keep) * lasting) * N(speed) +
                                                (abs(e.drop) + abs(e.gain) * lasting) * N(gravity));
            const double growth = error == 0 ? most_growth : min(most_growth, safety * sqrt(sqrt(tolerance_ / error)));
            if (error <= tolerance_) {
                y = next;
                k1 = k7;
                progress_ = h == left ? time : progress_ + h;
                step_ = h == left ? max(step_, h * growth) : h * growth;
            } else {
                step_ = h * max(growth * safety, most_shrinkage);
                if (!(step_ > least_step_share * time)) return failure();
            }
        }
        state_ = y;
        return y;
    }

    const Dynamics& dynamics_;
    N uu_, twice_ug_;
    double gg_, tolerance_;
    bool ticking_;  ///< Whether it goes tick by tick.
    Response<N> state_{.keep = N(1), .gain = N(0), .reach = N(0), .drop = N(0)};
    double progress_ = 0;  ///< When `state_` holds: in ticks if it is ticking, and otherwise in seconds.
    double step_ = 0;      ///< The seconds that the next step will try, or 0 before the first.
};

}  // namespace deadeye::detail
