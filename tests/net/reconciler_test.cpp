#include "support/test.hpp"

namespace deadeye::testing::reconciling {
namespace {

using enum ShotUpdateKind;
using Kinds = std::vector<ShotUpdateKind>;

constexpr EntityId me = 1, other = 2, victim = 3;
constexpr std::uint8_t rifle = 0, launcher = 1;
const std::array weapons{Weapon{.speed = instant}, Weapon{.speed = 20, .pellets = 2}};
const ShotRules rules{.protocol = {.weapons = weapons}};
const std::array parts{Part2{.radius = 0.4}, Part2{.radius = 0.4}};
const std::array<Transform2, 2> bones{{{{0, 0}}, {{0, 1}}}};

/// A client and a server, in 2D. Each has a victim of two parts ahead, whom a test may put elsewhere.
class Reconciling : public ::testing::Test {
protected:
    struct Side {
        Side() : world(*World2::create({.max_parts = 2})), rig(*world.add_rig({parts, victim}, {bones})) {}
        World2 world;
        ColliderHandle rig;

        void put_victim(double y) { world.pose(rig, {bones, {{10, y}}}); }
    };

    Reconciling() { use_referee({}); }

    void use_referee(RefereeOptions2 options) {
        options.rules = rules;
        options.send = [this](const RefereeNotice& notice) {
            notices.insert(notices.end(), notice.bytes.begin(), notice.bytes.end());
        };
        referee = *Referee2::create(options);
        referee.add_shooter(me);
        for (const std::uint8_t slot : {rifle, launcher}) referee.arm(me, slot, slot);
    }

    void start(double seen_y, double true_y) {
        client.put_victim(seen_y);
        server.put_victim(true_y);
        updates.clear();
        wait(0.5);
    }

    void wait(double seconds) {
        for (const double end = server.world.time() + seconds; server.world.time() < end;) {
            const double now = server.world.time() + 1. / 64;
            ASSERT_OK(referee.report(server.world.advance(now, events), server.world));
            ASSERT_OK(reconciler.report(client.world.advance(now, events), client.world));
            referee.record(me, {.time = now, .can_fire = is_alive});
            if (lag > 0)
                tracker.receive(victim, {.time = now - lag}, now);
            else
                tracker.receive_time(now, now);
            tracker.advance(now);
        }
    }

    Written<Event2> fire(std::uint8_t slot, const Vec2& muzzle = {}, const ShotOverrides& overrides = {}) {
        const WeaponEvent2 shot{.time = client.world.time(),
                                .muzzle = {muzzle},
                                .shot = next_shot++,
                                .owner = me,
                                .slot = slot,
                                .user = 42};
        return reconciler.fire(slot, shot, {}, tracker, client.world, events, overrides);
    }

    void send_claims() { ASSERT_OK(referee.receive(me, reconciler.write(room), server.world)); }
    void send_notices() { ASSERT_OK(reconciler.read(std::exchange(notices, {}), client.world)); }

    [[nodiscard]] Kinds kinds() const {
        Kinds all;
        for (const ShotUpdate2& update : updates) all.push_back(update.kind);
        return all;
    }

    /// Has the launcher fire grenades, which bounce off the victim.
    void use_grenades(std::uint16_t bounces = 9) {
        use_type({.bounces = bounces, .restitution = 0.5, .bounces_off_targets = true});
    }
    void use_type(const ProjectileType2& type) {
        for (Side* side : {&client, &server}) ASSERT_OK(side->world.set_type(0, type));
    }

    void expect_copies_in_step(double tolerance = 1e-9) const {
        const ProjectileArrays originals = server.world.projectiles();
        ASSERT_FALSE(originals.label.empty());
        ASSERT_EQ(client.world.projectiles().label.size(), originals.label.size());
        for (std::size_t i = 0; i < originals.label.size(); ++i) {
            const Result<Body2> copy = client.world.body(*client.world.find(originals.label[i]));
            ASSERT_OK(copy.status);
            EXPECT_TRUE(near(copy->position, server.world.body(originals.handle[i])->position, tolerance));
        }
    }

