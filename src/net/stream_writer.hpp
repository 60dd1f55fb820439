#pragma once

#include "net/published_rows.hpp"
#include "net/row_coder.hpp"

namespace deadeye::detail {

/// The server's end of all the streams, in 3D. Its calls do as those of `BasicStreamSender` document.
class StreamWriter {
public:
    StreamWriter(const RowFormat& format, std::uint32_t max_clients);
    void allocate(Arena& arena);

    PublishedRows& published() { return published_; }
    Status add_client(EntityId id);
    Status remove_client(EntityId id) { return client_ids_.remove(id); }
    Written<std::uint8_t> write(EntityId id, std::span<std::uint8_t> bytes, const StreamPriority& priority);
    Result<double> read_acknowledgement(EntityId id, Bytes packet);

private:
    /// What one client has been told of one slot. Valid when zeroed.
    struct SlotState {
        Sequence acknowledged;  ///< The newest acknowledged packet that had a row for it.
        Sequence last_sent;    ///< The newest packet that had one, or 0 once the client is known to hold nothing there.
        EntityId id;           ///< Whose row that was.
        float priority;        ///< Its last priority above 0, which its removal is sent with.
        double urgency;        ///< The sum of its priorities since it was last sent.
        bool is_removal_sent;  ///< Since `last_sent`.
    };
    struct SentPacket {
        PacketHeader header;
        PublishedRows::Generation generation;  ///< Of the rows that it held.
        bool is_acknowledged;
    };
    /// Valid when zeroed.
    struct Client {
        Sequence last_sent;
        Sequence last_acknowledged;
        bool is_over_budget;  ///< Its last packet left something out.
    };
    /// One client's slice of each array.
    struct ClientStream {
        std::size_t first_packet;  ///< Among those of all clients.
        Client& client;
        SlotState* slots;
        SentPacket* packets;       ///< A ring, by sequence.
        std::uint64_t* slot_sets;  ///< Two bit sets for each packet: the slots that had a row, then those removed.
    };
    /// Something to tell the client in this packet.
    struct Candidate {
        std::uint32_t slot;
        float priority;
        double urgency;
        bool is_removal;
        bool is_sent;  ///< It fitted in the last draft.
    };
    /// A packet that has been coded, but not sent yet. Its probabilities are `ScratchCdfs::draft`.
    struct Draft {
        RangeWriter writer;
        PacketHeader baseline;  ///< Zeroed if it has none.
        PacketHeader header;
        std::size_t records = 0;

        [[nodiscard]] std::size_t size() const { return StreamPrefix::size + writer.size(); }
    };
    /// Indexes into `scratch_cdfs_`.
    struct ScratchCdfs {
        static constexpr std::size_t draft = 0;
        static constexpr std::size_t checkpoint = 1;  ///< To go back to if a record does not fit.
        static constexpr std::size_t count = 2;
    };

    [[nodiscard]] const RowFormat& format() const { return published_.format(); }
    /// The words in a bit set of slots.
    [[nodiscard]] std::size_t set_words() const { return (format().max_entities() + 63) / 64; }
    [[nodiscard]] std::size_t ring_index(Sequence sequence) const { return sequence % format().history(); }
    [[nodiscard]] ClientStream stream_of(std::uint32_t client_index) const;
    [[nodiscard]] std::uint64_t* slot_sets_of(const ClientStream& stream, Sequence sequence) const;
    [[nodiscard]] const SentPacket* usable_baseline(const ClientStream& stream, Sequence sequence) const;
    std::span<Candidate> gather_candidates(const ClientStream& stream, const StreamPriority& priority);
    [[nodiscard]] Draft start_draft(const ClientStream& stream) const;
    [[nodiscard]] Draft draft_of(const ClientStream& stream, std::span<Candidate> candidates, std::size_t budget) const;
    void write_record(RangeWriter& writer, const ClientStream& stream, const Candidate& candidate) const;
    void finish(Draft& draft, std::span<std::uint8_t> bytes) const;
    void commit(const ClientStream& stream, const PacketHeader& header, std::span<const Candidate> candidates) const;
    void mark_acknowledged(const ClientStream& stream, Sequence sequence) const;

    PublishedRows published_;
    std::uint32_t max_clients_;
    IdMap client_ids_;
    Client* clients_ = nullptr;
    SlotState* slots_ = nullptr;
    SentPacket* packets_ = nullptr;
    std::uint64_t* slot_sets_ = nullptr;
    Candidate* candidates_ = nullptr;
    CdfStore sent_cdfs_;  ///< As each sent packet left them.
    CdfStore scratch_cdfs_;
    std::uint64_t* draft_buffer_ = nullptr;  ///< Large enough for any draft.
};

}  // namespace deadeye::detail
