// C's `flat` objects against C++'s 2D types. Each z that C is given is junk, which it must ignore.

#include "c_api/calls.hpp"

namespace deadeye::testing {
namespace {

using Packets = std::vector<std::vector<std::uint8_t>>;

constexpr std::array<Vec2, 3> outline{{{30, -10}, {30, 10}, {-5, 12}}};
constexpr std::array<std::uint32_t, 4> outline_segments{1, 0, 2, 1};
constexpr double flat_start = 1;

deadeye_vec3 with_junk(const Vec2& v) { return {v.x, v.y, 7}; }

deadeye_quat turned_by(double angle) {
    deadeye_quat rotation;
    deadeye_flat_rotation(angle, &rotation);
    return rotation;
}

/// The same level, crate and rig in both.
struct FlatWorlds {
    World2 cpp;
    CObject<deadeye_world> c{deadeye_world_destroy};
    ColliderHandle rig;
    deadeye_collider_handle c_rig{};

    FlatWorlds() {
        const ProjectileType2 type{.flight = {.gravity = {0, -1}}, .radius = 0.1, .bounces = 3, .curve = 0.1};
        cpp = *World2::create({.types = {&type, 1}, .start_time = flat_start, .max_parts = 4});
        auto c_type = c_default(deadeye_projectile_type_ex_default);
        c_type.flight.gravity = with_junk({0, -1});
        c_type.radius = 0.1;
        c_type.bounces = 3;
        c_type.curve = {5, 5, 0.1};
        auto options = c_default(deadeye_world_options_ex_default);
        options.start_time = flat_start;
        options.max_parts = 4;
        options.flat = 1;
        EXPECT_C_OK(deadeye_world_create_ex(&options, &c_type, 1, nullptr, 0, c.out()));
        add_level();
        add_crate();
        add_rig();
    }

    [[nodiscard]] deadeye_scene* scene() const { return deadeye_world_scene(c); }

    void expect_alike() const {
        std::uint64_t hash = 0;
        EXPECT_C_OK(deadeye_world_hash(c, &hash));
        EXPECT_EQ(hash, cpp.hash());
    }

private:
    void add_level() {
        EXPECT_OK(cpp.add_mesh(*Mesh2::create(outline, outline_segments)).status);
        std::vector<double> vertices;
        for (const Vec2& corner : outline) vertices.insert(vertices.end(), {corner.x, corner.y, corner.x});
        const deadeye_mesh_options options{.flat = 1};
        CObject mesh(deadeye_mesh_destroy);
        EXPECT_C_OK(
            deadeye_mesh_create(vertices.data(), 9, outline_segments.data(), 4, &options, nullptr, 0, mesh.out()));
        const auto placement = c_default(deadeye_placement_default);
        EXPECT_C_OK(deadeye_scene_add_mesh(scene(), mesh, &placement, &c_rig));
    }

    void add_crate() {
        EXPECT_OK(cpp.add({.shape = Shape::box, .position = {9, 2}, .extent = {1, 0.5}, .rotation = 0.4, .wall = true})
                      .status);
        auto crate = c_default(deadeye_collider_default);
        crate.shape = DEADEYE_SHAPE_BOX;
        crate.position = with_junk({9, 2});
        crate.extent = {1, 0.5, 0};
        crate.rotation = turned_by(0.4);
        crate.wall = 1;
        EXPECT_C_OK(deadeye_scene_add_collider(scene(), &crate, &c_rig));
    }

