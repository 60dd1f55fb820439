// Only a packet that is the newest so far is kept and acknowledged. So what the sender knows to have arrived has also
// taken effect, in order. One that was overtaken still has snapshots worth interpolating, which are passed on.

#include "net/stream_reader.hpp"

namespace deadeye::detail {

StreamReader::StreamReader(const RowFormat& format) : format_(format), ids_(format.max_entities()) {}

void StreamReader::allocate(Arena& arena) {
    format_.allocate(arena);
    const std::uint64_t entities = format_.max_entities();
    heads_ = arena.take<PacketHead>(format_.history());
    kept_odds_.allocate(arena, format_.history(), format_);
    kept_rows_.allocate(arena, entities * format_.history(), format_);
    kept_in_ = arena.take<Sequence>(entities * format_.history());
    held_ = arena.take<Held>(entities);
    held_rows_.allocate(arena, entities, format_);
    ids_.allocate(arena);
    slots_ = arena.take<std::uint32_t>(entities);
    records_ = arena.take<Record>(entities);
    read_odds_.allocate(arena, 1, format_);
    read_rows_.allocate(arena, entities, format_);
    is_read_ = arena.take<bool>(entities);
}

const PacketHead* StreamReader::kept_head(Sequence sequence) const {
    const PacketHead& head = heads_[sequence % format_.history()];
    return sequence != 0 && head.sequence == sequence ? &head : nullptr;
}

Result<StreamDelivery> StreamReader::read(Bytes packet, const StreamListener& listener) {
    const Result<Bytes> message = find_message(packet, MessageKind::stream);
    DEADEYE_TRY(message.status);
    const Result<PacketHead> baseline = find_baseline(*message);
    DEADEYE_TRY(baseline.status);
    if (baseline->sequence != 0)
        copy_to(kept_odds_[baseline->sequence % format_.history()], read_odds_[0].begin());
    else
        fill_with(read_odds_[0], Odds{});

    RangeReader reader(message->subspan(StreamPrefix::size));
    PacketHead head{};
    serialize_head(reader, read_odds_[0], *baseline, head);
    const Result<std::span<Record>> records = read_records(reader, *baseline, head);
    reader.fail(records.status);
    reader.finish();
    DEADEYE_TRY(reader.status);

    StreamDelivery delivery{.time = seconds_of(head.time)};
    if (kept_head(head.sequence)) return {Status::ok, delivery};
    if (head.sequence > arrived_.newest) keep(head, *records);
    listener.on_packet(delivery.time);
    // Those that have gone come first, to make room.
    for (const Record& record : *records) {
        if (record.replaced && ids_.find(*record.replaced) == IdMap::none)
            listener.on_gone(*record.replaced, delivery.time);
    }
    std::array<double, max_game_values> values{};
    for (std::size_t i = 0; i < records->size(); ++i) {
        const ConstRow row = read_rows_[i];
        if ((*records)[i].is_gone || ids_.find(id_of(row)) == IdMap::none) continue;
        const Snapshot snapshot = format_.snapshot_of(row, head.time, values);
        if ((*records)[i].has_come) listener.on_come(id_of(row), snapshot);
        listener.on_snapshot(id_of(row), snapshot);
        ++delivery.entities;
    }
    return {Status::ok, delivery};
}

/// A zeroed head if the packet builds on none.
Result<PacketHead> StreamReader::find_baseline(Bytes message) const {
    BitReader plain(message);
    StreamPrefix prefix;
    serialize_prefix(plain, prefix);
    DEADEYE_TRY(plain.status);
    if (!prefix.has_baseline) return {require(prefix.mark == format_.fingerprint(), Status::wrong_format), {}};
    const Sequence before_newest = (arrived_.newest - prefix.mark) % (1U << StreamPrefix::mark_bits);
    const PacketHead* const baseline = kept_head(arrived_.newest - before_newest);
    DEADEYE_TRY(require(baseline != nullptr, Status::missing_baseline));
    return {Status::ok, *baseline};
}

auto StreamReader::read_records(RangeReader& reader, const PacketHead& baseline, PacketHead& head)
    -> Result<std::span<Record>> {
    std::fill_n(is_read_, format_.max_entities(), false);
    for (std::size_t count = 0;; ++count) {
        std::uint32_t slot = 0;
        serialize_slot(reader, read_odds_[0], format_, baseline, head.end, slot);
        DEADEYE_TRY(reader.status);
        if (slot == end_mark) return {Status::ok, {records_, count}};
        DEADEYE_TRY(require(slot < format_.max_entities() && !is_read_[slot], Status::malformed));
        is_read_[slot] = true;
        head.end = slot + 1;

        RecordForm form;
        serialize_form(reader, read_odds_[0], form);
        records_[count] = {.slot = slot, .is_gone = form.kind == RecordForm::Kind::gone};
        if (!records_[count].is_gone)
            DEADEYE_TRY(read_row(reader, form, slot, baseline.sequence, head.time, read_rows_[count]));
    }
}

Status StreamReader::read_row(RangeReader& reader, const RecordForm& form, std::uint32_t slot, Sequence baseline,
                              std::int64_t time, Row row) const {
    ConstRow base = std::span(empty_row).first(format_.row_size());
    std::int64_t elapsed = 0;
    if (form.has_base()) {
        DEADEYE_TRY(require(form.older >= 0 && form.older < baseline, Status::malformed));
        const Sequence from = baseline - static_cast<Sequence>(form.older);
        DEADEYE_TRY(require(kept_head(from) && kept_in_[place_of(from, slot)] == from, Status::missing_baseline));
        base = kept_rows_[place_of(from, slot)];
        elapsed = time - kept_head(from)->time;
    }
    copy_to(base, row.begin());
    RowCoder(reader, read_odds_[0], format_, base, row).serialize(form, elapsed);
    return reader.status;
}

void StreamReader::keep(const PacketHead& head, std::span<Record> records) {
    const Sequence gain = head.sequence - arrived_.newest;
    const std::uint64_t earlier = std::uint64_t{arrived_.earlier} << 1U | (arrived_.newest != 0 ? 1U : 0U);
    arrived_ = {head.sequence, gain > 32 ? 0 : static_cast<std::uint32_t>(earlier << (gain - 1))};
    heads_[head.sequence % format_.history()] = head;
    copy_to(read_odds_[0], kept_odds_[head.sequence % format_.history()].begin());

    for (std::size_t i = 0; i < records.size(); ++i) {
        Record& record = records[i];
        const EntityId holder = id_of(held_rows_[record.slot]);
        if (!held_[record.slot].is_used || (!record.is_gone && holder == id_of(read_rows_[i]))) continue;
        record.replaced = holder;
        vacate(record.slot);
    }
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].is_gone) continue;
        const std::uint32_t slot = records[i].slot;
        const ConstRow row = read_rows_[i];
        if (!held_[slot].is_used) {
            // It may have gone and come back in another slot, before the news of its going had room.
            if (const std::uint32_t old = ids_.find(id_of(row)); old != IdMap::none) vacate(slots_[old]);
            slots_[ids_.add(id_of(row))] = slot;
            records[i].has_come = true;
        }
        held_[slot] = {.is_used = true, .time = head.time};
        copy_to(row, held_rows_[slot].begin());
        copy_to(row, kept_rows_[place_of(head.sequence, slot)].begin());
        kept_in_[place_of(head.sequence, slot)] = head.sequence;
    }
}

