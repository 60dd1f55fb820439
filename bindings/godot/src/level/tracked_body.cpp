#include "level/tracked_body.hpp"

#include <algorithm>

#include "engine/tree.hpp"
#include "nodes/hit_box.hpp"

namespace deadeye::godot {
namespace {

/// The core's round shapes stay round, so one takes the mean of its scales.
template <Vector V>
double mean_scale(const Frame<V>& stretch) {
    double sum = 0;
    for (const V& axis : stretch.axes) sum += std::sqrt(dot(axis, axis));
    return sum / V::dimensions;
}

template <Vector V>
bool keeps_its_shape(Shape shape, const Frame<V>& stretch) {
    constexpr double noticeable = 0.01;
    const double mean = mean_scale(stretch);
    for (std::size_t i = 0; i < stretch.axes.size(); ++i) {
        const double scale = std::sqrt(dot(stretch.axes[i], stretch.axes[i]));
        const bool is_sheared =
            std::abs(dot(stretch.axes[i], world_axes<V>[i])) < (1 - noticeable * noticeable) * scale;
        const bool is_squashed = std::abs(scale - mean) > noticeable * mean;
        if (shape != Shape::plane && (is_sheared || (is_squashed && shape != Shape::box))) return false;
    }
    return true;
}

/// A primitive at its size in the world, but not yet turned or moved.
template <Vector V>
Primitive<V> stretched(Primitive<V> primitive, const Frame<V>& stretch) {
    if (stretch == Frame<V>{}) return primitive;
    primitive.position = stretch.vector(primitive.position);
    if (primitive.shape == Shape::plane) {
        primitive.extent = inverse(stretch).components(primitive.extent);
    } else if (primitive.shape == Shape::box) {
        Frame<V> sizes;
        for (std::size_t i = 0; i < sizes.axes.size(); ++i) sizes.axes[i] = sizes.axes[i] * length(stretch.axes[i]);
        primitive.extent = sizes.vector(primitive.extent);
    } else {
        primitive.radius *= mean_scale(stretch);
        primitive.extent = primitive.extent * mean_scale(stretch);
    }
    return primitive;
}

void warn_of_refusal(const Object& about, Status status) {
    warn_once(about, std::string("shots pass through it: ") + describe(status) + ".");
}

}  // namespace

template <Vector V>
bool TrackedBody<V>::has_same_structure(const std::vector<Solid<V>>& solids, const Traits& traits) const {
    const auto shape_of = [](const Solid<V>& solid) {
        return solid.form->primitive() ? std::optional(solid.form->primitive()->shape) : std::nullopt;
    };
    const auto is_alike = [&](const Solid<V>& solid, const Piece& piece) {
        return solid.part == piece.solid.part && shape_of(solid) == shape_of(piece.solid);
    };
    return traits == traits_ && std::equal(solids.begin(), solids.end(), pieces_.begin(), pieces_.end(), is_alike);
}

template <Vector V>
void TrackedBody<V>::set_solids(std::vector<Solid<V>> solids, const Traits& traits) {
    const bool is_same = has_same_structure(solids, traits);
    // One that comes back from a pool has not crossed the space between.
    const auto is_on_a_layer = [](const Solid<V>& solid) { return solid.layers != 0; };
    if (is_same && std::ranges::none_of(pieces_, is_on_a_layer, &Piece::solid) &&
        std::ranges::any_of(solids, is_on_a_layer))
        is_teleporting_ = true;
    if (!is_same) {
        remove_from_core();
        traits_ = traits;
        pieces_.assign(solids.size(), {});
    }

    rig_pieces_.clear();
    has_hit_boxes_ = false;
    for (std::size_t i = 0; i < solids.size(); ++i) {
        Piece& piece = pieces_[i];
        if (solids[i].form != piece.solid.form || solids[i].material != piece.solid.material)
            piece.is_mesh_outdated = true;
        piece.solid = std::move(solids[i]);
        has_hit_boxes_ = has_hit_boxes_ || piece.solid.is_hit_box;
        const std::optional<Primitive<V>>& primitive = piece.solid.form->primitive();
        if (!traits.is_wall && primitive && primitive->shape != Shape::plane) rig_pieces_.push_back(i);
    }
    if (rig_pieces_.size() < 2 || rig_pieces_.size() > max_rig_parts) rig_pieces_.clear();

    has_new_solids_ = true;
    if (!is_same) settle();
}

template <Vector V>
bool TrackedBody<V>::read_place_of(Piece& piece) {
    const Solid<V>& solid = piece.solid;
    const HitBoxNode<V>* const hit_box = solid.is_hit_box ? solid.part.template native<HitBoxNode<V>>() : nullptr;
    const Frame<V> frame =
        hit_box != nullptr ? hit_box->frame() : (solid.is_hit_box ? global_frame<V>(solid.part) : frame_) * solid.frame;
    std::optional<SplitFrame<V>> place = split(frame);
    const bool was_collapsed = std::exchange(piece.is_collapsed, !place);
    if (!place) {
        const bool is_finite = std::isfinite(frame.determinant() + dot(frame.origin, frame.origin));
        warn_once(split(frame_) ? solid.part : node_, is_finite
                                                          ? "its scale is 0, so shots pass through it."
                                                          : "its transform is not finite, so shots pass through it.");
        return !was_collapsed;
    }

    if (is_same_stretch(place->stretch, piece.place.stretch)) {
        place->stretch = piece.place.stretch;
    } else if (solid.form->primitive() && !keeps_its_shape(solid.form->primitive()->shape, place->stretch)) {
        warn_once(solid.part,
                  "its shape is sheared, or round and scaled unevenly, which is not supported. Shots meet it "
                  "with no shear and at its mean scale.");
    }
    piece.next_place = *place;
    return was_collapsed || place->rigid.position != piece.place.rigid.position ||
           place->rigid.rotation != piece.place.rigid.rotation || place->stretch != piece.place.stretch;
}

template <Vector V>
bool TrackedBody<V>::read_place() {
    const Frame<V> frame = global_frame<V>(node_);
    bool has_changed = has_new_solids_ || has_velocity_;
    if (frame != frame_ || has_hit_boxes_ || has_new_solids_) {
        frame_ = frame;
        for (Piece& piece : pieces_) has_changed = read_place_of(piece) || has_changed;
    }
    has_new_solids_ = false;
    if (!has_changed) {
        is_teleporting_ = false;
        is_snap_wanted_ = false;
    }
    return has_changed;
}

/// Whether the coming move takes a part of the rig far from where the body's own move would.
template <Vector V>
bool TrackedBody<V>::does_a_part_leap() const {
    constexpr double far = 0.05 * metre<V>;  // The network's usual `hit_tolerance`, which makes up for less.
    return std::ranges::any_of(rig_pieces_, [this](std::size_t index) {
        const Piece& piece = pieces_[index];
        const V move = piece.next_place.rigid.position - piece.place.rigid.position;
        return length(move - (frame_.origin - origin_)) > far;
    });
}

template <Vector V>
void TrackedBody<V>::start_move(double seconds, double teleport_speed) {
    velocity_ = (frame_.origin - origin_) / seconds;
    is_teleporting_ = is_teleporting_ || !(length(velocity_) <= teleport_speed);
    if (is_teleporting_) velocity_ = {};
    has_velocity_ = velocity_ != V{};
    for (Piece& piece : pieces_) {
        const V move = piece.next_place.rigid.position - piece.place.rigid.position;
        piece.velocity = is_teleporting_ ? V{} : move / seconds;
        has_velocity_ = has_velocity_ || piece.velocity != V{};
    }
    if (std::exchange(is_snap_wanted_, false) && !is_teleporting_ && does_a_part_leap()) twins_ = Twins::standing_in;
    if (is_teleporting_)
        finish_move();
    else
        send(false);
}

template <Vector V>
void TrackedBody<V>::finish_move() {
    if (is_finite_vector(frame_.origin)) origin_ = frame_.origin;
    for (Piece& piece : pieces_) {
        if (piece.next_place.stretch != piece.place.stretch) piece.is_mesh_outdated = true;
        piece.place = piece.next_place;
    }
    if (is_teleporting_) ++jump_count_;
    twins_ = twins_ == Twins::standing_in ? Twins::holding : Twins::following;
    send(std::exchange(is_teleporting_, false));
}

template <Vector V>
void TrackedBody<V>::settle() {
    if (is_teleporting_) {
        velocity_ = {};
        for (Piece& piece : pieces_) piece.velocity = {};
    }
    if (read_place()) finish_move();
}

template <Vector V>
void TrackedBody<V>::send(bool teleport) {
    // What the core refuses to move must not stay where it was. The next move adds it again.
    const auto check = [this](Status status, const Object& about, ColliderHandle& handle) {
        if (status == Status::ok) return;
        warn_of_refusal(about, status);
        simulation_.remove(std::exchange(handle, {}));
    };
    if (!rig_pieces_.empty()) check(send_rig(teleport), node_, rig_);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        if (std::ranges::binary_search(rig_pieces_, i)) continue;
        const Solid<V>& solid = pieces_[i].solid;
        check(solid.form->primitive() ? send_collider(i, teleport) : send_mesh(i, teleport), solid.part,
              pieces_[i].handle);
    }
}

