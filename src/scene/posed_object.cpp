#include "scene/posed_object.hpp"

namespace deadeye::detail {

void PosedObject::rewind() {
    assert(slice_.is_past && object_.has_moved_lately());
    const Keyframe from = scene_.keyframe_at(object_, slice_.tick);
    const Keyframe to = scene_.keyframe_at(object_, slice_.tick + 1);
    is_from_history_ = true;
    ends_in_teleport_ = to.is_teleport();
    layers_ = from.layers;

    // A rig's bones are blended in straight lines, as engines animate them, so the rig as a whole is too.
    const bool is_rig = object_.kind == ObjectKind::rig;
    const auto position_at = [&](double share) {
        return is_rig && !ends_in_teleport_ ? from.position + (to.position - from.position) * share
                                            : position_between(from, to, slice_.tick_length, share);
    };
    position_ = position_at(slice_.start);
    if (slice_.end > slice_.start) {
        shift_ = position_at(slice_.end) - position_;
        velocity_ = shift_ / slice_.duration;
    }

    const PackedSolid& last_packed = ends_in_teleport_ ? from.packed : to.packed;
    if (is_rig) {
        const Vec3 half_size =
            max_per_axis(abs_per_axis(widen(from.packed.sizes)), abs_per_axis(widen(last_packed.sizes)));
        blended_ = Solid{.shape = Shape::box, .extent = half_size};
    } else if (from.packed != object_.packed || last_packed != object_.packed) {
        // The floats are used only if the solid has changed. Otherwise the present one serves, and is exact.
        blended_ = blend(object_.collider.shape, from.packed, last_packed, slice_.start);
    }
}

PosedObject::Rows PosedObject::rows() const {
    assert(object_.kind == ObjectKind::rig);
    if (!is_from_history_) {
        const PartRow present = scene_.parts_at(object_, scene_.clock().tick());
        return {present, present, 0, 0};
    }
    const PartRow from = scene_.parts_at(object_, slice_.tick);
    if (ends_in_teleport_) return {from, from, 0, 0};
    return {from, scene_.parts_at(object_, slice_.tick + 1), slice_.start, slice_.end};
}

PosedPart PosedObject::part(const Rows& rows, std::uint32_t index) {
    const PartKeyframe& from = rows.from.keyframes[index];
    const PartKeyframe& to = rows.to.keyframes[index];
    const Vec3 centre = rows.from.centre(index);
    const Vec3 step = rows.to.centre(index) - centre;
    // A part that changes its shape keeps the old one until the tick is over.
    const PackedSolid& last_packed = from.shape == to.shape ? to.packed : from.packed;
    return {.centre = centre + step * rows.start,
            .shift = step * (rows.end - rows.start),
            .solid = blend(static_cast<Shape>(from.shape), from.packed, last_packed, rows.start),
            .material = from.material};
}

}  // namespace deadeye::detail
