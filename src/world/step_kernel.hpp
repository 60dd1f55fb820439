#pragma once

// Integrates every kind of flight as a series of steps. A projectile that is clear of everything takes them in a
// register with others. One that is near something takes the same steps alone, from this same code, and so gets the
// same bits.

#include "world/steering_kernel.hpp"

namespace deadeye::DEADEYE_ISA {

/// The state of a projectile with ticks of its own, in each lane.
template <class N>
struct FlyingLanes {
    BodyLanes<N> body;
    Xyz<N> pending;  ///< As in OwnClock.
    N ticks;         ///< As in OwnClock.
    N launched;      ///< A clock time.
};

/// One step of each kind of `Stepping`.
template <class N>
class StepIntegrator {
public:
    DEADEYE_INLINE explicit StepIntegrator(const detail::FlightPlan& type) : plan_(type), flight_(type.forces) {}

    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> along_parabola(const BodyLanes<N>& body, double duration) const {
        Xyz<N> gravity = splat<N>(plan_.forces.gravity);
        Xyz<N> position = body.position + (body.velocity + gravity * N(duration / 2)) * N(duration);
        return {position, plan_.gravity == 0 ? body.velocity : body.velocity + gravity * N(duration)};
    }

    /// The exact step under gravity and linear damping.
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> by_response(const BodyLanes<N>& body,
                                                          const detail::Response<double>& response) const {
        Xyz<N> gravity = splat<N>(plan_.forces.gravity);
        return {body.position + (body.velocity * N(response.reach) + gravity * N(response.drop)),
                body.velocity * N(response.keep) + gravity * N(response.gain)};
    }

    /// One step of `Stepping::smooth`, which ends by `limit`. Returns when it ends.
    DEADEYE_INLINE N smooth_step(BodyLanes<N>& body, const N& time, const N& limit) const {
        body.velocity = flight_.capped(body.velocity);
        N stop = min(time + flight_.longest_step(body.velocity), limit);
        body = flight_.after_step(body, stop - time);
        return stop;
    }

    /// One step of `Stepping::ticks`, likewise. It is straight, at the velocity that it leaves the body with.
    DEADEYE_INLINE N own_tick_step(FlyingLanes<N>& state, const GoalLanes<N>& goal, const N& time,
                                   const N& limit) const {
        N rate(plan_.type.flight.tick_rate);
        N age = state.ticks / rate;
        N tick_end = state.launched + age;
        auto is_due = time >= tick_end - N(detail::time_slack) && time < limit;
        if (any(is_due)) {
            begin_tick(state, goal, time, age, is_due);
            tick_end = state.launched + state.ticks / rate;
        }
        N stop = select(tick_end < limit - N(detail::time_slack), max(tick_end, time), limit);
        state.body.position =
            select(stop > time, state.body.position + state.body.velocity * (stop - time), state.body.position);
        return stop;
    }

    /// Takes smooth steps until every lane is at `end`. Lanes that get there first are held.
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> smoothly(BodyLanes<N> body, double start, double end) const {
        N time = smooth_step(body, N(start), N(end));
        while (any(time < N(end))) {
            auto is_active = time < N(end);
            BodyLanes<N> next = body;
            time = smooth_step(next, time, N(end));
            body = {select(is_active, next.position, body.position), select(is_active, next.velocity, body.velocity)};
        }
        return body;
    }

private:
    /// The move and the last velocity of a whole tick.
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> whole_tick(const Xyz<N>& velocity) const {
        BodyLanes<N> start{{N(0), N(0), N(0)}, velocity};
        if (plan_.forces.stepped) return flight_.after_tick(start);
        if (plan_.forces.has_closed_form()) return by_response(start, plan_.own_response);
        return smoothly(start, 0, plan_.flown_tick);
    }

    /// Steers, works out the whole tick, and sets the velocity that covers it in a straight line. What is left of the
    /// tick's last velocity is kept as pending.
    DEADEYE_INLINE void begin_tick(FlyingLanes<N>& state, const GoalLanes<N>& goal, const N& time, const N& age,
                                   const MaskOf<N>& is_due) const {
        Steering<N> steering(plan_);
        Xyz<N> velocity = state.body.velocity + state.pending;
        if (plan_.homes()) velocity = steering.homed({state.body.position, velocity}, goal, time, age);
        BodyLanes<N> tick = whole_tick(velocity);
        if (plan_.curves()) tick = steering.curved(tick);

        // An engine's single semi-implicit Euler step moves by its last velocity, so that is taken exactly.
        const bool is_one_step =
            plan_.forces.stepped && plan_.forces.substeps == 1 && plan_.forces.tick_keep == 1 && !plan_.curves();
        Xyz<N> along_path = is_one_step ? tick.velocity : tick.position / N(plan_.flown_tick);
        if (plan_.has_speed_curve()) along_path = along_path * steering.mean_factor(age);
        Xyz<N> pending = tick.velocity - along_path;
        state.pending =
            select(is_due, Xyz<N>{as_float(pending.x), as_float(pending.y), as_float(pending.z)}, state.pending);
        state.body.velocity = select(is_due, along_path, state.body.velocity);
        state.ticks = select(is_due, state.ticks + N(1), state.ticks);
    }