template <Vector V>
Status TrackedBody<V>::keep_handle(const Result<ColliderHandle>& added, ColliderHandle& handle, std::size_t piece) {
    if (!added) return added.status;
    handle = *added;
    if (owners_.size() <= handle.index) owners_.resize(handle.index + 1);
    owners_[handle.index] = {node_.id(), piece};
    return Status::ok;
}

template <Vector V>
Status TrackedBody<V>::send_collider(std::size_t index, bool teleport) {
    Piece& piece = pieces_[index];
    const Primitive<V> primitive = stretched(*piece.solid.form->primitive(), piece.place.stretch);
    const BasicTransform<V>& pose = piece.place.rigid;
    const BasicCollider<V> collider{
        .shape = primitive.shape,
        .position = primitive.position == V{} ? pose.position : frame_of(pose).point(primitive.position),
        .velocity = piece.velocity,
        .radius = primitive.radius,
        .extent = primitive.extent,
        .rotation = pose.rotation,
        .id = traits_.id,
        .layers = piece.layers(),
        .wall = traits_.is_wall,
        .rewinds = traits_.rewinds,
        .material = piece.solid.material};
    if (piece.handle) return simulation_.world().update(piece.handle, collider, teleport);
    return keep_handle(simulation_.add(collider), piece.handle, index);
}

