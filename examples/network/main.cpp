// A client and a server, as two processes over UDP on the loopback address. It ends by itself after eight seconds.

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "game.hpp"

int main() {
    ENetAddress address{0, 0};
    std::array<int, 2> results{};
    if (enet_initialize() != 0 || enet_address_set_host_ip(&address, "127.0.0.1") != 0 || pipe(results.data()) != 0)
        return 1;
    ENetHost* host = enet_host_create(&address, 1, 2, 0, 0);
    if (!host) return 1;

    if (fork() == 0) {
        const std::vector<Outcome> seen = run_client(host->address.port);
        std::FILE* pipe_out = fdopen(results[1], "wb");
        _exit(pipe_out && std::fwrite(seen.data(), sizeof(Outcome), seen.size(), pipe_out) == seen.size() &&
                      std::fclose(pipe_out) == 0
                  ? 0
                  : 1);
    }
    close(results[1]);
    const std::vector<Outcome> judged = run_server(host);

    int pellets = 0, agreed = 0, seen_hits = 0, confirmed = 0, without_rewind = 0;
    std::FILE* pipe_in = fdopen(results[0], "rb");
    if (!pipe_in) return 1;
    for (Outcome seen{}; std::fread(&seen, sizeof(seen), 1, pipe_in) == 1; ++pellets) {
        const auto verdict = std::ranges::find_if(
            judged, [&](const Outcome& o) { return o.shot == seen.shot && o.pellet == seen.pellet; });
        const bool is_hit = seen.hit != deadeye::no_entity;
        seen_hits += is_hit ? 1 : 0;
        if (verdict == judged.end()) continue;
        agreed += verdict->velocity == seen.velocity ? 1 : 0;
        confirmed += is_hit && verdict->hit == seen.hit ? 1 : 0;
        without_rewind += is_hit && verdict->hit_without_rewind == seen.hit ? 1 : 0;
    }
    std::fclose(pipe_in);
    wait(nullptr);
    std::printf("%d of %d pellets have the same direction on both sides.\n", agreed, pellets);
    std::printf("Of %d hits that the client saw, the server confirms %d with rewind and %d without.\n", seen_hits,
                confirmed, without_rewind);
    return seen_hits > 300 && agreed == pellets && 100 * confirmed >= 99 * seen_hits ? 0 : 1;
}
