// lab/ for the page: one recording and one simulated link. Results are read from memory at the returned address.

#include <algorithm>
#include <array>
#include <cmath>

#include "lab/replay.hpp"
#include "lab/scale.hpp"

#define EXPORT(name) extern "C" __attribute__((export_name(#name)))

using namespace deadeye;

namespace {

lab::Recording recording;
std::string message;
lab::Link link({});
std::array<double, 8> numbers;

}  // namespace

/// Returns whether the bytes were a recording. If not, the one before stays.
EXPORT(read) bool read_bytes(const char* name, const char* bytes, std::size_t size) {
    message.clear();
    lab::Loaded<lab::Recording> loaded = lab::read_recording(
        {name, lab::bytes_of({bytes, size}), [](const std::string& warning) { message += warning + '\n'; }});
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

/// The number of ids, the duration, and a radius that suits the scale.
EXPORT(facts) const double* facts() {
    numbers = {static_cast<double>(recording.ids.size()), recording.duration, lab::Scale(recording).radius()};
    return numbers.data();
}

/// An entity's position, velocity and epoch. Between two lives it stays where the first one ended.
EXPORT(state) const double* state(EntityId entity, double time) {
    const lab::Life* life = nullptr;
    for (const lab::Life& other : recording.lives) {
        if (other.entity == entity && (!life || other.start() <= time)) life = &other;
    }
    if (!life) return numbers.data();
    const Snapshot known = life->snapshot(life->row_at(time));
    const Vec3 p = life->position(time), v = time > life->end() ? Vec3{} : known.velocity.value_or(Vec3{});
    numbers = {p.x, p.y, p.z, v.x, v.y, v.z, static_cast<double>(known.epoch)};
    return numbers.data();
}

EXPORT(reset_link) void reset_link() { link = lab::Link({}); }

/// NaN for a lost packet.
EXPORT(arrival) double arrival(double time, double latency, double jitter, double loss) {
    link.options = {latency, jitter, loss};
    return link.arrival(time).value_or(NAN);
}
