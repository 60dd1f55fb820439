// Every entity that a client may see is a candidate for every packet, so whatever is lost is soon sent again, and
// nothing but a removal needs to be followed until it is acknowledged. When not all fit, each has an urgency that grows
// by its priority with every packet that leaves it out, and the most urgent go (Fiedler's priority accumulator).

#include "net/stream_writer.hpp"

#include "math/sort.hpp"

namespace deadeye::detail {
namespace {

constexpr double least_priority = 1e-3, highest_priority = 1e3;
// An entity that has just come or gone counts as having waited this many packets.
constexpr double head_start = 16;
// A packet is taken to be full after so many records in a row have not fitted.
constexpr int most_misfits = 4;

template <class Visit>
void for_each_slot_in(const std::uint64_t* set, std::size_t words, const Visit& visit) {
    for (std::size_t word = 0; word < words; ++word) {
        for (std::uint64_t rest = set[word]; rest != 0; rest &= rest - 1)
            visit(64 * word + static_cast<std::size_t>(std::countr_zero(rest)));
    }
}

}  // namespace

StreamWriter::StreamWriter(const RowFormat& format, std::uint32_t max_clients)
    : frames_(format), max_clients_(max_clients), ids_(max_clients) {}

void StreamWriter::allocate(Arena& arena) {
    frames_.allocate(arena);
    ids_.allocate(arena);
    const std::uint64_t entities = format().max_entities(), packets = std::uint64_t{max_clients_} * format().history();
    clients_ = arena.take<Client>(max_clients_);
    known_ = arena.take<Known>(max_clients_ * entities);
    packets_ = arena.take<SentPacket>(packets);
    slot_sets_ = arena.take<std::uint64_t>(packets * 2 * set_words());
    candidates_ = arena.take<Candidate>(entities);
    sent_odds_.allocate(arena, packets, format());
    work_odds_.allocate(arena, OddsFor::count, format());
    const std::uint64_t most_bits = most_head_bits + entities * most_record_bits(format()) + most_end_bits;
    words_ = arena.take<std::uint64_t>(RangeWriter::words_for(most_bits));
}

StreamWriter::Stream StreamWriter::stream_of(std::uint32_t place) const {
    const std::size_t first_packet = std::size_t{place} * format().history();
    return {first_packet, clients_[place], known_ + std::size_t{place} * format().max_entities(),
            packets_ + first_packet, slot_sets_ + first_packet * 2 * set_words()};
}

std::uint64_t* StreamWriter::slot_sets_of(const Stream& stream, Sequence sequence) const {
    return stream.slot_sets + std::size_t{sequence % format().history()} * 2 * set_words();
}

Status StreamWriter::add_client(EntityId id) {
    DEADEYE_TRY(require(ids_.find(id) == IdMap::none, Status::duplicate_id));
    DEADEYE_TRY(require(!ids_.is_full(), Status::full));
    const Stream stream = stream_of(ids_.add(id));
    stream.client = {};
    std::fill_n(stream.known, format().max_entities(), Known{});
    return Status::ok;
}

/// A packet that the next one may build on, or null if either end may have let go of it.
const StreamWriter::SentPacket* StreamWriter::baseline(const Stream& stream, Sequence sequence) const {
    if (sequence == 0 || stream.client.sent + 1 - sequence >= format().history()) return nullptr;
    const SentPacket& packet = stream.packets[sequence % format().history()];
    return frames_.holds(packet.frame) ? &packet : nullptr;
}

Written<std::uint8_t> StreamWriter::write(EntityId id, std::span<std::uint8_t> bytes, const StreamPriority& priority) {
    const std::uint32_t place = ids_.find(id);
    DEADEYE_TRY(require(place != IdMap::none, Status::unknown_id));
    DEADEYE_TRY(require(frames_.newest() > 0, Status::empty));
    const Stream stream = stream_of(place);
    Client& client = stream.client;
    const std::span<Candidate> candidates = gather(stream, priority);

    // In order of slot, the slots themselves cost next to nothing, so that is tried while all have been fitting.
    std::optional<Draft> draft;
    if (!client.is_over_budget) draft = draft_of(stream, candidates, bytes.size());
    if (!draft || draft->records < candidates.size()) {
        sort_by(candidates, [](const Candidate& c) { return std::pair(-c.urgency, c.slot); });
        draft = draft_of(stream, candidates, bytes.size());
        // If the most urgent were passed over for smaller ones, it would starve.
        if (!candidates.empty() && !candidates[0].is_sent) {
            const Draft alone = draft_of(stream, candidates.first(1), std::numeric_limits<std::uint32_t>::max());
            return {Status::full, {}, alone.size() + (most_end_bits + 7) / 8};
        }
    }
    const std::size_t size = draft->size();
    if (size <= bytes.size()) {
        finish(*draft, bytes);
        commit(stream, draft->head, candidates);
        client.is_over_budget = draft->records < candidates.size();
    }
    return written(bytes, size);
}

std::span<StreamWriter::Candidate> StreamWriter::gather(const Stream& stream, const StreamPriority& priority) {
    std::size_t count = 0;
    for (std::uint32_t slot = 0; slot < frames_.slot_count(); ++slot) {
        const Known& known = stream.known[slot];
        const EntityId id = id_of(frames_.row(frames_.newest(), slot));
        const double given = !frames_.is_used(slot) ? 0 : priority ? priority(id) : 1;
        const bool is_gone = !(given > 0);
        if (is_gone && known.last_sent == 0) continue;
        const double weight = is_gone ? known.priority : std::clamp(given, least_priority, highest_priority);
        const bool is_news = is_gone != known.has_gone || known.last_sent == 0 || (!is_gone && id != known.id);
        const double urgency = max(known.urgency, is_news ? head_start * weight : 0.0) + weight;
        candidates_[count++] = {
            .slot = slot, .priority = static_cast<float>(weight), .urgency = urgency, .is_gone = is_gone};
    }
    return {candidates_, count};
}

StreamWriter::Draft StreamWriter::start_draft(const Stream& stream) const {
    Draft draft{.writer = RangeWriter(words_),
                .head = {.sequence = stream.client.sent + 1, .time = frames_.newest_time()}};
    const PacketOdds odds = work_odds_[OddsFor::draft];
    if (const SentPacket* const base = baseline(stream, stream.client.acknowledged)) {
        draft.baseline = base->head;
        copy_to(sent_odds_[stream.first_packet + base->head.sequence % format().history()], odds.begin());
    } else {
        fill_with(odds, Odds{});
    }
    serialize_head(draft.writer, odds, draft.baseline, draft.head);
    return draft;
}

DEADEYE_INLINE void StreamWriter::write_record(RangeWriter& writer, const Stream& stream,
                                               const Candidate& candidate) const {
    const Sequence acknowledged = stream.known[candidate.slot].acknowledged;
    const SentPacket* const packet = baseline(stream, acknowledged);
    const ConstRow row = frames_.row(frames_.newest(), candidate.slot);
    ConstRow base = packet ? frames_.row(packet->frame, candidate.slot) : ConstRow{};
    const std::int64_t elapsed = packet ? frames_.newest_time() - packet->head.time : 0;

    RecordForm form;
    if (candidate.is_gone) {
        form.kind = RecordForm::Kind::gone;
    } else if (!packet || id_of(base) != id_of(row)) {
        form.kind = RecordForm::Kind::whole;
        base = empty_row;
    } else {
        form = form_of(base, row, elapsed);
        form.older = stream.client.acknowledged - acknowledged;
    }
    const PacketOdds odds = work_odds_[OddsFor::draft];
    serialize_form(writer, odds, form);
    if (!candidate.is_gone) RowCoder(writer, odds, format(), base, row).serialize(form, elapsed);
}

/// Codes the candidates that fit, in their order, and marks them.
StreamWriter::Draft StreamWriter::draft_of(const Stream& stream, std::span<Candidate> candidates,
                                           std::size_t budget) const {
    Draft draft = start_draft(stream);
    // A local copy can stay in registers.
    RangeWriter writer = draft.writer;
    const PacketOdds odds = work_odds_[OddsFor::draft], undoing = work_odds_[OddsFor::undoing];
    const auto has_room = [&](std::size_t bits) {
        return 8 * StreamPrefix::size + writer.bit_count() + bits + most_end_bits <= 8 * std::uint64_t{budget};
    };
    int misfits = 0;
    for (Candidate& candidate : candidates) {
        candidate.is_sent = false;
        if (misfits == most_misfits) continue;
        const RangeWriter before = writer;
        if (!has_room(most_record_bits(format()))) copy_to(odds, undoing.begin());
        serialize_slot(writer, odds, format(), draft.baseline, draft.head.end, candidate.slot);
        write_record(writer, stream, candidate);
        if (!has_room(0)) {
            writer = before;
            copy_to(undoing, odds.begin());
            ++misfits;
            continue;
        }
        candidate.is_sent = true;
        draft.head.end = candidate.slot + 1;
        ++draft.records;
        misfits = 0;
    }
    std::uint32_t end = end_mark;
    serialize_slot(writer, odds, format(), draft.baseline, draft.head.end, end);
    draft.writer = writer;
    return draft;
}

void StreamWriter::finish(Draft& draft, std::span<std::uint8_t> bytes) const {
    const Sequence base = draft.baseline.sequence;
    StreamPrefix prefix{.has_baseline = base != 0,
                        .mark = base != 0 ? base % (1U << StreamPrefix::mark_bits) : format().fingerprint()};
    BitWriter plain(bytes);
    serialize_prefix(plain, prefix);
    draft.writer.finish(bytes.subspan(StreamPrefix::size));
}

void StreamWriter::commit(const Stream& stream, const PacketHead& head, std::span<const Candidate> candidates) const {
    stream.client.sent = head.sequence;
    stream.packets[head.sequence % format().history()] = {.head = head, .frame = frames_.newest()};
    copy_to(work_odds_[OddsFor::draft], sent_odds_[stream.first_packet + head.sequence % format().history()].begin());
    std::uint64_t* const sets = slot_sets_of(stream, head.sequence);
    std::fill_n(sets, 2 * set_words(), 0);
    for (const Candidate& candidate : candidates) {
        Known& known = stream.known[candidate.slot];
        known.priority = candidate.priority;
        known.urgency = candidate.is_sent ? 0 : candidate.urgency;
        if (!candidate.is_sent) continue;
        sets[(candidate.is_gone ? set_words() : 0) + candidate.slot / 64] |= std::uint64_t{1} << candidate.slot % 64;
        known.has_gone = candidate.is_gone;
        if (candidate.is_gone) continue;
        known.last_sent = head.sequence;
        known.id = id_of(frames_.row(frames_.newest(), candidate.slot));
    }
}

Result<double> StreamWriter::acknowledge(EntityId id, Bytes packet) {
    const std::uint32_t place = ids_.find(id);
    DEADEYE_TRY(require(place != IdMap::none, Status::unknown_id));
    const Result<Bytes> message = find_message(packet, MessageKind::acknowledgement);
    DEADEYE_TRY(message.status);
    Acknowledgement got;
    DEADEYE_TRY(decode_framed(MessageKind::acknowledgement, *message,
                              [&](BitReader& reader) { serialize_acknowledgement(reader, got); }));

    const Stream stream = stream_of(place);
    DEADEYE_TRY(require(got.newest <= stream.client.sent, Status::malformed));
    const auto is_kept = [&](Sequence sequence) { return stream.client.sent - sequence < format().history(); };
    DEADEYE_TRY(require(got.newest > 0 && is_kept(got.newest), Status::empty));
    const std::uint64_t arrived = std::uint64_t{got.earlier} << 1U | 1U;
    for (Sequence back = 0; arrived >> back != 0 && back < got.newest && is_kept(got.newest - back); ++back) {
        if (arrived >> back & 1U) take_acknowledged(stream, got.newest - back);
    }
    return {Status::ok, seconds_of(stream.packets[got.newest % format().history()].head.time)};
}

void StreamWriter::take_acknowledged(const Stream& stream, Sequence sequence) const {
    if (std::exchange(stream.packets[sequence % format().history()].is_acknowledged, true)) return;
    stream.client.acknowledged = std::max(stream.client.acknowledged, sequence);
    const std::uint64_t* const sets = slot_sets_of(stream, sequence);
    for_each_slot_in(sets, set_words(), [&](std::size_t slot) {
        stream.known[slot].acknowledged = std::max(stream.known[slot].acknowledged, sequence);
    });
    for_each_slot_in(sets + set_words(), set_words(), [&](std::size_t slot) {
        if (stream.known[slot].last_sent < sequence) stream.known[slot].last_sent = 0;
    });
}

}  // namespace deadeye::detail
