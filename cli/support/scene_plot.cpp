#include "cli/support/scene_plot.hpp"

#include <cmath>
#include <numbers>

#include "cli/support/level_plot.hpp"

namespace deadeye::cli {
namespace {

constexpr std::size_t most = 300;

/// The outline is traced by the collider's farthest point in each direction. The collider sits on the bone.
void outline(const Collider& c, const Transform& bone, const Projection& projection, double reach, Series& series) {
    const auto turned = [&](const Vec3& v) { return projection(rotated(rotated(v, c.rotation), bone.rotation)); };
    const Vec2 centre = projection(bone.position + rotated(c.position, bone.rotation));
    const Vec2 normal = turned(c.extent);
    if (c.shape == Shape::plane) {
        const Vec2 along = Vec2{normal.y, -normal.x} * (reach / length(c.extent));
        if (length(normal) > 0.999 * length(c.extent))
            series.points.insert(series.points.end(), {centre - along, centre + along});
    }
    const std::vector<Vec2> arms =
        c.shape == Shape::box ? std::vector{turned({c.extent.x}), turned({0, c.extent.y}), turned({0, 0, c.extent.z})}
                              : std::vector{c.shape == Shape::capsule ? normal : Vec2{}};
    for (int i = 0; i <= 36 && c.shape != Shape::plane; ++i) {
        const Vec2 way{std::cos((10 * i + 5) * std::numbers::pi / 180),
                       std::sin((10 * i + 5) * std::numbers::pi / 180)};
        Vec2 point = centre + way * (c.shape == Shape::box ? 0 : c.radius);
        for (const Vec2& arm : arms) point += dot(arm, way) < 0 ? -arm : arm;
        series.points.push_back(point);
    }
    series.lift_pen();
}

}  // namespace

std::optional<std::size_t> ScenePlot::mark_of(EventKind kind) {
    switch (kind) {
        case EventKind::hit: return hit;
        case EventKind::wall:
        case EventKind::bounce: return wall_contact;
        case EventKind::enter:
        case EventKind::exit: return passage;
        case EventKind::rest:
        case EventKind::stick: return at_rest;
        case EventKind::proximity: return burst;
        case EventKind::expire: break;
    }
    return std::nullopt;
}

void ScenePlot::add_tick(const std::vector<Happening>& happenings, const World& world) {
    for (const Happening& h : happenings) {
        if (h.is(WeaponEventKind::shot) && muzzles_.size() < most) muzzles_[h.shot] = h.point;
        const EventKind* const kind = std::get_if<EventKind>(&h.kind);
        const std::optional<std::size_t> mark = kind ? mark_of(*kind) : std::nullopt;
        if (!mark) continue;
        extend(h.shot, h.pellet, h.point);
        if (marks_[*mark].size() < 4 * most) marks_[*mark].push_back(h.point);
    }
    const ProjectileArrays live = world.projectiles();
    for (std::size_t i = 0; i < live.label.size(); ++i) {
        extend(static_cast<std::uint32_t>(live.label[i].user), live.label[i].pellet,
               {live.position.x[i], live.position.y[i], live.position.z[i]});
    }
}

std::string ScenePlot::svg() const {
    return to_svg(
        {view("From above", {Projection::x, Projection::y}), view("From the side", {Projection::x, Projection::z})});
}

void ScenePlot::extend(std::uint32_t shot, std::uint32_t pellet, const Vec3& point) {
    if (paths_.size() >= most && !paths_.contains({shot, pellet})) return;
    std::vector<Vec3>& path = paths_[{shot, pellet}];
    if (path.empty() && muzzles_.contains(shot)) path.push_back(muzzles_[shot]);
    if (path.size() < 1500) path.push_back(point);
}

Plot ScenePlot::view(const char* title, const Projection& projection) const {
    using enum Series::Mark;
    Series floors{"", area, 7};
    Series levels{"level", hairline, 6};
    Series shots{"shots", line, 5};
    Series walls{"walls", line, 6};
    Series targets{"targets", line, 2};
    Series travel{"", dashes, 2};
    Series last_walls{"walls at the end", dashes, 7};
    std::array<Series, mark_count> marks{{{"hits", dots, 1},
                                          {"wall contacts", dots, 0},
                                          {"in and out", dots, 4},
                                          {"rest or stick", rings, 3},
                                          {"fuses", rings, 1}}};

    double reach = 1;
    for (const auto& [name, path] : paths_) {
        for (const Vec3& point : path) {
            shots.points.push_back(projection(point));
            reach = std::max(reach, std::abs(point.x));
        }
        shots.lift_pen();
    }
    const auto draw_travel = [&](const Vec3& start, const Vec3& velocity) {
        if (velocity == Vec3{}) return;
        travel.points.insert(travel.points.end(),
                             {projection(start), projection(start + velocity * scenario_.duration)});
        travel.lift_pen();
    };
    for (const Collider& c : std::span(scenario_.colliders).last(std::min(scenario_.colliders.size(), most))) {
        outline(c, {}, projection, reach, c.wall ? walls : targets);
        draw_travel(c.position, c.velocity);
    }
    for (const ScenarioRig& rig : std::span(scenario_.rigs).first(std::min(scenario_.rigs.size(), most))) {
        const std::vector<Transform> bones = rig.bones_at(0);
        for (std::size_t i = 0; i < bones.size(); ++i) {
            const Part& part = rig.parts[i];
            outline({part.shape, part.position, {}, part.radius, part.extent, part.rotation}, bones[i], projection,
                    reach, targets);
        }
        draw_travel(rig.position, rig.velocity);
    }
    for (const PlacedLevel& level : std::span(scenario_.levels).first(std::min(scenario_.levels.size(), most))) {
        draw_level(*level.model, level.placement, projection, floors, levels);
        draw_travel(level.placement.position, level.placement.velocity);
    }
    for (const WallMotion& motion : std::span(scenario_.motions).first(std::min(scenario_.motions.size(), most))) {
        if (motion.remove_at < scenario_.duration) continue;
        const Transform end = motion.place_at(scenario_.duration);
        if (motion.is_level) {
            Series no_floors;
            draw_level(*scenario_.levels[motion.index].model, {end.position, {}, end.rotation}, projection, no_floors,
                       last_walls);
            continue;
        }
        const Collider& wall = scenario_.colliders[motion.index];
        outline({wall.shape, end.position, {}, wall.radius, wall.extent, end.rotation}, {}, projection, reach,
                last_walls);
    }

    Plot plot{title,
              projection.across.name,
              projection.up.name,
              true,
              {floors, levels, shots, walls, last_walls, targets, travel}};
    for (std::size_t i = 0; i < marks.size(); ++i) {
        for (const Vec3& point : marks_[i]) marks[i].points.push_back(projection(point));
        plot.series.push_back(marks[i]);
    }
    return plot;
}

}  // namespace deadeye::cli
