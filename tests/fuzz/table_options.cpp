// The input's first four lines are --columns, --header, --time-unit and --frame-rate. The rest is a table.

#include "cli/shot_table.hpp"
#include "cli/support/errors.hpp"
#include "cli/support/packets.hpp"
#include "cli/support/waypoints.hpp"
#include "lab/link.hpp"
#include "lab/scale.hpp"

using namespace deadeye;

namespace {

std::string take_line(std::string_view& text) {
    const std::string line(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

template <class Read>
void unless_refused(const Read& read) {
    try {
        read();
    } catch (const cli::BadInput&) {
        return;
    } catch (const cli::BadUsage&) {
        return;
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string_view text(reinterpret_cast<const char*>(data), size);
    const lab::Loaded<lab::TableOptions> options = lab::parse_table_options({.columns = take_line(text),
                                                                             .header = take_line(text),
                                                                             .time_unit = take_line(text),
                                                                             .frame_rate = take_line(text)});
    if (!options.error.empty()) return 0;
    const lab::Source source{.name = "table", .bytes = lab::bytes_of(text), .options = options.value};

    lab::read_trace(source);
    const lab::Loaded<lab::Recording> recording = lab::read_recording(source, lab::Views::read);
    if (recording.error.empty()) (void)lab::Scale(recording.value).turret();
    unless_refused([&] { cli::read_waypoints(source, ""); });
    unless_refused([&] {
        lab::Ids ids;
        cli::read_packets(source, ids, lab::Views::read);
    });
    unless_refused([&] {
        cli::ShotTable shots(source);
        for (AimRequest request; shots.next(request);) shots.bouncing(request);
    });
    return 0;
}
