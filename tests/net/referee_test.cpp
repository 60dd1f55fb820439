// Each kind of false claim, beside the honest one that it differs from.

#include "support/test.hpp"

namespace deadeye {
inline std::ostream& operator<<(std::ostream& out, Refusal refusal) { return out << to_string(refusal); }
}  // namespace deadeye

namespace deadeye::testing::refereeing {
namespace {

constexpr EntityId shooter = 1, victim = 2;
constexpr std::uint8_t rifle = 0, launcher = 1, carbine = 2, belt_gun = 3;
constexpr double tick = 1. / 64, round_trip = 0.125, view_delay = 0.15;

const std::array weapons{Weapon{.interval = 0.125,
                                .speed = instant,
                                .magazine = 3,
                                .reserve = 2,
                                .reload_time = 1,
                                .spread = {.half_angle = 0.001},
                                .bloom_per_shot = 0.002},
                         Weapon{.interval = 0.5, .speed = 30},
                         Weapon{.mode = FireMode::burst, .interval = 0.0625, .burst_pause = 0.5, .speed = instant},
                         Weapon{.interval = 0.0625, .speed = instant, .magazine = 200, .reload_time = 1}};
const ShotRules rules{.protocol = {.weapons = weapons}};

/// A shooter who walks along y, beside a thin wall at x = -0.2, and a victim who crosses ahead.
class Refereeing : public ::testing::Test {
protected:
    Refereeing() {
        world.add({.shape = Shape::box, .position = {-0.2}, .extent = {0.01, 999, 9}, .id = no_entity, .wall = true});
        world.add({.position = victim_at(0), .velocity = {0, 0, 5}, .radius = 0.2, .id = victim});
        referee.add_shooter(shooter);
        for (const std::uint8_t slot : {rifle, launcher, carbine, belt_gun}) referee.arm(shooter, slot, slot);
        wait(1);
    }

    static Vec3 eye_at(double time) { return {0, 4 * time, 0}; }
    static Vec3 victim_at(double time) { return {10, 0, 5 * time}; }

    void wait(double seconds) {
        for (const double end = world.time() + seconds; world.time() < end;) {
            world.advance(world.time() + tick, events);
            const double now = world.time();
            referee.record(shooter,
                           {.time = now, .eye = eye_at(now), .velocity = {0, 4}, .haste = haste, .can_fire = is_alive});
            referee.note_round_trip(shooter, now - round_trip, now);
        }
    }

    /// The honest claim of a shot that arrives now, aimed at the victim as shown.
    ShotClaim claim_of(std::uint8_t slot) {
        const double time = world.time() - round_trip / 2, shown = world.time() - view_delay;
        const Vec3 eye = eye_at(time), muzzle = eye + Vec3{0.5};
        return {.weapon = slot,
                .event = {.time = time,
                          .muzzle = {muzzle, {0, 4}, {victim_at(shown) - muzzle}},
                          .half_angle = slot == rifle ? 0.001 + 0.002 * next_shot : 0,
                          .shot = next_shot++,
                          .owner = shooter,
                          .slot = slot},
                .eye = eye,
                .shown_times = {shown}};
    }

    Refusal rule_on(const ShotClaim& claim) {
        std::array<std::uint8_t, max_claim_bytes> bytes{};
        last = Refusal::repeat;
        EXPECT_OK(referee.receive(shooter, encode_claim(rules, claim, bytes), world));
        return last;
    }

    /// Makes the honest claims of so many shots, one interval apart, and sends none.
    std::vector<ShotClaim> claims_in_a_row(std::uint8_t slot, int count) {
        std::vector<ShotClaim> claims;
        for (int i = 0; i < count; ++i) {
            wait(weapons[slot].interval);
            claims.push_back(claim_of(slot));
        }
        return claims;
    }