    Kinds after_rifle_shot(double seen_y, double true_y) {
        start(seen_y, true_y);
        EXPECT_OK(fire(rifle).status);
        send_claims();
        send_claims();
        send_notices();
        EXPECT_TRUE(reconciler.write(room).empty());
        return kinds();
    }

    Side client, server;
    Tracker2 tracker = *Tracker2::create();
    std::vector<std::uint8_t> notices;
    std::vector<ShotUpdate2> updates;
    Referee2 referee;
    Reconciler2 reconciler = *Reconciler2::create(
        {.rules = rules, .shooter = me, .max_shots = 3, .on_update = [this](const ShotUpdate2& update) {
             updates.push_back(update);
         }});
    std::array<Event2, 8> events{};
    std::array<std::uint8_t, 1200> room{};
    std::uint32_t next_shot = 0;
    bool is_alive = true;
    double lag = 0;  ///< Of the victim's snapshots.
};

TEST_F(Reconciling, EachPredictedHitGetsOneAnswer) {
    EXPECT_EQ(after_rifle_shot(0, 0), (Kinds{hit_predicted, hit_confirmed, shot_confirmed}));
    EXPECT_EQ(after_rifle_shot(5, 5), (Kinds{shot_confirmed}));
    EXPECT_EQ(after_rifle_shot(0, 5), (Kinds{hit_predicted, hit_withdrawn, shot_confirmed}));
    EXPECT_EQ(after_rifle_shot(5, 0), (Kinds{hit_added, shot_confirmed}));
    ASSERT_EQ(after_rifle_shot(0, -1), (Kinds{hit_predicted, hit_corrected, shot_confirmed}));
    EXPECT_EQ(std::tuple(updates[1].id, updates[1].predicted_part, updates[1].part), std::tuple(victim, 0U, 1U));
    EXPECT_TRUE(near(updates[1].point, {9.6, 0}, 1e-3));
    EXPECT_TRUE(near(updates[1].normal, {-1, 0}, 1e-2));

    is_alive = false;
    ASSERT_EQ(after_rifle_shot(0, 0), (Kinds{hit_predicted, hit_withdrawn, shot_withdrawn}));
    EXPECT_EQ(updates[1].refusal, Refusal::cannot_fire);
    EXPECT_EQ(updates[2].refusal, Refusal::cannot_fire);
}

TEST_F(Reconciling, ARefusedShotsProjectilesAreTakenBack) {
    is_alive = false;
    start(0, 0);
    client.world.spawn({.position = {0, 9}, .label = {.owner = other}});
    fire(launcher);
    EXPECT_EQ(client.world.projectiles().label.size(), 3U);
    send_claims();
    send_notices();
    EXPECT_EQ(kinds(), Kinds{shot_withdrawn});
    ASSERT_EQ(client.world.projectiles().label.size(), 1U);
    EXPECT_EQ(client.world.projectiles().label[0].owner, other);
}

TEST_F(Reconciling, ProjectilesHitAndEndAsTheServerSays) {
    start(0, 0);
    fire(launcher);
    send_claims();
    wait(1);
    send_notices();
    EXPECT_EQ(kinds(), (Kinds{hit_predicted, hit_predicted, shot_confirmed, hit_confirmed, projectile_ended,
                              hit_confirmed, projectile_ended}));

    start(5, 0);
    fire(launcher);
    send_claims();
    wait(1);
    EXPECT_EQ(client.world.projectiles().label.size(), 2U);
    send_notices();
    EXPECT_EQ(kinds(), (Kinds{shot_confirmed, hit_added, projectile_ended, hit_added, projectile_ended}));
    EXPECT_TRUE(client.world.projectiles().label.empty());
}

TEST_F(Reconciling, OthersProjectilesAppearWhereTheyAreByNow) {
    start(5, 5);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    wait(0.25);
    send_notices();
    wait(1. / 64);
    ASSERT_EQ(kinds(), Kinds{remote_shot});
    EXPECT_EQ(updates[0].label.owner, other);
    const Body2 here = *client.world.body(client.world.projectiles().handle[0]);
    EXPECT_TRUE(near(here.position, {20 * (0.25 + 1. / 64), 0}, 1e-3));
    EXPECT_TRUE(near(here.position, server.world.body(server.world.projectiles().handle[0])->position, 1e-9));
}

TEST_F(Reconciling, AShotsOverridesCountOnlyWithinItsWeaponsRules) {
    const auto verdict_on = [&](const ShotOverrides& overrides) {
        start(5, 5);
        EXPECT_OK(fire(launcher, {}, overrides).status);
        send_claims();
        send_notices();
        return updates.back().refusal;
    };
    EXPECT_EQ(verdict_on({.speed = 10}), Refusal::not_allowed);
    EXPECT_EQ(verdict_on({.lifetime = 1}), Refusal::not_allowed);

    ASSERT_OK(referee.set_weapon_rules(launcher, {.min_speed = 5, .min_lifetime = 1, .max_lifetime = 3}));
    for (const ShotOverrides& beyond :
         {ShotOverrides{.speed = 4.9}, {.speed = 20.1}, {.lifetime = 0.9}, {.lifetime = 3.1}})
        EXPECT_EQ(verdict_on(beyond), Refusal::not_allowed);
    EXPECT_TRUE(server.world.projectiles().label.empty());

    ASSERT_EQ(verdict_on({.speed = 7.1, .lifetime = 1.3}), Refusal::none);
    for (const World2* world : {&client.world, &server.world}) {
        const ProjectileHandle handle = world->projectiles().handle[0];
        EXPECT_NEAR(length(world->body(handle)->velocity), 7.1, 1e-12);
        EXPECT_NEAR(world->info(handle)->expiry_time - world->info(handle)->launch_time, 1.3, 1e-12);
    }

    EXPECT_EQ(fire(launcher, {}, {.speed = nan}).status, Status::bad_speed);
    EXPECT_EQ(fire(launcher, {}, {.lifetime = 0}).status, Status::bad_time);
    EXPECT_EQ(referee.set_weapon_rules(2, {}), Status::out_of_bounds);
    EXPECT_EQ(referee.set_weapon_rules(launcher, {.min_speed = nan}), Status::bad_speed);
    EXPECT_EQ(referee.set_weapon_rules(launcher, {.min_lifetime = 1}), Status::bad_time);
}

TEST_F(Reconciling, TheServersOverridesReachClientsAndItsEndIsTimed) {
    start(5, 5);
    const double thrown_at = server.world.time();
    const WeaponEvent2 shot{.time = thrown_at, .owner = other, .user = 7};
    ASSERT_OK(referee.fire(launcher, shot, server.world, {.speed = 4, .lifetime = 0.3}));
    EXPECT_EQ(server.world.projectiles().label[0].user, 7U);
    send_notices();
    const ProjectileHandle here = client.world.projectiles().handle[0];
    EXPECT_NEAR(length(client.world.body(here)->velocity), 4, 1e-12);
    EXPECT_NEAR(client.world.info(here)->expiry_time, thrown_at + 0.3, 1e-12);

    wait(1);
    send_notices();
    ASSERT_EQ(kinds(), (Kinds{remote_shot, projectile_ended, projectile_ended}));
    EXPECT_EQ(updates[0].time, thrown_at);
    EXPECT_NEAR(updates[1].time, thrown_at + 0.3, 1. / 8192);
    EXPECT_TRUE(near(updates[1].point, {1.2, 0}, 1e-3));
    EXPECT_STREQ(to_string(updates[1].kind), "projectile_ended");
}

TEST_F(Reconciling, TheServersChangesToAProjectileReachClients) {
    start(5, 5);
    fire(launcher);
    send_claims();
    wait(0.25);
    const ProjectileHandle parried = server.world.projectiles().handle[0];
    const Label label = server.world.info(parried)->label;
    ASSERT_OK(referee.remove(server.world.projectiles().handle[1], server.world));
    ASSERT_OK(referee.change(parried, {.lifetime = 2, .mask = 6, .owner = other}, server.world));
    ASSERT_OK(referee.update(parried, {{3, 1}, {-4, 2}}, server.world));
    wait(0.125);
    send_notices();
    wait(0.125);
    ASSERT_EQ(kinds(), (Kinds{shot_confirmed, projectile_removed, projectile_changed, projectile_changed}));
    EXPECT_EQ(std::tuple(updates[2].label, updates[2].new_label.owner), std::tuple(label, other));

    ASSERT_EQ(client.world.projectiles().handle.size(), 1U);
    const ProjectileHandle here = client.world.projectiles().handle[0];
    EXPECT_EQ(updates[3].projectile, here);
    EXPECT_TRUE(near(client.world.body(here)->position, {2, 1.5}, 1e-9));
    const ProjectileInfo info = *client.world.info(here);
    EXPECT_NEAR(info.expiry_time, server.world.info(parried)->expiry_time, 1e-9);
    EXPECT_EQ(std::tuple(info.label.owner, info.label.user, info.mask), std::tuple(other, 42U, 6U));

    EXPECT_EQ(referee.update(parried, {{nan}}, server.world), Status::bad_position);
    EXPECT_EQ(referee.remove({}, server.world), Status::stale_handle);
    EXPECT_TRUE(notices.empty());
}

TEST_F(Reconciling, AMovedProjectileKeepsItsAgeAndItsHandle) {
    const std::array<SpeedKey, 2> faster{{{0, 1}, {0.5, 3}}};
    for (Side* side : {&client, &server})
        ASSERT_OK(side->world.set_type(0, {.arming_delay = 0.5, .speed_curve = faster}));
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    send_notices();
    wait(0.25);
    const ProjectileHandle here = client.world.projectiles().handle[0];
    const ProjectileHandle there = server.world.projectiles().handle[0];
    Body2 turned = *server.world.body(there);
    turned.velocity = {0, -turned.velocity.x};
    ASSERT_OK(referee.update(there, turned, server.world));
    wait(0.125);
    send_notices();
    wait(1);
    ASSERT_OK(client.world.body(here).status);
    EXPECT_LT(server.world.body(there)->position.y, -60);
    EXPECT_TRUE(near(client.world.body(here)->position, server.world.body(there)->position, 1e-3));
}

TEST_F(Reconciling, AMoveThatComesWithItsShotIsFollowed) {
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    wait(0.25);
    ASSERT_OK(referee.update(server.world.projectiles().handle[0], {{1, 1}, {0, 8}}, server.world));
    wait(0.25);
    send_notices();
    wait(0.25);
    EXPECT_TRUE(near(client.world.body(client.world.projectiles().handle[0])->position, {1, 5}, 1e-9));
}

TEST_F(Reconciling, AMoveThatComesEarlyTakesEffectAtItsOwnTime) {
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    send_notices();
    wait(0.25);
    ASSERT_OK(server.world.advance(server.world.time() + 0.125, events).status);
    ASSERT_OK(referee.update(server.world.projectiles().handle[0], {{1, 1}, {0, 8}}, server.world));
    send_notices();
    wait(0.25);
    expect_copies_in_step();
}

TEST_F(Reconciling, ACopyThatCannotFollowAMoveIsRemoved) {
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world, {.lifetime = 99}));
    send_notices();
    ASSERT_OK(referee.update(server.world.projectiles().handle[0], {{1, 1}, {0, 8}}, server.world));
    wait(61);
    send_notices();
    ASSERT_EQ(kinds(), (Kinds{remote_shot, projectile_changed}));
    EXPECT_FALSE(updates[1].projectile);
    EXPECT_EQ(client.world.find(updates[1].label).status, Status::unknown_id);
}