template <Vector V>
Status TrackedBody<V>::send_mesh(std::size_t index, bool teleport) {
    Piece& piece = pieces_[index];
    const BasicPlacement<V> placement{.position = piece.place.rigid.position,
                                      .velocity = piece.velocity,
                                      .rotation = piece.place.rigid.rotation,
                                      .id = traits_.id,
                                      .layers = piece.layers(),
                                      .wall = traits_.is_wall,
                                      .rewinds = traits_.rewinds};
    if (std::exchange(piece.is_mesh_outdated, false)) build_mesh(piece);
    if (piece.handle) return simulation_.world().place(piece.handle, placement, teleport);
    return piece.mesh ? keep_handle(simulation_.add_mesh(piece.mesh, placement), piece.handle, index) : Status::ok;
}

template <Vector V>
void TrackedBody<V>::build_mesh(Piece& piece) {
    simulation_.remove(std::exchange(piece.handle, {}));
    piece.mesh = {};
    const Form<V>& form = *piece.solid.form;
    if (form.faces().vertices.empty()) return;

    const Result<BasicMesh<V>> mesh = form.mesh(piece.place.stretch, piece.solid.material);
    if (!mesh && form.faces().count() > 0)
        warn_of_refusal(piece.solid.part, mesh.status);
    else if (!mesh || mesh->face_count() == 0)
        warn_once(piece.solid.part, "its shape has no area or is not finite, so shots pass through it.");
    else
        piece.mesh = *mesh;
}

