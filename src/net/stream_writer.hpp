#pragma once

#include "net/frames.hpp"
#include "net/stream_layout.hpp"

namespace deadeye::detail {

/// Fits each field's code order to the differences that it has lately had.
class OrderFitter {
public:
    DEADEYE_INLINE void count(std::size_t field, std::int64_t difference) {
        tallies_[field].count += difference != 0 ? 1 : 0;
        tallies_[field].bits += bits_for(static_cast<std::uint32_t>(difference < 0 ? -difference : difference));
    }
    void refit(Orders& orders);

private:
    struct Tally {
        std::uint32_t count, bits;
    };
    std::array<Tally, Field::most> tallies_;
};

/// The server's end of all the streams, in 3D.
class StreamWriter {
public:
    StreamWriter(const RowFormat& format, std::uint32_t max_clients);
    void lay_out(Arena& arena);

    Frames& frames() { return frames_; }
    Status add_client(EntityId id);
    Status remove_client(EntityId id) { return roster_.remove(id); }
    Written<std::uint8_t> write(EntityId id, std::span<std::uint8_t> bytes, const StreamPriority& priority);
    Result<double> acknowledge(EntityId id, Bytes packet);

private:
    /// One slot, as one client knows it. Valid when zeroed.
    struct Known {
        Sequence acknowledged;  ///< The newest such packet that had a row for it.
        Sequence last_sent;     ///< Likewise of all packets; 0 once the client is known to hold nothing there.
        EntityId id;            ///< That was sent then.
        float priority;         ///< Its last above 0.
        double urgency;         ///< The sum of its priorities since it was last sent.
        bool has_gone;          ///< Since `last_sent`.
    };
    struct SentPacket {
        PacketHead head;
        Frames::Number frame;
        bool is_acknowledged;
    };
    /// Valid when zeroed.
    struct Client {
        Sequence sent, acknowledged;  ///< The newest of each.
        bool is_over_budget;          ///< Its last packet left something out.
        Orders orders;
        OrderFitter fitter;
    };
    /// A client's part of each array.
    struct Stream {
        Client& client;
        Known* known;
        SentPacket* packets;
        std::uint64_t* slot_sets;  ///< For each packet, the slots that had a row and then those that were gone.
    };
    /// Something to tell the client in this packet.
    struct Candidate {
        std::uint32_t slot;
        float priority;
        double urgency;
        bool is_gone, is_sent;
    };

    [[nodiscard]] const RowFormat& format() const { return frames_.format(); }
    [[nodiscard]] std::size_t set_words() const { return (format().max_entities() + 63) / 64; }
    [[nodiscard]] Stream stream_of(std::uint32_t place) const;
    [[nodiscard]] std::uint64_t* slot_sets_of(const Stream& stream, Sequence sequence) const;
    [[nodiscard]] const SentPacket* baseline(const Stream& stream, Sequence sequence) const;
    std::span<Candidate> gather(const Stream& stream, const StreamPriority& priority);
    void write_head(CodeWriter& writer, const Stream& stream, PacketHead head) const;
    void write_record(CodeWriter& writer, const Stream& stream, const Candidate& candidate, OrderFitter& fitter) const;
    std::size_t fill(CodeWriter& writer, const Stream& stream, std::span<Candidate> candidates, std::size_t budget,
                     OrderFitter& fitter) const;
    void commit(const Stream& stream, const PacketHead& head, std::span<const Candidate> candidates) const;
    void take_acknowledged(const Stream& stream, Sequence sequence) const;

    Frames frames_;
    std::uint32_t max_clients_;
    Roster roster_;
    Client* clients_ = nullptr;
    Known* known_ = nullptr;
    SentPacket* packets_ = nullptr;
    std::uint64_t* slot_sets_ = nullptr;
    Candidate* candidates_ = nullptr;
    std::uint8_t* buffer_ = nullptr;  ///< Has room for any packet.
};

}  // namespace deadeye::detail