TEST_F(Reconciling, CopiesBounceOffTheTargetsThatTheServersDoAndNoOthers) {
    use_grenades();
    for (const bool is_own : {true, false}) {
        for (const auto& [seen_y, true_y] : {std::pair(0.1, 5.0), {5.0, 0.1}, {0.2, 0.1}}) {
            start(seen_y, true_y);
            if (is_own)
                fire(launcher);
            else
                referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world);
            send_claims();
            send_notices();
            wait(0.625);
            send_notices();
            wait(0.25);
            expect_copies_in_step();
            EXPECT_EQ(std::ranges::count(kinds(), projectile_changed), true_y < 1 ? 2 : 0);
            EXPECT_EQ(server.world.projectiles().velocity.x[0] < 0, true_y < 1);
            wait(10);
            send_notices();
        }
    }
}

TEST_F(Reconciling, ACopyHasAsManyBouncesLeftAsTheServers) {
    // The copy uses up its bounces between the walls before it hears of the victim. The original had one left after
    // that.
    use_grenades(2);
    for (Side* side : {&client, &server}) {
        for (const double x : {-1.0, 12.0})
            side->world.add({.shape = Shape::box, .position = {x, 0}, .extent = {0.5, 5}, .wall = true});
    }
    start(0, 0);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    send_notices();
    wait(2);
    send_notices();
    wait(0.25);
    expect_copies_in_step();
    EXPECT_GT(server.world.projectiles().velocity.x[0], 0);
}