    /// Lets claims be as old as they like, so that only the weapon's own rules bind.
    void allow_any_age() {
        referee = *Referee::create({.rules = rules,
                                    .tolerances = {.max_rewind = 9, .view_behind = 9},
                                    .history = 1024,
                                    .on_ruling = [this](const Ruling& ruling) { note(ruling); }});
        referee.add_shooter(shooter);
        for (const std::uint8_t slot : {rifle, carbine}) referee.arm(shooter, slot, slot);
        wait(1);
    }

    /// The verdict on a first shot that is honest but for one thing.
    template <class Spoil>
    Refusal rule_on_spoilt(std::uint8_t slot, const Spoil& spoil) {
        referee.remove_shooter(shooter);
        referee.add_shooter(shooter);
        referee.arm(shooter, slot, slot);
        wait(1);
        next_shot = 0;
        ShotClaim claim = claim_of(slot);
        spoil(claim);
        return rule_on(claim);
    }

    void note(const Ruling& ruling) {
        last = ruling.refusal;
        hits += static_cast<int>(std::ranges::count(ruling.events, victim, &Event::id));
    }

    World world = *World::create({.max_projectiles = 2});
    Referee referee = *Referee::create({.rules = rules, .on_ruling = [this](const Ruling& ruling) { note(ruling); }});
    std::array<Event, 8> events{};
    std::uint32_t next_shot = 0;
    bool is_alive = true;
    double haste = 1;
    Refusal last = Refusal::none;
    int hits = 0;
};

TEST_F(Refereeing, EachFalseClaimIsRefusedForItsOwnReason) {
    using enum Refusal;
    const auto verdict = [&](const auto& spoil) { return rule_on_spoilt(launcher, spoil); };
    EXPECT_EQ(verdict([](ShotClaim&) {}), none);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.owner = victim; }), wrong_owner);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.weapon = rifle; }), wrong_weapon);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.slot = 200; }), wrong_weapon);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.time += 0.2; }), too_early);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.time -= 0.4; }), too_late);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.shown_times[0] -= 0.3; }), too_late);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.shown_times[0] -= 0.15; }), Refusal::view_delay);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.shown_times[0] += 0.15; }), Refusal::view_delay);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.eye.z += 0.3; }), position);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.eye.y += 0.5; }), position);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.muzzle.position.x = c.eye.x = -0.24; }), position);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.muzzle.velocity.x = 9; }), velocity);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.muzzle.position.x = 2; }), reach);
    EXPECT_EQ(verdict([](ShotClaim& c) { c.event.muzzle.position.x = -0.5; }), muzzle_blocked);
    EXPECT_EQ(rule_on_spoilt(rifle, [](ShotClaim& c) { c.event.half_angle = 0.0008; }), cone);
    is_alive = false;
    EXPECT_EQ(verdict([](ShotClaim&) {}), cannot_fire);
    EXPECT_EQ(world.projectiles().handle.size(), 0U);
}

TEST_F(Refereeing, AHitscanIsJudgedAsShownAndARepeatCountsOnce) {
    const ShotClaim claim = claim_of(rifle);
    EXPECT_EQ(rule_on(claim), Refusal::none);
    EXPECT_EQ(rule_on(claim), Refusal::repeat);
    EXPECT_EQ(*referee.judge(shooter, claim, world.scene()), Refusal::repeat);
    EXPECT_EQ(hits, 1);
    EXPECT_EQ(*referee.ammunition(shooter, rifle), 4U);
}

TEST_F(Refereeing, AHitThatIsOnlyClaimedGainsNoMoreThanTheTolerance) {
    for (const double miss : {0.03, 0.06}) {
        wait(1);
        ShotClaim claim = claim_of(carbine);
        claim.event.muzzle.position.z +=
            (0.2 + miss) * length(claim.event.muzzle.facing.forward) / std::hypot(9.5, claim.eye.y);
        claim.hits[claim.hit_count++] = {.id = victim};
        hits = 0;
        EXPECT_EQ(rule_on(claim), Refusal::none);
        EXPECT_EQ(hits, miss < RefereeTolerances{}.hit ? 1 : 0) << miss;
    }
}

