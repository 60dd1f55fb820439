#pragma once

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
    /// `tolerance` is the position error allowed per step. With `smooth`, a stepped preset is flown as if it had no
    /// ticks, which is a cheap approximation.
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
    static constexpr double most_ticks = 1 << 22, most_steps = 1 << 16;

    static Response<N> failure() { return {N(not_a_number), N(not_a_number), N(not_a_number), N(not_a_number)}; }

    [[nodiscard]] DEADEYE_INLINE N resistance(const Response<N>& r) const {
        return N(dynamics_.drag) * sqrt(abs(r.keep * (r.keep * uu_ + r.gain * twice_ug_) + r.gain * r.gain * N(gg_)));
    }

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
            const N loss = resistance(r), kept = N(one.keep) - N(one.gain) * loss,
                    carried = N(one.reach) - N(one.drop) * loss;
            r = {r.keep * kept, r.gain * kept + N(one.gain), r.reach + r.keep * carried,
                 r.drop + (r.gain * carried + N(one.drop))};
        }
        state_ = r;
        return dynamics_.within_tick(r, resistance(r), time - ticks * dynamics_.tick);
    }

    // The Dormand-Prince 5(4) pair.
    Response<N> integrate_to(double time) {
        const double speed = sqrt(first_lane(uu_)), gravity = sqrt(gg_);
        Response<N> y = state_, k1 = rate(y);
        if (step_ == 0) {
            const double pace = dynamics_.drag * speed + dynamics_.decay + sqrt(dynamics_.drag * gravity);
            step_ = 3 * sqrt(sqrt(tolerance_ / (speed + gravity * time) * pace)) / pace;
            if (!(step_ > 0)) step_ = time;
        }
        for (int steps = 0; progress_ < time; ++steps) {
            if (steps > most_steps) return failure();
            const double left = time - progress_, h = step_ * 1.1 >= left ? left : step_;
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
            const double growth = error == 0 ? 4 : min(4.0, 0.9 * sqrt(sqrt(tolerance_ / error)));
            if (error <= tolerance_) {
                y = next, k1 = k7;
                progress_ = h == left ? time : progress_ + h;
                step_ = h == left ? max(step_, h * growth) : h * growth;
            } else {
                step_ = h * max(growth * 0.9, 0.2);
                if (!(step_ > 1e-18 * time)) return failure();
            }
        }
        return state_ = y;
    }

    const Dynamics& dynamics_;
    N uu_, twice_ug_;
    double gg_, tolerance_;
    bool ticking_;
    Response<N> state_{N(1), N(0), N(0), N(0)};
    double progress_ = 0;  ///< In ticks or in seconds.
    double step_ = 0;
};

}  // namespace deadeye::detail
