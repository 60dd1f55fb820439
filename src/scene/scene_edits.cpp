// Adding and changing each kind of object. Every function checks all that it is given before it changes anything, and a
// change to what is already so is no change: a game may send its whole state each tick, and still things stay still.

#include "scene/scene_core.hpp"
#include "scene/validation.hpp"

namespace deadeye::detail {
namespace {

/// Returns the collider with its rotation normalised, or what is wrong with it.
Result<Collider> checked(Collider collider) {
    DEADEYE_TRY(validate_collider(collider));
    collider.rotation = unit_rotation(collider.rotation);
    return {Status::ok, collider};
}

/// Returns the box that stands for a placed mesh, with room for its seams.
Result<Collider> box_around(const MeshCore& mesh, const Placement& placement) {
    return checked({.shape = Shape::box,
                    .position = placement.position,
                    .velocity = placement.velocity,
                    .extent = mesh.bounds.grown(mesh.most_seam + relative_rounding * mesh.magnitude).half_size(),
                    .rotation = placement.rotation,
                    .id = placement.id,
                    .layers = placement.layers,
                    .wall = placement.wall,
                    .rewinds = placement.rewinds});
}

Status validate_parts(const Widened<Part>& parts) {
    DEADEYE_TRY(require(parts.count > 0 && parts.count <= max_rig_parts, Status::bad_part_count));
    for (std::size_t i = 0; i < parts.count; ++i) DEADEYE_TRY(validate_part(parts.at(i)));
    return Status::ok;
}

Status validate_pose(const RigPose& pose, std::size_t part_count) {
    DEADEYE_TRY(require(pose.bones.count == part_count, Status::bad_pose_count));
    DEADEYE_TRY(require(is_in_range(pose.velocity), Status::bad_velocity));
    for (std::size_t i = 0; i < part_count; ++i) DEADEYE_TRY(validate_transform(pose.bones.at(i)));
    return validate_transform(pose.root);
}

/// A pose in the world's axes. The rig's position is its first bone's, so the others are small whatever the root is.
class WorldPose {
public:
    explicit WorldPose(const RigPose& pose)
        : pose_(pose), rotation_(unit_rotation(pose.root.rotation)), first_(pose.bones.at(0).position) {}

    [[nodiscard]] Vec3 position() const { return pose_.root.position + rotated_by_unit(first_, rotation_); }
    [[nodiscard]] Transform bone(std::size_t i) const {
        const Transform given = pose_.bones.at(i);
        return {rotated_by_unit(given.position - first_, rotation_), then(unit_rotation(given.rotation), rotation_)};
    }

    /// Whether a rig is in exactly this pose already.
    [[nodiscard]] bool equals(const Collider& rig, std::span<const Transform> bones) const {
        if (position() != rig.position || pose_.velocity != rig.velocity) return false;
        for (std::size_t i = 0; i < bones.size(); ++i) {
            const Transform posed = bone(i);
            if (posed.position != bones[i].position || posed.rotation != bones[i].rotation) return false;
        }
        return true;
    }

private:
    const RigPose& pose_;
    Quat rotation_;
    Vec3 first_;  ///< The first bone's position, relative to the root.
};

Part with_unit_rotation(Part part) {
    part.rotation = unit_rotation(part.rotation);
    return part;
}

bool are_same_parts(const Widened<Part>& given, std::span<const Part> kept) {
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (with_unit_rotation(given.at(i)) != kept[i]) return false;
    }
    return true;
}

/// Whether two colliders agree in every field that keyframes do not keep.
bool has_same_identity(const Collider& a, const Collider& b) {
    return a.shape == b.shape && a.id == b.id && a.wall == b.wall && a.rewinds == b.rewinds && a.material == b.material;
}

bool is_same_state(const Collider& a, const Collider& b) {
    return a.position == b.position && a.velocity == b.velocity && a.radius == b.radius && a.extent == b.extent &&
           a.rotation == b.rotation && a.layers == b.layers;
}

}  // namespace

Result<ColliderHandle> SceneCore::add(const Collider& collider) {
    const Result<Collider> fields = checked(collider);
    DEADEYE_TRY(fields.status);
    const Result<Slot> slot = open_slot(0);
    DEADEYE_TRY(slot.status);
    objects_[*slot].set_collider(*fields);
    return {Status::ok, enter(*slot, {}, clock_.tick())};
}

Status SceneCore::update(ColliderHandle handle, const Collider& collider, bool teleport) {
    const Result<Slot> slot = slot_of(handle, ObjectKind::collider);
    DEADEYE_TRY(slot.status);
    const Result<Collider> fields = checked(collider);
    DEADEYE_TRY(fields.status);
    replace(*slot, *fields, teleport);
    return Status::ok;
}

Result<ColliderHandle> SceneCore::add_mesh(MeshCore* mesh, const Placement& placement) {
    DEADEYE_TRY(require(mesh != nullptr, Status::no_faces));
    const Result<Collider> fields = box_around(*mesh, placement);
    DEADEYE_TRY(fields.status);
    const Result<Slot> slot = open_slot(0);
    DEADEYE_TRY(slot.status);
    SceneObject& object = objects_[*slot];
    object.kind = ObjectKind::mesh;
    object.mesh = mesh;
    mesh->retain();
    object.set_collider(*fields);
    return {Status::ok, enter(*slot, {}, clock_.tick())};
}

Status SceneCore::place(ColliderHandle handle, const Placement& placement, bool teleport) {
    const Result<Slot> slot = slot_of(handle, ObjectKind::mesh);
    DEADEYE_TRY(slot.status);
    const Result<Collider> fields = box_around(*objects_[*slot].mesh, placement);
    DEADEYE_TRY(fields.status);
    replace(*slot, *fields, teleport);
    return Status::ok;
}

