#include <map>
#include <set>

#include "math/quat.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

const std::array<GameValue, 4> game_values{{{.kind = ValueKind::number, .step = 0.25},
                                            {.kind = ValueKind::angle, .step = 1, .period = 360},
                                            {.kind = ValueKind::cycle, .step = 1. / 64, .period = 2},
                                            {.kind = ValueKind::state}}};
const StreamFormat format{.max_entities = 40, .history = 16, .values = game_values};
constexpr EntityId client = 9;

/// A snapshot that owns its values.
struct Entity {
    Snapshot snapshot;
    std::array<double, 4> values{};
};
using Entities = std::map<EntityId, Entity>;

Vec3 rounded(const Vec3& v, double step) {
    return Vec3{std::nearbyint(v.x / step), std::nearbyint(v.y / step), std::nearbyint(v.z / step)} * step;
}

std::optional<Vec3> rounded(const std::optional<Vec3>& v, double step) {
    return v ? std::optional(rounded(*v, step)) : std::nullopt;
}

void expect_rounded(const Snapshot& got, const Entity& entity) {
    const Snapshot& sent = entity.snapshot;
    ASSERT_EQ(got.time, std::nearbyint(sent.time * 8192) / 8192);
    ASSERT_EQ(got.position, rounded(sent.position, format.position_step));
    ASSERT_EQ(got.velocity, rounded(sent.velocity, format.velocity_step));
    ASSERT_EQ(got.acceleration, rounded(sent.acceleration, format.acceleration_step));
    ASSERT_EQ(got.angular_velocity, rounded(sent.angular_velocity, format.spin_step));
    ASSERT_EQ(got.rotation.has_value(), sent.rotation.has_value());
    ASSERT_LE(length(detail::turn_between(got.rotation.value_or(Quat{}), sent.rotation.value_or(Quat{}))),
              format.angle_step);
    ASSERT_EQ(std::pair(got.epoch, got.group), std::pair(sent.epoch, sent.group));
    ASSERT_EQ(got.values[0], std::nearbyint(entity.values[0] * 4) / 4);
    ASSERT_EQ(std::remainder(got.values[1] - std::nearbyint(entity.values[1]), 360), 0);
    ASSERT_LE(std::abs(got.values[1]), 180);
    ASSERT_EQ(got.values[2], std::fmod(std::nearbyint(entity.values[2] * 64) / 64, 2));
    ASSERT_EQ(got.values[3], entity.values[3]);
}

class Stream : public ::testing::Test {
protected:
    Stream() { sender.add_client(client); }

    /// Everything that an entity can do, at random.
    void stir() {
        time += random.chance(0.9) ? 0.05 : random.between(0, 0.2);
        std::erase_if(entities, [&](const auto&) { return random.chance(0.02); });
        while (entities.size() < format.max_entities && random.chance(0.5))
            entities[random.chance(0.5) ? random.below(50) : 0xFFFFFFFF - random.below(9)].snapshot.time = time;
        for (auto& [id, entity] : entities) {
            Snapshot& s = entity.snapshot;
            if (random.chance(0.2)) continue;
            s.time = time - (random.chance(0.1) ? random.between(0, 0.04) : 0);
            if (random.chance(0.2)) continue;
            s.position = random.chance(0.02) ? random.in_box(2e6) : s.position + random.in_box(0.5);
            for (auto* const rate : {&s.velocity, &s.acceleration, &s.angular_velocity})
                *rate = random.chance(0.2) ? std::nullopt : std::optional(random.in_box(random.below(3) * 9.0));
            s.rotation = random.chance(0.3) ? std::nullopt : std::optional(detail::rotation_by(random.in_box(4)));
            if (random.chance(0.05)) s.epoch = s.epoch * 77 + 1;
            if (random.chance(0.05)) s.group = static_cast<std::uint8_t>(random.below(max_groups));
            entity.values = {random.normal() * 99, random.between(-999, 999), random.between(0, 9),
                             random.below(4) - 1.0};
        }
    }

    void stand(EntityId count) {
        time += 0.05;
        for (EntityId id = 0; id < count; ++id) entities[id].snapshot = {time, random.in_box(50)};
    }

    Status publish() {
        std::vector<SnapshotMessage> messages;
        for (const auto& [id, entity] : entities) {
            messages.push_back({id, entity.snapshot});
            messages.back().snapshot.values = entity.values;
        }
        return sender.publish(time, messages);
    }

    Bytes next_packet(std::size_t budget = 4000, const StreamPriority& priority = {}) {
        EXPECT_OK(publish());
        Bytes room(budget);
        const Written<std::uint8_t> packet = sender.write(client, room, priority);
        EXPECT_OK(packet.status);
        return {packet.begin(), packet.end()};
    }

