// Every entity that a client may see is a candidate for every packet, so whatever is lost is soon sent again, and
// nothing but a removal needs to be followed until it is acknowledged. When not all fit, each has an urgency that grows
// by its priority with every packet that leaves it out, and the most urgent go (Fiedler's priority accumulator).

#include "net/stream_writer.hpp"

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

// The range that StreamPriority documents. Without one, an entity could be starved for good.
constexpr double min_priority = 1e-3;
constexpr double max_priority = 1e3;
// An entity that has just come or gone counts as having waited this many packets, so that such news goes out soon.
constexpr double head_start = 16;
// Each try at a record takes time, so a packet is taken to be full once this many in a row have not fitted.
constexpr int max_misfits = 4;

template <class Visit>
void for_each_slot_in(const std::uint64_t* set, std::size_t words, const Visit& visit) {
    for (std::size_t word = 0; word < words; ++word) {
        for (std::uint64_t rest = set[word]; rest != 0; rest &= rest - 1)
            visit(64 * word + static_cast<std::size_t>(std::countr_zero(rest)));
    }
}

}  // namespace

StreamWriter::StreamWriter(const RowFormat& format, std::uint32_t max_clients)
    : published_(format), max_clients_(max_clients), client_ids_(max_clients) {}

void StreamWriter::allocate(Arena& arena) {
    published_.allocate(arena);
    client_ids_.allocate(arena);
    const std::uint64_t entities = format().max_entities();
    const std::uint64_t packets = std::uint64_t{max_clients_} * format().history();
    clients_ = arena.take<Client>(max_clients_);
    slots_ = arena.take<SlotState>(max_clients_ * entities);
    packets_ = arena.take<SentPacket>(packets);
    slot_sets_ = arena.take<std::uint64_t>(packets * 2 * set_words());
    candidates_ = arena.take<Candidate>(entities);
    sent_cdfs_.allocate(arena, packets, format());
    scratch_cdfs_.allocate(arena, ScratchCdfs::count, format());
    const std::uint64_t max_bits = max_header_bits + entities * max_record_bits(format()) + max_end_bits;
    draft_buffer_ = arena.take<std::uint64_t>(RangeWriter::words_for(max_bits));
}

StreamWriter::ClientStream StreamWriter::stream_of(std::uint32_t client_index) const {
    assert(client_index < max_clients_);
    const std::size_t first_packet = std::size_t{client_index} * format().history();
    return {.first_packet = first_packet,
            .client = clients_[client_index],
            .slots = slots_ + std::size_t{client_index} * format().max_entities(),
            .packets = packets_ + first_packet,
            .slot_sets = slot_sets_ + first_packet * 2 * set_words()};
}

std::uint64_t* StreamWriter::slot_sets_of(const ClientStream& stream, Sequence sequence) const {
    return stream.slot_sets + ring_index(sequence) * 2 * set_words();
}

Status StreamWriter::add_client(EntityId id) {
    DEADEYE_TRY(require(client_ids_.find(id) == IdMap::none, Status::duplicate_id));
    DEADEYE_TRY(require(!client_ids_.is_full(), Status::full));
    const std::uint32_t client_index = client_ids_.add(id);
    const ClientStream stream = stream_of(client_index);
    stream.client = {};
    std::fill_n(stream.slots, format().max_entities(), SlotState{});
    return Status::ok;
}

/// A packet that the next one may build on, or null if either end may have let go of it.
const StreamWriter::SentPacket* StreamWriter::usable_baseline(const ClientStream& stream, Sequence sequence) const {
    if (sequence == 0 || stream.client.last_sent + 1 - sequence >= format().history()) return nullptr;
    const SentPacket& packet = stream.packets[ring_index(sequence)];
    assert(packet.header.sequence == sequence);
    return published_.holds(packet.generation) ? &packet : nullptr;
}

Written<std::uint8_t> StreamWriter::write(EntityId id, std::span<std::uint8_t> bytes, const StreamPriority& priority) {
    const std::uint32_t client_index = client_ids_.find(id);
    DEADEYE_TRY(require(client_index != IdMap::none, Status::unknown_id));
    DEADEYE_TRY(require(published_.newest() > 0, Status::empty));
    const ClientStream stream = stream_of(client_index);
    Client& client = stream.client;
    const std::span<Candidate> candidates = gather_candidates(stream, priority);

    // In order of slot, the slots themselves cost next to nothing, so that is tried while all have been fitting.
    std::optional<Draft> draft;
    if (!client.is_over_budget) draft = draft_of(stream, candidates, bytes.size());
    if (!draft || draft->records < candidates.size()) {
        sort_by(candidates, [](const Candidate& c) { return std::pair(-c.urgency, c.slot); });
        draft = draft_of(stream, candidates, bytes.size());
        // If the most urgent were passed over for smaller ones, it would starve.
        if (!candidates.empty() && !candidates[0].is_sent) {
            constexpr std::size_t no_budget = std::numeric_limits<std::uint32_t>::max();
            const Draft alone = draft_of(stream, candidates.first(1), no_budget);
            return {Status::full, {}, alone.size() + (max_end_bits + 7) / 8};
        }
    }
    const std::size_t size = draft->size();
    if (size <= bytes.size()) {
        finish(*draft, bytes);
        commit(stream, draft->header, candidates);
        client.is_over_budget = draft->records < candidates.size();
    }
    return written(bytes, size);
}

