// One game with a level, rigs, penetration, the stream and a saved world. The programs beside this one play it in C, C#
// and JavaScript, and each must print expected.txt.

#include <array>
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <deadeye/deadeye.hpp>
#include <vector>

using namespace deadeye;

namespace {

constexpr std::uint32_t players = 3;
constexpr EntityId client = 9;

void expect(Status status) {
    if (status == Status::ok) return;
    std::puts(describe(status));
    std::exit(1);
}

/// FNV-1a, over the bytes of each number as a double.
struct Digest {
    std::uint32_t value = 2166136261;
    void add(std::initializer_list<double> numbers) {
        for (const double number : numbers) {
            for (const auto byte : std::bit_cast<std::array<std::uint8_t, 8>>(number))
                value = (value ^ byte) * 16777619;
        }
    }
};

/// A floor, a plank and a wall.
Mesh build_level() {
    const std::array<std::array<double, 6>, 3> boxes{
        {{-30, -30, -1, 30, 30, 0}, {5, -4, 0, 5.125, 4, 1.5}, {20, -9, 0, 21, 9, 6}}};
    const std::array<std::uint32_t, 36> faces{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                              2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    std::vector<Vec3> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<MaterialId> materials;
    for (std::uint32_t b = 0; b < boxes.size(); ++b) {
        for (unsigned k = 0; k < 8; ++k)
            vertices.push_back({boxes[b][k & 1U ? 3 : 0], boxes[b][k & 2U ? 4 : 1], boxes[b][k & 4U ? 5 : 2]});
        for (const std::uint32_t corner : faces) indices.push_back(8 * b + corner);
        materials.insert(materials.end(), 12, b == 1 ? 1 : 0);
    }
    const Result<Mesh> mesh = Mesh::create(vertices, indices, {.materials = materials});
    expect(mesh.status);
    return *mesh;
}

World create_world() {
    const Flight flight{.gravity = {0, 0, -9.81}, .drag = 0.001};
    const std::array<SpeedKey, 2> slowing{{{0, 1}, {1, 0.5}}};
    const std::array<ProjectileType, 2> types{
        {{.flight = flight, .lifetime = 2, .pierce = 1, .penetration = 3},
         {.flight = flight, .radius = 0.1, .lifetime = 1.5, .bounces = 5, .speed_curve = slowing}}};
    const std::array<Material, 2> materials{{{.restitution = 0.25}, {.resistance = 10}}};
    Result<World> world = World::create({.types = types, .max_parts = 16, .materials = materials});
    expect(world.status);
    return std::move(*world);
}

Vec3 place_of(std::uint32_t player, int tick) {
    return {10.0 + 2 * player, std::abs(tick % 80 - 40) / 20.0 - player * 0.5, 0};
}

}  // namespace

int main() {
    const Mesh level = build_level();
    World world = create_world();
    expect(world.add_mesh(level).status);
    const std::array<Part, 2> parts{
        {{.shape = Shape::capsule, .radius = 0.3, .extent = {0, 0, 0.5}}, {.radius = 0.2, .material = 2}}};
    std::array<Transform, 2> bones{{{.position = {0, 0, 0.8}}, {.position = {0, 0, 1.75}}}};
    std::array<ColliderHandle, players> rigs;
    for (std::uint32_t p = 0; p < players; ++p) rigs[p] = *world.add_rig({parts, p}, {bones, {place_of(p, 0)}});

    const Weapon shotgun{.speed = 80, .pellets = 4, .spread = {.half_angle = 0.05}, .seed = 7};
    WeaponState state = initial_state(shotgun);
    state.held = true;
    const std::array<GameValue, 1> health{};
    Result<StreamSender> sender = StreamSender::create({.format = {.values = health}});
    Result<StreamReceiver> receiver = StreamReceiver::create({.values = health});
    Result<Tracker> tracker = Tracker::create({.values = health});
    expect(sender->add_client(client));

    Digest events, queries, stream, saved;
    std::array<int, 9> counts{};
    for (int tick = 0; tick < 120; ++tick) {
        const double now = tick / 60.0, end = (tick + 1) / 60.0;
        std::array<SnapshotMessage, players> entities;
        const std::array<double, 1> value{100 - tick * 0.25};
        bones[0].rotation = {tick / 400.0, 0, 0, 1};
        for (std::uint32_t p = 0; p < players; ++p) {
            expect(world.pose(rigs[p], {bones, {place_of(p, tick)}}));
            entities[p] = {p, {.time = now, .position = place_of(p, tick), .values = value}};
        }

        std::array<WeaponEvent, 4> shots;
        const WeaponTick played{.start = now, .end = end, .muzzle = {.position = {0, 0, 1.25}}, .owner = client};
        for (const WeaponEvent& shot : operate(shotgun, state, played, shots)) expect(world.fire(shotgun, shot));
        if (tick % 20 == 0) {
            expect(world.spawn({.position = {0, 0, 1}, .velocity = {9, 1, 2}, .label = {.type = 1}, .lifetime = 1.25})
                       .status);
            const Result<Contact> seen = world.scene().cast({.from = {8, 0, 1}, .to = {30, 0, 1}, .time = now - 0.1});
            const ClearShot clear = aim_clear(world.scene(),
                                              {.shooter = {{0, 0, 1}},
                                               .target = {place_of(0, tick) + Vec3{0, 0, 1}},
                                               .speed = 15,
                                               .flight = {{0, 0, -9.81}}},
                                              {.target = rigs[0]});
            queries.add({seen->entry, static_cast<double>(seen->id), clear.time, clear.direction.z,
                         static_cast<double>(clear.part)});
            std::array<Victim, players> victims;
            for (const Victim& victim : world.scene().splash({.centre = {4, 0, 1}, .radius = 9}, victims))
                queries.add({victim.distance, victim.cover});
        }

        std::array<Event, 64> room;
        const Written<Event> happened = world.advance(end, room);
        expect(happened.status);
        for (const Event& e : happened) {
            ++counts[static_cast<std::size_t>(e.kind)];
            events.add({e.time, e.point.x, e.velocity.z, static_cast<double>(e.id), static_cast<double>(e.part),
                        static_cast<double>(e.material)});
        }

        std::array<std::uint8_t, 200> packet;
        expect(sender->publish(now, entities));
        const Written<std::uint8_t> sent = sender->write(client, packet);
        for (const std::uint8_t byte : sent) stream.add({static_cast<double>(byte)});
        if (tick % 5 != 4) {
            expect(receiver->read(sent, now + 0.05, *tracker).status);
            expect(sender->read_acknowledgement(client, receiver->write_acknowledgement(packet)).status);
        }
        expect(tracker->advance(now + 0.05));
        std::array<double, 1> shown{};
        expect(tracker->delayed_values(1, shown).status);
        stream.add({tracker->delayed(1)->position.y, shown[0]});

        if (tick == 60) {
            std::vector<std::uint8_t> bytes(world.save({}).needed);
            for (const std::uint8_t byte : world.save(bytes)) saved.add({static_cast<double>(byte)});
            world = create_world();
            expect(world.load(bytes, {&level, 1}));
        }
    }
    std::printf("hits %d, walls %d, bounces %d, entries %d\n", counts[0], counts[1], counts[2], counts[5]);
    std::printf("events %08x\nqueries %08x\nstream %08x\nsaved %08x\n", events.value, queries.value, stream.value,
                saved.value);
    std::printf("level %016" PRIx64 "\nworld %016" PRIx64 "\n", level.hash(), world.hash());
}
