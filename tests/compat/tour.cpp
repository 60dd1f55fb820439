// A program written against version 1.0. It must keep compiling as it is, and printing tour.expected.
// The C, C# and JavaScript tours make the same calls and must print the same bits.

#include <bit>
#include <cinttypes>
#include <cstdio>
#include <deadeye/deadeye.hpp>
#include <vector>

using namespace deadeye;

namespace {

void say(const char* name, std::initializer_list<double> values) {
    std::printf("%s", name);
    for (const double value : values) std::printf(" %016" PRIx64, std::bit_cast<std::uint64_t>(value));
    std::printf("\n");
}
void say(const char* name, const Vec3& v) { say(name, {v.x, v.y, v.z}); }

const Vec3 place{40, 5, 2}, pace{-2, 3, 0}, up{0, 0, 1}, gravity{0, 0, -9.81};
const Flight flight{.gravity = gravity, .damping = 0.1, .drag = 0.002, .wind = {1, 2, 0}, .engine = Engine::godot};
const AimRequest request{.target = {place, pace}, .speed = 35, .flight = flight};
const Spread cone{.pattern = Pattern::gaussian, .half_angle = 0.02, .vertical_half_angle = 0.01};

void aiming() {
    say("vectors", {normalized(place).x, turn_towards(place, up, 0.5).z, rotated(place, {1, 2, 3, 4}).y});
    say("lead", {intercept_time(Vec3{}, 50, place, pace), intercept_point(Vec3{}, 50, place, pace).value_or(Vec3{}).y});
    const Motion thrown{place, up, gravity};
    say("kinematics", {position_after(thrown, 2)->z, apex(thrown)->height, *time_to_plane(thrown, {}, up)});
    std::array<Vec3, 3> line;
    sample_flight(flight, {place, pace}, 2, line);
    say("flight",
        {fly(flight, {place, pace}, 2)->position.x, line[1].z, max_range({.speed = 35, .flight = flight})->distance});
    const Shot shot = aim(request);
    say("aim", shot.velocity);
    std::array<Shot, 4> all;
    say("all", {static_cast<double>(aim_all(request, all).size()), all[1].time, *hit_chance(request, shot, cone, 0.2)});

    const Turret turret{.delay = 0.1, .barrel_length = 1, .direction = up, .turn_rate = 2};
    AimRequest other = request;
    other.goal = {GoalKind::apex_height, 8};
    other.turret = &turret;
    say("turret", {aim(other).fire_time, aim(other).speed});
    other = request;
    const std::array road{place, pace};
    other.target.path = Route{road, 4, 1};
    say("route", aim(other).point);
    other.target.path = [](double t) { return Vec3{30, t * t, 0}; };
    other.line_of_fire = [](const Shot& offered) { return offered.time > 2; };
    say("callbacks", aim(other).direction);
    other.flight.drag = -1;
    std::printf("refusal %s\n", to_string(aim(other).status));

    say("spread", *spread_direction(cone, {place}, {.seed = 42, .shot = 7, .index = 3}));
    say("launch", {half_angle_at(4, 200), launch({place, pace}, up, 9, 0.5)->velocity.y, unit_axes({place})->right.x});
}

template <class T>
void batches() {
    const std::vector<T> x{40, 20}, y{5, -9}, z{2, 1}, speed{35};
    const std::vector<double> one{1}, times{0.25, 0.5};
    std::vector<T> time(2), a(2), b(2), c(2);
    std::vector<Status> status(2);
    intercept_times<T>({.speed = speed, .target = {x, y, z}, .time = time});
    spread_directions<T>({.spread = cone, .facing = {{0, 0, 1}}, .seed = 42, .direction = {a, b, c}});
    say("batch", {time[1], b[1]});
    aim_batch<T>({.target = {x, y, z}, .speed = speed, .flight = {{0, 0, -10}}, .status = status, .time = time});
    segment_positions<T>({.end_time = one, .end_position = {x, y, z}, .time = times, .position = {a, b, c}});
    say("batch", {time[1], b[0]});
}

void tracking() {
    Trajectory path({.orientation = Orientation::quaternion});
    const State still{}, moving{.position = place, .velocity = pace, .angular_velocity = up};
    path.add(0, still), path.clear(), path.set_start(0, moving), path.set_end(1, still), path.update(2, moving),
        path.add(3, still), path.drop_before(1);
    AimRequest at_path = request;
    at_path.target.path = path.path_from(1.5);
    say("trajectory",
        {static_cast<double>(path.size()), path.position(1.5)->x, path.sample(1.5)->rotation.z, *path.distance(1, 3),
         *path.chord_distance(1, 3, 9), *path.time_at_distance(1, 5), aim(at_path).time});

    Result<Tracker> tracker = Tracker::create({.model = Model::learned});
    Result<History> history = History::create();
    SendFilter filter{.position_threshold = 0.1};
    double sent = 0;
    for (int i = 0; i < 80; ++i) {
        const double t = i / 16.0;
        const Snapshot snapshot{.time = t, .position = {t * t, 3 * t, 0}, .velocity = Vec3{2 * t, 3, 0}};
        tracker->receive(1, snapshot, t + 0.125), tracker->advance(t + 0.125), history->record(1, snapshot);
        sent += *filter.offer(snapshot) ? 1 : 0;
    }
    const Prediction expected = *tracker->expected(1);
    at_path.target.path = expected.path_from(5);
    say("tracker", {tracker->delayed(1)->position.x, tracker->present(1)->position.x, expected.position(5.5).x,
                    expected.error(5.5), tracker->likeliest(1, 5.5, 0.25)->position(5.5).x, tracker->clock().delay,
                    aim(at_path).time});
    say("history", {history->rewind(1, 4.7)->position.x, sent});
    tracker->remove(1), history->remove(1);
}

void shooting() {
    const std::array<Vec2, 1> recoil{{{0, 0.01}}};
    const Weapon weapon{.pellets = 8, .magazine = 5, .spread = cone, .bloom_per_shot = 0.01, .recoil = recoil};
    WeaponState state = initial_state(weapon);
    const std::array inputs{WeaponInput{0.01}};
    std::array<WeaponEvent, 4> shots;
    const std::size_t fired = operate(weapon, state, {.end = 0.25, .inputs = inputs, .owner = 2}, shots).size();
    say("weapon",
        {static_cast<double>(fired), static_cast<double>(state.loaded), *present_half_angle(weapon, state, 0.25),
         pellet_of(weapon, shots[1], 2)->velocity.z, fan_emitter(3, 1, 2, 3).speed, spiral_emitter(4, 1, 2, 3).turn});

    const ProjectileType type{.flight = {gravity}, .bounces = 2, .turn_rate = 1};
    const auto floor = [](std::span<LevelRay> rays) {
        for (LevelRay& ray : rays) {
            if (ray.from.z >= -1 && ray.to.z < -1)
                ray.fraction = (ray.from.z + 1) / (ray.from.z - ray.to.z), ray.normal = up;
        }
    };
    Result<World> world = World::create({.types = {&type, 1}, .level = floor}), saved = World::create();
    const ColliderHandle target = *world->add({.radius = 1, .id = 5});
    world->remove(*world->add({}));
    world->update(target, {.position = {20, 0, 0}, .velocity = up, .radius = 0.5, .id = 5}, true);
    world->remove(*world->spawn({}));
    const ProjectileHandle missile = *world->spawn({.velocity = pace});
    world->home_on(missile, target), world->fire(weapon, shots[0]);
    std::array<Event, 64> events;
    const std::size_t count = world->advance(0.5, events).size();
    std::array<Vec3, 2> line;
    world->preview({.velocity = pace}, 1, line), saved->copy_from(*world);
    say("world",
        {static_cast<double>(count), events[0].time, world->body(missile)->position.x, line[1].z,
         world->collider(target)->position.z, saved->time(), static_cast<double>(world->projectiles().label.size())});
    say("hitscan", {static_cast<double>(world->hitscan({.velocity = {1, 0, 0}, .time = 0.125}, 99, events).size()),
                    events[0].point.x});
    std::array<Neighbor, 2> found;
    world->update(missile, {up, pace});
    say("queries", {world->body(missile)->velocity.y, world->preview_events({.velocity = pace}, 1, events)[0].time,
                    world->neighbors(place, 99, found, 1)[0].distance});
    const ProjectileArrays live = world->projectiles();
    say("arrays", {static_cast<float>(live.position.x[0]), static_cast<float>(live.velocity.y[0]),
                   static_cast<double>(live.label[0].owner), static_cast<double>(live.handle[0].generation)});
    std::printf("hash %016" PRIx64 "\n", saved->hash());

    std::array<std::uint8_t, 512> bytes{};
    std::array<Weapon, 1> weapons;
    std::array<Vec2, 1> points;
    const auto print = [](std::span<const std::uint8_t> message) {
        std::printf("bytes ");
        for (const std::uint8_t byte : message) std::printf("%02x", byte);
        std::printf("\n");
    };
    print(encode_handshake({.seed = 9, .weapons = {&weapon, 1}}, bytes));
    const Protocol protocol = *decode_handshake(bytes, weapons, points);
    print(encode_snapshot(protocol, {3, {.time = 1, .position = place, .velocity = pace}}, bytes));
    say("snapshot", decode_snapshot(protocol, bytes)->snapshot.position);
    print(encode_shot(protocol, {0, shots[1], 0.1}, bytes));
    say("pellet", pellet_of(protocol.weapons[0], decode_shot(protocol, bytes)->event, 7)->velocity);
    say("agreed", {static_cast<double>(protocol.seed), static_cast<double>(protocol.weapons.size())});
    say("peek",
        {peek_message(bytes)->kind == MessageKind::shot ? 1.0 : 0, static_cast<double>(peek_message(bytes)->size)});
}

}  // namespace

int main() {
    aiming();
    batches<double>();
    batches<float>();
    tracking();
    shooting();
    std::printf("selfcheck %s %d\n", to_string(selfcheck().status), simulation_version);
}
