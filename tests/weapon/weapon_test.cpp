#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using enum WeaponInputKind;
using enum WeaponEventKind;

/// Takes a tick rate and the clock time to start at.
class Firing : public ::testing::TestWithParam<std::tuple<double, double>> {
protected:
    /// Times in and out count from the start.
    std::vector<WeaponEvent> play(const Weapon& weapon, std::vector<WeaponInput> inputs, double seconds) {
        const auto [rate, start] = GetParam();
        for (WeaponInput& input : inputs) input.time += start;
        std::span<const WeaponInput> left(inputs);
        std::vector<WeaponEvent> all;
        std::array<WeaponEvent, 32> events;
        state = initial_state(weapon);
        for (int i = 0; i < seconds * rate; ++i) {
            WeaponTick tick{start + i / rate, start + (i + 1) / rate};
            tick.inputs = left.first(std::ranges::lower_bound(left, tick.end, {}, &WeaponInput::time) - left.begin());
            left = left.subspan(tick.inputs.size());
            const Written<WeaponEvent> done = operate(weapon, state, tick, events);
            EXPECT_OK(done.status);
            all.insert(all.end(), done.begin(), done.end());
        }
        for (WeaponEvent& event : all) event.time -= start;
        return all;
    }

    static void expect_events(const std::vector<WeaponEvent>& events,
                              const std::vector<std::pair<WeaponEventKind, double>>& expected) {
        ASSERT_EQ(events.size(), expected.size());
        for (std::size_t i = 0; i < events.size(); ++i) {
            EXPECT_EQ(events[i].kind, expected[i].first) << i;
            EXPECT_NEAR(events[i].time, expected[i].second, 1e-9) << i;
        }
    }

