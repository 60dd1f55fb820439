// Every entity that a client may see is a candidate for every packet, so whatever is lost is soon sent again, and
// nothing but a removal needs to be followed until it is acknowledged. When not all fit, each has an urgency that grows
// by its priority with every packet that leaves it out, and the most urgent go (Fiedler's priority accumulator).

#include "net/stream_writer.hpp"

namespace deadeye::detail {
namespace {

constexpr double least_priority = 1e-3, highest_priority = 1e3;
// An entity that has just come or gone counts as having waited this many packets.
constexpr double head_start = 16;
// A packet is taken to be full after so many records in a row have not fitted.
constexpr int most_misfits = 4;
// Until there is something to fit them to.
constexpr std::uint8_t first_order = 5;

template <class Visit>
void for_each_slot_in(const std::uint64_t* set, std::size_t words, const Visit& visit) {
    for (std::size_t word = 0; word < words; ++word) {
        for (std::uint64_t rest = set[word]; rest != 0; rest &= rest - 1)
            visit(64 * word + static_cast<std::size_t>(std::countr_zero(rest)));
    }
}

}  // namespace

// The best order is about one below the mean length. A change costs a few bytes in each packet of a round trip, so
// it waits for a fair sample, and for a clear gain.
void OrderFitter::refit(Orders& orders) {
    constexpr std::uint32_t least_sample = 128;
    constexpr double below_mean = 0.8, least_gain = 0.75;
    for (std::size_t field = 0; field < Field::most; ++field) {
        Tally& tally = tallies_[field];
        if (tally.count < least_sample) continue;
        const double best = static_cast<double>(tally.bits) / tally.count - below_mean;
        if (abs(best - orders[field]) > least_gain)
            orders[field] = static_cast<std::uint8_t>(std::clamp<double>(nearest_whole(best), 0, highest_order));
        tally = {tally.count / 2, tally.bits / 2};
    }
}

StreamWriter::StreamWriter(const RowFormat& format, std::uint32_t max_clients)
    : frames_(format), max_clients_(max_clients), roster_(max_clients) {}

void StreamWriter::lay_out(Arena& arena) {
    frames_.lay_out(arena);
    roster_.lay_out(arena);
    const std::uint64_t entities = format().max_entities(), packets = std::uint64_t{max_clients_} * format().history();
    clients_ = arena.take<Client>(max_clients_);
    known_ = arena.take<Known>(max_clients_ * entities);
    packets_ = arena.take<SentPacket>(packets);
    slot_sets_ = arena.take<std::uint64_t>(packets * 2 * set_words());
    candidates_ = arena.take<Candidate>(entities);
    buffer_ = arena.take<std::uint8_t>((most_head_bits + entities * most_record_bits(format())) / 8 + 16);
}

StreamWriter::Stream StreamWriter::stream_of(std::uint32_t place) const {
    const std::size_t first_packet = std::size_t{place} * format().history();
    return {clients_[place], known_ + std::size_t{place} * format().max_entities(), packets_ + first_packet,
            slot_sets_ + first_packet * 2 * set_words()};
}

std::uint64_t* StreamWriter::slot_sets_of(const Stream& stream, Sequence sequence) const {
    return stream.slot_sets + std::size_t{sequence % format().history()} * 2 * set_words();
}

Status StreamWriter::add_client(EntityId id) {
    DEADEYE_TRY(require(roster_.find(id) == Roster::none, Status::duplicate_id));
    DEADEYE_TRY(require(!roster_.is_full(), Status::full));
    const Stream stream = stream_of(roster_.add(id));
    stream.client = {};
    std::fill_n(stream.client.orders.begin(), Field::values + format().value_count(), first_order);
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
    const std::uint32_t place = roster_.find(id);
    DEADEYE_TRY(require(place != Roster::none, Status::unknown_id));
    DEADEYE_TRY(require(frames_.newest() > 0, Status::empty));
    const Stream stream = stream_of(place);
    Client& client = stream.client;
    const std::span<Candidate> candidates = gather(stream, priority);
    const PacketHead head{client.sent + 1, frames_.newest_time(), client.orders};
    CodeWriter after_head(buffer_);
    write_head(after_head, stream, head);

    // In order of slot, the slots themselves cost next to nothing, so that is tried while all have been fitting.
    CodeWriter writer = after_head;
    OrderFitter fitter = client.fitter;
    std::size_t sent = client.is_over_budget ? 0 : fill(writer, stream, candidates, bytes.size(), fitter);
    if (client.is_over_budget || sent < candidates.size()) {
        std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
            return a.urgency != b.urgency ? a.urgency > b.urgency : a.slot < b.slot;
        });
        writer = after_head;
        fitter = client.fitter;
        sent = fill(writer, stream, candidates, bytes.size(), fitter);
        // If the most urgent were passed over for smaller ones, it would starve.
        if (!candidates.empty() && !candidates[0].is_sent) {
            writer = after_head;
            fill(writer, stream, candidates.first(1), std::numeric_limits<std::uint32_t>::max(), fitter);
            return {Status::full, {}, writer.size() + (most_slot_bits(format()) + 7) / 8};
        }
    }
    if (writer.size() > bytes.size()) return written(bytes, writer.size());

    std::copy_n(buffer_, writer.size(), bytes.begin());
    commit(stream, head, candidates);
    client.is_over_budget = sent < candidates.size();
    client.fitter = fitter;
    client.fitter.refit(client.orders);
    return written(bytes, writer.size());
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
        const double urgency = larger(known.urgency, is_news ? head_start * weight : 0.0) + weight;
        candidates_[count++] = {
            .slot = slot, .priority = static_cast<float>(weight), .urgency = urgency, .is_gone = is_gone};
    }
    return {candidates_, count};
}