    [[nodiscard]] Bytes acknowledgement() const {
        Bytes bytes(acknowledgement_bytes);
        EXPECT_EQ(receiver.write_acknowledgement(bytes).size(), acknowledgement_bytes);
        return bytes;
    }

    /// One packet there, and its acknowledgement back.
    std::size_t exchange(std::size_t budget = 4000, const StreamPriority& priority = {}) {
        const Bytes packet = next_packet(budget, priority);
        EXPECT_OK(receiver.read(packet).status);
        EXPECT_OK(sender.read_acknowledgement(client, acknowledgement()).status);
        return packet.size();
    }

    [[nodiscard]] std::set<EntityId> held() const {
        std::array<EntityId, 40> room{};
        const Written<EntityId> ids = receiver.entities(room);
        return {ids.begin(), ids.end()};
    }

    void expect_held(const Entities& expected) const {
        ASSERT_EQ(held().size(), expected.size());
        std::array<double, 4> values{};
        for (const auto& [id, entity] : expected) {
            const Result<Snapshot> got = receiver.latest(id, values);
            ASSERT_OK(got.status);
            ASSERT_NO_FATAL_FAILURE(expect_rounded(*got, entity));
        }
    }

    Random random{1};
    StreamSender sender = *StreamSender::create({.format = format, .max_clients = 2});
    StreamReceiver receiver = *StreamReceiver::create(format);
    Entities entities;
    double time = 1e6;
};

/// Loses, repeats and reorders, in spells that range from perfect to silent.
class BadLink {
public:
    void send(Random& random, int tick, const Bytes& packet, int sent_at) {
        if (random.chance(0.02)) {
            loss_ = std::array{0.0, 0.05, 0.5, 1.0}[static_cast<std::size_t>(random.below(4))];
            jitter_ = std::array{1, 4, 40}[static_cast<std::size_t>(random.below(3))];
        }
        for (int copies = random.chance(0.1) ? 2 : 1; copies > 0; --copies) {
            if (!random.chance(loss_)) flying_.insert({tick + random.below(jitter_), {packet, sent_at}});
        }
    }
    template <class Take>
    void deliver(int tick, const Take& take) {
        for (; !flying_.empty() && flying_.begin()->first <= tick; flying_.erase(flying_.begin()))
            take(flying_.begin()->second.first, flying_.begin()->second.second);
    }

private:
    double loss_ = 0;
    int jitter_ = 1;
    std::multimap<int, std::pair<Bytes, int>> flying_;
};