    WeaponState state;
};
INSTANTIATE_TEST_SUITE_P(Rates, Firing,
                         ::testing::Combine(::testing::Values(20.0, 30.0, 60.0, 144.0),
                                            ::testing::Values(0.0, 524'288.0)));

TEST_P(Firing, TheCooldownKeepsItsRemainder) {
    const auto events = play({.interval = 0.07}, {{0, press}}, 7);
    ASSERT_EQ(events.size(), 100U);
    for (std::uint32_t i = 0; i < 100; ++i) {
        EXPECT_NEAR(events[i].time, i * 0.07, 1e-9);
        EXPECT_EQ(events[i].shot, i);
    }
}

TEST_P(Firing, OneTickHoldsSeveralShots) {
    const double rate = std::get<0>(GetParam());
    EXPECT_EQ(play({.interval = 1 / (4 * rate)}, {{0, press}}, 0.5 / rate).size(), 4U);
    EXPECT_EQ(play({.interval = 1. / 120}, {{0, press}}, 1).size(), 120U);
}

TEST_P(Firing, AShortClickFires) {
    expect_events(play({}, {{0.005, press}, {0.02, release}, {0.5, press}, {0.5, release}}, 1),
                  {{shot, 0.005}, {shot, 0.5}});
}

TEST_P(Firing, SemiAutomaticFiresOnceAPress) {
    expect_events(
        play(
            {.mode = FireMode::semi_automatic},
            {{0, press}, {0.3, release}, {0.31, press}, {0.32, release}, {0.33, press}, {0.34, release}, {0.35, press}},
            1),
        {{shot, 0}, {shot, 0.31}, {shot, 0.41}});
}

TEST_P(Firing, ABurstFinishesAndThenPauses) {
    expect_events(play({.mode = FireMode::burst, .burst_pause = 0.2}, {{0, press}, {0.01, release}, {0.4, press}}, 2),
                  {{shot, 0}, {shot, 0.1}, {shot, 0.2}, {shot, 0.5}, {shot, 0.6}, {shot, 0.7}});
}

TEST_P(Firing, AmmunitionRunsOutThroughAReloadToADryFire) {
    expect_events(play({.magazine = 2, .reserve = 1, .reload_time = 0.5}, {{0, press}, {1, release}, {1.5, press}}, 2),
                  {{shot, 0},
                   {shot, 0.1},
                   {reload_started, 0.1},
                   {reloaded, 0.6},
                   {shot, 0.6},
                   {dry_fire, 0.7},
                   {dry_fire, 1.5}});
    EXPECT_EQ(state.loaded + state.reserve, 0U);
}

TEST_P(Firing, AManualReloadTopsUp) {
    expect_events(play({.magazine = 5, .reserve = 9, .ammo_per_shot = 2, .reload_time = 0.25, .auto_reload = false},
                       {{0, press}, {0.4, release}, {0.5, reload}, {1, reload}}, 2),
                  {{shot, 0}, {shot, 0.1}, {dry_fire, 0.2}, {reload_started, 0.5}, {reloaded, 0.75}});
    EXPECT_EQ(state.loaded, 5U);
    EXPECT_EQ(state.reserve, 5U);
}

TEST_P(Firing, TheConeBloomsAndRecoversAndRecoilClimbs) {
    const std::array<Vec2, 2> recoil{{{0, 0}, {0.01, 0.02}}};
    const Weapon weapon{.spread = {.half_angle = 0.01},
                        .bloom_per_shot = 0.02,
                        .max_bloom = 0.035,
                        .bloom_recovery = 0.1,
                        .recovery_delay = 0.05,
                        .accurate_first_shot = true,
                        .recoil = recoil};
    const auto events = play(weapon, {{0, press}, {0.35, release}, {2, press}, {2.15, release}}, 3);
    const std::array expected{0.0, 0.025, 0.04, 0.04, 0.0, 0.025};
    ASSERT_EQ(events.size(), expected.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
        EXPECT_NEAR(events[i].half_angle, expected[i], 1e-9);
        const Vec3 kicked{std::cos(0.01) * std::cos(0.02), -std::sin(0.01) * std::cos(0.02), std::sin(0.02)};
        EXPECT_TRUE(near(events[i].muzzle.facing.forward, i % 4 == 0 ? Vec3{1} : kicked, 1e-15));
    }
    EXPECT_NEAR(*present_half_angle(weapon, state, state.last_shot_time + 0.15, 0, 2), 2 * (0.01 + 0.035 - 0.01), 1e-9);
}

TEST(Weapon, AfterAStallBulletsAreSpacedOutOrCapped) {
    for (const double cap : {inf, 0.2}) {
        const Weapon weapon{.max_catch_up = cap};
        WeaponState state{.reserve = unlimited, .held = true};
        std::array<WeaponEvent, 8> shots;
        World world = *World::create();
        for (const WeaponEvent& event : operate(weapon, state, {0, 0.5}, shots))
            ASSERT_OK(world.spawn(*pellet_of(weapon, event, 0)).status);
        ASSERT_OK(world.advance(0.5, {}).status);
        const auto x = world.projectiles().position.x;
        ASSERT_EQ(x.size(), cap == inf ? 5U : 2U);
        for (std::size_t i = 0; i < x.size(); ++i) EXPECT_NEAR(x[i], 10.0 * static_cast<double>(x.size() - i), 1e-12);
    }
}

TEST(Weapon, EachShotHasTheMuzzleOfItsOwnMoment) {
    const Weapon weapon{.interval = 0.25, .speed = 10, .inherit = 0.5, .spread_per_speed = 0};
    WeaponState state{.reserve = unlimited, .held = true};
    std::array<WeaponEvent2, 4> shots;
    ASSERT_EQ(operate<Vec2>(weapon, state,
                            {0, 1, {{}, {4, 0}, {{1, 0}}}, Muzzle2{{4, 0}, {4, 0}, {{0, 5}}}, {}, 1, 9, 2, 77}, shots)
                  .size(),
              4U);
    const Projectile2 second = *pellet_of(weapon, shots[1], 0);
    EXPECT_EQ(second.position, (Vec2{1, 0}));
    EXPECT_TRUE(near(second.velocity, {2 + 10 * std::cos(pi / 8), 10 * std::sin(pi / 8)}, 1e-14));
    EXPECT_EQ(second.label, (Label{.user = 77, .owner = 9, .shot = 1, .slot = 2}));
    EXPECT_EQ(*present_half_angle({.spread_per_speed = 0.01}, {}, 0, 5), 0.05);
}

TEST(Weapon, EmittersMakeRingsFansAndSpirals) {
    const auto angles = [](const Weapon& weapon, std::size_t shot_index) {
        WeaponState state{.reserve = unlimited, .held = true};
        std::array<WeaponEvent2, 4> shots;
        EXPECT_OK(operate<Vec2>(weapon, state, {0, 3}, shots).status);
        std::vector<long> degrees;
        for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
            const Vec2 v = pellet_of(weapon, shots[shot_index], i)->velocity;
            degrees.push_back((std::lround(std::atan2(v.y, v.x) / degree) + 360) % 360);
        }
        std::ranges::sort(degrees);
        return degrees;
    };
    EXPECT_EQ(angles(ring_emitter(4, 1, 1), 1), (std::vector<long>{0, 90, 180, 270}));
    EXPECT_EQ(angles(fan_emitter(3, 30 * degree, 1, 1), 1), (std::vector<long>{0, 30, 330}));
    EXPECT_EQ(angles(spiral_emitter(3, 10 * degree, 1, 1), 2), (std::vector<long>{100, 220, 340}));
}

TEST(Weapon, ARefusedTickLeavesTheStateAlone) {
    WeaponState state{.reserve = 9, .held = true};
    std::array<WeaponEvent, 2> events;
    EXPECT_EQ(operate({}, state, {0, 1}, events).status, Status::full);
    EXPECT_EQ(operate({}, state, {0, nan}, events).status, Status::bad_time);
    EXPECT_EQ(operate({.interval = 0}, state, {0, 1}, events).status, Status::bad_time);
    EXPECT_EQ(operate({.pellets = 0}, state, {0, 1}, events).status, Status::bad_pellet);
    EXPECT_EQ(operate({.magazine = 1, .ammo_per_shot = 2}, state, {0, 1}, events).status, Status::bad_ammunition);
    EXPECT_EQ(operate({}, state, {0, 1, {{nan}}}, events).status, Status::bad_position);
    EXPECT_EQ(state.reserve, 9U);
    EXPECT_EQ(state.next_shot, 0U);
}

TEST(Weapon, AnInstantPelletIsNotDeflectedByAStrafingShooter) {
    const Projectile pellet = *pellet_of({.speed = instant}, {.muzzle = {{}, {0, 9, 0}, {{5, 0, 0}}}}, 0);
    EXPECT_EQ(pellet.velocity, (Vec3{1, 0, 0}));
}

TEST(Weapon, APolledButtonFiresAsItsPressesDo) {
    for (const auto& [mode, expected] : {std::pair{FireMode::semi_automatic, 2U}, {FireMode::automatic, 8U}}) {
        const Weapon weapon{.mode = mode, .interval = 0.125};
        WeaponState state = initial_state(weapon);
        std::vector<WeaponEvent> events;
        std::size_t shots = 0;
        for (int tick = 0; tick < 128; ++tick) {
            const WeaponInput button{tick / 64.0, tick % 64 < 30 ? WeaponInputKind::press : WeaponInputKind::release};
            const WeaponTick played{.start = tick / 64.0, .end = (tick + 1) / 64.0, .inputs = {&button, 1}};
            Written<WeaponEvent> done;
            while ((done = operate(weapon, state, played, events)).status == Status::full) events.resize(done.needed);
            shots += done.size();
        }
        EXPECT_EQ(shots, expected);
    }
}

TEST_P(Firing, ACancelledReloadLoadsNothing) {
    const Weapon weapon{.magazine = 5, .reserve = 9, .reload_time = 1};
    expect_events(
        play(weapon,
             {{0}, {0.01, release}, {0.2, reload}, {0.7, cancel_reload}, {0.75, cancel_reload}, {0.8}, {0.81, release}},
             2),
        {{shot, 0}, {reload_started, 0.2}, {reload_cancelled, 0.7}, {shot, 0.8}});
    EXPECT_EQ(std::pair(state.loaded, state.reserve), std::pair(3U, 9U));
}

TEST_P(Firing, ACancelledReloadIsNoWayRoundABurstsPause) {
    const Weapon weapon{.mode = FireMode::burst, .burst_pause = 0.5, .magazine = 9, .reload_time = 1};
    expect_events(play(weapon, {{0}, {0.01, release}, {0.02, reload}, {0.03, cancel_reload}, {0.04}}, 0.65),
                  {{shot, 0}, {reload_started, 0.02}, {reload_cancelled, 0.03}, {shot, 0.6}});
}

TEST_P(Firing, EachPauseIsBetweenTheOldIntervalAndTheNew) {
    const auto [rate, start] = GetParam();
    Random random(1);
    Weapon weapon;
    state = {.reserve = unlimited, .held = true};
    double last = inf;
    std::pair<double, double> since_last{weapon.interval, weapon.interval};
    std::array<WeaponEvent, 8> events;
    for (int i = 0; i < 40 * rate; ++i) {
        if (random.chance(2 / rate)) weapon.interval = random.between(0.06, 0.4);
        since_last = {std::min(since_last.first, weapon.interval), std::max(since_last.second, weapon.interval)};
        for (const WeaponEvent& event : operate(weapon, state, {start + i / rate, start + (i + 1) / rate}, events)) {
            if (last < inf) {
                ASSERT_GE(event.time - last, since_last.first - 1e-8);
                ASSERT_LE(event.time - last, since_last.second + 1e-8);
            }
            last = event.time;
            since_last = {weapon.interval, weapon.interval};
        }
    }
    EXPECT_GT(state.next_shot, 100U);
}

TEST(WeaponState, IsSavedAndLoadedWhole) {
    const WeaponState state{~0U, ~1U, ~2U, ~3U, ~4U, ~5U, 1.5, -inf, 2.5, 0.25, true, false, true};
    std::array<std::uint8_t, max_weapon_state_size> room{};
    const Written<std::uint8_t> bytes = save_weapon_state(state, room);
    const auto all_of = [](const WeaponState& s) {
        return std::tie(s.loaded, s.reserve, s.next_shot, s.string_length, s.burst_left, s.beats, s.beat_start,
                        s.last_shot_time, s.reloaded_at, s.bloom, s.held, s.press_pending, s.reloading);
    };
    EXPECT_EQ(all_of(*load_weapon_state(bytes)), all_of(state));
    EXPECT_EQ(save_weapon_state(state, {}).needed, bytes.size());
    EXPECT_EQ(load_weapon_state(bytes.items.first(30)).status, Status::truncated);
    bytes[30] ^= 1;
    EXPECT_EQ(load_weapon_state(bytes).status, Status::damaged);
}

}  // namespace
}  // namespace deadeye::testing
