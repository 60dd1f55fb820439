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

    Reconciling() {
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
            ASSERT_OK(referee.report(server.world.advance(now, events)));
            ASSERT_OK(reconciler.report(client.world.advance(now, events), client.world));
            referee.record(me, {.time = now, .can_fire = is_alive});
            tracker.receive_time(now, now);
            tracker.advance(now);
        }
    }

    Written<Event2> fire(std::uint8_t slot, const Vec2& muzzle = {}) {
        const WeaponEvent2 shot{
            .time = client.world.time(), .muzzle = {muzzle}, .shot = next_shot++, .owner = me, .slot = slot};
        return reconciler.fire(slot, shot, {}, tracker, client.world, events);
    }

    void send_claims() { ASSERT_OK(referee.receive(me, reconciler.write(room), server.world)); }
    void send_notices() { ASSERT_OK(reconciler.read(std::exchange(notices, {}), client.world)); }

    [[nodiscard]] Kinds kinds() const {
        Kinds all;
        for (const ShotUpdate2& update : updates) all.push_back(update.kind);
        return all;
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
    Referee2 referee = *Referee2::create({.rules = rules, .send = [this](const RefereeNotice& notice) {
                                              notices.insert(notices.end(), notice.bytes.begin(), notice.bytes.end());
                                          }});
    Reconciler2 reconciler = *Reconciler2::create(
        {.rules = rules, .shooter = me, .max_shots = 3, .on_update = [this](const ShotUpdate2& update) {
             updates.push_back(update);
         }});
    std::array<Event2, 8> events{};
    std::array<std::uint8_t, 1200> room{};
    std::uint32_t next_shot = 0;
    bool is_alive = true;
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
    for (const int wrong : {static_cast<int>(Refusal::unanswered), notices.back() + 1}) {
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
