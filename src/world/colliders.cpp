#include "world/colliders.hpp"

#include "track/rewind.hpp"
#include "world/limits.hpp"

namespace deadeye::detail {
namespace {

Result<Collider> checked(Collider collider) {
    DEADEYE_TRY(require(is_up_to(collider.shape, Shape::plane), Status::bad_shape));
    DEADEYE_TRY(check_in_range({collider.position, collider.velocity}));
    DEADEYE_TRY(require(within(collider.radius, 0, largest_size), Status::bad_radius));
    DEADEYE_TRY(require(is_in_range(collider.extent) && (collider.shape != Shape::plane || collider.extent != Vec3{}),
                        Status::bad_shape));
    DEADEYE_TRY(require(is_rotation(collider.rotation), Status::bad_orientation));
    collider.rotation = unit_rotation(collider.rotation);
    return {Status::ok, collider};
}

}  // namespace

void Colliders::lay_out(Arena& arena) {
    placed_ = arena.take<Placed>(capacity_);
    handles_.lay_out(arena, capacity_);
    pasts_.lay_out(arena);
}

const Placed* Colliders::find(ColliderHandle handle) const {
    const std::uint32_t place = handles_.find(handle);
    return place < count_ ? placed_ + place : nullptr;
}

Result<ColliderHandle> Colliders::add(const Collider& given) {
    const Result<Collider> collider = checked(given);
    DEADEYE_TRY(collider.status);
    DEADEYE_TRY(require(count_ < capacity_, Status::too_many_colliders));
    const ColliderHandle handle = handles_.open(count_);
    placed_[count_++] = {*collider, Solid::of(*collider, collider->rotation), handle};
    if (history_ > 0) pasts_[handle.index].clear();
    return {Status::ok, handle};
}

Status Colliders::update(ColliderHandle handle, const Collider& given, bool teleport) {
    DEADEYE_TRY(require(find(handle) != nullptr, Status::stale_handle));
    const Result<Collider> collider = checked(given);
    DEADEYE_TRY(collider.status);
    Placed& placed = placed_[handles_.find(handle)];
    placed.collider = *collider;
    placed.solid = Solid::of(*collider, collider->rotation);
    if (history_ > 0 && (teleport || collider->wall)) pasts_[handle.index].clear();
    return Status::ok;
}

Status Colliders::remove(ColliderHandle handle) {
    DEADEYE_TRY(require(find(handle) != nullptr, Status::stale_handle));
    const std::uint32_t place = handles_.find(handle);
    placed_[place] = placed_[--count_];
    handles_.move(placed_[place].handle, place);
    handles_.close(handle);
    return Status::ok;
}

void Colliders::advance(double now, double duration) {
    for (Placed& placed : std::span(placed_, count_)) {
        Collider& collider = placed.collider;
        if (history_ > 0 && !collider.wall) {
            Snapshot snapshot{now, collider.position, collider.velocity};
            if (collider.shape != Shape::sphere)
                snapshot.rotation = collider.rotation, snapshot.angular_velocity = Vec3{};
            pasts_[placed.handle.index].insert(snapshot);
        }
        collider.position += collider.velocity * duration;
    }
}

Colliders::Pose Colliders::pose_at(const Placed& placed, double time, double now, double max_rewind) const {
    const Collider& collider = placed.collider;
    if (time >= now) return {collider.position + collider.velocity * (time - now), collider.rotation};
    if (history_ == 0 || pasts_[placed.handle.index].size() == 0) return {collider.position, collider.rotation};
    const Timeline past = pasts_[placed.handle.index];
    const Knot& last = past.newest();
    time = larger(time, now - max_rewind);
    // The present is not in the history until the next tick starts.
    if (time >= last.time)
        return {
            last.body.position + (collider.position - last.body.position) * ((time - last.time) / (now - last.time)),
            collider.rotation};
    const View view = rewind(past, time, time);
    return {view.position, view.rotation};
}

void Colliders::copy_from(const Colliders& other) {
    count_ = other.count_;
    std::copy_n(other.placed_, count_, placed_);
    handles_.copy_from(other.handles_);
    for (const Placed& placed : all()) {
        if (history_ > 0) pasts_[placed.handle.index].copy_from(other.pasts_[placed.handle.index]);
    }
}

void Colliders::hash(Hasher& hasher) const {
    handles_.hash(hasher);
    for (const Placed& placed : all()) {
        const Collider& c = placed.collider;
        hasher.add(placed.handle, c.shape, c.position, c.velocity, c.radius, c.extent, c.rotation, c.id, c.layers,
                   c.wall);
        for (std::uint32_t i = 0; history_ > 0 && i < pasts_[placed.handle.index].size(); ++i) {
            const Timeline past = pasts_[placed.handle.index];
            hasher.add(past[i].time, past[i].body, past.spin(i).rotation);
        }
    }
}

}  // namespace deadeye::detail
