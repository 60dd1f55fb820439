#include <deque>
#include <memory>

#include "bench.hpp"

namespace deadeye::bench::stream {
namespace {

constexpr EntityId player_count = 64;
constexpr double send_interval = 1. / 30;
constexpr std::size_t packets_in_flight = 6;  // A round trip of 200 ms.

/// Players who run, swerve, jump and look about. One run is one tick: a packet of them all, for each of them.
class Match {
public:
    Match() {
        for (EntityId id = 0; id < player_count; ++id) {
            sender_.add_client(id);
            players_.push_back({id, {.position = {random_.between(-200, 200), random_.between(-200, 200)}}});
            headings_.push_back(random_.between(-3, 3));
        }
        for (int i = 0; i < 300; ++i) {
            prepare();
            stream();
        }
    }

    /// All clients have had the same packets, so the last one's acknowledgements serve for all.
    void prepare() {
        receiver_.read(std::span(packet_).first(packet_size_));
        receiver_.write_acknowledgement(acknowledgements_.emplace_back());
        if (acknowledgements_.size() > packets_in_flight) acknowledgements_.pop_front();
        time_ += send_interval;
        for (SnapshotMessage& player : players_) move(player.snapshot, headings_[player.id]);
    }

    void stream() {
        sender_.publish(time_, players_);
        for (EntityId client = 0; client < player_count; ++client) {
            sender_.read_acknowledgement(client, acknowledgements_.front());
            packet_size_ = sender_.write(client, packet_).size();
        }
    }

    void encode_one_by_one() {
        for (EntityId client = 0; client < player_count; ++client) {
            plain_size_ = 0;
            for (const SnapshotMessage& player : players_)
                plain_size_ += encode_snapshot({}, player, std::span(plain_packet_).subspan(plain_size_)).size();
        }
    }

    [[nodiscard]] bool has_arrived() {
        const Result<StreamDelivery> delivery = receiver_.read(std::span(packet_).first(packet_size_));
        return delivery && delivery->entities == player_count && for_all(player_count, [&](std::size_t i) {
                   return length(receiver_.latest(players_[i].id)->position - players_[i].snapshot.position) < 1e-3;
               });
    }

    [[nodiscard]] std::string sizes() const {
        return "A packet takes " + std::to_string(packet_size_) + " bytes, against " + std::to_string(plain_size_) +
               ".";
    }

private:
    void move(Snapshot& player, double& heading) {
        constexpr double speed = 8, jump_speed = 5, gravity = 20;
        heading += random_.between(-0.2, 0.2);
        double climb = player.velocity.value_or(Vec3{}).z - gravity * send_interval;
        if (player.position.z == 0) climb = random_.chance(0.02) ? jump_speed : 0;
        player.time = time_;
        player.velocity = {speed * std::cos(heading), speed * std::sin(heading), climb};
        player.position += *player.velocity * send_interval;
        player.position.z = std::max(player.position.z, 0.0);
        player.rotation = {0, 0, std::sin(heading / 2), std::cos(heading / 2)};
    }

    Random random_{1};
    StreamSender sender_ = *StreamSender::create();
    StreamReceiver receiver_ = *StreamReceiver::create();
    std::vector<SnapshotMessage> players_;
    std::vector<double> headings_;
    double time_ = 0;
    std::deque<std::array<std::uint8_t, acknowledgement_bytes>> acknowledgements_;
    std::array<std::uint8_t, 1200> packet_{};
    std::array<std::uint8_t, player_count * max_snapshot_bytes> plain_packet_{};
    std::size_t packet_size_ = 0, plain_size_ = 0;
};

Case encode() {
    const auto match = std::make_shared<Match>();
    return {.items = std::size_t{player_count} * player_count,
            .ours = [=] { match->stream(); },
            .baseline = [=] { match->encode_one_by_one(); },
            .check = [=] { return match->has_arrived(); },
            .before_ours = [=] { match->prepare(); },
            .remark = [=] { return match->sizes(); }};
}

const bool added = add("stream_encode", encode);

}  // namespace
}  // namespace deadeye::bench::stream