    void add_rig() {
        const Part2 part{.shape = Shape::box, .extent = {0.5, 1.5}};
        const Transform2 bone{.position = {15, 0}, .rotation = -0.3};
        rig = *cpp.add_rig({{&part, 1}, 2}, {{&bone, 1}});
        auto c_part = c_default(deadeye_part_default);
        c_part.shape = DEADEYE_SHAPE_BOX;
        c_part.extent = with_junk(part.extent);
        const deadeye_transform c_bone{with_junk(bone.position), turned_by(-0.3)};
        const deadeye_rig c_target{.id = 2};
        const auto pose = c_default(deadeye_pose_default);
        EXPECT_C_OK(deadeye_scene_add_rig(scene(), &c_target, &c_part, 1, &pose, &c_bone, 1, &c_rig));
    }
};

void expect_same_shot(const deadeye_shot& c, const Shot2& cpp) {
    EXPECT_OK(cpp.status);
    EXPECT_EQ(c.status, DEADEYE_STATUS_OK);
    EXPECT_EQ(c.time, cpp.time);
    EXPECT_EQ(vec_cast<Vec3>(c.velocity), vec_cast<Vec3>(cpp.velocity));
}

TEST(FlatCApi, AimsInALevelAsCppDoes) {
    const FlatWorlds worlds;
    worlds.expect_alike();
    const AimRequest2 request{.shooter = {{0, -6}}, .target = {{15, 0}}, .speed = 20, .flight = {.gravity = {0, -9}}};
    auto c_request = c_default(deadeye_aim_request_ex_default);
    c_request.shooter.position = with_junk({0, -6});
    c_request.target.position = {15, 0, -3};
    c_request.speed = 20;
    c_request.flight.gravity = with_junk({0, -9});
    auto splash = c_default(deadeye_splash_aim_default);
    splash.blast_radius = 2;
    splash.line.target = worlds.c_rig;

    deadeye_clear_shot clear;
    deadeye_scene_aim_clear(worlds.scene(), &c_request, &splash.line, nullptr, 0, nullptr, &clear);
    expect_same_shot(clear.shot, aim_clear(worlds.cpp.scene(), request, {.target = worlds.rig}));
    deadeye_splash_shot blast;
    deadeye_scene_aim_splash(worlds.scene(), &c_request, &splash, nullptr, 0, nullptr, &blast);
    expect_same_shot(blast.shot,
                     aim_splash(worlds.cpp.scene(), request, {.blast_radius = 2, .line = {.target = worlds.rig}}));

    auto thrown = c_default(deadeye_bank_request_default);
    thrown.shooter.position = with_junk({0, 0});
    thrown.target.position = with_junk({20, 0});
    thrown.speed = 20;
    thrown.within = 0.3;
    deadeye_bank_shot bank;
    std::array<deadeye_event, 4> bounces;
    std::size_t count = 0;
    deadeye_world_aim_bank(worlds.c, &thrown, nullptr, &bank, bounces.data(), bounces.size(), &count);
    std::array<Event2, 4> expected;
    const BankShot2 cpp_bank = aim_bank(worlds.cpp, {.target = {{20, 0}}, .speed = 20, .within = 0.3}, expected);
    expect_same_shot(bank.shot, cpp_bank);
    ASSERT_GT(count, 0U);
    EXPECT_EQ(count, cpp_bank.bounces);
    EXPECT_EQ(bounces[0].point.x, expected[0].point.x);
}

TEST(FlatCApi, ReplacesATypeAsCppDoes) {
    FlatWorlds worlds;
    auto type = c_default(deadeye_projectile_type_ex_default);
    type.flight.gravity = with_junk({1, -4});
    type.curve = {5, 5, 0.3};
    EXPECT_C_OK(deadeye_world_set_type(worlds.c, 0, &type));
    EXPECT_OK(worlds.cpp.set_type(0, {.flight = {.gravity = {1, -4}}, .curve = 0.3}));
    worlds.expect_alike();
}

TEST(FlatCApi, StreamsAndSavesWhatCppReads) {
    auto options = c_default(deadeye_stream_options_default);
    options.format.flat = 1;
    CObject sender(deadeye_stream_sender_destroy);
    EXPECT_C_OK(deadeye_stream_sender_create(&options, nullptr, 0, sender.out()));
    EXPECT_C_OK(deadeye_stream_sender_add_client(sender, 1));
    const deadeye_snapshot_message entity{5,
                                          {.position = with_junk({3, 4}), .has_rotation = 1, .rotation = turned_by(1)}};
    EXPECT_C_OK(deadeye_stream_sender_publish(sender, 0, &entity, 1, nullptr, 0));
    std::vector<std::uint8_t> bytes(5'000'000);
    std::size_t size = 0;
    EXPECT_C_OK(deadeye_stream_sender_write(sender, 1, bytes.data(), 200, &size));
    StreamReceiver2 receiver = *StreamReceiver2::create();
    ASSERT_OK(receiver.read({bytes.data(), size}).status);
    EXPECT_EQ(receiver.latest(5)->position, (Vec2{3, 4}));
    EXPECT_NEAR(*receiver.latest(5)->rotation, 1, 1e-3);

    auto learning = c_default(deadeye_tracker_options_ex_default);
    learning.model = DEADEYE_MODEL_LEARNED;
    learning.flat = 1;
    CObject tracker(deadeye_tracker_destroy);
    EXPECT_C_OK(deadeye_tracker_create_ex(&learning, nullptr, 0, tracker.out()));
    EXPECT_C_OK(deadeye_tracker_save_model(tracker, bytes.data(), bytes.size(), &size));
    EXPECT_OK(Tracker2::create({.model = Model::learned})->load_model({bytes.data(), size}));

    FlatWorlds worlds;
    EXPECT_C_OK(deadeye_world_save(worlds.c, bytes.data(), bytes.size(), &size));
    EXPECT_OK(worlds.cpp.load({bytes.data(), size}));
}

/// A referee and a reconciler in each language, which are given the same shots.
class FlatMatch {
public:
    explicit FlatMatch(double speed) : weapon_{.speed = speed, .pellets = 6, .spread = {.half_angle = 0.3}} {
        auto definition = c_default(deadeye_weapon_definition_default);
        definition.speed = speed;
        definition.pellets = 6;
        definition.spread.half_angle = 0.3;
        // Bounds in which z = 0 is no whole step.
        auto agreed = c_default(deadeye_protocol_options_default);
        agreed.min.z = -1000;
        CObject weapon(deadeye_weapon_destroy);
        CObject protocol(deadeye_protocol_destroy);
        EXPECT_C_OK(deadeye_weapon_create(&definition, nullptr, 0, nullptr, 0, weapon.out()));
        EXPECT_C_OK(deadeye_protocol_create(&agreed, protocol.out()));
        EXPECT_C_OK(deadeye_protocol_add_weapon(protocol, weapon));
        const ShotRules rules{.protocol = {.min = {-4096, -4096, -1000}, .weapons = {&weapon_, 1}}};
        create_servers(rules, protocol);
        create_clients(rules, protocol);
    }

