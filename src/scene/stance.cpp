#include "scene/stance.hpp"

namespace deadeye::detail {

void Stance::rewind() {
    const Frame from = scene_.frame_at(object_, moment_.tick);
    const Frame to = scene_.frame_at(object_, moment_.tick + 1);
    is_from_history_ = true;
    ends_in_teleport_ = to.is_teleport();
    layers_ = from.layers;

    // A rig's bones are blended in straight lines, as engines animate them, so the rig as a whole is too.
    const bool is_rig = object_.kind == ObjectKind::rig;
    const auto position_at = [&](double share) {
        return is_rig && !ends_in_teleport_ ? from.position + (to.position - from.position) * share
                                            : position_between(from, to, moment_.tick_length, share);
    };
    position_ = position_at(moment_.start);
    if (moment_.end > moment_.start) {
        shift_ = position_at(moment_.end) - position_;
        velocity_ = shift_ / moment_.duration;
    }

    const Form& last_form = ends_in_teleport_ ? from.form : to.form;
    if (is_rig) {
        const Vec3 reach = highest(magnitudes(widen(from.form.sizes)), magnitudes(widen(last_form.sizes)));
        blended_ = Solid{Shape::box, false, 0, reach};
    } else if (from.form != object_.form || last_form != object_.form) {
        // While the form is as it is now, the present's exact solid serves.
        blended_ = blend(object_.collider.shape, from.form, last_form, moment_.start);
    }
}

Stance::Rows Stance::rows() const {
    if (!is_from_history_) {
        const PartRow present = scene_.parts_at(object_, scene_.clock().tick());
        return {present, present, 0, 0};
    }
    const PartRow from = scene_.parts_at(object_, moment_.tick);
    if (ends_in_teleport_) return {from, from, 0, 0};
    return {from, scene_.parts_at(object_, moment_.tick + 1), moment_.start, moment_.end};
}

PartStance Stance::part(const Rows& rows, std::uint32_t index) {
    const PartFrame& from = rows.from.frames[index];
    const PartFrame& to = rows.to.frames[index];
    const Vec3 centre = rows.from.centre(index);
    const Vec3 step = rows.to.centre(index) - centre;
    return {centre + step * rows.start, step * (rows.end - rows.start),
            blend(static_cast<Shape>(from.shape), from.form, from.shape == to.shape ? to.form : from.form, rows.start),
            from.material};
}

}  // namespace deadeye::detail
