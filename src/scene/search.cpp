// The scene's narrow phase. The index offers objects, nearest first. Each is posed as it was at the query's time, and
// tested exactly in its own frame of reference, where it stands still. The best touch so far shortens the rest of the
// walk.

#include "scene/search.hpp"

#include <tuple>

#include "math/simd/xyz.hpp"
#include "scene/box_edges.hpp"
#include "scene/mesh_sweep.hpp"
#include "scene/solid_to_cross.hpp"

namespace deadeye::detail {
namespace {

/// Orders touches at the same fraction.
auto rank_of(const SceneObject& object, std::uint32_t part) {
    return std::tuple(!object.collider.wall, object.handle.index, object.handle.generation, part);
}

/// Calls `visit(index)` for each of a rig's parts whose sphere the sweep's line may meet. Four are tested at a time.
template <class Visit>
DEADEYE_INLINE void for_each_near_part(const PosedObject::Rows& rows, const Sweep& sweep, double rig_radius,
                                       const Visit& visit) {
    using N = Lanes<float, 4>;
    // Floats are precise enough once the line is given by its point nearest to the rig. The test below takes several
    // operations on them, so it allows four times the usual margin.
    const double length = norm(sweep.move);
    const Vec3 heading = length > 0 ? sweep.move * (1 / length) : Vec3{};
    const Vec3 nearest = project_on_plane(sweep.from, heading);
    const double rounding = 4 * float_margin * (rig_radius + sweep.radius) + cull_rounding * max_norm(sweep.from);

    const Xyz<N> point = splat<N>(nearest);
    const Xyz<N> along = splat<N>(heading);
    const N padding(sweep.radius + rounding);
    const N middle((rows.start + rows.end) / 2);
    const N half_span((rows.end - rows.start) / 2);
    const std::uint32_t count = rows.from.count;
    const auto centres = [count](const float* first) {
        return Xyz<N>{load<N>(first), load<N>(first + count), load<N>(first + 2 * std::size_t{count})};
    };
    for (std::uint32_t first = 0; first < count; first += width_of<N>) {
        const float* const from = rows.from.spheres + first;
        const float* const to = rows.to.spheres + first;
        const Xyz<N> step = centres(to) - centres(from);
        const Xyz<N> apart = centres(from) + step * middle - point;
        const Xyz<N> miss = apart - along * dot(apart, along);
        const N bound = max(load<N>(from + 3 * std::size_t{count}), load<N>(to + 3 * std::size_t{count}));
        const N reach = bound + padding + (abs(step.x) + abs(step.y) + abs(step.z)) * half_span;
        for (unsigned lanes = bits(dot(miss, miss) <= reach * reach); lanes != 0; lanes &= lanes - 1) {
            const std::uint32_t index = first + static_cast<std::uint32_t>(std::countr_zero(lanes));
            if (index < count) visit(index);
        }
    }
}

/// Returns false if the sweep's line certainly misses a box about the origin. It is the separating axis test, on the
/// cross products of the line with the box's three axes.
DEADEYE_INLINE bool may_meet_box(const Sweep& sweep, const Vec3& half_size) {
    const double rounding = cull_rounding * max_norm(sweep.from);
    const Vec3 room = half_size * (1 + float_margin) + all_axes(sweep.radius + rounding);
    const Vec3 move = abs_per_axis(sweep.move);
    const Vec3 apart = abs_per_axis(cross(sweep.from, sweep.move));
    return apart.x <= room.y * move.z + room.z * move.y && apart.y <= room.x * move.z + room.z * move.x &&
           apart.z <= room.x * move.y + room.y * move.x;
}

/// A face of a box counts as touched from this many times the rounding away. That is twice the largest radius that is
/// treated as a ray.
constexpr double edge_roundings = 8;
constexpr double ray_roundings = 4;

}  // namespace

const Touch& Search::next() {
    if (best_) last_ = std::exchange(best_, {});
    // Nothing that ends before the last touch can come after it. The walk starts a little early, for rounding.
    walk_start_ = last_ ? last_.fraction * (1 - float_margin) : -min(slack_, 1.0);
    walk_limit_ = 1 - walk_start_;
    const Sweep& whole = query_.sweep;
    const Sweep rest{walk_start_ == 0 ? whole.from : whole.at(walk_start_), whole.move, whole.radius};

    // Each set of layers that has a time of its own gets a walk, and the last walk is for everything else.
    const std::span<const LayerTime> times = query_.layer_times;
    for (walk_ = 0; walk_ <= times.size(); ++walk_) {
        if (!times.empty())
            slice_ = scene_.clock().slice(walk_ < times.size() ? times[walk_].time : query_.time, query_.duration);
        for_each_candidate(scene_, query_, slice_, rest, walk_limit_, [this](Slot slot) { visit(slot); });
    }
    return best_;
}

const Touch& Search::first_on(const SceneObject& object) {
    assert(object.collider.wall || query_.layer_times.empty());
    walk_ = query_.layer_times.size();
    visit(scene_.slot_of(object));
    return best_;
}

void Search::for_each(FunctionRef<void(const Touch&)> take) {
    assert(!query_.grid && query_.finds_mesh_exits);
    take_ = &take;
    next();
    take_ = nullptr;
}

/// Whether a touch comes after the last one that was returned.
DEADEYE_INLINE bool Search::is_new(double fraction, const SceneObject& object, std::uint32_t part) const {
    if (!last_ || fraction > last_.fraction) return true;
    return fraction == last_.fraction && rank_of(object, part) > rank_of(*last_.object, last_.part);
}

/// Takes a touch if it is the best so far, and then returns it for the rest to be filled in.
DEADEYE_INLINE Touch* Search::offer(double fraction, const SceneObject& object, std::uint32_t part) {
    if (fraction > best_.fraction || !is_new(fraction, object, part)) return nullptr;
    if (fraction == best_.fraction && rank_of(object, part) >= rank_of(*best_.object, best_.part)) return nullptr;
    best_.fraction = fraction;
    best_.object = &object;
    best_.part = part;
    walk_limit_ = query_.takes_any ? stop_walk : fraction - walk_start_;
    return &best_;
}

void Search::offer(const Touch& touch) {
    if (take_) return (*take_)(touch);
    if (offer(touch.fraction, *touch.object, touch.part)) best_ = touch;
}

std::size_t Search::walk_of(const PosedObject& posed) const {
    const std::span<const LayerTime> times = query_.layer_times;
    const std::uint32_t layers = posed.object().collider.wall ? 0 : posed.layers();
    std::size_t walk = 0;
    while (walk < times.size() && (times[walk].layers & layers) == 0) ++walk;
    return walk;
}

void Search::visit(Slot slot) {
    const SceneObject& object = scene_.object(slot);
    if (query_.leaves_out(object)) return;
    const PosedObject posed(scene_, object, slice_);
    if ((posed.layers() & query_.filter.mask) == 0) return;
    if (!query_.layer_times.empty() && walk_of(posed) != walk_) return;
    switch (object.kind) {
        case ObjectKind::collider: return visit_collider(posed);
        case ObjectKind::rig: return visit_rig(posed);
        case ObjectKind::mesh: return visit_mesh(posed);
    }
}

/// Returns the fraction, normal and depth of a touch on a solid. `last` is the latest fraction that counts.
Touch Search::touch_solid(const Solid& solid, const Sweep& sweep, bool is_wall, double last) const {
    const Solid::Nearest start = solid.nearest(sweep.from);
    if (const double depth = sweep.radius - start.distance; depth >= 0) {
        // After a bounce, or launched from the floor, a projectile is on a wall's surface and not in it.
        const bool is_on_surface = is_wall && depth <= query_.surface_depth;
        if (is_on_surface && dot(sweep.move, start.normal) >= 0) return {};
        const bool hits_from_inside = is_wall ? query_.hits_walls_from_inside : query_.hits_targets_from_inside;
        if (is_on_surface || hits_from_inside)
            return {.fraction = 0, .normal = start.normal, .starts_inside = !is_on_surface, .depth = depth};
    }
    const double entry = solid.entry(sweep);
    const double earliest = is_wall ? 0 : -slack_;
    if (entry < earliest || entry > min(last, best_.fraction)) return {};
    const double fraction = max(entry, 0.0);
    return {.fraction = fraction, .normal = solid.nearest(sweep.at(fraction)).normal};
}

void Search::visit_collider(const PosedObject& posed) {
    const SceneObject& object = posed.object();
    const Solid& solid = posed.solid();
    const Sweep sweep = posed.relative(query_.sweep);
    const bool is_box_wall = object.collider.wall && solid.shape == Shape::box;
    Touch touch =
        is_box_wall ? touch_box_wall(posed, sweep) : touch_solid(solid, sweep, object.collider.wall, 1 - slack_);
    if (!touch) return;
    touch.surface_velocity = posed.velocity();
    touch.object = &object;
    touch.material = object.collider.material;
    touch.is_planar = solid.shape >= Shape::box;
    if (query_.finds_shape_exits) touch.exit = solid_to_cross(posed, sweep).exit(sweep, touch.fraction);
    if (accepts(touch)) offer(touch);
}

Touch Search::touch_box_wall(const PosedObject& posed, const Sweep& sweep) const {
    const Solid& box = posed.solid();
    const double rounding =
        relative_rounding * (max_norm(query_.sweep.from) + max_norm(posed.position()) + max_norm(box.extent));
    const Touch touch = touch_flush_box(posed, sweep, rounding);
    if (!touch || touch.fraction <= 1 - slack_) return touch;
    // A touch this late belongs to the next stretch of flight, provided that it will be found there. At an edge, or
    // past a very thin box, it might not be.
    const Solid::Nearest end = box.nearest(sweep.at(1));
    constexpr double same_face_cosine = 0.5;  // The normals of two faces of a box give 0 or -1.
    const bool stays_on_face =
        dot(end.normal, touch.normal) > same_face_cosine && end.distance <= sweep.radius + 2 * rounding &&
        !is_on_edge({posed, sweep.at(1), sweep.move, slack_ * norm(sweep.move) + edge_roundings * rounding});
    return stays_on_face && touch.fraction > 0 ? Touch{} : touch;
}

// Levels are built of boxes set flush. Rounding must open no crack between them, and their joints are no surface.
Touch Search::touch_flush_box(const PosedObject& posed, const Sweep& sweep, double rounding) const {
    const Solid& box = posed.solid();
    Touch touch = touch_solid(box, sweep, /*is_wall=*/true, 1);
    if (touch.starts_inside) return touch;

    if (sweep.radius > ray_roundings * rounding) {
        // A sphere that slides over a joint only brushes the next box's edge. This is the sine of the steepest angle
        // that can be a brush, about 0.06 degrees.
        constexpr double brushing = 0x1p-10;
        const bool is_brush = touch && -dot(sweep.move, touch.normal) < brushing * norm(sweep.move) &&
                              box.entry({sweep.from, sweep.move, sweep.radius - ray_roundings * rounding}) == never;
        return is_brush ? Touch{} : touch;
    }

    if (!touch) {
        // It may have missed by rounding, or be leaving one face of an edge while it goes into another.
        Solid larger_box = box;
        larger_box.extent += all_axes(rounding);
        const Sweep ray{sweep.from, sweep.move, 0};
        const double entry = larger_box.entry(ray);
        if (entry > min(1.0, best_.fraction) || (entry < 0 && larger_box.exit(ray, entry) <= 0)) return {};
        touch.fraction = max(entry, 0.0);
    }
    const Vec3 point = sweep.at(touch.fraction);
    const double depth = max(-box.nearest(point).distance, 0.0);
    if (touch.fraction == 0 && depth > query_.surface_depth) return {};
    const BoxTouch on_box{posed, point, sweep.move, depth + edge_roundings * rounding};
    if (!is_on_edge(on_box)) return touch.normal == Vec3{} ? Touch{} : touch;
    const auto counts = [&](const PosedObject& other) {
        const SceneObject& wall = other.object();
        if (query_.leaves_out(wall) || (other.layers() & query_.filter.mask) == 0) return false;
        return accepts({.fraction = touch.fraction,
                        .normal = -unit_or(sweep.move, {}),
                        .surface_velocity = other.velocity(),
                        .object = &wall,
                        .material = wall.collider.material});
    };
    const std::optional<Vec3> normal = open_face(scene_, slice_, counts, on_box);
    return normal ? Touch{.fraction = touch.fraction, .normal = *normal} : Touch{};
}

void Search::visit_rig(const PosedObject& posed) {
    const Sweep sweep = posed.relative(query_.sweep);
    const Vec3& half_size = posed.solid().extent;
    if (!may_meet_box(sweep, half_size)) return;
    const PosedObject::Rows rows = posed.rows();
    Touch first;
    for_each_near_part(rows, sweep, half_size.x + half_size.y + half_size.z, [&](std::uint32_t index) {
        if ((rows.from.keyframes[index].layers & query_.filter.mask) == 0) return;
        const PosedPart part = PosedObject::part(rows, index);
        const Sweep local{sweep.from - part.centre, sweep.move - part.shift, sweep.radius};
        Touch touch = touch_solid(part.solid, local, /*is_wall=*/false, 1 - slack_);
        if (!touch || (!query_.every_part && touch.fraction >= first.fraction)) return;
        touch.surface_velocity = posed.velocity();
        touch.object = &posed.object();
        touch.part = index;
        touch.material = part.material;
        if (query_.finds_shape_exits) touch.exit = part.solid.exit(local, touch.fraction);
        if (!accepts(touch)) return;
        if (query_.every_part)
            offer(touch);
        else
            first = touch;
    });
    if (first) offer(first);
}

/// Fills in the rest of a touch on a mesh's face.
DEADEYE_INLINE void Search::describe(Touch& touch, const PosedObject& mesh, const FaceTouch& face, double exit) {
    touch.exit = exit;
    touch.normal = mesh.solid().to_world(face.normal);
    touch.surface_velocity = mesh.velocity();
    touch.material = mesh.object().mesh->materials[face.index];
    touch.starts_inside = face.depth > 0;
    touch.depth = face.depth;
    touch.is_planar = true;
}

void Search::visit_mesh(const PosedObject& posed) {
    const SceneObject& object = posed.object();
    assert(object.mesh);
    const MeshCore& mesh = *object.mesh;
    const Solid& mesh_box = posed.solid();
    const Sweep relative = posed.relative(query_.sweep);
    const MeshSweep sweep(mesh, {mesh_box.to_local(relative.from), mesh_box.to_local(relative.move), relative.radius},
                          max_norm(posed.position()));
    const bool is_wall = object.collider.wall;
    const bool hits_from_inside = is_wall ? query_.hits_walls_from_inside : query_.hits_targets_from_inside;
    double free_depth = infinity;
    if (hits_from_inside) free_depth = is_wall ? query_.surface_depth : 0;
    const double limit = min(best_.fraction, 1.0);

    // `next` gives only the first touch on a mesh. `for_each` goes on, and each later touch begins beyond the last
    // one's exit.
    if (last_.object == &object) return;
    const auto touch_of = [&](const FaceTouch& face, double exit) {
        Touch touch{.fraction = face.fraction, .object = &object, .part = mesh.faces[face.index]};
        describe(touch, posed, face, exit);
        return touch;
    };
    const auto is_accepted = [&](const FaceTouch& face) { return accepts(touch_of(face, face.fraction)); };
    FaceTouch face = sweep.first(limit, free_depth);
    if (query_.accepts && face && !is_accepted(face)) face = sweep.first_accepted(is_accepted, limit, free_depth);
    while (face) {
        const double exit = query_.finds_mesh_exits ? sweep.exit(face.fraction) : face.fraction;
        if (!take_) {
            if (Touch* const touch = offer(face.fraction, object, mesh.faces[face.index]))
                describe(*touch, posed, face, exit);
            return;
        }
        (*take_)(touch_of(face, exit));
        face = sweep.next(exit, limit);
    }
}

}  // namespace deadeye::detail