TEST_F(Refereeing, TheMagazineTheReloadAndTheReserveAllBind) {
    const auto shoot_after = [&](double seconds) {
        wait(seconds);
        return rule_on(claim_of(rifle));
    };
    for (int i = 0; i < 3; ++i) EXPECT_EQ(shoot_after(0.125), Refusal::none);
    EXPECT_EQ(shoot_after(0.125), Refusal::fire_rate);
    EXPECT_EQ(shoot_after(1), Refusal::none);
    EXPECT_EQ(*referee.ammunition(shooter, rifle), 0U);
    EXPECT_EQ(shoot_after(2), Refusal::ammunition);
    referee.supply(shooter, rifle, 2);
    EXPECT_EQ(shoot_after(2), Refusal::none);
    referee.arm(shooter, rifle, rifle);
    EXPECT_EQ(shoot_after(0.25), Refusal::none);
    EXPECT_EQ(*referee.ammunition(shooter, rifle), 4U);
}

TEST_F(Refereeing, TheConeMustBloom) {
    EXPECT_EQ(rule_on(claim_of(rifle)), Refusal::none);
    wait(0.125);
    ShotClaim second = claim_of(rifle);
    second.event.half_angle = 0.001;
    EXPECT_EQ(rule_on(second), Refusal::cone);
}

TEST_F(Refereeing, NoWayOfCheatingTheClockFiresMoreOften) {
    // A burst of three and its pause take 0.6875 s, so eleven seconds hold 16 bursts and the start of the next.
    for (const int trick : {0, 1, 2}) {
        wait(2);
        int counted = 0;
        Random random(trick);
        for (int i = 0; i < 11 * 64; ++i) {
            wait(tick);
            ShotClaim claim = claim_of(carbine);
            if (trick == 1) claim.event.time += random.between(-0.04, 0.04);
            if (trick == 2) claim.event.shot ^= 7U;
            const bool counts = rule_on(claim) == Refusal::none;
            counted += counts ? 1 : 0;
            if (!counts && trick != 2) --next_shot;
        }
        next_shot += 8;
        EXPECT_LE(counted, 51) << trick;
    }
}

TEST_F(Refereeing, ShotsThatComeOutOfOrderCountIfTheyFit) {
    const ShotClaim first = claim_of(carbine);
    wait(0.0625);
    const ShotClaim second = claim_of(carbine);
    EXPECT_EQ(rule_on(second), Refusal::none);
    EXPECT_EQ(rule_on(first), Refusal::none);

    wait(2);
    const ShotClaim skipped = claim_of(carbine), at_once = claim_of(carbine);
    EXPECT_EQ(rule_on(at_once), Refusal::none);
    EXPECT_EQ(rule_on(skipped), Refusal::fire_rate);
}

TEST_F(Refereeing, ShotsThatAreClaimedInReverseStillNeedTheirReloadsAndPauses) {
    const auto verdict = [&](const ShotClaim& claim) { return *referee.judge(shooter, claim, world.scene()); };
    for (const std::uint8_t slot : {rifle, carbine}) {
        for (const bool has_idled : {false, true}) {
            allow_any_age();
            referee.supply(shooter, slot, 100);
            if (has_idled) {
                EXPECT_EQ(verdict(claim_of(slot)), Refusal::none);
                wait(8);
            }
            std::vector<ShotClaim> claims = claims_in_a_row(slot, 9);
            std::ranges::reverse(claims);
            EXPECT_EQ(std::ranges::count(claims, Refusal::none, verdict), 3) << +slot << ' ' << has_idled;
            EXPECT_EQ(verdict(claims_in_a_row(slot, 1)[0]), Refusal::fire_rate);
        }
    }
}

