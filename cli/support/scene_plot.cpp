#include "cli/support/scene_plot.hpp"

#include <cmath>
#include <numbers>

namespace deadeye::cli {
namespace {

constexpr std::size_t most = 300;

/// The outline is traced by the collider's farthest point in each direction.
void outline(const Collider& c, double Vec3::* up, double reach, Series& series) {
    const auto turned = [&](const Vec3& v) {
        const Vec3 world = rotated(v, c.rotation);
        return Vec2{world.x, world.*up};
    };
    const Vec2 centre{c.position.x, c.position.*up}, normal = turned(c.extent);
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

void ScenePlot::add_tick(const std::vector<Happening>& happenings, const World& world) {
    for (const Happening& h : happenings) {
        if (h.is(WeaponEventKind::shot) && muzzles_.size() < most) muzzles_[h.shot] = h.point;
        if (!h.is(EventKind::hit) && !h.is(EventKind::wall) && !h.is(EventKind::bounce)) continue;
        extend(h.shot, h.pellet, h.point);
        std::vector<Vec3>& contacts = contacts_[h.is(EventKind::hit) ? 0 : 1];
        if (contacts.size() < 4 * most) contacts.push_back(h.point);
    }
    const ProjectileArrays live = world.projectiles();
    for (std::size_t i = 0; i < live.label.size(); ++i) {
        extend(static_cast<std::uint32_t>(live.label[i].user), live.label[i].pellet,
               {live.position.x[i], live.position.y[i], live.position.z[i]});
    }
}

std::string ScenePlot::svg() const {
    return to_svg({view("From above", &Vec3::y, "y"), view("From the side", &Vec3::z, "z")});
}

void ScenePlot::extend(std::uint32_t shot, std::uint32_t pellet, const Vec3& point) {
    if (paths_.size() >= most && !paths_.contains({shot, pellet})) return;
    std::vector<Vec3>& path = paths_[{shot, pellet}];
    if (path.empty() && muzzles_.contains(shot)) path.push_back(muzzles_[shot]);
    if (path.size() < 1500) path.push_back(point);
}

Plot ScenePlot::view(const char* title, double Vec3::* up, const char* label) const {
    using enum Series::Mark;
    Plot plot{title,
              "x",
              label,
              true,
              {{"shots", line, 5},
               {"walls", line, 6},
               {"targets", line, 2},
               {"", dashes, 2},
               {"hits", dots, 1},
               {"wall contacts", dots, 0}}};
    double reach = 1;
    for (const auto& [name, path] : paths_) {
        for (const Vec3& p : path)
            plot.series[0].points.push_back({p.x, p.*up}), reach = std::max(reach, std::abs(p.x));
        plot.series[0].lift_pen();
    }
    for (const Collider& c : std::span(scenario_.colliders).last(std::min(scenario_.colliders.size(), most))) {
        outline(c, up, reach, plot.series[c.wall ? 1 : 2]);
        const Vec3 end = c.position + c.velocity * scenario_.duration;
        if (end != c.position)
            plot.series[3].points.insert(plot.series[3].points.end(),
                                         {{c.position.x, c.position.*up}, {end.x, end.*up}});
        plot.series[3].lift_pen();
    }
    for (std::size_t i = 0; i < 2; ++i) {
        for (const Vec3& p : contacts_[i]) plot.series[4 + i].points.push_back({p.x, p.*up});
    }
    return plot;
}

}  // namespace deadeye::cli
