#include "lab/replay.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "deadeye/deadeye.hpp"

namespace deadeye::lab {
namespace {

constexpr double tick = 1. / 60, shot_interval = 0.2, longest_flight = 10;
// A stream takes no snapshot that is over 30 s old.
constexpr double oldest_published = 29;
enum Strategy : std::uint8_t { direct, lead, lead_quadratic, expected, likeliest, strategy_count };

/// A life that is under way.
struct Player {
    const Life* life;
    ColliderHandle collider;
    SendFilter filter;
    WeaponState gun;
    std::size_t snapshots = 0;
    double last_sent = -1;
    Snapshot published{};  ///< To the stream, which is given it again until there is a newer one.
};

/// A shot in flight.
struct Fired {
    double meeting;                   ///< When it reaches where it was aimed.
    std::optional<std::size_t> line;  ///< In its strategy's sample.
    bool is_settled = false;
};

class Match {
public:
    Match(const Recording& recording, const ReplayOptions& options)
        : recording_(recording),
          options_(options),
          link_(options.link),
          gun_{.interval = shot_interval,
               .speed = options.speed,
               .spread = {.half_angle = options.half_angle},
               .seed = options.link.seed} {
        result_.strategies = {{"direct", "at the last known position"},
                              {"lead", "dead reckoning, then a straight lead"},
                              {"lead_quadratic", "the same with acceleration"},
                              {"expected", "along the learned path of least error"},
                              {"likeliest", "along the learned path most likely to be hit"}};
        glimpsed_ =
            &*std::ranges::max_element(recording.lives, {}, [](const Life& life) { return life.end() - life.start(); });
        result_.glimpsed = glimpsed_->entity;
        for (const Life& life : recording.lives) seconds_alive_ += life.end() - life.start();
    }

    Result<ReplayResult> play(const std::function<void(double)>& progress) {
        if (const Status status = set_up(); status != Status::ok) return {status};
        const auto ticks = static_cast<std::int64_t>(recording_.duration / tick) + 1;
        for (std::int64_t i = 0; i < ticks; ++i) {
            if (const Status status = play_tick(static_cast<double>(i) * tick, static_cast<double>(i + 1) * tick);
                status != Status::ok)
                return {status};
            if (progress && i % 64 == 0) progress(static_cast<double>(i) / static_cast<double>(ticks));
        }
        for (StrategyResult& strategy : result_.strategies)
            strategy.tracking_rms =
                std::sqrt(strategy.tracking_rms / static_cast<double>(std::max<std::size_t>(strategy.shots, 1)));
        result_.bytes_sent = wire_.bytes_sent();
        return {Status::ok, result_};
    }

private:
    Status set_up() {
        const auto entities = static_cast<std::uint32_t>(recording_.ids.size());
        for (const Model model : {Model::linear, Model::quadratic, Model::learned}) {
            TrackerOptions options{.max_entities = entities,
                                   .model = model,
                                   .max_extrapolation = options_.threshold ? 1.25 : 0.25,
                                   .lessons_per_second = offline_lessons_per_second};
            if (recording_.has_view) declare_view(options);
            Result<Tracker> tracker = Tracker::create(options);
            if (!tracker) return tracker.status;
            trackers_.push_back(std::move(*tracker));
        }
        if (options_.wire) {
            Result<Wire> wire =
                Wire::create(*options_.wire, options_.link, entities, recording_.has_view, trackers_.size());
            if (!wire) return wire.status;
            wire_ = std::move(*wire);
        }
        // A shot counts only against the entity that it was meant for, so it passes through the rest.
        const ProjectileType bullet{.lifetime = longest_flight, .pierce = 0xFFFF};
        const auto in_flight = static_cast<std::uint32_t>(longest_flight / shot_interval + 2) * strategy_count;
        const std::uint32_t muzzles = options_.level ? 2 : 1;
        fired_.resize(std::size_t{entities} * in_flight * muzzles);
        Result<World> world = World::create({.types = {&bullet, 1},
                                             .max_projectiles = static_cast<std::uint32_t>(fired_.size()),
                                             .max_colliders = entities + 1,
                                             .history = 0});
        world_ = std::move(*world);
        if (!world || !options_.level) return world.status;
        const Status status = world_.add_mesh(options_.level).status;
        return status == Status::ok ? trackers_.back().set_level(&world_.scene()) : status;
    }

    Status play_tick(double now, double end) {
        for (; next_life_ < recording_.lives.size() && recording_.lives[next_life_].start() <= now; ++next_life_)
            enter(recording_.lives[next_life_]);
        if (const Status status = options_.wire ? stream(now) : send_singly(now); status != Status::ok) return status;
        for (Tracker& tracker : trackers_) tracker.advance(now);
        std::erase_if(players_, [&](const auto& entry) {
            return entry.second.life->end() < now && world_.remove(entry.second.collider) == Status::ok;
        });
        for (auto& [entity, player] : players_) {
            const Vec3 here = player.life->position(now);
            world_.update(player.collider, {.position = here,
                                            .velocity = (player.life->position(end) - here) / tick,
                                            .radius = options_.radius,
                                            .id = entity});
            // A new life is left alone until its first snapshot has arrived.
            const View reckoned = *trackers_[0].present(entity);
            if (reckoned.epoch != player.life->rows[0].epoch) continue;
            if (const Status status = fire_at(player, now, end); status != Status::ok) return status;
            if (player.life == glimpsed_ && result_.glimpses.size() < 1800)
                result_.glimpses.push_back({now, here, reckoned.position, trackers_[2].present(entity)->position});
        }
        return judge(end);
    }