TEST_F(Reconciling, OneThatHasMetATargetIsToldOfAgainAtItsNextBounce) {
    use_grenades();
    for (Side* side : {&client, &server})
        side->world.add({.shape = Shape::box, .position = {-1, 0}, .extent = {0.5, 5}, .wall = true});
    start(0, 0);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    wait(0.5);
    // This stands in for the touches that are too light to be events.
    ASSERT_OK(server.world.update(server.world.projectiles().handle[0], {{9, 0}, {-10, 1}}));
    wait(1.25);
    send_notices();
    wait(0.25);
    expect_copies_in_step();
}

TEST_F(Reconciling, GrenadesThatRattleTogetherAreEachToldOfOnceInATick) {
    use_type({.bounces = 999, .restitution = 1, .bounces_off_targets = true});
    server.world.add({.shape = Shape::box, .position = {9, 0}, .extent = {0.5, 5}, .wall = true});
    start(0, 0);
    const WeaponEvent2 shot{.time = server.world.time(), .muzzle = {{9.55, 0}}, .owner = other};
    ASSERT_OK(referee.fire(launcher, shot, server.world));
    send_notices();
    std::array<Event2, 64> many;
    const Written<Event2> bounces = server.world.advance(server.world.time() + 0.1, many);
    ASSERT_EQ(bounces.size(), 40U);
    ASSERT_OK(referee.report(bounces, server.world));
    EXPECT_EQ(notices.size(), 2 * 94U);
}