/// Lists, in order of slot, each entity that the client may see, and each removal that it has not acknowledged.
std::span<StreamWriter::Candidate> StreamWriter::gather_candidates(const ClientStream& stream,
                                                                   const StreamPriority& priority) {
    std::size_t count = 0;
    for (std::uint32_t slot = 0; slot < published_.slot_count(); ++slot) {
        const SlotState& state = stream.slots[slot];
        const EntityId id = id_of(published_.row(published_.newest(), slot));
        double given = 0;
        if (published_.is_used(slot)) given = priority ? priority(id) : 1;
        const bool is_removal = !(given > 0);
        if (is_removal && state.last_sent == 0) continue;
        const double weight = is_removal ? state.priority : std::clamp(given, min_priority, max_priority);
        const bool is_news =
            is_removal != state.is_removal_sent || state.last_sent == 0 || (!is_removal && id != state.id);
        const double urgency = max(state.urgency, is_news ? head_start * weight : 0.0) + weight;
        candidates_[count] = {
            .slot = slot, .priority = static_cast<float>(weight), .urgency = urgency, .is_removal = is_removal};
        ++count;
    }
    return {candidates_, count};
}

/// Codes the header, with the probabilities of the newest packet that the client has acknowledged.
StreamWriter::Draft StreamWriter::start_draft(const ClientStream& stream) const {
    Draft draft{.writer = RangeWriter(draft_buffer_),
                .header = {.sequence = stream.client.last_sent + 1, .time = published_.newest_time()}};
    const PacketCdfs cdfs = scratch_cdfs_[ScratchCdfs::draft];
    if (const SentPacket* const base = usable_baseline(stream, stream.client.last_acknowledged)) {
        draft.baseline = base->header;
        copy_to(sent_cdfs_[stream.first_packet + ring_index(base->header.sequence)], cdfs.begin());
    } else {
        fill_with(cdfs, AdaptiveCdf{});
    }
    serialize_packet_header(draft.writer, cdfs, draft.baseline, draft.header);
    return draft;
}

DEADEYE_INLINE void StreamWriter::write_record(RangeWriter& writer, const ClientStream& stream,
                                               const Candidate& candidate) const {
    const Sequence acknowledged = stream.slots[candidate.slot].acknowledged;
    const SentPacket* const packet = usable_baseline(stream, acknowledged);
    const ConstRow row = published_.row(published_.newest(), candidate.slot);
    ConstRow base = packet ? published_.row(packet->generation, candidate.slot) : ConstRow{};
    const std::int64_t elapsed = packet ? published_.newest_time() - packet->header.time : 0;

    RecordHeader record;
    if (candidate.is_removal) {
        record.kind = RecordHeader::Kind::removed;
    } else if (!packet || id_of(base) != id_of(row)) {
        record.kind = RecordHeader::Kind::full;
        base = empty_row;
    } else {
        assert(acknowledged <= stream.client.last_acknowledged);
        record = record_header_for(base, row, elapsed);
        record.before_baseline = stream.client.last_acknowledged - acknowledged;
    }
    const PacketCdfs cdfs = scratch_cdfs_[ScratchCdfs::draft];
    serialize_record_header(writer, cdfs, record);
    if (!candidate.is_removal) RowCoder(writer, cdfs, format(), base, row).serialize(record, elapsed);
}

/// Codes the candidates that fit, in their order, and marks them.
StreamWriter::Draft StreamWriter::draft_of(const ClientStream& stream, std::span<Candidate> candidates,
                                           std::size_t budget) const {
    Draft draft = start_draft(stream);
    // A local copy can stay in registers.
    RangeWriter writer = draft.writer;
    const PacketCdfs cdfs = scratch_cdfs_[ScratchCdfs::draft];
    const PacketCdfs checkpoint = scratch_cdfs_[ScratchCdfs::checkpoint];
    const auto has_room = [&](std::size_t bits) {
        return 8 * StreamPrefix::size + writer.bit_count() + bits + max_end_bits <= 8 * std::uint64_t{budget};
    };
    int misfits = 0;
    for (Candidate& candidate : candidates) {
        candidate.is_sent = false;
        if (misfits == max_misfits) continue;
        const RangeWriter before = writer;
        // Copying the probabilities is slow, so it is done only for a record that might not fit.
        if (!has_room(max_record_bits(format()))) copy_to(cdfs, checkpoint.begin());
        serialize_slot(writer, cdfs, format(), draft.baseline, draft.header.end_slot, candidate.slot);
        write_record(writer, stream, candidate);
        if (!has_room(0)) {
            writer = before;
            copy_to(checkpoint, cdfs.begin());
            ++misfits;
            continue;
        }
        candidate.is_sent = true;
        draft.header.end_slot = candidate.slot + 1;
        ++draft.records;
        misfits = 0;
    }
    std::uint32_t end = end_of_packet;
    serialize_slot(writer, cdfs, format(), draft.baseline, draft.header.end_slot, end);
    draft.writer = writer;
    return draft;
}

