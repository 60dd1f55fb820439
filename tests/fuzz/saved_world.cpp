// The input is a list of changes to a saved world. Its checksum is then put right, so that the loader's own checks are
// reached. Whatever loads must save to a world with the same hash, and must play on.

#include <cstdlib>

#include "support/mixed_game.hpp"
#include "support/saved_bytes.hpp"

using namespace deadeye;

namespace {

using testing::SavedBytes;

SavedBytes saved(const World& world) {
    SavedBytes bytes(world.save({}).needed);
    world.save(bytes);
    return bytes;
}

SavedBytes saved_game(const testing::MixedGame& game) {
    World world = game.empty_world();
    game.furnish(world);
    std::vector<Event> room(999);
    for (int tick = 0; tick < 40; ++tick) {
        game.prepare(world, tick);
        world.advance(world.time() + 0.06, room);
    }
    world.remove(ColliderHandle{5, 1});
    return saved(world);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const testing::MixedGame game(2, 1);
    static const SavedBytes original = saved_game(game);
    SavedBytes bytes = original;
    for (std::size_t i = 0; i + 3 <= size && i < 24; i += 3)
        bytes[(data[i] * 256U + data[i + 1]) % bytes.size()] = data[i + 2];
    testing::seal(bytes);

    World world = game.empty_world(200);
    const std::uint64_t before = world.hash();
    if (world.load({data, size}) == Status::ok) return 0;
    if (world.load(bytes, game.meshes()) != Status::ok) {
        if (world.hash() != before || bytes == original) std::abort();
        return 0;
    }
    const std::uint64_t loaded = world.hash();
    if (world.load(saved(world)) != Status::ok || world.hash() != loaded) std::abort();
    std::vector<Event> room(9999);
    for (int tick = 40; tick < 43; ++tick) {
        game.prepare(world, tick);
        world.hitscan({.velocity = {1, 0.1, -0.2}, .time = world.time() - 0.1}, 99, room);
        world.advance(world.time() + 0.02, room);
    }
    return 0;
}
