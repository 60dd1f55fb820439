// Only a packet that is the newest so far is kept and acknowledged. So what the sender knows to have arrived has also
// taken effect, in order. One that was overtaken still has snapshots worth interpolating, which are passed on.

#include "net/stream_reader.hpp"

namespace deadeye::detail {

StreamReader::StreamReader(const RowFormat& format) : format_(format), ids_(format.max_entities()) {}

void StreamReader::allocate(Arena& arena) {
    format_.allocate(arena);
    const std::uint64_t entities = format_.max_entities();
    kept_headers_ = arena.take<PacketHeader>(format_.history());
    kept_cdfs_.allocate(arena, format_.history(), format_);
    kept_rows_.allocate(arena, entities * format_.history(), format_);
    kept_sequences_ = arena.take<Sequence>(entities * format_.history());
    current_ = arena.take<CurrentSlot>(entities);
    current_rows_.allocate(arena, entities, format_);
    ids_.allocate(arena);
    slots_ = arena.take<std::uint32_t>(entities);
    incoming_records_ = arena.take<Record>(entities);
    incoming_cdfs_.allocate(arena, 1, format_);
    incoming_rows_.allocate(arena, entities, format_);
    is_incoming_ = arena.take<bool>(entities);
}

/// Null if that packet was never kept, or has been overwritten.
const PacketHeader* StreamReader::kept_header(Sequence sequence) const {
    const PacketHeader& header = kept_headers_[sequence % format_.history()];
    return sequence != 0 && header.sequence == sequence ? &header : nullptr;
}

Result<StreamDelivery> StreamReader::read(Bytes packet, const StreamListener& listener) {
    const Result<Bytes> message = find_message(packet, MessageKind::stream);
    DEADEYE_TRY(message.status);
    const Result<PacketHeader> baseline = find_baseline(*message);
    DEADEYE_TRY(baseline.status);
    if (baseline->sequence != 0)
        copy_to(kept_cdfs_[baseline->sequence % format_.history()], incoming_cdfs_[0].begin());
    else
        fill_with(incoming_cdfs_[0], AdaptiveCdf{});

    RangeReader reader(message->subspan(StreamPrefix::size));
    PacketHeader header{};
    serialize_packet_header(reader, incoming_cdfs_[0], *baseline, header);
    const Result<std::span<Record>> records = read_records(reader, *baseline, header);
    reader.fail(records.status);
    reader.finish();
    DEADEYE_TRY(reader.status);

    StreamDelivery delivery{.time = seconds_of(header.time)};
    const bool is_repeat = kept_header(header.sequence) != nullptr;
    if (is_repeat) return {Status::ok, delivery};
    if (header.sequence > arrived_.newest) apply(header, *records);
    listener.on_packet(delivery.time);
    // Those that have gone come first, to make room.
    for (const Record& record : *records) {
        if (record.replaced && ids_.find(*record.replaced) == IdMap::none)
            listener.on_removed(*record.replaced, delivery.time);
    }
    std::array<double, max_game_values> values{};
    for (std::size_t i = 0; i < records->size(); ++i) {
        const ConstRow row = incoming_rows_[i];
        const Record& record = (*records)[i];
        // A packet that was overtaken must not bring back an entity that has gone since.
        if (record.is_removal || ids_.find(id_of(row)) == IdMap::none) continue;
        const Snapshot snapshot = format_.snapshot_of(row, header.time, values);
        if (record.is_new) listener.on_added(id_of(row), snapshot);
        listener.on_snapshot(id_of(row), snapshot);
        ++delivery.entities;
    }
    return {Status::ok, delivery};
}

/// The header of the packet that a message builds on, or a zeroed one if it builds on none.
Result<PacketHeader> StreamReader::find_baseline(Bytes message) const {
    BitStream prefix_reader = BitStream::reader(message);
    StreamPrefix prefix;
    serialize_prefix(prefix_reader, prefix);
    DEADEYE_TRY(prefix_reader.status);
    if (!prefix.has_baseline) return {require(prefix.reference == format_.fingerprint(), Status::wrong_format), {}};
    const Sequence before_newest = (arrived_.newest - prefix.reference) % (1U << StreamPrefix::reference_bits);
    const PacketHeader* const baseline = kept_header(arrived_.newest - before_newest);
    DEADEYE_TRY(require(baseline != nullptr, Status::missing_baseline));
    return {Status::ok, *baseline};
}

auto StreamReader::read_records(RangeReader& reader, const PacketHeader& baseline, PacketHeader& header)
    -> Result<std::span<Record>> {
    std::fill_n(is_incoming_, format_.max_entities(), false);
    for (std::size_t count = 0;; ++count) {
        std::uint32_t slot = 0;
        serialize_slot(reader, incoming_cdfs_[0], format_, baseline, header.end_slot, slot);
        DEADEYE_TRY(reader.status);
        if (slot == end_of_packet) return {Status::ok, {incoming_records_, count}};
        DEADEYE_TRY(require(slot < format_.max_entities() && !is_incoming_[slot], Status::malformed));
        // No slot comes twice, so there is room for every record.
        assert(count < format_.max_entities());
        is_incoming_[slot] = true;
        header.end_slot = slot + 1;

        RecordHeader record_header;
        serialize_record_header(reader, incoming_cdfs_[0], record_header);
        incoming_records_[count] = {.slot = slot, .is_removal = record_header.kind == RecordHeader::Kind::removed};
        if (!incoming_records_[count].is_removal)
            DEADEYE_TRY(read_row(reader, record_header, slot, baseline.sequence, header.time, incoming_rows_[count]));
    }
}

Status StreamReader::read_row(RangeReader& reader, const RecordHeader& record_header, std::uint32_t slot,
                              Sequence baseline, std::int64_t time, Row row) const {
    ConstRow base = std::span(empty_row).first(format_.row_size());
    std::int64_t elapsed = 0;
    if (record_header.has_base()) {
        DEADEYE_TRY(
            require(record_header.before_baseline >= 0 && record_header.before_baseline < baseline, Status::malformed));
        const Sequence from = baseline - static_cast<Sequence>(record_header.before_baseline);
        DEADEYE_TRY(
            require(kept_header(from) && kept_sequences_[kept_index(from, slot)] == from, Status::missing_baseline));
        base = kept_rows_[kept_index(from, slot)];
        elapsed = time - kept_header(from)->time;
    }
    copy_to(base, row.begin());
    RowCoder(reader, incoming_cdfs_[0], format_, base, row).serialize(record_header, elapsed);
    return reader.status;
}

/// Makes a packet the newest: acknowledges it, keeps it to build on, and brings the current entities up to date.
void StreamReader::apply(const PacketHeader& header, std::span<Record> records) {
    assert(header.sequence > arrived_.newest);
    const Sequence advance = header.sequence - arrived_.newest;
    const std::uint64_t earlier = std::uint64_t{arrived_.earlier} << 1U | (arrived_.newest != 0 ? 1U : 0U);
    arrived_.newest = header.sequence;
    arrived_.earlier =
        advance > Acknowledgement::earlier_bits ? 0 : static_cast<std::uint32_t>(earlier << (advance - 1));
    kept_headers_[header.sequence % format_.history()] = header;
    copy_to(incoming_cdfs_[0], kept_cdfs_[header.sequence % format_.history()].begin());

    // Slots are cleared before any is filled, since an entity may have moved from one to another.
    for (std::size_t i = 0; i < records.size(); ++i) {
        Record& record = records[i];
        const EntityId holder = id_of(current_rows_[record.slot]);
        const bool stays = !record.is_removal && holder == id_of(incoming_rows_[i]);
        if (!current_[record.slot].is_used || stays) continue;
        record.replaced = holder;
        clear_slot(record.slot);
    }
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].is_removal) continue;
        const std::uint32_t slot = records[i].slot;
        const ConstRow row = incoming_rows_[i];
        if (!current_[slot].is_used) {
            // It may have gone and come back in another slot, before the news of its going had room.
            if (const std::uint32_t old = ids_.find(id_of(row)); old != IdMap::none) clear_slot(slots_[old]);
            const std::uint32_t index = ids_.add(id_of(row));
            slots_[index] = slot;
            records[i].is_new = true;
        }
        current_[slot] = {.is_used = true, .time = header.time};
        copy_to(row, current_rows_[slot].begin());
        copy_to(row, kept_rows_[kept_index(header.sequence, slot)].begin());
        kept_sequences_[kept_index(header.sequence, slot)] = header.sequence;
    }
}