/// Returns an object's edits in this tick so far, together with a change to `fields`.
Edit SceneCore::edit_of(const SceneObject& object, const Collider& fields, bool teleport) const {
    const Collider& old = object.collider;
    const bool is_resized = fields.radius != old.radius || fields.extent != old.extent;
    Edit edit{.is_replaced = object.edit.is_replaced || teleport || is_resized || !has_same_identity(old, fields)};
    // What was added in this tick has not been anywhere else yet.
    if (teleport || (object.born == clock_.tick() && !object.edit.has_jumped)) return edit;
    const Transform from = object.edit.has_jumped ? object.edit.from : Transform{old.position, old.rotation};
    edit.has_jumped = from.position != fields.position || from.rotation != fields.rotation;
    // A jump that is longer than the object's own bounding radius is taken for a teleport.
    const Vec3 centre = object.mesh ? object.mesh->bounds.centre() : Vec3{};
    const Vec3 move = fields.position + rotated_by_unit(centre, fields.rotation) - from.position -
                      rotated_by_unit(centre, from.rotation);
    if (!object.is_plane() && norm(move) > object.bounding_radius) return {.is_replaced = true};
    if (edit.has_jumped) edit.from = from;
    return edit;
}

/// Gives a collider or a placed mesh new fields, which have been validated.
void SceneCore::replace(Slot slot, const Collider& fields, bool teleport) {
    assert(objects_[slot].kind != ObjectKind::rig);
    if (teleport) drop_history(objects_[slot]);
    if (has_same_identity(objects_[slot].collider, fields)) {
        if (is_same_state(objects_[slot].collider, fields)) return;
        before_change(slot);
        objects_[slot].edit = edit_of(objects_[slot], fields, teleport);
        objects_[slot].set_collider(fields);
        return after_change(slot, teleport);
    }
    // Keyframes cannot hold this change. So the old object stays in the past, and a new one takes over the handle.
    const SceneObject old = objects_[slot];
    if (old.mesh) old.mesh->retain();
    retire(slot);
    const Result<Slot> opened = open_slot(0);
    assert(opened.status == Status::ok);  // Retiring the old object has made room.
    const Slot successor = *opened;
    objects_[successor].kind = old.kind;
    objects_[successor].mesh = old.mesh;
    objects_[successor].edit = edit_of(old, fields, teleport);
    objects_[successor].set_collider(fields);
    // A wall that was not rewound leaves no past of its own, so the new one stands in for it.
    const Tick born = !old.is_rewound() && fields.wall ? old.born : clock_.tick();
    enter(successor, old.handle, born);
    before_change(successor);
    after_change(successor, /*teleport=*/false);
}

Result<ColliderHandle> SceneCore::add_rig(const Widened<Part>& parts, EntityId id, const RigPose& pose) {
    DEADEYE_TRY(validate_parts(parts));
    DEADEYE_TRY(validate_pose(pose, parts.count));
    const Result<Slot> slot = open_slot(static_cast<std::uint32_t>(parts.count));
    DEADEYE_TRY(slot.status);
    SceneObject& rig = objects_[*slot];
    rig.kind = ObjectKind::rig;
    rig.collider = {.shape = Shape::box, .id = id};
    for (std::size_t i = 0; i < parts.count; ++i) parts_.parts(rig.parts)[i] = with_unit_rotation(parts.at(i));
    set_bones(rig, pose);
    assemble(rig);
    return {Status::ok, enter(*slot, {}, clock_.tick())};
}

Status SceneCore::pose(ColliderHandle handle, const RigPose& pose, bool teleport) {
    const Result<Slot> slot = slot_of(handle, ObjectKind::rig);
    DEADEYE_TRY(slot.status);
    SceneObject& rig = objects_[*slot];
    DEADEYE_TRY(validate_pose(pose, rig.parts.count));
    if (teleport) drop_history(rig);
    if (WorldPose(pose).equals(rig.collider, parts_.bones(rig.parts))) return Status::ok;
    before_change(*slot);
    set_bones(rig, pose);
    assemble(rig);
    after_change(*slot, teleport);
    return Status::ok;
}

Status SceneCore::reshape(ColliderHandle handle, const Widened<Part>& parts) {
    const Result<Slot> slot = slot_of(handle, ObjectKind::rig);
    DEADEYE_TRY(slot.status);
    SceneObject& rig = objects_[*slot];
    DEADEYE_TRY(require(parts.count == rig.parts.count, Status::bad_part_count));
    DEADEYE_TRY(validate_parts(parts));
    if (are_same_parts(parts, parts_.parts(rig.parts))) return Status::ok;
    before_change(*slot);
    for (std::size_t i = 0; i < parts.count; ++i) parts_.parts(rig.parts)[i] = with_unit_rotation(parts.at(i));
    assemble(rig);
    after_change(*slot, /*teleport=*/false);
    return Status::ok;
}

void SceneCore::set_bones(SceneObject& rig, const RigPose& pose) {
    assert(pose.bones.count == rig.parts.count);
    const WorldPose posed(pose);
    rig.collider.position = posed.position();
    rig.collider.velocity = pose.velocity;
    for (std::size_t i = 0; i < rig.parts.count; ++i) parts_.bones(rig.parts)[i] = posed.bone(i);
}

/// Poses a rig's parts on their bones, and fits the rig's own box and layers to them.
void SceneCore::assemble(SceneObject& rig) {
    assert(rig.kind == ObjectKind::rig);
    Collider box = rig.collider;
    box.extent = parts_.assemble(rig.parts);
    box.layers = 0;
    for (const Part& part : parts_.parts(rig.parts)) box.layers |= part.layers;
    rig.set_collider(box);
}

}  // namespace deadeye::detail