    void enter(const Life& life) {
        if (const auto earlier = players_.find(life.entity); earlier != players_.end())
            world_.remove(earlier->second.collider);
        Player player{&life,
                      *world_.add({}),
                      {.position_threshold = options_.threshold.value_or(0), .heartbeat = 1},
                      initial_state(gun_)};
        player.gun.held = true;
        player.gun.next_shot = life.rows[0].epoch << 20U;
        players_.insert_or_assign(life.entity, player);
    }

    /// The player's snapshot at a time when one is due, unless it is the last one again or the filter holds it back.
    std::optional<Snapshot> news_of(Player& player, double due) {
        const Snapshot snapshot = player.life->snapshot(player.life->row_at(due + 1e-6));
        if (std::exchange(player.last_sent, snapshot.time) == snapshot.time) return std::nullopt;
        ++result_.snapshots_due;
        if (options_.threshold && !*player.filter.offer(snapshot)) return std::nullopt;
        ++result_.snapshots_sent;
        return snapshot;
    }

    /// Each snapshot is a packet of its own.
    Status send_singly(double now) {
        for (auto& [entity, player] : players_) {
            const Life& life = *player.life;
            for (;; ++player.snapshots) {
                const double due = life.start() + static_cast<double>(player.snapshots) / options_.send_rate;
                if (due > std::min(now, life.end())) break;
                const std::optional<Snapshot> snapshot = news_of(player, due);
                if (!snapshot) continue;
                if (const std::optional<double> arrival = link_.arrival(std::max(due, snapshot->time)))
                    in_transit_.insert({*arrival, {entity, *snapshot}});
                else
                    ++result_.snapshots_lost;
            }
        }
        for (; !in_transit_.empty() && in_transit_.begin()->first <= now; in_transit_.erase(in_transit_.begin())) {
            const auto& [arrival, packet] = *in_transit_.begin();
            for (Tracker& tracker : trackers_) tracker.receive(packet.first, packet.second, arrival);
        }
        return Status::ok;
    }

    /// One packet holds everyone. None is sent when there is no news.
    Status stream(double now) {
        for (;; ++packets_due_) {
            const double due = static_cast<double>(packets_due_) / options_.send_rate;
            if (due > now) break;
            std::vector<SnapshotMessage> entities;
            std::size_t news = 0;
            for (auto& [entity, player] : players_) {
                if (player.life->start() > due + 1e-6) continue;
                const std::optional<Snapshot> snapshot = news_of(player, due);
                news += snapshot ? 1 : 0;
                player.published = snapshot.value_or(player.published);
                if (due - player.published.time < oldest_published) entities.push_back({entity, player.published});
            }
            if (news == 0) continue;
            const Result<bool> arrives = wire_.send(due, entities);
            if (!arrives) return arrives.status;
            result_.snapshots_lost += *arrives ? 0 : news;
        }
        wire_.deliver(now, trackers_);
        return Status::ok;
    }

    /// The shot, and where the strategy takes the entity to be now.
    [[nodiscard]] std::pair<Shot, Vec3> aim_by(Strategy strategy, const Vec3& muzzle, EntityId entity, double now,
                                               double flight_time) const {
        const Tracker& tracker = trackers_[strategy <= lead ? 0 : strategy == lead_quadratic ? 1 : 2];
        const Prediction path = *(strategy == likeliest ? tracker.likeliest(entity, now + flight_time, options_.radius)
                                                        : tracker.expected(entity));
        AimRequest request{.shooter = {muzzle},
                           .target = {strategy == direct ? path.start().position : path.position(now)},
                           .speed = options_.speed,
                           .max_time = longest_flight};
        if (strategy == lead) request.target.velocity = path.start().velocity;
        if (strategy > lead) request.target.path = path.path_from(now);
        return {aim(request), request.target.position};
    }

    /// The position of another entity that can see this one. Those that can take turns.
    [[nodiscard]] std::optional<Vec3> watcher_of(const Player& player, double now) const {
        const Vec3 target = player.life->position(now);
        std::vector<Vec3> watchers;
        for (const auto& [entity, other] : players_) {
            const Vec3 place = other.life->position(now);
            if (length(place - target) > options_.radius && world_.scene().line_of_sight(place, target) == Status::ok)
                watchers.push_back(place);
        }
        if (watchers.empty()) return std::nullopt;
        return watchers[player.gun.next_shot % watchers.size()];
    }

