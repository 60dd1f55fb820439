// The public scene. 2D runs on the 3D core with z = 0, so all that happens here is conversion.

#include "deadeye/scene.hpp"

#include <tuple>

#include "math/sort.hpp"
#include "math/traps.hpp"
#include "scene/casts.hpp"
#include "scene/conversions.hpp"
#include "scene/splash.hpp"

namespace deadeye {
namespace detail {
namespace {

template <Vector V>
Result<BasicContact<V>> one_contact(const SceneCore& scene, const BasicCast<V>& cast, CastMode mode,
                                    std::size_t index) {
    const Cast& widened = widen_cast(cast);
    DEADEYE_TRY(validate_cast(scene, widened));
    const Query query = query_for(scene, widened, mode);
    Search search(scene, query);
    const Touch& touch = search.next();
    DEADEYE_TRY(require(static_cast<bool>(touch), Status::no_contact));
    return {Status::ok, contact_of<V>(touch, query.sweep, index)};
}

template <Vector V>
Status one_contact_each(const SceneCore& scene, std::span<const BasicCast<V>> casts, CastMode mode,
                        std::span<Result<BasicContact<V>>> results) {
    DEADEYE_TRY(require(casts.size() == results.size(), Status::bad_length));
    for (std::size_t i = 0; i < casts.size(); ++i) results[i] = one_contact(scene, casts[i], mode, i);
    return Status::ok;
}

}  // namespace
}  // namespace detail

using namespace detail;

// Declares `core`, or returns `not_created` for a scene that has none.
#define DEADEYE_SCENE                         \
    auto* core = core_of<SceneCore>(memory_); \
    DEADEYE_TRY(require(core != nullptr, Status::not_created))

template <class V>
BasicCollider<V> box_wall(const V& min, const V& max) {
    DEADEYE_MASK_TRAPS(box_wall(min, max));
    return {.shape = Shape::box, .position = (min + max) / 2, .extent = (max - min) / 2, .id = no_entity, .wall = true};
}

template <class V>
BasicCollider<V> plane_wall(const V& point, const V& normal) {
    DEADEYE_MASK_TRAPS(plane_wall(point, normal));
    return {.shape = Shape::plane, .position = point, .extent = normal, .id = no_entity, .wall = true};
}

template <Vector V>
Result<BasicScene<V>> BasicScene<V>::create(const SceneOptions& options) {
    return create_as(V::dimensions == 2, options);
}

template <Vector V>
Result<BasicScene<V>> BasicScene<V>::create_as(bool is_flat, const SceneOptions& options) {
    DEADEYE_MASK_TRAPS(create_as(is_flat, options));
    DEADEYE_TRY(SceneCore::validate(options));
    Result<BasicScene> scene;
    scene.status = create_in_block(scene->memory_, options.allocator, SceneCore(options, is_flat));
    return scene;
}

template <Vector V>
BasicScene<V>& BasicScene<V>::operator=(BasicScene&& other) noexcept {
    BasicScene taken(std::move(other));
    std::swap(memory_, taken.memory_);
    return *this;
}

template <Vector V>
BasicScene<V>::~BasicScene() {
    if (auto* core = core_of<SceneCore>(memory_)) core->release_meshes();
}

template <Vector V>
Result<ColliderHandle> BasicScene<V>::add(const BasicCollider<V>& collider) {
    DEADEYE_MASK_TRAPS(add(collider));
    DEADEYE_SCENE;
    return core->add(widen_collider(collider));
}

template <Vector V>
Status BasicScene<V>::update(ColliderHandle handle, const BasicCollider<V>& collider, bool teleport) {
    DEADEYE_MASK_TRAPS(update(handle, collider, teleport));
    DEADEYE_SCENE;
    return core->update(handle, widen_collider(collider), teleport);
}

template <Vector V>
Result<BasicCollider<V>> BasicScene<V>::collider(ColliderHandle handle) const {
    DEADEYE_MASK_TRAPS(collider(handle));
    DEADEYE_SCENE;
    const Result<Slot> slot = core->slot_of(handle, ObjectKind::collider);
    DEADEYE_TRY(slot.status);
    if constexpr (V::dimensions == 3)
        return {Status::ok, core->object(*slot).collider};
    else
        return {Status::ok, flatten_collider(core->object(*slot).collider)};
}

template <Vector V>
Result<ColliderHandle> BasicScene<V>::find(EntityId id) const {
    DEADEYE_SCENE;
    for (const SceneObject& object : core->objects()) {
        if (object.handle && !object.is_removed() && object.collider.id == id) return {Status::ok, object.handle};
    }
    return {Status::unknown_id};
}

template <Vector V>
Result<ColliderHandle> BasicScene<V>::add_rig(const BasicRig<V>& rig, const BasicPose<V>& pose) {
    DEADEYE_MASK_TRAPS(add_rig(rig, pose));
    DEADEYE_SCENE;
    return core->add_rig(
        {rig.parts.size(), part_widener(rig.parts)}, rig.id,
        {{pose.bones.size(), bone_widener(pose.bones)}, widen_transform(pose.root), widen(pose.velocity)});
}

template <Vector V>
Status BasicScene<V>::pose(ColliderHandle handle, const BasicPose<V>& pose, bool teleport) {
    DEADEYE_MASK_TRAPS(this->pose(handle, pose, teleport));
    DEADEYE_SCENE;
    return core->pose(handle,
                      {{pose.bones.size(), bone_widener(pose.bones)}, widen_transform(pose.root), widen(pose.velocity)},
                      teleport);
}

template <Vector V>
Status BasicScene<V>::reshape(ColliderHandle handle, std::span<const BasicPart<V>> parts) {
    DEADEYE_MASK_TRAPS(reshape(handle, parts));
    DEADEYE_SCENE;
    return core->reshape(handle, {parts.size(), part_widener(parts)});
}

template <Vector V>
Result<ColliderHandle> BasicScene<V>::add_mesh(const BasicMesh<V>& mesh, const BasicPlacement<V>& placement) {
    DEADEYE_MASK_TRAPS(add_mesh(mesh, placement));
    DEADEYE_SCENE;
    return core->add_mesh(mesh.core(), widen_placement(placement));
}

template <Vector V>
Status BasicScene<V>::place(ColliderHandle handle, const BasicPlacement<V>& placement, bool teleport) {
    DEADEYE_MASK_TRAPS(place(handle, placement, teleport));
    DEADEYE_SCENE;
    return core->place(handle, widen_placement(placement), teleport);
}

template <Vector V>
Status BasicScene<V>::remove(ColliderHandle handle) {
    DEADEYE_MASK_TRAPS(remove(handle));
    DEADEYE_SCENE;
    return core->remove(handle);
}

template <Vector V>
Status BasicScene<V>::advance(double end) {
    DEADEYE_MASK_TRAPS(advance(end));
    DEADEYE_SCENE;
    DEADEYE_TRY(core->validate_advance(end));
    core->advance(end);
    return Status::ok;
}

template <Vector V>
double BasicScene<V>::time() const {
    const auto* core = core_of<SceneCore>(memory_);
    return core ? core->clock().now() : 0;
}

template <Vector V>
double BasicScene<V>::earliest_time() const {
    const auto* core = core_of<SceneCore>(memory_);
    return core ? core->clock().earliest_time() : 0;
}

template <Vector V>
Result<BasicContact<V>> BasicScene<V>::cast(const BasicCast<V>& cast) const {
    DEADEYE_MASK_TRAPS(this->cast(cast));
    DEADEYE_SCENE;
    return one_contact(*core, cast, CastMode::first, 0);
}

template <Vector V>
Result<BasicContact<V>> BasicScene<V>::cast_any(const BasicCast<V>& cast) const {
    DEADEYE_MASK_TRAPS(cast_any(cast));
    DEADEYE_SCENE;
    return one_contact(*core, cast, CastMode::any, 0);
}

template <Vector V>
Written<BasicContact<V>> BasicScene<V>::cast_all(const BasicCast<V>& cast, std::span<BasicContact<V>> contacts) const {
    return cast_all(std::span(&cast, 1), contacts);
}

template <Vector V>
Status BasicScene<V>::cast(std::span<const BasicCast<V>> casts, std::span<Result<BasicContact<V>>> results) const {
    DEADEYE_MASK_TRAPS(cast(casts, results));
    DEADEYE_SCENE;
    return one_contact_each(*core, casts, CastMode::first, results);
}

template <Vector V>
Status BasicScene<V>::cast_any(std::span<const BasicCast<V>> casts, std::span<Result<BasicContact<V>>> results) const {
    DEADEYE_MASK_TRAPS(cast_any(casts, results));
    DEADEYE_SCENE;
    return one_contact_each(*core, casts, CastMode::any, results);
}

template <Vector V>
Written<BasicContact<V>> BasicScene<V>::cast_all(std::span<const BasicCast<V>> casts,
                                                 std::span<BasicContact<V>> contacts) const {
    DEADEYE_MASK_TRAPS(cast_all(casts, contacts));
    DEADEYE_SCENE;
    std::size_t count = 0;
    for (std::size_t i = 0; i < casts.size(); ++i) {
        const Cast& widened = widen_cast(casts[i]);
        DEADEYE_TRY(validate_cast(*core, widened));
        const Query query = query_for(*core, widened, CastMode::all);
        const std::size_t first = count;
        Search(*core, query).for_each([&](const Touch& touch) {
            if (count < contacts.size()) contacts[count] = contact_of<V>(touch, query.sweep, i);
            ++count;
        });
        if (count > contacts.size()) continue;
        sort_by(contacts.subspan(first, count - first), [](const BasicContact<V>& c) {
            return std::tuple(c.entry, !c.wall, c.collider.index, c.collider.generation, c.part);
        });
    }
    return written(contacts, count);
}

template <Vector V>
Status BasicScene<V>::line_of_sight(const V& from, const V& to, std::optional<double> time, std::uint32_t mask) const {
    DEADEYE_MASK_TRAPS(line_of_sight(from, to, time, mask));
    DEADEYE_SCENE;
    return detail::line_of_sight(*core, widen(from), widen(to), time, mask);
}

template <Vector V>
Written<BasicVictim<V>> BasicScene<V>::splash(const BasicSplash<V>& splash, std::span<BasicVictim<V>> victims) const {
    DEADEYE_MASK_TRAPS(this->splash(splash, victims));
    DEADEYE_SCENE;
    const Splash widened{.centre = widen(splash.centre),
                         .radius = splash.radius,
                         .time = splash.time,
                         .normal = widen(splash.normal),
                         .mask = splash.mask,
                         .cover_mask = splash.cover_mask};
    std::size_t count = 0;
    const auto take = [&](const Victim& v) {
        if (count < victims.size())
            victims[count] = {v.collider, v.id, v.part, v.distance, vec_cast<V>(v.point), v.cover};
        ++count;
    };
    DEADEYE_TRY(find_victims(*core, widened, take));
    const Written<BasicVictim<V>> found = written(victims, count);
    sort_by(found.items,
            [](const BasicVictim<V>& v) { return std::tuple(v.distance, v.collider.index, v.collider.generation); });
    return found;
}

template <Vector V>
Status BasicScene<V>::copy_from(const BasicScene& other) {
    DEADEYE_SCENE;
    const auto* source = core_of<SceneCore>(other.memory_);
    DEADEYE_TRY(require(source != nullptr, Status::not_created));
    DEADEYE_TRY(require(core->has_same_capacity(*source), Status::bad_capacity));
    if (source != core) core->copy_from(*source);
    return Status::ok;
}

template <Vector V>
std::uint64_t BasicScene<V>::hash() const {
    DEADEYE_MASK_TRAPS(hash());
    auto* core = core_of<SceneCore>(memory_);
    return core ? Archive::hash([&](Archive& archive) { core->transfer(archive, &no_mesh); }) : 0;
}

template <Vector V>
const SceneCore* BasicScene<V>::core() const {
    return core_of<SceneCore>(memory_);
}

#undef DEADEYE_SCENE

template Collider box_wall(const Vec3&, const Vec3&);
template Collider2 box_wall(const Vec2&, const Vec2&);
template Collider plane_wall(const Vec3&, const Vec3&);
template Collider2 plane_wall(const Vec2&, const Vec2&);
template class BasicScene<Vec2>;
template class BasicScene<Vec3>;

}  // namespace deadeye