void StreamReader::clear_slot(std::uint32_t slot) {
    assert(current_[slot].is_used && ids_.find(id_of(current_rows_[slot])) != IdMap::none);
    ids_.remove(id_of(current_rows_[slot]));
    current_[slot].is_used = false;
}

Written<std::uint8_t> StreamReader::write_acknowledgement(std::span<std::uint8_t> bytes) const {
    Acknowledgement copy = arrived_;
    return encode_framed(MessageKind::acknowledgement, bytes,
                         [&](BitStream& writer) { serialize_acknowledgement(writer, copy); });
}

Written<EntityId> StreamReader::entities(std::span<EntityId> ids) const {
    if (ids.size() < ids_.size()) return written(ids, ids_.size());
    std::size_t count = 0;
    for (std::uint32_t slot = 0; count < ids_.size(); ++slot) {
        assert(slot < format_.max_entities());
        if (!current_[slot].is_used) continue;
        ids[count] = id_of(current_rows_[slot]);
        ++count;
    }
    return written(ids, count);
}

Result<Snapshot> StreamReader::latest(EntityId id, std::span<double> values) const {
    const std::uint32_t index = ids_.find(id);
    DEADEYE_TRY(require(index != IdMap::none, Status::unknown_id));
    DEADEYE_TRY(require(values.size() >= format_.value_count(), Status::full));
    const std::uint32_t slot = slots_[index];
    return {Status::ok, format_.snapshot_of(current_rows_[slot], current_[slot].time, values)};
}

}  // namespace deadeye::detail