TEST_F(Reconciling, ACopySticksToTheWallThatTheServersMetInTheTickOfItsBounce) {
    use_type({.flight = {.gravity = {0, -0.1}},
              .bounces = 1,
              .restitution = 1,
              .sticks_to_walls = true,
              .bounces_off_targets = true});
    for (Side* side : {&client, &server})
        side->world.add({.shape = Shape::box, .position = {9, 0}, .extent = {0.5, 5}, .wall = true});
    start(5, 0);
    const WeaponEvent2 shot{.time = server.world.time(), .muzzle = {{9.55, 0}}, .owner = other};
    ASSERT_OK(referee.fire(launcher, shot, server.world));
    wait(0.125);
    send_notices();
    wait(1);
    expect_copies_in_step(1e-6);
    EXPECT_EQ(client.world.info(client.world.projectiles().handle[0])->phase, ProjectilePhase::stuck);
}

TEST_F(Reconciling, ACopyRestsWhereTheServersSpentItsLastBounce) {
    use_type(
        {.flight = {.gravity = {0, -10}}, .bounces = 2, .restitution = 0, .friction = 9, .bounces_off_targets = true});
    for (Side* side : {&client, &server}) {
        side->world.add({.shape = Shape::box, .position = {0, -3}, .extent = {50, 1}, .wall = true});
    }
    server.world.add({.shape = Shape::box, .position = {3, 0}, .extent = {0.5, 0.5}, .id = 4});
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    wait(1.5);
    ASSERT_EQ(server.world.projectiles().handle.size(), 2U);
    ASSERT_EQ(server.world.info(server.world.projectiles().handle[0])->phase, ProjectilePhase::resting);
    send_notices();
    wait(0.25);
    expect_copies_in_step(1e-6);
}

TEST_F(Reconciling, NothingIsToldOfABounceOffAWallOrOfAProjectileThatIsLocal) {
    use_grenades();
    start(0, 0);
    for (Side* side : {&client, &server}) {
        side->world.add({.shape = Shape::box, .position = {2, 0}, .extent = {0.5, 5}, .wall = true});
        side->world.spawn({.position = {5, 0}, .velocity = {20, 0}});
    }
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    send_notices();
    wait(0.5);
    EXPECT_TRUE(notices.empty());
    expect_copies_in_step();
    for (const double velocity : client.world.projectiles().velocity.x) EXPECT_EQ(velocity, -10);
}

