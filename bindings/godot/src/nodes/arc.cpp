#include "nodes/arc.hpp"

#include "engine/overlay.hpp"

namespace deadeye::godot {
namespace {

/// A tube around a line, because Godot's own lines are one pixel wide.
Object tube_mesh(const std::vector<Vec3>& line, double radius) {
    constexpr std::int32_t sides = 6;
    std::vector<Vec3> vertices;
    std::vector<std::int32_t> indices;
    Vec3 across{0.48, 0.6, 0.64};  // Any direction that a line is unlikely to start in.
    for (std::size_t i = 0; i < line.size(); ++i) {
        const Vec3 along = normalized(line[std::min(i + 1, line.size() - 1)] - line[i - std::min<std::size_t>(i, 1)]);
        if (const Vec3 kept = normalized(across - along * dot(across, along)); kept != Vec3{}) across = kept;
        const auto ring = static_cast<std::int32_t>(vertices.size());
        for (std::int32_t side = 0; side < sides; ++side) {
            const double angle = 2 * std::numbers::pi * side / sides;
            vertices.push_back(line[i] + (across * std::cos(angle) + cross(along, across) * std::sin(angle)) * radius);
            const std::int32_t here = ring + side;
            const std::int32_t next = ring + (side + 1) % sides;
            if (i > 0) indices.insert(indices.end(), {here - sides, here, next, here - sides, next, next - sides});
        }
    }

    using mesh_format::index_array, mesh_format::triangles, mesh_format::vertex_array;
    const Variant arrays = Variant::construct(GDEXTENSION_VARIANT_TYPE_ARRAY);
    arrays.call("resize"_name, index_array + 1);
    arrays.call("set"_name, vertex_array, vertices);
    arrays.call("set"_name, index_array, indices);
    Object mesh = Object::create("ArrayMesh");
    mesh.call("add_surface_from_arrays"_name, triangles, arrays);
    return mesh;
}

/// The events up to the first that ends what is shown.
template <Vector V>
std::vector<BasicEvent<V>> shown_events(const Written<BasicEvent<V>>& events, std::uint32_t max_bounces) {
    std::vector<BasicEvent<V>> shown;
    std::uint32_t bounces = 0;
    for (const BasicEvent<V>& event : events) {
        shown.push_back(event);
        if (event.kind == EventKind::bounce && ++bounces > max_bounces) break;
    }
    return shown;
}

}  // namespace

template <Vector V>
Ref<GunNode<V>> ArcNode<V>::gun() const {
    if (chosen_gun_) return chosen_gun_;
    return nearest_upwards(self(), [](const Object& node) { return node.native<GunNode<V>>() != nullptr; });
}

template <Vector V>
typename ArcNode<V>::Preview ArcNode<V>::preview() const {
    const Ref<GunNode<V>> its_gun = gun();
    if (!its_gun && !is_in_editor()) warn_once(self(), configuration_warnings().front());
    if (!is_in_tree(its_gun) || !its_gun->weapon()) return {};
    WorldNode<V>* const world = WorldNode<V>::first_in(its_gun->space());
    Stage<V>* const stage = world != nullptr ? &world->stage() : nullptr;
    const std::optional<Ballistics<V>> found = its_gun->ballistics(stage);
    if (!found) return {};
    if (stage != nullptr) return preview_in(*stage, *found);

    // A scene that is edited by itself, such as a player's, has no level.
    const BasicProjectile<V> shot = found->projectile();
    if (found->weapon.speed == instant)
        return {{shot.position, shot.position + shot.velocity * std::min(found->range, 100 * metre<V>)}};
    Preview free_flight{std::vector<V>(segments_ + 1)};
    const Status status = sample_flight<V>(found->type.flight, {shot.position, shot.velocity},
                                           std::min(duration_, found->type.lifetime), free_flight.points);
    return status == Status::ok ? free_flight : Preview{};
}

template <Vector V>
typename ArcNode<V>::Preview ArcNode<V>::preview_in(Stage<V>& stage, const Ballistics<V>& found) const {
    const BasicWorld<V>& world = stage.world();
    const BasicProjectile<V> shot = found.projectile();
    const bool is_instant = found.weapon.speed == instant;
    const double range = std::min(found.range, 1000 * metre<V>);
    const auto flown = [&](auto room) { return world.preview_events(shot, duration_, room); };
    const std::vector<BasicEvent<V>> events =
        shown_events(is_instant ? stage.hitscan(shot, range) : written_into(stage.event_room, flown), max_bounces_);

    Preview result;
    const auto centre_at = [&](const BasicEvent<V>& event) { return event.point + event.normal * found.type.radius; };
    const auto bounces =
        static_cast<std::uint32_t>(std::ranges::count(events, EventKind::bounce, &BasicEvent<V>::kind));
    const bool has_ended =
        !events.empty() && (events.back().is_final || bounces > max_bounces_ || events.back().kind == EventKind::rest ||
                            events.back().kind == EventKind::stick);
    if (has_ended) {
        WallPassages<V> passages;
        for (const BasicEvent<V>& event : events) passages.note(event);
        result.last_event = events.back();
        result.strength = is_instant ? strength_of_hitscan(events.back()) : passages.strength_at(events.back());
    }

    if (is_instant) {
        result.points = {shot.position};
        for (const BasicEvent<V>& event : events) result.points.push_back(centre_at(event));
        if (!has_ended && bounces == 0) result.points.push_back(shot.position + shot.velocity * range);
        return result;
    }

    const double shown_time = has_ended ? events.back().time - world.time() : duration_;
    std::vector<V> even(segments_ + 1);
    if (world.preview(shot, shown_time, even) != Status::ok) return result;
    // Each bounce gets a corner of its own, so that the line touches the wall.
    auto event = events.begin();
    for (std::uint32_t i = 0; i <= segments_; ++i) {
        for (; event != events.end() && event->time - world.time() < shown_time * i / segments_; ++event) {
            if (event->kind == EventKind::bounce) result.points.push_back(centre_at(*event));
        }
        result.points.push_back(even[i]);
    }
    return result;
}

template <Vector V>
Ref<Impact<V>> ArcNode<V>::get_end() const {
    const Preview found = preview();
    if (!found.last_event) return {};
    const Ref<GunNode<V>> its_gun = gun();
    const Reporter<V>& reporter = WorldNode<V>::first_in(its_gun->space())->stage().reporter;
    Ref<Impact<V>> end = reporter.impact_of(*found.last_event, GunNode<V>::origin_of(its_gun));
    end->strength = found.strength;
    return end;
}

template <Vector V>
void ArcNode<V>::changed() {
    drawn_.clear();
    tube_.set("mesh"_name, {});
    tube_.set("material_override"_name, plain_material(color_));
    self().call("queue_redraw"_name);
    self().call("update_configuration_warnings"_name);
}

template <Vector V>
void ArcNode<V>::update() {
    if (!self().call("is_visible_in_tree"_name).is_true()) return;
    std::vector<V> points = get_points();
    if constexpr (!is_3d<V>) {
        const Frame<V> frame = global_frame<V>(self());
        if (frame.determinant() == 0) return;
        const Frame<V> to_local = inverse(frame);
        for (V& point : points) point = to_local.point(point);
    }
    // The editor only redraws when something changes, which a rounding should not count as.
    const auto is_near = [](const V& a, const V& b) { return length(a - b) < 1e-5 * metre<V>; };
    if (std::ranges::equal(points, drawn_, is_near)) return;
    drawn_ = std::move(points);

    if constexpr (is_3d<V>) {
        if (!tube_) {
            tube_ = add_overlay(self(), "MeshInstance3D");
            tube_.set("material_override"_name, plain_material(color_));
            tube_.set("cast_shadow"_name, 0);
        }
        tube_.set("mesh"_name, drawn_.size() > 1 ? tube_mesh(drawn_, width_ / 2) : Object());
    } else {
        self().call("queue_redraw"_name);
    }
}

template <Vector V>
void ArcNode<V>::draw_line() const {
    const bool is_smoothed = true;
    if (drawn_.size() > 1) self().call("draw_polyline"_name, drawn_, color_, width_, is_smoothed);
}

template <Vector V>
void ArcNode<V>::notify(Notification what) {
    if (what == Notification::enter_tree)
        self().call("set_process_internal"_name, true);
    else if (what == Notification::internal_process)
        update();
    else if (what == Notification::draw)
        draw_line();
}

template <Vector V>
std::vector<std::string> ArcNode<V>::configuration_warnings() const {
    if (gun()) return {};
    return {std::string("It has no gun. Put it below a ") + GunNode<V>::class_name + ", or choose one."};
}

template <Vector V>
void ArcNode<V>::describe() {
    using Self = ArcNode;
    Class<Self>(
        spatial_class<V>, "Draws the path that a gun's next shot would take, in the game and in the editor.",
        "Put it below a [DeadeyeGun{D}]. The path is flown by the world's own rules, bounces included, down the "
        "middle of the cone and with no homing. It costs nothing while it is hidden, and its methods still work.")
        .on_change(&Self::changed)
        .property("gun", &Self::chosen_gun_, hint::node, "If empty, the nearest one above it.")
        .property("duration", &Self::duration_, hint::range("0.01,60,0.01,suffix:s"),
                  "The most seconds of flight that are shown.")
        .property("max_bounces", &Self::max_bounces_, hint::range("0,64,1,or_greater"),
                  "The line ends at the next bounce after so many.")
        .property("segments", &Self::segments_, hint::range("1,1024,1"),
                  "The straight pieces that a curve is drawn in.")
        .property("color", &Self::color_, hint::plain, "Of the line.")
        .property("width", &Self::width_, hint::range("0.001,10,0.001,or_greater,suffix:{m}"), "Of the line.")
        .method("get_points", &Self::get_points, {}, "The global points of the path, to draw it in a way of your own.")
        .method("get_end", &Self::get_end, {},
                "Where the line ends and on what, for a landing marker. It is null if the shot is still flying then.")
        .add_to_engine();
}

template class ArcNode<Vec2>;
template class ArcNode<Vec3>;

}  // namespace deadeye::godot
