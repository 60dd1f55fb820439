#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/callback.hpp"
#include "deadeye/codec.hpp"
#include "deadeye/tracker.hpp"

namespace deadeye {

/// What both ends of a stream must have the same. The default steps suit metres. A value is rounded to the nearest
/// step, and may be up to two billion steps from 0. Times are rounded to 1/8,192 s. Each step is from 1e-12
/// to 1e5, and one of an angle or a cycle divides its period into 2 to a billion; any other is `bad_step`.
struct StreamFormat {
    std::uint32_t max_entities = 64;  ///< At one time, up to 65,535. Their ids may be anything.
    /// Packets that are kept to build on, 2 to 1,024. They should span a round trip, or entities are sent in full.
    std::uint32_t history = 64;
    double position_step = 1. / 1024;             ///< A length.
    double velocity_step = 1. / 64;               ///< Lengths a second.
    double acceleration_step = 1. / 8;            ///< Lengths a second squared.
    double angle_step = std::numbers::pi / 2048;  ///< Radians, for `rotation`, which arrives within one step.
    double spin_step = 1. / 128;                  ///< Radians a second, for `angular_velocity`.
    std::span<const GameValue> values{};          ///< Copied. Every snapshot must then have a number for each.
};

/// What a StreamSender is created with.
struct StreamOptions {
    StreamFormat format{};           ///< The same as every receiver's.
    std::uint32_t max_clients = 64;  ///< Up to 65,535. All memory is taken at creation.
    Allocator allocator{};           ///< Where its memory comes from.
};

/// How much one client needs an entity, from 0.001 to 1,000; beyond those it counts as them. When not all fit in a
/// packet, each is sent about as often as its priority says. With 0, the client may not see it, and learns only that it
/// has gone.
using StreamPriority = Callback<double(EntityId entity)>;

/// The size of what `StreamReceiver::write_acknowledgement` writes.
inline constexpr std::size_t acknowledgement_bytes = 10;

/// The server's end of the snapshot streams to all its clients. Each packet holds what has changed since the last one
/// that its client acknowledged, so send them unreliably: loss, repeats and disorder heal by themselves.
///
/// Each tick that sends, `publish` the entities once, and `write` a packet for each client.
template <Vector V>
class BasicStreamSender {
public:
    /// Takes all the memory that the sender will use.
    static Result<BasicStreamSender> create(const StreamOptions& options = {});

    /// Starts a stream to a new StreamReceiver. The id is yours to choose, such as that of the client's player.
    /// `duplicate_id` if it is in use, and `full` beyond `max_clients`.
    Status add_client(EntityId client);
    /// Ends a client's stream. `unknown_id` if there is none.
    Status remove_client(EntityId client);

    /// Says which entities there are at `time`. One that is left out has gone.
    ///
    /// A snapshot's own time is usually `time`, and may be up to 30 s before it: to update an entity more seldom, give
    /// its last snapshot again, which costs a few bytes. `out_of_bounds` for a value that is too many steps from 0,
    /// `duplicate_id` for an id that comes twice, and `full` beyond `max_entities`.
    Status publish(double time, std::span<const BasicSnapshotMessage<V>> entities);

    /// Writes the next packet for a client, of what was last published. The size of `bytes` is its budget. Without a
    /// `priority`, all entities have 1. If not even the most urgent one fits, the status is `full`. Before
    /// anything has been published it is `empty`.
    Written<std::uint8_t> write(EntityId client, std::span<std::uint8_t> bytes, const StreamPriority& priority = {});

    /// Takes the acknowledgement in a packet from a client, and passes over its other messages. It gives the time of
    /// the newest snapshots that the client had then, for `Referee::note_round_trip`; or `empty`, if the packet
    /// acknowledges nothing within the history.
    Result<double> read_acknowledgement(EntityId client, std::span<const std::uint8_t> packet);

private:
    friend struct detail::ForBindings;
    static Result<BasicStreamSender> create_as(bool is_flat, const StreamOptions& options);

    detail::Block memory_;
};
using StreamSender = BasicStreamSender<Vec3>;
using StreamSender2 = BasicStreamSender<Vec2>;

/// What came of a packet that was read.
struct StreamDelivery {
    double time = 0;             ///< The sender's time, in seconds, that it was published with.
    std::uint32_t entities = 0;  ///< The snapshots passed on. None for a repeat of a packet that came in order.
    /// The tracker's first refusal of one of them, such as `full`. The stream has taken the packet all the same.
    Status tracker_status = Status::ok;
};

/// A client's end of a snapshot stream. Make a new one for each connection.
template <Vector V>
class BasicStreamReceiver {
public:
    /// Takes all the memory that the receiver will use. The format must be the sender's.
    static Result<BasicStreamReceiver> create(const StreamFormat& format = {}, const Allocator& allocator = {});

    /// Reads the stream's message in a packet that arrived at local time `arrival`, and passes over its other messages.
    /// The tracker gets each snapshot, and retires each entity that has gone.
    ///
    /// It is safe on any bytes, and a packet that is refused changes nothing. `empty` if it has no such message.
    /// `missing_baseline` for one that was overtaken by too many others, which does no harm. `wrong_format` if the
    /// sender has another StreamFormat.
    Result<StreamDelivery> read(std::span<const std::uint8_t> packet, double arrival, BasicTracker<V>& tracker);
    /// Reads a packet as the other `read` does, with no tracker. `entities` and `latest` then give what it held.
    Result<StreamDelivery> read(std::span<const std::uint8_t> packet);

    /// Writes what has arrived, for `StreamSender::read_acknowledgement`. Put it in every packet to the server.
    Written<std::uint8_t> write_acknowledgement(std::span<std::uint8_t> bytes) const;

    /// The ids of the entities that there are, as of the newest packet. `full` if they do not fit.
    Written<EntityId> entities(std::span<EntityId> ids) const;
    /// The newest snapshot of an entity, or `unknown_id`. Its `values` refer to the caller's, and `full` means that
    /// those are too few.
    Result<BasicSnapshot<V>> latest(EntityId id, std::span<double> values = {}) const;

private:
    friend struct detail::ForBindings;
    static Result<BasicStreamReceiver> create_as(bool is_flat, const StreamFormat& format, const Allocator& allocator);

    detail::Block memory_;
};
using StreamReceiver = BasicStreamReceiver<Vec3>;
using StreamReceiver2 = BasicStreamReceiver<Vec2>;

}  // namespace deadeye