TEST_F(Reconciling, ACopyStaysOneThroughJoiningLateAndRollingBack) {
    use_grenades();
    start(0, 0);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    std::vector<std::uint8_t> bytes(server.world.save({}).needed);
    Side joiner;
    ASSERT_OK(joiner.world.load(server.world.save(bytes)));
    ASSERT_OK(reconciler.adopt(joiner.world));
    EXPECT_NE(joiner.world.hash(), server.world.hash());
    ASSERT_OK(client.world.copy_from(joiner.world));
    EXPECT_TRUE(client.world.advance(2, events).empty());
    EXPECT_EQ(server.world.advance(2, events).size(), 2U);
}

TEST_F(Reconciling, AParryInThePastIsOneNotice) {
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .shot = 7, .owner = other}, server.world));
    send_notices();
    wait(0.5);
    const Result<ProjectileHandle> parried = server.world.find({.owner = other, .shot = 7, .pellet = 1});
    ASSERT_EQ(*parried, server.world.projectiles().handle[1]);
    ASSERT_OK(referee.update_as_of(*parried, {{5, 0}, {0, 8}}, 0.75, server.world, {.lifetime = 3, .owner = me}));
    wait(0.125);
    send_notices();
    wait(0.125);
    ASSERT_EQ(kinds(), (Kinds{remote_shot, projectile_changed}));
    expect_copies_in_step();
    EXPECT_TRUE(near(client.world.body(updates[1].projectile)->position, {5, 4}, 1e-9));
    const ProjectileInfo info = *client.world.info(updates[1].projectile);
    EXPECT_EQ(std::pair(info.label.owner, info.expiry_time), std::pair(me, 3.5));
}

TEST_F(Reconciling, ARefusedParryChangesNothingAndUsesUpNoNumber) {
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world));
    send_notices();
    const ProjectileHandle handle = server.world.projectiles().handle[0];
    const std::uint64_t hash = server.world.hash();
    EXPECT_EQ(referee.change({}, {.owner = me}, server.world), Status::stale_handle);
    EXPECT_EQ(referee.change(handle, {.lifetime = -1, .owner = me}, server.world), Status::bad_time);
    EXPECT_EQ(referee.update_as_of(handle, {}, 0.25, server.world, {.lifetime = -1, .owner = me}), Status::bad_time);
    EXPECT_EQ(referee.update_as_of(handle, {}, -99, server.world, {.owner = me}), Status::bad_time);
    EXPECT_EQ(server.world.hash(), hash);
    EXPECT_TRUE(notices.empty());
    ASSERT_OK(referee.change(handle, {.owner = me}, server.world));
    EXPECT_EQ(server.world.info(handle)->label.shot, 0xFFFFFFFF);
}

TEST_F(Reconciling, ACapturedProjectileIsNotTakenForItsNewOwnersOwn) {
    start(50, 50);
    for (const EntityId owner : {7, 8})
        ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = owner}, server.world));
    const ProjectileHandle captured = server.world.projectiles().handle[0];
    ASSERT_OK(referee.change(captured, {.owner = 8}, server.world));
    const Label label = server.world.info(captured)->label;
    ASSERT_OK(referee.remove(captured, server.world));
    send_notices();
    EXPECT_EQ(updates[2].new_label, label);
    EXPECT_EQ(client.world.projectiles().label.size(), 3U);
}

TEST_F(Reconciling, ARemovalDoesNotTakeALaterShotOfTheSameNumber) {
    start(50, 50);
    const WeaponEvent2 shot{.time = server.world.time(), .owner = other};
    ASSERT_OK(referee.fire(launcher, shot, server.world));
    for (int i = 0; i < 2; ++i) ASSERT_OK(referee.remove(server.world.projectiles().handle[0], server.world));
    ASSERT_OK(referee.fire(launcher, shot, server.world));
    send_notices();
    EXPECT_EQ(client.world.projectiles().label.size(), 2U);
}

