// lab/ for the page: one recording, and one match that plays it, one of its entities or a target that the page moves.
// A function that gives several numbers returns their address, which holds until the next call. src/lab.ts names them.

#include <algorithm>
#include <cmath>
#include <memory>

#include "lab/drawing.hpp"
#include "lab/scale.hpp"
#include "lab/table_options.hpp"

#define EXPORT(name) extern "C" __attribute__((export_name(#name)))

using namespace deadeye;

namespace {

/// About half an hour's worth at the highest send rate.
constexpr std::size_t most_kept_packets = 100'000;
/// Seconds. A steered match keeps all its rows, so it ends, and the page starts another.
constexpr double longest_steered_match = 1800;
/// Seconds. A shorter match would end before anything had arrived.
constexpr double shortest_entity_match = 1;

struct Packet {
    double arrival;
    Snapshot snapshot;
};

/// A match, and all that it refers to.
struct Session {
    lab::Recording own_recording;  ///< Unless it plays the whole of the one that was read.
    lab::ReplayOptions options;
    std::optional<lab::Match> match;
    lab::DrawingMeter meter;
    std::vector<Packet> packets;
};

lab::Recording recording;
std::string message;
lab::ReplayOptions next_options;
std::unique_ptr<Session> session;

const double* reply(std::initializer_list<double> values) {
    static std::vector<double> numbers;
    numbers = values;
    return numbers.data();
}

void keep_packet(const SnapshotMessage& packet, double arrival) {
    if (session->packets.size() < most_kept_packets) session->packets.push_back({arrival, packet.snapshot});
}

/// With no recording of its own, the match plays the one that was read.
Status start_session(std::optional<lab::Recording> own) {
    session.reset();
    session = std::make_unique<Session>();
    session->options = next_options;
    if (own) {
        session->own_recording = std::move(*own);
        session->options.on_packet = keep_packet;
    }
    session->match.emplace(own ? session->own_recording : recording, session->options);
    return session->match->start();
}

/// One entity's lives, timed from the start of its first.
lab::Recording excerpt_of(EntityId entity) {
    lab::Recording excerpt{.ids = {recording.ids[entity]}, .lives = {}};
    for (const lab::Life& life : recording.lives) {
        if (life.entity == entity) excerpt.lives.push_back({.entity = 0, .rows = life.rows});
    }
    const double origin = excerpt.lives.front().start();
    for (lab::Life& life : excerpt.lives) {
        for (lab::Life::Row& row : life.rows) row.time -= origin;
    }
    excerpt.duration = std::max(excerpt.lives.back().end(), shortest_entity_match);
    return excerpt;
}

}  // namespace

/// Returns whether the bytes were a recording. If not, the one before stays. An option that is not given is empty.
EXPORT(read)
bool read_bytes(const char* name, const char* bytes, std::size_t size, const char* columns, const char* header,
                const char* time_unit, const char* frame_rate) {
    const lab::Loaded<lab::TableOptions> options = lab::parse_table_options(
        {.columns = columns, .header = header, .time_unit = time_unit, .frame_rate = frame_rate});
    message = options.error;
    if (!message.empty()) return false;

    const auto warn = [](const std::string& warning) { message += warning + '\n'; };
    lab::Loaded<lab::Recording> loaded = lab::read_recording({name, lab::bytes_of({bytes, size}), warn, options.value});
    if (!loaded.error.empty()) {
        message = loaded.error;
        return false;
    }
    recording = std::move(loaded.value);
    return true;
}

/// The last read's error, or its warnings.
EXPORT(message) const char* last_message() { return message.c_str(); }
EXPORT(id) const char* id_text(std::size_t entity) { return recording.ids[entity].c_str(); }
EXPORT(describe) const char* describe_status(Status status) { return describe(status); }

/// The recording's size, and what `deadeye replay` guesses for it.
EXPORT(facts) const double* facts() {
    const lab::Scale scale(recording);
    const Vec3 turret = scale.turret();
    const Vec3 extent = scale.extent();
    return reply({static_cast<double>(recording.ids.size()), recording.duration, scale.radius(), scale.speed(turret),
                  scale.usual_distance(turret), turret.x, turret.y, turret.z, extent.y, extent.z});
}

/// This and the next two set the options of the next match.
EXPORT(set_link) void set_link(double send_rate, double latency, double jitter, double loss) {
    next_options.send_rate = send_rate;
    next_options.link = {.latency = latency, .jitter = jitter, .loss = loss};
}

EXPORT(set_blend) void set_blend(Blend blend, double seconds) {
    next_options.blend = blend;
    next_options.blend_time = seconds;
}

EXPORT(set_shots) void set_shots(double x, double y, double z, double distance, double speed, double radius) {
    next_options.turret = {x, y, z};
    next_options.speed = speed;
    next_options.radius = radius;
    next_options.half_angle = lab::usual_half_angle(radius, distance);
    next_options.rewinds = true;
}

EXPORT(start_whole) Status start_whole() { return start_session(std::nullopt); }
EXPORT(start_entity) Status start_entity(EntityId entity) { return start_session(excerpt_of(entity)); }

EXPORT(start_steered) Status start_steered(double x, double y, double z) {
    const lab::Life life{.entity = 0, .rows = {{.time = 0, .position = {x, y, z}, .epoch = 1}}};
    return start_session(lab::Recording{.ids = {"target"}, .lives = {life}, .duration = longest_steered_match});
}

/// Says where the steered target is at the end of the next tick.
EXPORT(steer) void steer(double x, double y, double z) {
    lab::Life& life = session->own_recording.lives.front();
    const double time = static_cast<double>(life.rows.size()) * lab::tick_length;
    life.rows.push_back({.time = time, .position = {x, y, z}, .epoch = life.epoch()});
}

EXPORT(play_tick) Status play_tick() {
    const Status status = session->match->play_tick();
    session->meter.observe(*session->match);
    return status;
}

EXPORT(progress) double progress() { return session->match->progress(); }

/// How a match's only entity is drawn in the last tick, or null if it is not.
EXPORT(drawn) const double* drawn(lab::Drawing drawing) {
    if (session->match->tracked().empty()) return nullptr;
    const lab::Life& life = *session->match->tracked().front();
    const std::optional<lab::Drawn> shown = lab::draw(drawing, life, *session->match);
    if (!shown) return nullptr;
    return reply({shown->position.x, shown->position.y, shown->position.z, shown->truth.x, shown->truth.y,
                  shown->truth.z, shown->delay, static_cast<double>(life.epoch())});
}

EXPORT(drawing_score) const double* drawing_score(std::size_t drawing) {
    const lab::DrawingScore& score = session->meter.scores()[drawing];
    return reply({score.error.value(), score.judder.value()});
}

EXPORT(strategy_score) const double* strategy_score(std::size_t strategy) {
    const lab::StrategyResult& result = session->match->strategies()[strategy];
    return reply({static_cast<double>(result.shots), static_cast<double>(result.hits),
                  static_cast<double>(result.missed), result.tracking_error.value()});
}

/// The packets that have arrived in a match of one entity.
EXPORT(packet_count) std::size_t packet_count() { return session->packets.size(); }

EXPORT(packet) const double* packet(std::size_t index) {
    const auto& [arrival, snapshot] = session->packets[index];
    const Vec3 position = snapshot.position;
    const Vec3 velocity = snapshot.velocity.value_or(Vec3{});
    return reply({arrival, snapshot.time, static_cast<double>(snapshot.epoch), position.x, position.y, position.z,
                  velocity.x, velocity.y, velocity.z});
}
