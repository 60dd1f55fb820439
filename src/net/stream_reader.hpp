#pragma once

#include "net/row_coder.hpp"
#include "track/id_map.hpp"

namespace deadeye::detail {

/// Is told what a packet held, once all of it is known to be sound. Times are the seconds that it was published with.
struct StreamListener {
    FunctionRef<void(double time)> on_packet;
    FunctionRef<void(EntityId, const Snapshot&)> on_added;  ///< Before the snapshot of one that was not there.
    FunctionRef<void(EntityId, const Snapshot&)> on_snapshot;
    FunctionRef<void(EntityId, double time)> on_removed;
};

/// A client's end of a stream, in 3D. Its calls do as those of `BasicStreamReceiver` document.
class StreamReader {
public:
    explicit StreamReader(const RowFormat& format);
    void allocate(Arena& arena);

    Result<StreamDelivery> read(Bytes packet, const StreamListener& listener);
    [[nodiscard]] Written<std::uint8_t> write_acknowledgement(std::span<std::uint8_t> bytes) const;
    [[nodiscard]] Written<EntityId> entities(std::span<EntityId> ids) const;
    [[nodiscard]] Result<Snapshot> latest(EntityId id, std::span<double> values) const;

private:
    /// One entity of the packet that is being read. Its row is in `incoming_rows_`, at the same index.
    struct Record {
        std::uint32_t slot;
        bool is_removal;
        bool is_new;                       ///< The slot did not hold this entity before.
        std::optional<EntityId> replaced;  ///< The entity that it has taken out of the slot.
    };
    struct CurrentSlot {
        bool is_used;
        std::int64_t time;  ///< Of the packet that its row came in, in time steps.
    };

    [[nodiscard]] Result<PacketHeader> find_baseline(Bytes message) const;
    Result<std::span<Record>> read_records(RangeReader& reader, const PacketHeader& baseline, PacketHeader& header);
    Status read_row(RangeReader& reader, const RecordHeader& record_header, std::uint32_t slot, Sequence baseline,
                    std::int64_t time, Row row) const;
    void apply(const PacketHeader& header, std::span<Record> records);
    void clear_slot(std::uint32_t slot);
    [[nodiscard]] const PacketHeader* kept_header(Sequence sequence) const;
    [[nodiscard]] std::size_t kept_index(Sequence sequence, std::uint32_t slot) const {
        assert(slot < format_.max_entities());
        return std::size_t{sequence % format_.history()} * format_.max_entities() + slot;
    }

    RowFormat format_;
    Acknowledgement arrived_;
    // The packets that later ones may build on, in rings by sequence.
    PacketHeader* kept_headers_ = nullptr;
    CdfStore kept_cdfs_;
    Rows kept_rows_;
    Sequence* kept_sequences_ = nullptr;  ///< The packet that each of those rows is from.
    // The entities that there are now, by slot.
    CurrentSlot* current_ = nullptr;
    Rows current_rows_;
    IdMap ids_;
    std::uint32_t* slots_ = nullptr;  ///< The stream's slot for each of those that `ids_` gives.
    // The packet that is being read, until all of it is known to be sound.
    Record* incoming_records_ = nullptr;
    CdfStore incoming_cdfs_;  ///< Of one packet.
    Rows incoming_rows_;
    bool* is_incoming_ = nullptr;  ///< By slot.
};

}  // namespace deadeye::detail
