// The gun's methods that solve a shot in the level.

#include <deadeye/bank_shot.hpp>

#include "nodes/gun.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
struct AimingMethods {
    using Aim = Ref<AimResult<V>>;

    template <class Solve>
    static Aim with_ballistics(GunNode<V>& gun, const Solve& solve) {
        WorldNode<V>* const world = world_for<V>(gun.self(), gun.space());
        const std::optional<Ballistics<V>> found = world != nullptr ? gun.ballistics(&world->stage()) : std::nullopt;
        return found ? solve(world->stage(), *found) : AimResult<V>::of({.status = Status::not_created});
    }

    static Aim aim_at(GunNode<V>& gun, const V& position, const V& velocity, bool high_arc) {
        return with_ballistics(gun, [&](Stage<V>& stage, const Ballistics<V>& found) {
            BasicAimRequest<V> request = found.request();
            request.target = {position, velocity};
            request.arc = high_arc ? Arc::high : Arc::low;
            LineOfFire line = found.line();
            // So that a point on the floor can be aimed at.
            line.reach = 2 * (found.type.radius + found.type.tolerance);
            const BasicClearShot<V> shot = aim_clear(stage.world().scene(), request, line);
            warn_of_bad_input(gun.self(), "aim_at()", shot.status);
            return AimResult<V>::of(shot, stage.level.touch(shot.blocker.collider, no_entity, 0).node);
        });
    }

    static Aim aim_bank(GunNode<V>& gun, const V& position, const V& velocity, double within,
                        std::int64_t max_bounces) {
        return with_ballistics(gun, [&](Stage<V>& stage, const Ballistics<V>& found) {
            const BasicBankRequest<V> request{
                .shooter = found.request().shooter,
                .target = {position, velocity},
                .speed = found.weapon.speed,
                .inherit = found.weapon.inherit,
                .label = found.projectile().label,
                .max_bounces = static_cast<std::uint32_t>(std::clamp<std::int64_t>(max_bounces, 0, 0xFFFF)),
                .within = within};
            const BasicBankShot<V> shot = deadeye::aim_bank(stage.world(), request);
            warn_of_bad_input(gun.self(), "aim_bank()", shot.status);
            return AimResult<V>::of(shot);
        });
    }
};

}  // namespace

template <Vector V>
void add_aiming_methods(Class<GunNode<V>>& to) {
    to.method("aim_at", &AimingMethods<V>::aim_at, {"position", {"velocity", V{}}, {"high_arc", false}},
              "The shot from the muzzle that meets a target and clears the walls. If the arc that is asked for is "
              "blocked, it tries the other. Every wall blocks it, even one that the shot could go through. It does not "
              "turn the gun: a [DeadeyeTurret{D}] does.")
        .method("aim_bank", &AimingMethods<V>::aim_bank,
                {"position", {"velocity", V{}}, {"within", 0.5 * metre<V>}, {"max_bounces", 2}},
                "A throw that comes [param within] so far of a target, if need be by bouncing off walls. It can take "
                "some milliseconds.");
}

template void add_aiming_methods(Class<GunNode<Vec2>>&);
template void add_aiming_methods(Class<GunNode<Vec3>>&);

}  // namespace deadeye::godot
