// Saves a game in mid-flight on one platform, and goes on with it on another.
//
//     resume save >FILE    writes the saved world
//     resume load <FILE    loads one, and prints the hashes of how it goes on
//     resume               prints the same, of a game that was never saved

#include <cinttypes>
#include <cstdio>
#include <string_view>

#include "support/mixed_game.hpp"

using namespace deadeye;

namespace {

constexpr int saved_tick = 100, last_tick = 220;

/// Plays some ticks, and gives a digest of their events and hashes.
std::uint64_t play(const testing::MixedGame& game, World& world, int first, int last) {
    std::uint64_t digest = 0;
    const auto add = [&](std::uint64_t word) { digest = (digest ^ word) * 0x100000001B3 + (digest >> 32U); };
    std::vector<Event> room(5000);
    for (int tick = first; tick < last; ++tick) {
        game.prepare(world, tick);
        for (const Event& e : world.advance((tick + 1) * testing::MixedGame::tick_length, room)) {
            for (const double number : {e.time, e.point.x, e.normal.y, e.velocity.z})
                add(std::bit_cast<std::uint64_t>(number));
            add(static_cast<std::uint64_t>(e.kind) + 16 * std::uint64_t{e.projectile.index});
        }
        add(world.hash());
    }
    return digest;
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view mode = argc > 1 ? argv[1] : "";
    const testing::MixedGame game(2, 3);
    World world = game.empty_world();
    std::vector<std::uint8_t> bytes(1 << 20);
    if (mode == "load") {
        bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
        if (const Status status = world.load(bytes, game.meshes()); status != Status::ok) {
            std::fprintf(stderr, "%s\n", describe(status));
            return 1;
        }
    } else {
        game.furnish(world);
        play(game, world, 0, saved_tick);
    }
    if (mode == "save") {
        const Written<std::uint8_t> saved = world.save(bytes);
        return saved && std::fwrite(saved.data(), 1, saved.size(), stdout) == saved.size() ? 0 : 1;
    }
    const std::size_t live = world.projectiles().handle.size();
    std::printf("%zu projectiles, %016" PRIx64 "\n", live, play(game, world, saved_tick, last_tick));
    return live > 100 ? 0 : 1;
}