template <Vector V>
Status TrackedBody<V>::send_rig(bool teleport) {
    const std::size_t count = rig_pieces_.size();
    const bool has_twins = traits_.may_snap && 2 * count <= max_rig_parts;
    const bool do_twins_stand_in = has_twins && twins_ == Twins::standing_in;
    rig_parts_.resize(has_twins ? 2 * count : count);
    rig_bones_.resize(rig_parts_.size());

    bool is_reshaped = false;
    const auto set_part = [&](std::size_t i, const BasicPart<V>& part) {
        is_reshaped = is_reshaped || part != rig_parts_[i];
        rig_parts_[i] = part;
    };
    for (std::size_t i = 0; i < count; ++i) {
        const Piece& piece = pieces_[rig_pieces_[i]];
        const Primitive<V> primitive = stretched(*piece.solid.form->primitive(), piece.place.stretch);
        BasicPart<V> part{.shape = primitive.shape,
                          .radius = primitive.radius,
                          .extent = primitive.extent,
                          .layers = do_twins_stand_in ? 0 : piece.layers(),
                          .material = piece.solid.material};
        set_part(i, part);
        rig_bones_[i] = {piece.place.rigid.position - origin_, piece.place.rigid.rotation};
        if (!has_twins) continue;
        part.layers = do_twins_stand_in ? piece.layers() : 0;
        set_part(count + i, part);
        if (twins_ != Twins::holding) rig_bones_[count + i] = rig_bones_[i];
    }

    const BasicPose<V> pose{.bones = rig_bones_, .root = {origin_}, .velocity = velocity_};
    if (!rig_) return keep_handle(simulation_.add_rig({rig_parts_, traits_.id}, pose), rig_, 0);
    const Status status = is_reshaped ? simulation_.world().reshape(rig_, rig_parts_) : Status::ok;
    return status == Status::ok ? simulation_.world().pose(rig_, pose, teleport) : status;
}

template <Vector V>
void TrackedBody<V>::remove_from_core() {
    simulation_.remove(std::exchange(rig_, {}));
    for (Piece& piece : pieces_) simulation_.remove(std::exchange(piece.handle, {}));
}

template <Vector V>
bool TrackedBody<V>::has_moved() const {
    return global_frame<V>(node_) != frame_;
}

template <Vector V>
bool TrackedBody<V>::has_stale_form() const {
    return std::ranges::any_of(pieces_, [](const Piece& piece) { return piece.solid.form->is_stale(); });
}

template <Vector V>
std::optional<Mark<V>> TrackedBody<V>::mark() const {
    std::optional<Mark<V>> best;
    double best_size = -1;
    for (const Piece& piece : pieces_) {
        const ColliderHandle handle = piece.handle || !piece.solid.form->primitive() ? piece.handle : rig_;
        if (piece.layers() == 0 || !handle) continue;
        V centre = piece.place.rigid.position;
        double size = 0;  // Thickness counts for more than length, so that a chest beats a leg.
        if (const std::optional<Primitive<V>>& primitive = piece.solid.form->primitive()) {
            const Primitive<V> scaled = stretched(*primitive, piece.place.stretch);
            size = scaled.shape == Shape::box ? length(scaled.extent) : 2 * scaled.radius + length(scaled.extent) / 2;
        } else {
            centre = frame_of(piece.place.rigid).point((piece.mesh.low() + piece.mesh.high()) / 2);
            size = length(piece.mesh.high() - piece.mesh.low()) / 2;
        }
        if (size <= best_size) continue;
        best = {centre, handle};
        best_size = size;
    }
    return best;
}

template <Vector V>
Touch<V> TrackedBody<V>::touch(ColliderHandle handle, std::uint32_t part) const {
    Touch<V> touched{.node = node_, .is_wall = traits_.is_wall};
    std::size_t index = handle ? owners_[handle.index].piece : 0;
    const bool is_of_rig = rig_ && (!handle || handle == rig_);
    // A twin counts as its part. The server's may be named to a client, whose own rigs have none.
    if (is_of_rig) index = part < 2 * rig_pieces_.size() ? rig_pieces_[part % rig_pieces_.size()] : pieces_.size();
    if (index >= pieces_.size()) return touched;

    // A shot that is rewound may meet a shape that the node has since lost.
    const Piece& piece = pieces_[index];
    if (handle && !is_of_rig && handle != piece.handle) return touched;
    const auto& cells = piece.solid.form->faces().cells;
    touched.part = piece.solid.part;
    touched.material = piece.solid.material;
    touched.cell = part < cells.size() ? cells[part] : piece.solid.cell;
    return touched;
}

template class TrackedBody<Vec2>;
template class TrackedBody<Vec3>;

}  // namespace deadeye::godot
