#include "world/sweep.hpp"

#include "world/limits.hpp"

namespace deadeye::detail {
namespace {

bool comes_before(const Contact& a, const Contact& b) {
    if (a.fraction != b.fraction) return a.fraction < b.fraction;
    if (a.is_wall() != b.is_wall()) return a.is_wall();
    return b.placed && (!a.placed || a.placed->handle.index < b.placed->handle.index);
}

}  // namespace

std::optional<Contact> Sweep::test(const Placed& placed) const {
    const Collider& collider = placed.collider;
    if ((collider.layers & type_.mask) == 0) return std::nullopt;
    if (!collider.wall && (!rules_.is_armed || (collider.id == owner_ && owner_ != no_entity && !type_.hits_owner)))
        return std::nullopt;

    // Everything below is in the collider's frame, where it stands still.
    const Colliders::Pose pose = world_.pose_at(placed, chord_.start);
    const bool is_rewound = chord_.start < world_.now;
    const Vec3 shift = is_rewound ? world_.pose_at(placed, chord_.start + chord_.duration).position - pose.position
                                  : collider.velocity * chord_.duration;
    const Vec3 from = chord_.from - pose.position, move = chord_.to - chord_.from - shift;
    if (collider.shape != Shape::plane &&
        dot(from, from) > 2.001 * (dot(move, move) + square(placed.solid.bound + type_.radius)))
        return std::nullopt;
    std::optional<Solid> turned;
    if (is_rewound && collider.shape != Shape::sphere && pose.rotation != collider.rotation)
        turned = Solid::of(collider, pose.rotation);
    const Solid& solid = turned ? *turned : placed.solid;
    const Vec3 velocity = is_rewound && chord_.duration > 0 ? shift / chord_.duration : collider.velocity;

    const Solid::Nearest start = solid.nearest(from);
    if (const double depth = type_.radius - start.distance; depth >= 0) {
        // After a bounce, or launched from the floor, a projectile is on a wall's surface and not in it.
        const bool on_surface =
            collider.wall && depth <= 2 * type_.tolerance &&
            (!rules_.is_first || depth <= 0x1p-40 * (norm(chord_.from) + norm(from)) + type_.radius);
        if (on_surface && dot(move, start.normal) >= 0) return std::nullopt;
        if (on_surface || (type_.hits_from_inside && (collider.wall || !rules_.has_pierced)))
            return Contact{0, start.normal, velocity, &placed, collider.id, !on_surface};
    }
    const double slack = chord_.duration > 0 ? time_slack / chord_.duration : 0;
    const std::optional<double> entry = solid.entry(from, move, type_.radius);
    if (!entry || *entry < -slack || *entry > 1 - slack || (collider.wall && *entry < 0)) return std::nullopt;
    const double fraction = larger(*entry, 0.0);
    return Contact{fraction, solid.nearest(from + move * fraction).normal, velocity, &placed, collider.id, false};
}

std::optional<Contact> Sweep::next() {
    std::optional<Contact> best;
    const auto consider = [&](const Contact& contact) {
        if ((!last_ || comes_before(*last_, contact)) && (!best || comes_before(contact, *best))) best = contact;
    };
    const Vec3 move = chord_.to - chord_.from;
    if (answer_ && answer_->fraction >= 0 && answer_->fraction < 1) {
        const Vec3 normal = unit_or(answer_->normal, -unit_or(move, {1}));
        // A ray that starts on a surface and leaves it is not a hit, whatever the host's rounding says.
        const double fraction = answer_->fraction * (1 + type_.tolerance / 4 / norm(move));
        if (dot(move, normal) < 0) consider({smaller(fraction, 1.0), normal, {}, nullptr, answer_->id, false});
    }
    const std::span<const Placed> colliders = world_.colliders.all();
    const auto visit = [&](std::uint32_t i) {
        if (const std::optional<Contact> contact = test(colliders[i])) consider(*contact);
    };
    if (rules_.uses_grid && chord_.start >= world_.now) {
        world_.grid.for_each_near(
            {chord_.from + move / 2, move * (0.5 + time_slack / larger(chord_.duration, time_slack)), type_.radius},
            visit);
    } else {
        for (std::uint32_t i = 0; i < colliders.size(); ++i) visit(i);
    }
    return last_ = best;
}

}  // namespace deadeye::detail