TEST_F(Refereeing, ShotsThatAreClaimedInReverseArePaidFor) {
    allow_any_age();
    std::vector<ShotClaim> claims;
    for (int i = 0; i < 6; ++i) {
        wait(1);
        claims.insert(claims.begin(), claim_of(rifle));
    }
    for (std::size_t i = 0; i < 6; ++i)
        EXPECT_EQ(*referee.judge(shooter, claims[i], world.scene()), i < 5 ? Refusal::none : Refusal::ammunition);
}

TEST_F(Refereeing, HasteThatEndedBeforeAShotStillBroughtItForward) {
    EXPECT_EQ(rule_on(claim_of(launcher)), Refusal::none);
    haste = 4;
    wait(0.0625);
    haste = 1;
    wait(0.25);
    EXPECT_EQ(rule_on(claim_of(launcher)), Refusal::none);
    wait(0.3125);
    EXPECT_EQ(rule_on(claim_of(launcher)), Refusal::fire_rate);
}

TEST_F(Refereeing, ShotsFromBeforeTheClientHeardOfAnArmingCostTheNewAmmunitionNothing) {
    const auto shoot_after = [&](double seconds) {
        wait(seconds);
        return rule_on(claim_of(rifle));
    };
    EXPECT_EQ(shoot_after(0.125), Refusal::none);
    referee.arm(shooter, rifle, rifle);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(shoot_after(0.125), Refusal::none);
    EXPECT_EQ(*referee.ammunition(shooter, rifle), 5U);
    // The news has come: a full magazine, at once.
    for (const double gap : {0.03125, 0.125, 0.125, 1.0, 0.125}) EXPECT_EQ(shoot_after(gap), Refusal::none);
    EXPECT_EQ(shoot_after(2), Refusal::ammunition);
}

TEST_F(Refereeing, AClientThatWasOnceTooFastIsNotRefusedForEver) {
    for (int i = 0; i < 20; ++i) {
        wait(0.03125);
        EXPECT_EQ(rule_on(claim_of(belt_gun)), i % 2 == 0 ? Refusal::none : Refusal::fire_rate);
    }
    for (int i = 0; i < 100; ++i) {
        wait(0.0625);
        ASSERT_EQ(rule_on(claim_of(belt_gun)), Refusal::none) << i;
    }
}

TEST_F(Refereeing, FiringSlowlyDoesNotStandInForAReload) {
    for (int i = 0; i <= 200; ++i) {
        wait(0.125);
        ASSERT_EQ(rule_on(claim_of(belt_gun)), i < 200 ? Refusal::none : Refusal::fire_rate) << i;
    }
    wait(1);
    EXPECT_EQ(rule_on(claim_of(belt_gun)), Refusal::none);
}

TEST_F(Refereeing, TheToleranceOfTheFireTimeDoesNotAddUp) {
    int counted = 0;
    for (int i = 0; i < 20; ++i) {
        wait(0.0625);
        ShotClaim claim = claim_of(belt_gun);
        claim.event.time -= i * 0.75 * RefereeTolerances{}.fire_time;
        if (rule_on(claim) != Refusal::none) break;
        ++counted;
    }
    EXPECT_EQ(counted, 2);
}

TEST_F(Refereeing, ASlotCanBeArmedWithWhatWasLeft) {
    referee.disarm(shooter, belt_gun);
    referee.arm(shooter, belt_gun, belt_gun, 1);
    EXPECT_EQ(rule_on(claim_of(belt_gun)), Refusal::none);
    wait(1);
    EXPECT_EQ(rule_on(claim_of(belt_gun)), Refusal::ammunition);
}

TEST_F(Refereeing, AClaimForNoSlotIsToldOfOnce) {
    ShotClaim claim = claim_of(rifle);
    claim.event.slot = 200;
    EXPECT_EQ(rule_on(claim), Refusal::wrong_weapon);
    EXPECT_EQ(rule_on(claim), Refusal::repeat);
}