void StreamWriter::write_head(CodeWriter& writer, const Stream& stream, PacketHead head) const {
    const SentPacket* const base = baseline(stream, stream.client.acknowledged);
    writer.whole(framed_kind(MessageKind::stream), kind_bits);
    writer.whole(base ? head.sequence - base->head.sequence : 0, bits_for(format().history() - 1));
    if (base) {
        writer.whole(head.sequence % (1U << short_sequence_bits), short_sequence_bits);
    } else {
        writer.whole(head.sequence, 32);
        writer.whole(format().fingerprint(), 16);
    }
    lay_out_head(writer, format(), base ? &base->head : nullptr, head);
}

DEADEYE_INLINE void StreamWriter::write_record(CodeWriter& writer, const Stream& stream, const Candidate& candidate,
                                               OrderFitter& fitter) const {
    const Sequence acknowledged = stream.known[candidate.slot].acknowledged;
    const SentPacket* const packet = baseline(stream, acknowledged);
    const ConstRow row = frames_.row(frames_.newest(), candidate.slot);
    ConstRow base = packet ? frames_.row(packet->frame, candidate.slot) : ConstRow{};

    RecordKind kind = RecordKind::delta;
    if (candidate.is_gone) {
        kind = RecordKind::gone;
    } else if (!packet || id_of(base) != id_of(row)) {
        kind = RecordKind::whole;
        base = empty_row;
    } else if (acknowledged == stream.client.acknowledged && std::equal(&row[0], &row[Cell::velocity], &base[0])) {
        kind = RecordKind::usual;
    }
    std::uint32_t back = stream.client.sent + 1 - acknowledged;
    lay_out_kind(writer, format(), kind, back);
    if (kind == RecordKind::gone) return;
    const auto tally = [&](std::size_t field, std::int64_t difference) { fitter.count(field, difference); };
    RowCoder(writer, format(), stream.client.orders, tally, base, row)
        .lay_out(kind, packet ? frames_.newest_time() - packet->head.time : 0);
}

/// Writes the candidates that fit, in their order, and the end mark. Returns their number.
std::size_t StreamWriter::fill(CodeWriter& result, const Stream& stream, std::span<Candidate> candidates,
                               std::size_t budget, OrderFitter& fitter) const {
    // A local copy can stay in registers, as bytes that are written could not be it.
    CodeWriter writer = result;
    const std::uint64_t room = 8 * std::uint64_t{budget};
    const unsigned end_mark = most_slot_bits(format());
    std::size_t sent = 0;
    std::uint32_t next = 0;
    int misfits = 0;
    for (Candidate& candidate : candidates) {
        candidate.is_sent = false;
        if (misfits == most_misfits) continue;
        const CodeWriter before = writer;
        lay_out_slot(writer, format(), next, candidate.slot);
        write_record(writer, stream, candidate, fitter);
        if (writer.bit_count() + end_mark > room) {
            writer = before;
            ++misfits;
            continue;
        }
        candidate.is_sent = true;
        next = candidate.slot + 1;
        misfits = 0;
        ++sent;
    }
    std::uint32_t end = format().max_entities();
    lay_out_slot(writer, format(), next, end);
    result = writer;
    return sent;
}

void StreamWriter::commit(const Stream& stream, const PacketHead& head, std::span<const Candidate> candidates) const {
    stream.client.sent = head.sequence;
    stream.packets[head.sequence % format().history()] = {.head = head, .frame = frames_.newest()};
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
    const std::uint32_t place = roster_.find(id);
    DEADEYE_TRY(require(place != Roster::none, Status::unknown_id));
    const Result<Bytes> message = find_message(packet, MessageKind::acknowledgement);
    DEADEYE_TRY(message.status);
    Acknowledgement got;
    DEADEYE_TRY(decode_framed(MessageKind::acknowledgement, *message,
                              [&](BitReader& reader) { lay_out_acknowledgement(reader, got); }));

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