TEST_F(Reconciling, ALongerLifetimeThatComesLateBringsTheProjectileBack) {
    start(50, 50);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = other}, server.world, {.lifetime = 0.5}));
    send_notices();
    wait(0.4375);
    const ProjectileHandle there = server.world.projectiles().handle[0];
    ASSERT_OK(referee.change(there, {.lifetime = 5}, server.world));
    wait(0.125);
    send_notices();
    wait(0.125);
    ASSERT_EQ(client.world.projectiles().handle.size(), 1U);
    EXPECT_TRUE(near(client.world.body(client.world.projectiles().handle[0])->position,
                     server.world.body(there)->position, 1e-9));
}

TEST_F(Reconciling, AServerShotInAPlayersNameReachesThatPlayerAndAnswersNoClaim) {
    start(50, 50);
    fire(launcher);
    ASSERT_OK(referee.fire(launcher, {.time = server.world.time(), .owner = me, .slot = launcher}, server.world));
    send_notices();
    EXPECT_EQ(kinds(), Kinds{remote_shot});
    EXPECT_FALSE(reconciler.write(room).empty());
}

TEST_F(Reconciling, AHitscanIgnoresOverrides) {
    start(50, 50);
    fire(rifle, {}, {.speed = 5});
    send_claims();
    send_notices();
    EXPECT_EQ(kinds(), Kinds{shot_confirmed});
}

TEST_F(Reconciling, AnOwnShotKeepsItsUserValueOnItsOwnMachine) {
    start(0, 0);
    EXPECT_EQ(fire(rifle)[0].label.user, 42U);
    EXPECT_EQ(updates[0].label.user, 0U);
    fire(launcher);
    send_claims();
    EXPECT_EQ(client.world.projectiles().label[0].user, 42U);
    EXPECT_EQ(server.world.projectiles().label[0].user, 0U);
}

TEST_F(Reconciling, AServerShotThatWasNotNumberedIsRefusedWhileItsTwinFlies) {
    start(5, 5);
    const auto fire_turret = [&](std::uint32_t number) {
        return referee.fire(launcher, {.time = server.world.time(), .shot = number, .owner = other}, server.world);
    };
    EXPECT_OK(fire_turret(0));
    EXPECT_EQ(fire_turret(0), Status::duplicate_id);
    EXPECT_OK(fire_turret(1));
    EXPECT_EQ(server.world.projectiles().label.size(), 4U);
    wait(11);
    EXPECT_OK(fire_turret(0));
}

TEST_F(Reconciling, OthersHitsAreToldOnlyIfTheRefereeSharesThem) {
    const auto after_others_shot = [&] {
        start(0, 0);
        EXPECT_OK(referee.fire(rifle, {.time = server.world.time(), .owner = other}, server.world));
        send_notices();
        return kinds();
    };
    server.world.add({.position = {5, 0}, .radius = 1, .id = 9, .material = 300});
    EXPECT_EQ(after_others_shot(), Kinds{remote_shot});

    use_referee({.shares_hits = true});
    ASSERT_EQ(after_others_shot(), (Kinds{remote_shot, remote_hit}));
    EXPECT_EQ(std::tuple(updates[1].label.owner, updates[1].id, updates[1].material), std::tuple(other, 9U, 300));
    EXPECT_TRUE(near(updates[1].point, {4, 0}, 1e-3));
    EXPECT_EQ(after_rifle_shot(5, 5), (Kinds{hit_added, shot_confirmed}));
}

TEST_F(Reconciling, AShotThatTheWorldCannotRewindToIsRefusedUnlessThatIsAskedFor) {
    const auto verdict_after = [&](double delay) {
        start(0, 0);
        fire(rifle);
        wait(delay);
        send_claims();
        send_notices();
        return updates.back().refusal;
    };
    // The world rewinds 0.4 s.
    use_referee({.tolerances = {.max_rewind = 0.8}});
    EXPECT_EQ(verdict_after(0.1), Refusal::none);
    EXPECT_EQ(verdict_after(0.5), Refusal::history_too_short);
    use_referee({.tolerances = {.max_rewind = 0.8, .clamps_rewind = true}});
    EXPECT_EQ(verdict_after(0.5), Refusal::none);
    EXPECT_EQ(verdict_after(0.9), Refusal::too_late);
}

