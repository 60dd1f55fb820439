#pragma once

#include "net/row_coder.hpp"
#include "track/id_map.hpp"

namespace deadeye::detail {

/// Whoever is told what a packet held.
struct StreamListener {
    FunctionRef<void(double time)> on_packet;
    FunctionRef<void(EntityId, const Snapshot&)> on_come;  ///< Before the snapshot of one that was not there.
    FunctionRef<void(EntityId, const Snapshot&)> on_snapshot;
    FunctionRef<void(EntityId, double time)> on_gone;
};

/// A client's end of a stream, in 3D.
class StreamReader {
public:
    explicit StreamReader(const RowFormat& format);
    void allocate(Arena& arena);

    Result<StreamDelivery> read(Bytes packet, const StreamListener& listener);
    [[nodiscard]] Written<std::uint8_t> acknowledge(std::span<std::uint8_t> bytes) const;
    [[nodiscard]] Written<EntityId> entities(std::span<EntityId> ids) const;
    [[nodiscard]] Result<Snapshot> latest(EntityId id, std::span<double> values) const;

private:
    /// One entity of the packet that is being read. Its row is in `read_rows_`, at the same index.
    struct Record {
        std::uint32_t slot;
        bool is_gone, has_come;
        std::optional<EntityId> replaced;
    };
    struct Held {
        bool is_used;
        std::int64_t time;  ///< Of the packet that its row came in.
    };

    [[nodiscard]] Result<PacketHead> find_baseline(Bytes message) const;
    Result<std::span<Record>> read_records(RangeReader& reader, const PacketHead& baseline, PacketHead& head);
    Status read_row(RangeReader& reader, const RecordForm& form, std::uint32_t slot, Sequence baseline,
                    std::int64_t time, Row row) const;
    void keep(const PacketHead& head, std::span<Record> records);
    void vacate(std::uint32_t slot);
    [[nodiscard]] const PacketHead* kept_head(Sequence sequence) const;
    [[nodiscard]] std::size_t place_of(Sequence sequence, std::uint32_t slot) const {
        return std::size_t{sequence % format_.history()} * format_.max_entities() + slot;
    }

    RowFormat format_;
    Acknowledgement arrived_;
    // The packets that later ones may build on.
    PacketHead* heads_ = nullptr;
    OddsStore kept_odds_;
    Rows kept_rows_;
    Sequence* kept_in_ = nullptr;  ///< The packet that each of those rows is from.
    // The entities that there are now, by slot.
    Held* held_ = nullptr;
    Rows held_rows_;
    IdMap ids_;
    std::uint32_t* slots_ = nullptr;  ///< By the ids's own.
    // The packet that is being read, until all of it is known to be sound.
    Record* records_ = nullptr;
    OddsStore read_odds_;  ///< Of one packet.
    Rows read_rows_;
    bool* is_read_ = nullptr;  ///< By slot.
};

}  // namespace deadeye::detail