    /// Gives the claims of both.
    Packets fire() {
        const WeaponEvent2 shot{.time = 0.99, .muzzle = {.facing = {{1, 0.05}}}, .half_angle = 0.3, .owner = 1};
        auto c_shot = c_default(deadeye_weapon_event_default);
        c_shot.time = shot.time;
        c_shot.muzzle.position = with_junk({});
        c_shot.muzzle.facing.forward = with_junk(shot.muzzle.facing.forward);
        c_shot.half_angle = 0.3;
        c_shot.owner = 1;
        std::array<Event2, 32> events;
        std::array<deadeye_event, 32> c_events;
        std::size_t count = 0;
        EXPECT_C_OK(deadeye_reconciler_fire(c_reconciler_, 0, &c_shot, &c_shot.muzzle.position, c_tracker_, client.c,
                                            nullptr, c_events.data(), c_events.size(), &count));
        EXPECT_EQ(reconciler_.fire(0, shot, {}, tracker_, client.cpp, events).size(), count);

        Packets claims(2, std::vector<std::uint8_t>(max_claim_bytes));
        claims[0].resize(reconciler_.write(claims[0]).size());
        EXPECT_C_OK(deadeye_reconciler_write(c_reconciler_, claims[1].data(), claims[1].size(), &count));
        claims[1].resize(count);
        return claims;
    }

    void judge_and_fly(const std::vector<std::uint8_t>& claim) {
        EXPECT_OK(referee_.receive(1, claim, server.cpp));
        EXPECT_C_OK(deadeye_referee_receive(c_referee_, 1, claim.data(), claim.size(), server.c));
        std::array<Event2, 64> events;
        std::array<deadeye_event, 64> c_events;
        std::size_t count = 0;
        EXPECT_OK(referee_.report(server.cpp.advance(flat_start + 1, events), server.cpp));
        EXPECT_C_OK(deadeye_world_advance(server.c, flat_start + 1, c_events.data(), c_events.size(), &count));
        EXPECT_C_OK(deadeye_referee_report(c_referee_, c_events.data(), count, server.c));
    }

    void answer() {
        for (const std::vector<std::uint8_t>& notice : notices) {
            EXPECT_OK(reconciler_.read(notice, client.cpp));
            EXPECT_C_OK(deadeye_reconciler_read(c_reconciler_, notice.data(), notice.size(), client.c));
        }
    }

