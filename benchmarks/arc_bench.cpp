#include <gsl/gsl_poly.h>

#include <memory>

#include "bench.hpp"
#include "support/plain_flight.hpp"

namespace deadeye::bench::arc {
namespace {

constexpr std::size_t count = 8192;
constexpr Vec3 gravity{0, 0, -9.81};

template <class T>
struct Arcs {
    using V = BasicVec3<T>;
    BasicFlight<V> flight;
    Arrays<T> shooters, targets, velocities, directions{count};
    std::vector<T> speeds, times = std::vector<T>(count);
    std::vector<Status> statuses = std::vector<Status>(count);
    std::vector<double> gsl_times = std::vector<double>(count);
    std::unique_ptr<gsl_poly_complex_workspace, void (*)(gsl_poly_complex_workspace*)> workspace{
        gsl_poly_complex_workspace_alloc(5), gsl_poly_complex_workspace_free};

    explicit Arcs(const BasicFlight<V>& given) : flight(given) {
        Random random(1);
        while (speeds.size() < count) {
            const bool reachable = !random.chance(0.2);
            AimRequest request{.shooter = {random.in_box(50)}, .flight = {gravity}};
            do {
                const Vec3 offset =
                    (random.level_direction() + Vec3{0, 0, random.between(-0.2, 0.2)}) * random.between(10, 300);
                request.target = {request.shooter.position + offset,
                                  random.level_direction() * random.between(0, 15) + Vec3{0, 0, random.between(-2, 2)}};
                request.speed = random.log_between(20, 400);
            } while (static_cast<bool>(aim(request)) != reachable);
            shooters.push(request.shooter.position), targets.push(request.target.position),
                velocities.push(request.target.velocity);
            speeds.push_back(static_cast<T>(request.speed));
        }
    }

    void singles() {
        BasicAimRequest<V> request{.flight = flight};
        for (std::size_t i = 0; i < count; ++i) {
            request.shooter.position = shooters[i], request.target.position = targets[i],
            request.target.velocity = velocities[i], request.speed = speeds[i];
            const BasicShot<V> shot = aim(request);
            statuses[i] = shot.status, times[i] = shot.time;
            directions.x[i] = shot.direction.x, directions.y[i] = shot.direction.y, directions.z[i] = shot.direction.z;
        }
    }

    void batch() {
        aim_batch<T>({.shooter = shooters.in(),
                      .target = targets.in(),
                      .target_velocity = velocities.in(),
                      .speed = speeds,
                      .flight = flight,
                      .status = statuses,
                      .time = times,
                      .direction = directions.out()});
    }

    void by_gsl() {
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3 r = vec_cast<Vec3>(targets[i] - shooters[i]), v = vec_cast<Vec3>(velocities[i]),
                       h = gravity * -0.5;
            const std::array terms{dot(r, r), 2 * dot(r, v),
                                   dot(v, v) + 2 * dot(r, h) - static_cast<double>(speeds[i]) * speeds[i],
                                   2 * dot(v, h), dot(h, h)};
            std::array<double, 8> roots{};
            gsl_poly_complex_solve(terms.data(), terms.size(), workspace.get(), roots.data());
            gsl_times[i] = 0;
            for (std::size_t k = 0; k < 8; k += 2) {
                if (roots[k + 1] == 0 && roots[k] > 0 && (gsl_times[i] == 0 || roots[k] < gsl_times[i]))
                    gsl_times[i] = roots[k];
            }
        }
    }

    [[nodiscard]] bool is_right(std::size_t i) const {
        if (flight.engine == Engine::exact)
            return std::abs((statuses[i] == Status::ok ? times[i] : 0) - gsl_times[i]) <=
                   (sizeof(T) == 4 ? 1e-3 : 1e-9) * gsl_times[i];
        if (statuses[i] != Status::ok) {
            // Damping may put a target out of reach, but not one that a parabola reaches with speed to spare.
            return !aim<V>({{shooters[i]}, {targets[i], velocities[i]}, speeds[i] * T(0.6), {flight.gravity}});
        }
        const Body launch{vec_cast<Vec3>(shooters[i]), vec_cast<Vec3>(directions[i] * speeds[i])};
        const Vec3 arrival =
            testing::plain_flight({.gravity = gravity, .damping = flight.damping, .engine = flight.engine}, launch,
                                  times[i])
                .position;
        return length(arrival - vec_cast<Vec3>(targets[i] + velocities[i] * times[i])) < 1e-6;
    }
};

template <class T>
Case arc_case(void (Arcs<T>::*ours)(), double damping = 0, Engine engine = Engine::exact) {
    const auto arcs = std::make_shared<Arcs<T>>(
        BasicFlight<BasicVec3<T>>{.gravity = vec_cast<BasicVec3<T>>(gravity), .damping = damping, .engine = engine});
    return {count, [=] { (*arcs.*ours)(); }, [=] { arcs->by_gsl(); },
            [=] { return for_all(count, [&](std::size_t i) { return arcs->is_right(i); }); }};
}

const bool added = add("arc_single", [] { return arc_case(&Arcs<double>::singles); }) &&
                   add("arc_batch_double", [] { return arc_case(&Arcs<double>::batch); }) &&
                   add("arc_batch_float", [] { return arc_case(&Arcs<float>::batch); }) &&
                   add("arc_stepped", [] { return arc_case(&Arcs<double>::singles, 0.1, Engine::godot); });

}  // namespace
}  // namespace deadeye::bench::arc