void StreamReader::vacate(std::uint32_t slot) {
    ids_.remove(id_of(held_rows_[slot]));
    held_[slot].is_used = false;
}

Written<std::uint8_t> StreamReader::acknowledge(std::span<std::uint8_t> bytes) const {
    Acknowledgement copy = arrived_;
    return encode_framed(MessageKind::acknowledgement, bytes,
                         [&](BitWriter& writer) { serialize_acknowledgement(writer, copy); });
}

Written<EntityId> StreamReader::entities(std::span<EntityId> ids) const {
    if (ids.size() < ids_.size()) return written(ids, ids_.size());
    std::size_t count = 0;
    for (std::uint32_t slot = 0; count < ids_.size(); ++slot) {
        if (held_[slot].is_used) ids[count++] = id_of(held_rows_[slot]);
    }
    return written(ids, count);
}

Result<Snapshot> StreamReader::latest(EntityId id, std::span<double> values) const {
    const std::uint32_t place = ids_.find(id);
    DEADEYE_TRY(require(place != IdMap::none, Status::unknown_id));
    DEADEYE_TRY(require(values.size() >= format_.value_count(), Status::full));
    const std::uint32_t slot = slots_[place];
    return {Status::ok, format_.snapshot_of(held_rows_[slot], held_[slot].time, values)};
}

}  // namespace deadeye::detail