TEST_F(Stream, WhateverTheLinkDoesEachNewestPacketLeavesExactlyTheServersValues) {
    BadLink down, up;
    std::map<int, Entities> published;
    int newest = -1, checked = 0;
    for (int tick = 0; tick < quick_or_full(3000, 100'000) && !HasFailure(); ++tick) {
        stir();
        published[tick] = entities;
        published.erase(tick - 50);
        down.send(random, tick, next_packet(), tick);
        down.deliver(tick, [&](const Bytes& packet, int sent_at) {
            const Status status = receiver.read(packet).status;
            if (sent_at > newest) {
                ASSERT_OK(status);
                newest = sent_at;
            }
            ASSERT_TRUE(status == Status::ok || status == Status::missing_baseline) << status;
            if (!published.contains(newest)) return;
            expect_held(published[newest]);
            ++checked;
        });
        up.send(random, tick, acknowledgement(), tick);
        up.deliver(tick, [&](const Bytes& packet, int) { sender.read_acknowledgement(client, packet); });
    }
    EXPECT_GT(checked, 1000);
}

TEST_F(Stream, WithATightBudgetAndHiddenEntitiesItHealsOnceTheLinkDoes) {
    std::set<EntityId> hidden;
    const auto priority = [&](EntityId id) { return hidden.contains(id) ? 0.0 : 1 + id % 5; };
    for (int round = 0; round < quick_or_full(25, 1000) && !HasFailure(); ++round) {
        BadLink down, up;
        for (int tick = 0; tick < 120; ++tick) {
            stir();
            if (const EntityId id = random.below(50); hidden.erase(id) == 0 && random.chance(0.3)) hidden.insert(id);
            down.send(random, tick, next_packet(90 + random.below(300), priority), tick);
            down.deliver(tick, [&](const Bytes& packet, int) { receiver.read(packet); });
            up.send(random, tick, acknowledgement(), tick);
            up.deliver(tick, [&](const Bytes& packet, int) { sender.read_acknowledgement(client, packet); });
        }
        for (int tick = 0; tick < 40; ++tick) exchange(200, priority);
        Entities visible = entities;
        std::erase_if(visible, [&](const auto& entry) { return hidden.contains(entry.first); });
        expect_held(visible);
    }
}

TEST_F(Stream, TheBudgetIsSpentByPriorityAndNothingStarves) {
    const auto priority = [](EntityId id) { return id == 0 ? 0.02 : id < 20 ? 1 : 3; };
    std::map<EntityId, double> updates;
    std::array<double, 4> values{};
    std::size_t bytes = 0;
    for (int tick = 0; tick < 2000; ++tick) {
        stand(40);
        bytes += exchange(60, priority);
        for (const EntityId id : held()) updates[id] += std::abs(receiver.latest(id, values)->time - time) < 0.001;
    }
    EXPECT_GT(bytes, 2000U * 50);
    EXPECT_NEAR(updates[30] / updates[10], 3, 0.7);
    EXPECT_NEAR(updates[10] / updates[0], 50, 20);
}

TEST_F(Stream, ABudgetTooSmallForAnyEntitySaysWhatItTakes) {
    stand(3);
    ASSERT_OK(publish());
    Bytes room(12);
    const Written<std::uint8_t> refused = sender.write(client, room);
    ASSERT_EQ(refused.status, Status::full);
    exchange(refused.needed);
    EXPECT_EQ(held().size(), 1U);
}

TEST_F(Stream, WhatAClientMayNotSeeLeavesNoTraceInItsPackets) {
    StreamSender twin = *StreamSender::create({.format = format});
    twin.add_client(client);
    const auto only_first = [](EntityId id) { return id == 0 ? 1.0 : 0.0; };
    for (int tick = 0; tick < 20; ++tick) {
        stand(5);
        const Bytes packet = next_packet(400, only_first);
        SnapshotMessage alone{0, entities[0].snapshot};
        alone.snapshot.values = entities[0].values;
        twin.publish(time, {&alone, 1});
        Bytes room(400);
        ASSERT_TRUE(std::ranges::equal(twin.write(client, room), packet));
    }
}

TEST_F(Stream, WhatStandsStillCostsNextToNothing) {
    stand(40);
    for (int tick = 0; tick < 30; ++tick) {
        time += 0.05;
        exchange();
    }
    time += 0.05;
    EXPECT_LE(exchange(), 8U);
    expect_held(entities);
}

TEST_F(Stream, ARefusedPacketChangesNothing) {
    int refused = 0;
    for (int tick = 0; tick < 60; ++tick) {
        const Entities before = entities;
        const Bytes acknowledged = acknowledgement();
        stir();
        const Bytes packet = next_packet();
        for (std::size_t size = 1; size <= packet.size(); size += 1 + size / 16) {
            Bytes spoilt(packet.begin(), packet.begin() + static_cast<std::ptrdiff_t>(size));
            if (size == packet.size()) spoilt.push_back(0);
            ASSERT_FALSE(receiver.read(spoilt));
            ++refused;
        }
        ASSERT_NO_FATAL_FAILURE(expect_held(before));
        ASSERT_EQ(acknowledgement(), acknowledged);
        ASSERT_OK(receiver.read(packet).status);
        sender.read_acknowledgement(client, acknowledgement());
    }
    EXPECT_GT(refused, 1000);
}

TEST_F(Stream, ARefusedPublicationChangesNothing) {
    stand(3);
    exchange();
    const Entities sound = entities;
    const auto refusal = [&](const auto& spoil) {
        entities.erase(0);
        spoil(entities[2]);
        const Status status = publish();
        entities = sound;
        return status;
    };
    EXPECT_EQ(refusal([](Entity& e) { e.snapshot.position.x = nan; }), Status::bad_position);
    EXPECT_EQ(refusal([](Entity& e) { e.snapshot.position.x = 3e6; }), Status::out_of_bounds);
    EXPECT_EQ(refusal([](Entity& e) { e.snapshot.time += 1; }), Status::bad_time);
    EXPECT_EQ(refusal([](Entity& e) { e.snapshot.time -= 31; }), Status::bad_time);
    EXPECT_EQ(refusal([](Entity& e) { e.snapshot.group = max_groups; }), Status::bad_group);
    EXPECT_EQ(refusal([](Entity& e) { e.values[1] = inf; }), Status::bad_game_value);
    EXPECT_EQ(refusal([](Entity& e) { e.values[3] = 0.5; }), Status::bad_game_value);
    const SnapshotMessage one{4, {.time = time, .values = entities[0].values}};
    EXPECT_EQ(sender.publish(time, std::array{one, one}), Status::duplicate_id);
    EXPECT_EQ(sender.publish(time, std::vector(41, one)), Status::full);

    Bytes room(400);
    ASSERT_OK(receiver.read(sender.write(client, room)).status);
    expect_held(sound);
}

TEST_F(Stream, MistakesInSettingUpAreNamed) {
    Bytes room(400);
    EXPECT_EQ(sender.write(client, room).status, Status::empty);
    EXPECT_EQ(sender.write(client + 1, room).status, Status::unknown_id);
    EXPECT_EQ(sender.add_client(client), Status::duplicate_id);
    EXPECT_OK(sender.add_client(1));
    EXPECT_EQ(sender.add_client(2), Status::full);
    EXPECT_EQ(StreamSender::create({.format = {.position_step = 0}}).status, Status::bad_step);
    EXPECT_EQ(StreamReceiver::create({.history = 1}).status, Status::bad_capacity);
    EXPECT_EQ(StreamReceiver().read(room).status, Status::not_created);

    stand(3);
    EXPECT_EQ(StreamReceiver::create()->read(next_packet()).status, Status::wrong_format);
    exchange();
    const Bytes stale = acknowledgement();
    ASSERT_OK(sender.remove_client(client));
    ASSERT_OK(sender.add_client(client));
    EXPECT_EQ(sender.read_acknowledgement(client, stale).status, Status::malformed);
    receiver = *StreamReceiver::create(format);
    exchange();
    expect_held(entities);
}

TEST_F(Stream, ATrackerShowsWhatLeavesUntilItsMomentHasBeenShown) {
    Tracker tracker = *Tracker::create({.values = game_values});
    const double start = time, leaves = start + 2.05;
    for (int tick = 1; tick < 60; ++tick) {
        time = start + tick * 0.05;
        entities[1] = {{time, {time - start}, Vec3{1}}, {time - start}};
        if (time > leaves - 0.01) entities.clear();
        const Result<StreamDelivery> delivery = receiver.read(next_packet(), time + 0.1, tracker);
        ASSERT_OK(delivery.status);
        ASSERT_OK(delivery->tracker_status);
        tracker.advance(time + 0.1);
        const double shown = tracker.clock().shown_time;
        const Result<View> view = tracker.delayed(1);
        if (tick < 20) continue;
        ASSERT_EQ(view && !view->absent, shown < leaves) << shown - start;
        if (shown < leaves) {
            EXPECT_NEAR(view->position.x, shown - start, 1e-3);
        }
    }
    EXPECT_EQ(tracker.size(), 0U);
}

TEST_F(Stream, WhatIsSeldomUpdatedIsShownAgainAfterBeingHidden) {
    for (const int hidden_ticks : {1, 20}) {
        Tracker tracker = *Tracker::create({.values = game_values});
        entities[1] = {{time, {4}}, {}};
        for (int tick = 0; tick < 60; ++tick) {
            time += 0.05;
            entities[2] = {{time}, {}};
            const bool is_hidden = tick >= 20 && tick < 20 + hidden_ticks;
            const auto priority = [&](EntityId id) { return id == 1 && is_hidden ? 0.0 : 1.0; };
            ASSERT_OK(receiver.read(next_packet(1200, priority), time + 0.1, tracker).status);
            tracker.advance(time + 0.1);
            ASSERT_EQ(tracker.present(1) && !tracker.present(1)->absent, !is_hidden) << tick;
            if (tick >= 10 && hidden_ticks == 1) {
                ASSERT_FALSE(tracker.delayed(1)->absent) << tick;
            }
        }
        EXPECT_EQ(tracker.delayed(1)->position, Vec3{4});
        EXPECT_FALSE(tracker.delayed(1)->absent);
    }
}

TEST(Stream2, CarriesAnAngleAndASpin) {
    StreamSender2 sender = *StreamSender2::create();
    StreamReceiver2 receiver = *StreamReceiver2::create();
    sender.add_client(0);
    std::array<std::uint8_t, 100> room{};
    for (int tick = 0; tick < 100; ++tick) {
        const double time = tick / 16.0;
        const SnapshotMessage2 sent{3, {time, {time, -2}, Vec2{1, 0}, Vec2{0, 4}, 5 * time, 5.0}};
        sender.publish(time, {&sent, 1});
        ASSERT_OK(receiver.read(sender.write(0, room)).status);
        sender.read_acknowledgement(0, receiver.write_acknowledgement(room));
        const Snapshot2 got = *receiver.latest(3);
        ASSERT_EQ(got.position, sent.snapshot.position);
        ASSERT_EQ(got.acceleration, sent.snapshot.acceleration);
        ASSERT_EQ(got.angular_velocity, 5);
        ASSERT_NEAR(std::remainder(got.rotation.value_or(nan) - 5 * time, 2 * pi), 0, pi / 4096);
    }
}

}  // namespace
}  // namespace deadeye::testing