void StreamWriter::finish(Draft& draft, std::span<std::uint8_t> bytes) const {
    assert(bytes.size() >= draft.size());
    const Sequence base = draft.baseline.sequence;
    StreamPrefix prefix{.has_baseline = base != 0,
                        .reference = base != 0 ? base % (1U << StreamPrefix::reference_bits) : format().fingerprint()};
    BitStream prefix_writer = BitStream::writer(bytes);
    serialize_prefix(prefix_writer, prefix);
    draft.writer.finish(bytes.subspan(StreamPrefix::size));
}

/// Records that a draft has been sent. Nothing about the client has changed until now.
void StreamWriter::commit(const ClientStream& stream, const PacketHeader& header,
                          std::span<const Candidate> candidates) const {
    assert(header.sequence == stream.client.last_sent + 1);
    stream.client.last_sent = header.sequence;
    stream.packets[ring_index(header.sequence)] = {.header = header, .generation = published_.newest()};
    copy_to(scratch_cdfs_[ScratchCdfs::draft], sent_cdfs_[stream.first_packet + ring_index(header.sequence)].begin());
    std::uint64_t* const sets = slot_sets_of(stream, header.sequence);
    std::fill_n(sets, 2 * set_words(), 0);
    for (const Candidate& candidate : candidates) {
        SlotState& state = stream.slots[candidate.slot];
        state.priority = candidate.priority;
        state.urgency = candidate.is_sent ? 0 : candidate.urgency;
        if (!candidate.is_sent) continue;
        std::uint64_t* const set = sets + (candidate.is_removal ? set_words() : 0);
        set[candidate.slot / 64] |= std::uint64_t{1} << candidate.slot % 64;
        state.is_removal_sent = candidate.is_removal;
        if (candidate.is_removal) continue;
        state.last_sent = header.sequence;
        state.id = id_of(published_.row(published_.newest(), candidate.slot));
    }
}

Result<double> StreamWriter::read_acknowledgement(EntityId id, Bytes packet) {
    const std::uint32_t client_index = client_ids_.find(id);
    DEADEYE_TRY(require(client_index != IdMap::none, Status::unknown_id));
    const Result<Bytes> message = find_message(packet, MessageKind::acknowledgement);
    DEADEYE_TRY(message.status);
    Acknowledgement received;
    DEADEYE_TRY(decode_framed(MessageKind::acknowledgement, *message,
                              [&](BitStream& reader) { serialize_acknowledgement(reader, received); }));

    const ClientStream stream = stream_of(client_index);
    DEADEYE_TRY(require(received.newest <= stream.client.last_sent, Status::malformed));
    const auto is_kept = [&](Sequence sequence) { return stream.client.last_sent - sequence < format().history(); };
    DEADEYE_TRY(require(received.newest > 0 && is_kept(received.newest), Status::empty));
    // Bit i is for the packet i before the newest.
    const std::uint64_t arrived = std::uint64_t{received.earlier} << 1U | 1U;
    for (Sequence back = 0; arrived >> back != 0 && back < received.newest && is_kept(received.newest - back); ++back) {
        if (arrived >> back & 1U) mark_acknowledged(stream, received.newest - back);
    }
    return {Status::ok, seconds_of(stream.packets[ring_index(received.newest)].header.time)};
}

void StreamWriter::mark_acknowledged(const ClientStream& stream, Sequence sequence) const {
    SentPacket& packet = stream.packets[ring_index(sequence)];
    assert(packet.header.sequence == sequence);
    if (packet.is_acknowledged) return;
    packet.is_acknowledged = true;
    stream.client.last_acknowledged = std::max(stream.client.last_acknowledged, sequence);
    const std::uint64_t* const sets = slot_sets_of(stream, sequence);
    for_each_slot_in(sets, set_words(), [&](std::size_t slot) {
        stream.slots[slot].acknowledged = std::max(stream.slots[slot].acknowledged, sequence);
    });
    // A removal that has arrived need not be sent again, unless the slot has had a row since.
    for_each_slot_in(sets + set_words(), set_words(), [&](std::size_t slot) {
        if (stream.slots[slot].last_sent < sequence) stream.slots[slot].last_sent = 0;
    });
}

}  // namespace deadeye::detail