    /// Rounds to float, as the arrays store it, so that the result does not depend on where a world's tick ends.
    static DEADEYE_INLINE N as_float(const N& x) {
        std::array<float, width_of<N>> narrow;
        store_narrowed(narrow.data(), x);
        return load_as<N>(narrow.data());
    }

    const detail::FlightPlan& plan_;
    FlightLanes<N> flight_;
};

/// A job's projectiles, as many at a time as N has lanes.
template <class N>
class FlightRows {
public:
    DEADEYE_INLINE explicit FlightRows(const jobs::Flights& job) : job_(job), integrator_(job.type) {}

    /// Flies those from `first` on that fill whole registers. Returns where it stopped.
    std::size_t fly(std::size_t first) const {
        const std::size_t stop = job_.count - (job_.count - first) % width_of<N>;
        if (first == stop) return stop;
        switch (job_.type.stepping) {
            case detail::Stepping::parabola: fly_parabolas(first, stop); break;
            case detail::Stepping::damped: fly_damped(first, stop); break;
            case detail::Stepping::smooth: fly_smoothly(first, stop); break;
            case detail::Stepping::ticks: fly_by_ticks(first, stop); break;
        }
        return stop;
    }

private:
    DEADEYE_INLINE void fly_parabolas(std::size_t first, std::size_t stop) const {
        const double duration = job_.end - job_.start;
        const bool falls = job_.type.gravity > 0;
        for (std::size_t i = first; i < stop; i += width_of<N>) {
            BodyLanes<N> body = integrator_.along_parabola(body_at(i), duration);
            put(job_.position, i, body.position);
            if (falls) put(job_.velocity, i, body.velocity);
        }
    }

    DEADEYE_INLINE void fly_damped(std::size_t first, std::size_t stop) const {
        for (std::size_t i = first; i < stop; i += width_of<N>)
            put_body(i, integrator_.by_response(body_at(i), job_.response));
    }

    DEADEYE_INLINE void fly_smoothly(std::size_t first, std::size_t stop) const {
        for (std::size_t i = first; i < stop; i += width_of<N>)
            put_body(i, integrator_.smoothly(body_at(i), job_.start, job_.end));
    }

    DEADEYE_INLINE void fly_by_ticks(std::size_t first, std::size_t stop) const {
        for (std::size_t i = first; i < stop; i += width_of<N>) {
            FlyingLanes<N> state{
                body_at(i),
                {load_as<N>(job_.pending[0] + i), load_as<N>(job_.pending[1] + i), load_as<N>(job_.pending[2] + i)},
                load_as<N>(job_.ticks + i),
                load<N>(job_.launched + i)};
            GoalLanes<N> goal = goal_at(i, state.body);
            for (N time(job_.start); any(time < N(job_.end));)
                time = integrator_.own_tick_step(state, goal, time, N(job_.end));

            put_body(i, state.body);
            store_narrowed(job_.pending[0] + i, state.pending.x);
            store_narrowed(job_.pending[1] + i, state.pending.y);
            store_narrowed(job_.pending[2] + i, state.pending.z);
            std::array<double, width_of<N>> ticks;
            store(ticks.data(), min(state.ticks, N(detail::most_own_ticks)));
            for (std::size_t k = 0; k < ticks.size(); ++k) job_.ticks[i + k] = static_cast<std::uint32_t>(ticks[k]);
        }
    }

    [[nodiscard]] DEADEYE_INLINE GoalLanes<N> goal_at(std::size_t i, const BodyLanes<N>& stand_in) const {
        if (!job_.goals) return {stand_in.position, stand_in.velocity, N(job_.start), N(jobs::no_goal)};
        return {get(job_.goals->position, i), get(job_.goals->velocity, i), N(job_.start),
                load<N>(&job_.goals->size[i])};
    }
    [[nodiscard]] DEADEYE_INLINE BodyLanes<N> body_at(std::size_t i) const {
        return {get(job_.position, i), get(job_.velocity, i)};
    }
    DEADEYE_INLINE void put_body(std::size_t i, const BodyLanes<N>& body) const {
        put(job_.position, i, body.position);
        put(job_.velocity, i, body.velocity);
    }
    template <class Column>
    static DEADEYE_INLINE Xyz<N> get(const std::array<Column, 3>& columns, std::size_t i) {
        return {load<N>(&columns[0][i]), load<N>(&columns[1][i]), load<N>(&columns[2][i])};
    }
    static DEADEYE_INLINE void put(const std::array<double*, 3>& columns, std::size_t i, const Xyz<N>& v) {
        store(columns[0] + i, v.x);
        store(columns[1] + i, v.y);
        store(columns[2] + i, v.z);
    }

    const jobs::Flights job_;
    StepIntegrator<N> integrator_;
};

template <class N>
void run_lanes(On<N>, jobs::Flights& job) {
    // A step is a long chain of square roots, so several registers take theirs side by side.
    std::size_t done = 0;
    if constexpr (width_of<N> > 1 && !detail::favours_small_code) {
        if (job.type.stepping >= detail::Stepping::smooth) done = FlightRows<Twin<N>>(job).fly(done);
    }
    done = FlightRows<N>(job).fly(done);
    FlightRows<double>(job).fly(done);
}

}  // namespace deadeye::DEADEYE_ISA
