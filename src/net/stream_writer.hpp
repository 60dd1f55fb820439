#pragma once

#include "net/frames.hpp"
#include "net/row_coder.hpp"

namespace deadeye::detail {

/// The server's end of all the streams, in 3D.
class StreamWriter {
public:
    StreamWriter(const RowFormat& format, std::uint32_t max_clients);
    void allocate(Arena& arena);

    Frames& frames() { return frames_; }
    Status add_client(EntityId id);
    Status remove_client(EntityId id) { return ids_.remove(id); }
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
    };
    /// A client's part of each array.
    struct Stream {
        std::size_t first_packet;  ///< Among those of all clients.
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
    /// A packet that has been coded, but not sent yet. Its odds are `OddsFor::draft`.
    struct Draft {
        RangeWriter writer;
        PacketHead baseline;  ///< Zeroed if it has none.
        PacketHead head;
        std::size_t records = 0;

        [[nodiscard]] std::size_t size() const { return StreamPrefix::size + writer.size(); }
    };
    /// Into `work_odds_`.
    struct OddsFor {
        static constexpr std::size_t draft = 0, undoing = 1, count = 2;
    };

    [[nodiscard]] const RowFormat& format() const { return frames_.format(); }
    [[nodiscard]] std::size_t set_words() const { return (format().max_entities() + 63) / 64; }
    [[nodiscard]] Stream stream_of(std::uint32_t place) const;
    [[nodiscard]] std::uint64_t* slot_sets_of(const Stream& stream, Sequence sequence) const;
    [[nodiscard]] const SentPacket* baseline(const Stream& stream, Sequence sequence) const;
    std::span<Candidate> gather(const Stream& stream, const StreamPriority& priority);
    [[nodiscard]] Draft start_draft(const Stream& stream) const;
    [[nodiscard]] Draft draft_of(const Stream& stream, std::span<Candidate> candidates, std::size_t budget) const;
    void write_record(RangeWriter& writer, const Stream& stream, const Candidate& candidate) const;
    void finish(Draft& draft, std::span<std::uint8_t> bytes) const;
    void commit(const Stream& stream, const PacketHead& head, std::span<const Candidate> candidates) const;
    void take_acknowledged(const Stream& stream, Sequence sequence) const;

    Frames frames_;
    std::uint32_t max_clients_;
    IdMap ids_;
    Client* clients_ = nullptr;
    Known* known_ = nullptr;
    SentPacket* packets_ = nullptr;
    std::uint64_t* slot_sets_ = nullptr;
    Candidate* candidates_ = nullptr;
    OddsStore sent_odds_, work_odds_;
    std::uint64_t* words_ = nullptr;  ///< Room for any draft.
};

}  // namespace deadeye::detail