    FlatWorlds server, client;
    Packets notices, c_notices;
    std::vector<Vec3> hit_points, c_hit_points;

private:
    void create_servers(const ShotRules& rules, const deadeye_protocol* protocol) {
        const auto send = [this](const RefereeNotice& notice) {
            notices.emplace_back(notice.bytes.begin(), notice.bytes.end());
        };
        referee_ = *Referee2::create({.rules = rules, .send = send});
        auto options = c_default(deadeye_referee_options_default);
        options.user = &c_notices;
        options.send = [](const deadeye_referee_notice*, const std::uint8_t* bytes, std::size_t count, void* user) {
            static_cast<Packets*>(user)->emplace_back(bytes, bytes + count);
        };
        EXPECT_C_OK(deadeye_referee_create(protocol, &options, nullptr, 0, c_referee_.out()));
        EXPECT_OK(referee_.add_shooter(1));
        EXPECT_C_OK(deadeye_referee_add_shooter(c_referee_, 1));
        auto state = c_default(deadeye_shooter_state_default);
        for (const double time : {0.5, flat_start}) {
            state.time = time;
            EXPECT_OK(referee_.record(1, {.time = time}));
            EXPECT_C_OK(deadeye_referee_record(c_referee_, 1, &state));
        }
        EXPECT_OK(referee_.arm(1, 0, 0));
        EXPECT_C_OK(deadeye_referee_arm(c_referee_, 1, 0, 0, nullptr));
        EXPECT_OK(referee_.note_round_trip(1, 0.95, flat_start));
        EXPECT_C_OK(deadeye_referee_note_round_trip(c_referee_, 1, 0.95, flat_start));
    }

    void create_clients(const ShotRules& rules, const deadeye_protocol* protocol) {
        const auto note = [this](const ShotUpdate2& update) {
            if (update.id == 2) hit_points.push_back(vec_cast<Vec3>(update.point));
        };
        reconciler_ = *Reconciler2::create({.rules = rules, .shooter = 1, .on_update = note});
        auto options = c_default(deadeye_reconciler_options_default);
        options.shooter = 1;
        options.user = &c_hit_points;
        options.on_update = [](const deadeye_shot_update* update, void* user) {
            if (update->id == 2) static_cast<std::vector<Vec3>*>(user)->push_back(vec_cast<Vec3>(update->point));
        };
        EXPECT_C_OK(deadeye_reconciler_create(protocol, &options, nullptr, 0, c_reconciler_.out()));

        const auto tracking = c_default(deadeye_tracker_options_ex_default);
        EXPECT_C_OK(deadeye_tracker_create_ex(&tracking, nullptr, 0, c_tracker_.out()));
        for (int tick = 0; tick <= 60; ++tick) {
            const deadeye_snapshot snapshot{.time = tick / 60.0};
            EXPECT_OK(tracker_.receive(2, {.time = snapshot.time}, snapshot.time));
            EXPECT_OK(tracker_.advance(snapshot.time));
            EXPECT_C_OK(deadeye_tracker_receive(c_tracker_, 2, &snapshot, snapshot.time));
            EXPECT_C_OK(deadeye_tracker_advance(c_tracker_, snapshot.time));
        }
    }

    Weapon weapon_;
    Referee2 referee_;
    Reconciler2 reconciler_;
    Tracker2 tracker_ = *Tracker2::create();
    CObject<deadeye_referee> c_referee_{deadeye_referee_destroy};
    CObject<deadeye_reconciler> c_reconciler_{deadeye_reconciler_destroy};
    CObject<deadeye_tracker> c_tracker_{deadeye_tracker_destroy};
};

TEST(FlatCApi, ChecksShotsWithTheBytesAndHashesOfCpp) {
    for (const double speed : {25.0, instant}) {
        FlatMatch match(speed);
        const Packets claims = match.fire();
        EXPECT_EQ(claims[0], claims[1]);
        match.judge_and_fly(claims[0]);
        EXPECT_EQ(match.notices, match.c_notices);
        match.answer();
        EXPECT_FALSE(match.hit_points.empty());
        EXPECT_EQ(match.hit_points, match.c_hit_points);
        match.server.expect_alike();
        match.client.expect_alike();
    }
}

}  // namespace
}  // namespace deadeye::testing