TEST_F(Reconciling, EachWeaponChoosesWhetherItsProjectilesAreRewound) {
    lag = 0.125;
    for (const bool rewinds : {true, false}) {
        ASSERT_OK(referee.set_weapon_rules(launcher, {.rewinds_projectiles = rewinds}));
        start(5, 5);
        const double shown = tracker.clock_of(0)->shown_time;
        ASSERT_LT(shown, client.world.time() - 0.005);
        fire(launcher);
        send_claims();
        const double launched = server.world.info(server.world.projectiles().handle.back())->launch_time;
        EXPECT_NEAR(launched, rewinds ? shown : client.world.time(), 1. / 8192);
    }
}

TEST_F(Reconciling, OthersProjectilesFromASavedWorldPassTheTargetsThatAreShown) {
    start(0, 5);
    for (const EntityId owner : {me, other})
        ASSERT_OK(client.world.spawn({.velocity = {20, 0}, .label = {.owner = owner}}).status);
    ASSERT_OK(Reconciler2::create({.shooter = me, .remote_mask = 0})->adopt(client.world));
    wait(1);
    EXPECT_EQ(kinds(), Kinds{hit_predicted});
    ASSERT_EQ(client.world.projectiles().label.size(), 1U);
    EXPECT_EQ(client.world.projectiles().label[0].owner, other);
}

TEST_F(Reconciling, WithNoAnswerAllIsWithdrawnInTheEnd) {
    start(0, 0);
    for (int i = 0; i < 3; ++i) ASSERT_OK(fire(rifle).status);
    EXPECT_EQ(fire(rifle).status, Status::full);
    EXPECT_EQ(decode_claim<Vec2>(rules, reconciler.write(std::span(room).first(100)))->event.shot, 2U);
    EXPECT_EQ(reconciler.write(std::span(room).first(20)).status, Status::full);
    updates.clear();
    wait(1.9);
    EXPECT_TRUE(updates.empty());
    wait(0.2);
    ASSERT_EQ(updates.size(), 6U);
    for (const ShotUpdate2& update : updates) EXPECT_EQ(update.refusal, Refusal::unanswered);
}

TEST_F(Reconciling, AMuzzleThatPokesThroughAWallIsDrawnBack) {
    for (Side* side : {&client, &server})
        side->world.add(
            {.shape = Shape::box, .position = {0.3, 0}, .extent = {0.05, 5}, .id = no_entity, .wall = true});
    start(0, 0);
    const Written<Event2> seen = fire(rifle, {0.9, 0});
    ASSERT_EQ(seen.size(), 1U);
    EXPECT_EQ(seen[0].kind, EventKind::wall);
    send_claims();
    send_notices();
    EXPECT_EQ(kinds(), Kinds{shot_confirmed});
}

TEST_F(Reconciling, TheClientIsToldOfAShortHistory) {
    server.world = *World2::create({.history = 4});
    wait(0.5);
    fire(rifle);
    wait(0.125);
    send_claims();
    // A verdict ends with its refusal, and no server may send the value that comes before this one.
    ASSERT_EQ(notices.back(), static_cast<std::uint8_t>(Refusal::history_too_short));
    for (const int wrong : {static_cast<int>(Refusal::unanswered), static_cast<int>(Refusal::not_allowed) + 1}) {
        std::vector<std::uint8_t> spoilt = notices;
        spoilt.back() = static_cast<std::uint8_t>(wrong);
        EXPECT_EQ(reconciler.read(spoilt, client.world), Status::malformed);
    }
    send_notices();
    ASSERT_FALSE(updates.empty());
    EXPECT_EQ(updates.back().kind, shot_withdrawn);
    EXPECT_EQ(updates.back().refusal, Refusal::history_too_short);
}

TEST_F(Reconciling, APacketThatIsCutShortChangesNothing) {
    start(0, 0);
    fire(rifle);
    send_claims();
    EXPECT_EQ(reconciler.read(std::span(notices).first(notices.size() - 1), client.world), Status::truncated);
    EXPECT_EQ(kinds(), Kinds{hit_predicted});
    send_notices();
    EXPECT_EQ(kinds(), (Kinds{hit_predicted, hit_confirmed, shot_confirmed}));
}

}  // namespace
}  // namespace deadeye::testing::reconciling
