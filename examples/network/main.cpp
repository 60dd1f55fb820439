// A match of 64 bots and two clients, one of whom joins late. All three ends run in this process, and talk only through
// UDP on the loopback address. Time is counted and not waited for, so half a minute of play takes about a second.

#include <cstdio>
#include <exception>

#include "client.hpp"
#include "server.hpp"

namespace {

constexpr double joins_late_at = 10, cease_fire_at = 29, ends_at = 30;

/// Prints how a client fared, and returns whether that is as it should be.
bool report(const char* name, const game::Client::Score& score) {
    std::printf("%s: %d of %d shots confirmed, and %d of %d rifle hits on the same part.\n", name,
                score.shots_confirmed, score.shots, score.rifle_hits_confirmed, score.rifle_hits);
    std::printf("  It joined with %zu rockets in the air, and saw %d shots by others and %d explosions.\n",
                score.rockets_at_joining, score.remote_shots, score.explosions);
    return score.shots_confirmed == score.shots && score.rifle_hits > 50 &&
           100 * score.rifle_hits_confirmed >= 99 * score.rifle_hits && score.explosions > 0;
}

bool play_match() {
    game::Server server;
    game::Client early(server.port(), 2);
    std::optional<game::Client> late;
    while (server.time() < ends_at) {
        if (!late && server.time() >= joins_late_at) late.emplace(server.port(), 3);
        const bool is_shooting = server.time() < cease_fire_at;
        // One client draws two frames a tick, and the other's clock runs a little fast.
        early.run_frame(500 + server.time(), is_shooting);
        early.run_frame(500 + server.time() + game::tick_length / 2, is_shooting);
        if (late) late->run_frame(1.0002 * server.time(), is_shooting);
        server.run_tick();
    }

    const game::Server::Score& score = server.score;
    std::printf("Server: %d shots, %d refused, %d kills, and %.1f bytes for each player in a packet.\n", score.shots,
                score.refused, score.kills,
                static_cast<double>(score.stream_bytes) / static_cast<double>(score.snapshots));
    const bool is_early_right = report("First client", early.score);
    return late && report("Late client", late->score) && late->score.rockets_at_joining > 0 && is_early_right;
}

}  // namespace

int main() try { return enet_initialize() == 0 && play_match() ? 0 : 1; } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