    Status fire_at(Player& player, double now, double end) {
        std::array<WeaponEvent, 1> trigger;
        const Written<WeaponEvent> fired = operate(gun_, player.gun, {.start = now, .end = end}, trigger);
        if (fired.empty()) return fired.status;
        const bool is_sampled = ++volleys_ % static_cast<std::size_t>(seconds_alive_ / shot_interval / 1200 + 1) == 0;
        if (options_.has_turret) fire_volley(trigger[0], options_.turret, *player.life, now, is_sampled);
        if (const std::optional<Vec3> watcher = options_.level ? watcher_of(player, now) : std::nullopt)
            fire_volley(trigger[0], *watcher, *player.life, now, is_sampled);
        return Status::ok;
    }

    /// One shot with each way of aiming.
    void fire_volley(WeaponEvent trigger, const Vec3& muzzle, const Life& life, double now, bool is_sampled) {
        const Vec3 truth = life.position(now);
        double flight_time = 0;
        trigger.muzzle.position = muzzle;
        trigger.user = life.entity;
        for (std::uint8_t strategy = 0; strategy < strategy_count; ++strategy) {
            const auto [shot, believed] =
                aim_by(static_cast<Strategy>(strategy), muzzle, life.entity, now, flight_time);
            flight_time = shot.time;
            trigger.muzzle.facing = {shot.direction};
            Projectile bullet = *pellet_of(gun_, trigger, 0);
            bullet.label.slot = strategy;

            StrategyResult& result = result_.strategies[strategy];
            ++result.shots;
            result.tracking_rms += dot(believed - truth, believed - truth);
            if (const Result<ProjectileHandle> handle = world_.spawn(bullet)) {
                // Well past its meeting, a shot can only hit by luck.
                give_up_.insert({now + 2 * shot.time + 0.25, *handle});
                fired_[handle->index] = {trigger.time + shot.time,
                                         is_sampled ? std::optional(result.lines.size()) : std::nullopt};
            }
            if (!is_sampled) continue;
            result.passes.push_back(pass_of(bullet, life, now));
            result.lines.push_back({muzzle, muzzle + bullet.velocity * shot.time});
        }
    }

    /// The bullet's offset from the entity as it draws level.
    [[nodiscard]] Vec2 pass_of(const Projectile& bullet, const Life& life, double now) const {
        const Vec3 forward = bullet.velocity / options_.speed,
                   side = cross(forward, std::abs(forward.z) < 0.999 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}),
                   right = side / length(side);
        double time = 0;
        for (int i = 0; i < 6; ++i) time = dot(life.position(now + time) - bullet.position, forward) / options_.speed;
        const Vec3 offset = (bullet.position + bullet.velocity * time - life.position(now + time)) / options_.radius;
        return {dot(offset, right), dot(offset, cross(right, forward))};
    }

    /// Only a shot's first outcome counts: it may hit, and go on into a wall in the same tick.
    void settle(const Event& event, ShotLine::Outcome outcome) {
        Fired& shot = fired_[event.projectile.index];
        if (std::exchange(shot.is_settled, true)) return;
        world_.remove(event.projectile);
        StrategyResult& result = result_.strategies[event.label.slot];
        ++(outcome == ShotLine::Outcome::hit ? result.hits : result.blocked);
        if (shot.line) result.lines[*shot.line] = {result.lines[*shot.line].from, event.point, outcome};
    }

    Status judge(double end) {
        Written<Event> happened;
        while ((happened = world_.advance(end, events_)).status == Status::full) events_.resize(2 * happened.needed);
        for (const Event& event : happened) {
            if (event.kind == EventKind::hit && event.id == event.label.user) settle(event, ShotLine::Outcome::hit);
            if (event.kind == EventKind::wall && event.time < fired_[event.projectile.index].meeting)
                settle(event, ShotLine::Outcome::blocked);
        }
        for (; !give_up_.empty() && give_up_.begin()->first <= end; give_up_.erase(give_up_.begin()))
            world_.remove(give_up_.begin()->second);
        return happened.status;
    }

    const Recording& recording_;
    const ReplayOptions& options_;
    Link link_;
    Wire wire_;
    Weapon gun_;
    std::vector<Tracker> trackers_;
    World world_;
    std::vector<Event> events_;
    std::map<EntityId, Player> players_;
    std::multimap<double, std::pair<EntityId, Snapshot>> in_transit_;
    std::multimap<double, ProjectileHandle> give_up_;
    std::vector<Fired> fired_;  ///< By the index of the projectile's handle.
    std::size_t next_life_ = 0, volleys_ = 0, packets_due_ = 0;
    double seconds_alive_ = 0;
    const Life* glimpsed_;
    ReplayResult result_;
};

}  // namespace

Result<ReplayResult> replay(const Recording& recording, const ReplayOptions& options,
                            const std::function<void(double)>& progress) {
    return Match(recording, options).play(progress);
}

}  // namespace deadeye::lab