TEST_F(Refereeing, ALongRunOfRefusalsIsToldOfOnceAndLetsNoShotCountTwice) {
    std::vector claims{claim_of(carbine)};
    EXPECT_EQ(rule_on(claims[0]), Refusal::none);
    while (claims.size() < 300) {
        claims.push_back(claim_of(carbine));
        ASSERT_EQ(rule_on(claims.back()), Refusal::fire_rate);
    }
    for (const ShotClaim& claim : claims) ASSERT_EQ(rule_on(claim), Refusal::repeat);
}

TEST_F(Refereeing, AFullWorldIsNotTheShootersFault) {
    for (int i = 0; i < 2; ++i) world.spawn({});
    EXPECT_EQ(rule_on(claim_of(launcher)), Refusal::no_room);
}

TEST_F(Refereeing, AShortHistoryHasARefusalOfItsOwn) {
    world = *World::create({.history = 4, .start_time = world.time()});
    wait(1);
    EXPECT_EQ(rule_on(claim_of(rifle)), Refusal::history_too_short);
    EXPECT_EQ(rule_on(claim_of(launcher)), Refusal::history_too_short);
    EXPECT_STREQ(to_string(Refusal::history_too_short), "history_too_short");
}

TEST_F(Refereeing, APacketWithOneBadClaimChangesNothing) {
    std::array<std::uint8_t, 2 * max_claim_bytes> bytes{};
    const ShotClaim claim = claim_of(rifle);
    const std::size_t size = encode_claim(rules, claim, bytes).size();
    EXPECT_EQ(size, 54U);
    encode_claim(rules, claim_of(rifle), std::span(bytes).subspan(size));
    EXPECT_EQ(referee.receive(shooter, std::span(bytes).first(2 * size - 1), world), Status::truncated);
    EXPECT_EQ(referee.receive(victim, std::span(bytes).first(size), world), Status::unknown_id);
    EXPECT_EQ(rule_on(claim), Refusal::none);
}

TEST(Claims, TheLargestFitsAndComesBack) {
    const std::array<TargetGroup, max_groups - 1> groups{};
    const ShotRules grouped{.protocol = rules.protocol, .groups = groups};
    ShotClaim claim{.event = {.time = 9},
                    .eye = {1, 2, 3},
                    .shown_times = {8.5, 8, 7, 6, 5, 4, 3, 9.5},
                    .hit_count = max_seen_hits,
                    .overrides = {.speed = 0.1, .lifetime = 1e9}};
    claim.hits.back() = {65'535, 0xFFFFFFFE, 1'000'000};
    std::array<std::uint8_t, max_claim_bytes> bytes{};
    ASSERT_EQ(encode_claim(grouped, claim, bytes).size(), max_claim_bytes);
    const ShotClaim got = *decode_claim(grouped, bytes);
    EXPECT_EQ(got.shown_times, claim.shown_times);
    EXPECT_EQ(std::tuple(got.overrides.speed, got.overrides.lifetime), std::tuple(0.1, 1e9));
    EXPECT_TRUE(near(got.eye, claim.eye, 5e-4));
    EXPECT_EQ(std::tuple(got.hits.back().pellet, got.hits.back().id, got.hits.back().part),
              std::tuple(65'535, 0xFFFFFFFE, 1'000'000U));
    EXPECT_EQ(decode_claim(rules, bytes).status, Status::malformed);
}

TEST(Claims, TolerancesMustBeSizes) {
    EXPECT_EQ(Referee::create({.tolerances = {.position = -1}}).status, Status::bad_tolerance);
    EXPECT_EQ(Referee::create({.tolerances = {.hit = nan}}).status, Status::bad_tolerance);
    EXPECT_OK(Referee::create({.tolerances = {.view_ahead = inf}}).status);
}

}  // namespace
}  // namespace deadeye::testing::refereeing
