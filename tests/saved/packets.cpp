// The packets of a short match, which every platform and every later version must read alike.
//
//     packets save >FILE    writes them, each after a byte for its size
//     packets <FILE         reads them, and fails unless they hold what was sent

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string_view>
#include <vector>

#include "deadeye/deadeye.hpp"

using namespace deadeye;

namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr int ticks = 60;
constexpr EntityId shooter = 1;
const std::array<GameValue, 2> kinds{{{.kind = ValueKind::cycle, .step = 1, .period = 16}, {.kind = ValueKind::state}}};
const StreamFormat format{.max_entities = 20, .history = 8, .values = kinds};
constexpr std::uint8_t rifle = 0;
constexpr std::uint8_t launcher = 1;
const std::array<Weapon, 2> weapons{{{.speed = instant}, {.speed = 8}}};
const ShotRules rules{.protocol = {.weapons = weapons}};

constexpr Body turned{{1, 2, 3}, {-4, 5, 6}};

/// Every number is a whole count of its steps, so it must arrive exactly.
struct Scripted {
    std::vector<SnapshotMessage> entities;
    std::array<double, 2> values;

    explicit Scripted(int tick) : values{1.0 * (tick * 5 % 16), tick < 30 ? -1.0 : 40'000} {
        for (int id = 0; id < 6; ++id) {
            if ((tick + 9 * id) % 40 > 35) continue;
            const int at = id == 0 ? tick / 4 * 4 : tick;
            Snapshot snapshot{.time = at / 32.0,
                              .position = Vec3{1.0 * at * at * id, -99.0 * at, 1e6 * id} / 256,
                              .epoch = static_cast<std::uint32_t>(at / 25),
                              .values = values};
            if (id > 1) snapshot.velocity = Vec3{0.25 * at * id, -12.375, at % 3 * 1.0};
            if (id > 4) snapshot.acceleration = snapshot.angular_velocity = Vec3{0, 0, at % 7 * 1.0};
            entities.push_back({static_cast<EntityId>(1000 * id), snapshot});
        }
    }
};

void put(Bytes packet) {
    std::putchar(static_cast<int>(packet.size()));
    std::fwrite(packet.data(), 1, packet.size(), stdout);
}

std::vector<std::uint8_t> get() {
    std::vector<std::uint8_t> packet(static_cast<std::size_t>(std::max(std::getchar(), 0)));
    packet.resize(std::fread(packet.data(), 1, packet.size(), stdin));
    return packet;
}

/// Has a target 5 m ahead, and fires at it.
struct Duel {
    World world = *World::create();
    std::vector<ShotUpdate> updates;
    Referee referee;
    Reconciler reconciler =
        *Reconciler::create({.rules = rules, .shooter = shooter, .on_update = [this](const ShotUpdate& update) {
                                 updates.push_back(update);
                             }});

    explicit Duel(const Callback<void(const RefereeNotice&)>& send)
        : referee(*Referee::create({.rules = rules, .send = send})) {
        world.add({.position = {5}, .radius = 1, .id = 2});
        referee.add_shooter(shooter);
        referee.arm(shooter, 0, rifle);
        referee.record(shooter, {});
        std::array<Event, 1> events;
        reconciler.fire(rifle, {.owner = shooter}, {}, *Tracker::create(), world, events);
    }
};

/// The server fires three rockets at the target. One is parried and turned, one is taken away, and one hits.
void fire_rockets(Referee& referee, World& world) {
    for (const std::uint32_t shot : {1U, 2U, 3U}) referee.fire(launcher, {.shot = shot, .owner = 3}, world);
    const ProjectileHandle parried = world.projectiles().handle[0];
    referee.remove(world.projectiles().handle[1], world);
    referee.change(parried, {.lifetime = 2.5, .mask = 6, .owner = 4, .shot = 9}, world);
    referee.update(parried, turned, world);
    std::array<Event, 4> events;
    referee.report(world.advance(0.75, events), world);
}

void save() {
    StreamSender sender = *StreamSender::create({.format = format});
    StreamReceiver receiver = *StreamReceiver::create(format);
    sender.add_client(shooter);
    std::array<std::uint8_t, 255> room{};
    for (int tick = 0; tick < ticks; ++tick) {
        sender.publish(tick / 32.0, Scripted(tick).entities);
        const Bytes packet = sender.write(shooter, room);
        put(packet);
        receiver.read(packet);
        if (tick % 3 == 0 && (tick < 20 || tick > 30))
            sender.read_acknowledgement(shooter, receiver.write_acknowledgement(room));
    }
    put(receiver.write_acknowledgement(room));
    Duel duel([](const RefereeNotice& notice) { put(notice.bytes); });
    put(duel.reconciler.write(room));
    duel.referee.receive(shooter, duel.reconciler.write(room), duel.world);
    fire_rockets(duel.referee, duel.world);
}

bool is_stream_right() {
    StreamReceiver receiver = *StreamReceiver::create(format);
    for (int tick = 0; tick < ticks; ++tick) {
        const Scripted sent(tick);
        if (!receiver.read(get()) || receiver.entities({}).needed != sent.entities.size()) return false;
        for (const auto& [id, s] : sent.entities) {
            std::array<double, 2> values{};
            const Snapshot got = *receiver.latest(id, values);
            if (got.time != s.time || got.position != s.position || got.velocity != s.velocity ||
                got.acceleration != s.acceleration || got.angular_velocity != s.angular_velocity ||
                got.epoch != s.epoch || values != sent.values)
                return false;
        }
    }
    std::array<std::uint8_t, acknowledgement_bytes> room{};
    return std::ranges::equal(receiver.write_acknowledgement(room), get());
}

bool are_rockets_right(const World& world, const ShotUpdate& move, const ShotUpdate& end) {
    const Result<ProjectileInfo> info = world.info(move.projectile);
    if (!info || world.projectiles().handle.size() != 1) return false;
    const Body body = *world.body(move.projectile);
    const bool is_parried =
        info->label.owner == 4 && info->label.shot == 9 && info->mask == 6 && info->expiry_time == 2.5;
    const bool is_turned = body.position == turned.position && body.velocity == turned.velocity;
    // Points are sent in steps of half a millimetre, and times in eighths of a millisecond.
    const bool has_hit =
        end.label.shot == 3 && end.id == 2 && length(end.point - Vec3{4}) < 1e-3 && std::abs(end.time - 0.5) < 1e-3;
    return is_parried && is_turned && has_hit;
}

bool are_shots_right() {
    Duel duel({});
    const Result<ShotClaim> claim = decode_claim(rules, get());
    if (!claim || claim->hits[0].id != 2 || *duel.referee.judge(shooter, *claim, duel.world.scene()) != Refusal::none)
        return false;
    for (std::vector<std::uint8_t> notice = get(); !notice.empty(); notice = get())
        duel.reconciler.read(notice, duel.world);
    using enum ShotUpdateKind;
    const std::array expected{hit_predicted,      hit_confirmed,   shot_confirmed,     remote_shot,
                              remote_shot,        remote_shot,     projectile_removed, projectile_changed,
                              projectile_changed, projectile_ended};
    return std::ranges::equal(duel.updates, expected, {}, &ShotUpdate::kind) &&
           are_rockets_right(duel.world, duel.updates[8], duel.updates[9]);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::string_view(argv[1]) == "save") {
        save();
        return 0;
    }
    return is_stream_right() && are_shots_right() ? 0 : 1;
}
