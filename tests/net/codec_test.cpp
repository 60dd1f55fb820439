#include "math/quat.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

const std::array<Vec2, 2> pattern_points{{{0.5, 0}, {0, -1}}};
const std::array weapons{Weapon{.pellets = 12}, Weapon{.mode = FireMode::burst,
                                                       .magazine = 30,
                                                       .spread = {Pattern::fixed, 0.1, 0.2, pattern_points},
                                                       .recoil = pattern_points}};
const Protocol protocol{.start_time = 1e9, .seed = 7, .weapons = weapons};

TEST(Codec, SnapshotsKeepTheirStatedPrecision) {
    Random random(1);
    std::array<std::uint8_t, max_snapshot_bytes> bytes{};
    for (std::uint32_t i = 0; i < 5000; ++i) {
        const Vec3 velocity = i % 9 ? random.in_box(256) : Vec3{};
        const Quat rotation = detail::rotation_by(random.in_box(4));
        Snapshot sent{
            .time = 1e9 + random.between(0, 1e8), .position = random.in_box(4096), .velocity = velocity, .epoch = i};
        ASSERT_EQ(encode_snapshot(protocol, {i, sent}, bytes).size(), 24U);
        sent.rotation = rotation, sent.acceleration = sent.angular_velocity = random.in_box(100);
        ASSERT_EQ(encode_snapshot(protocol, {i, sent}, bytes).size(), max_snapshot_bytes);
        const auto [id, got] = *decode_snapshot(protocol, bytes);
        ASSERT_EQ(id, i);
        ASSERT_EQ(got.epoch, i % 1024);
        ASSERT_NEAR(got.time, sent.time, 0.5 / 8192 + 1e-6);
        ASSERT_LE(detail::max_norm(got.position - sent.position), 8192 / 33'554'428.0);
        ASSERT_LE(detail::max_norm(got.velocity.value_or(Vec3{nan}) - velocity), i % 9 ? 256 / 65'534.0 : 0);
        ASSERT_LE(length(detail::turn_between(got.rotation.value_or(Quat{}), rotation)), 0.01 * degree);
    }
}

TEST(Codec, AWholeBlastFitsFortyBytesAndKeepsItsAim) {
    Random random(2);
    std::array<std::uint8_t, shot_bytes> bytes{};
    for (std::uint32_t i = 0; i < 5000; ++i) {
        const Facing facing{i % 7 ? random.direction() : Vec3{0, 0, i % 2 ? 1.0 : -1.0}, random.direction(),
                            random.direction()};
        const WeaponEvent shot{.time = 1e9 + i,
                               .muzzle = {random.in_box(999), random.in_box(9), facing},
                               .half_angle = random.between(0, 0.2),
                               .shot = i << 19U,
                               .owner = i * 999,
                               .slot = 3};
        ASSERT_EQ(encode_shot(protocol, {1, shot, 0.25}, bytes).size(), 40U);
        const ShotMessage got = *decode_shot(protocol, bytes);
        const Facing sent = *unit_axes(facing), &axes = got.event.muzzle.facing;
        ASSERT_TRUE(near(axes.forward, sent.forward, 5e-6));
        ASSERT_TRUE(near(axes.up, sent.up, 0.36 * degree) && near(axes.right, sent.right, 0.36 * degree));
        ASSERT_NEAR(got.event.half_angle, shot.half_angle, 1.3e-5);
        ASSERT_NEAR(got.view_delay, 0.25, 2.5e-4);
        ASSERT_EQ(pellet_of(protocol.weapons[1], got.event, 0)->label,
                  (Label{.owner = shot.owner, .shot = shot.shot, .slot = 3}));
    }
    ASSERT_OK(encode_shot<Vec2>(protocol, {0, {.time = 1e9, .muzzle = {.facing = {{3, 4}}}}}, bytes).status);
    EXPECT_TRUE(
        near(pellet_of(protocol.weapons[0], decode_shot<Vec2>(protocol, bytes)->event, 0)->velocity, {60, 80}, 1e-3));
}

TEST(Codec, AHandshakeCarriesEverythingAndRefusesNewerVersions) {
    std::vector<std::uint8_t> bytes(encode_handshake(protocol, {}).needed), again(bytes.size());
    ASSERT_OK(encode_handshake(protocol, bytes).status);
    std::array<Weapon, 2> room;
    std::array<Vec2, 4> point_room;
    EXPECT_EQ(decode_handshake(bytes, room, std::span(point_room).first(3)).status, Status::full);
    EXPECT_EQ(room[0].pellets, 1U);
    ASSERT_OK(encode_handshake(*decode_handshake(bytes, room, point_room), again).status);
    EXPECT_EQ(again, bytes);
    EXPECT_EQ(room[1].recoil[1], pattern_points[1]);
    for (std::size_t size = 0; size < bytes.size(); ++size)
        ASSERT_EQ(decode_handshake(std::span(bytes).first(size), room, point_room).status, Status::truncated);
    ++bytes[6];
    EXPECT_EQ(decode_handshake(bytes, room, point_room).status, Status::wrong_version);
}

TEST(Codec, AHandshakeFromAnOlderSimulationOpensAndSaysSo) {
    std::vector<std::uint8_t> bytes(encode_handshake(protocol, {}).needed);
    ASSERT_OK(encode_handshake(protocol, bytes).status);
    std::array<Weapon, 2> room;
    std::array<Vec2, 4> point_room;
    EXPECT_EQ(decode_handshake(bytes, room, point_room)->sender_simulation, simulation_version);
    bytes[6] = 1;
    const Result<Protocol> older = decode_handshake(bytes, room, point_room);
    ASSERT_OK(older.status);
    EXPECT_EQ(older->sender_simulation, 1);
    EXPECT_EQ(older->seed, protocol.seed);
}

TEST(Codec, TheLastTimeIsCarriedAndTheNextIsRefused) {
    constexpr double step = 1. / 8192;
    const double last = protocol.start_time + (0x1p40 - 1) * step;
    std::array<std::uint8_t, 64> bytes{};
    EXPECT_EQ(decode_shot(protocol, encode_shot(protocol, {0, {.time = last}}, bytes))->event.time, last);
    EXPECT_EQ(encode_shot(protocol, {0, {.time = last + step}}, bytes).status, Status::out_of_bounds);
}

TEST(Codec, WhatCannotBeCarriedOrReadGivesAStatus) {
    std::array<std::uint8_t, 64> bytes{};
    EXPECT_EQ(encode_snapshot(protocol, {0, {1e9, {5000}}}, bytes).status, Status::out_of_bounds);
    EXPECT_EQ(encode_snapshot(protocol, {70'000, {1e9}}, bytes).status, Status::out_of_bounds);
    EXPECT_EQ(encode_snapshot(protocol, {0, {0}}, bytes).status, Status::out_of_bounds);
    EXPECT_EQ(encode_shot(protocol, {2, {.time = 1e9}}, bytes).status, Status::out_of_bounds);
    EXPECT_EQ(encode_shot(protocol, {0, {.time = 1e9}}, std::span(bytes).first(39)).status, Status::full);
    EXPECT_EQ(bytes, decltype(bytes){});
    ASSERT_OK(encode_shot(protocol, {0, {.time = 1e9}}, bytes).status);
    EXPECT_EQ(decode_snapshot(protocol, bytes).status, Status::malformed);
    EXPECT_EQ(decode_shot(protocol, std::span(bytes).first(39)).status, Status::truncated);
}

TEST(Codec, APacketOfMixedMessagesIsSplitWhereTheyWereJoined) {
    std::vector<std::uint8_t> packet;
    std::vector<MessageHeader> sent;
    std::array<std::uint8_t, 1024> bytes{};
    const auto append = [&](MessageKind kind, const Written<std::uint8_t>& message) {
        ASSERT_OK(message.status);
        packet.insert(packet.end(), message.begin(), message.end());
        sent.push_back({kind, message.size()});
    };
    append(MessageKind::handshake, encode_handshake(protocol, bytes));
    for (unsigned parts = 0; parts < 16; ++parts) {
        Snapshot snapshot{.time = 1e9, .epoch = 1023};
        if (parts & 1U) snapshot.velocity.emplace();
        if (parts & 2U) snapshot.acceleration.emplace();
        if (parts & 4U) snapshot.rotation.emplace();
        if (parts & 8U) snapshot.angular_velocity.emplace();
        append(MessageKind::snapshot, encode_snapshot(protocol, {parts, snapshot}, bytes));
        append(MessageKind::shot, encode_shot(protocol, {1, {.time = 1e9}}, bytes));
    }
    std::span<const std::uint8_t> rest = packet;
    for (const auto& [kind, size] : sent) {
        ASSERT_EQ(peek_message(rest)->kind, kind);
        ASSERT_EQ(peek_message(rest)->size, size);
        EXPECT_EQ(peek_message(rest.first(size - 1)).status, Status::truncated);
        rest = rest.subspan(size);
    }
    EXPECT_EQ(peek_message(rest).status, Status::truncated);
    bytes[0] = 3;
    EXPECT_EQ(peek_message(bytes).status, Status::malformed);
}

TEST(Codec, ADecodedShotSpreadsByTheProtocolsSeed) {
    const Weapon weapon{.seed = 6};
    std::array<std::uint8_t, shot_bytes> bytes{};
    const Protocol seeded{.seed = 3, .weapons = {&weapon, 1}};
    ASSERT_OK(encode_shot(seeded, {.event = {.half_angle = 0.1, .seed = 77}}, bytes).status);
    WeaponEvent shot = decode_shot(seeded, bytes)->event;
    const Vec3 velocity = pellet_of(weapon, shot, 0)->velocity;
    shot.seed = 0;
    EXPECT_NE(pellet_of(weapon, shot, 0)->velocity, velocity);
    EXPECT_EQ(pellet_of({.seed = 6U ^ 3U}, shot, 0)->velocity, velocity);
}

}  // namespace
}  // namespace deadeye::testing
