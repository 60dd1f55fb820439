#include "cli/support/scenario.hpp"

#include "cli/support/errors.hpp"

using namespace deadeye;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        cli::Scenario scenario =
            cli::read_scenario({"scenario", lab::bytes_of({reinterpret_cast<const char*>(data), size})});
        // A scenario may rightly ask for a great deal of work, so only small ones are played.
        bool is_small =
            scenario.tick_rate >= 10 && scenario.colliders.size() < 100 && scenario.projectiles.size() < 200;
        for (const cli::Gun& gun : scenario.guns)
            is_small = is_small && gun.weapon.pellets / gun.weapon.interval < 500 && gun.weapon.pellets < 50 &&
                       gun.latency < 0.5;
        if (!is_small) return 0;
        scenario.max_projectiles = 1000;
        cli::ScenarioPlayer player(scenario);
        for (int tick = 0; tick < 4 && player.tick(); ++tick) {
        }
    } catch (const cli::BadInput&) {
        return 0;
    }
    return 0;
}
