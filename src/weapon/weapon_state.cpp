#include "math/archive.hpp"
#include "math/traps.hpp"
#include "weapon/rules.hpp"

namespace deadeye {
namespace detail {
namespace {

constexpr Archive::Format saved_weapon_state{"DEYG", 1};

}  // namespace

/// The order of these is the saved format.
void fields(Archive& archive, WeaponState& s) {
    archive(s.loaded, s.reserve, s.next_shot, s.string_length, s.burst_left, s.beats, s.beat_start, s.last_shot_time,
            s.reloaded_at, s.bloom, s.held, s.press_pending, s.reloading);
}

Status check(const WeaponState& state) {
    // The first two are minus infinity until the first shot.
    return require(state.beat_start < infinity && state.last_shot_time < infinity && is_finite(state.reloaded_at) &&
                       is_non_negative(state.bloom),
                   Status::bad_time);
}

}  // namespace detail

using namespace detail;

Written<std::uint8_t> save_weapon_state(const WeaponState& state, std::span<std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(save_weapon_state(state, bytes));
    DEADEYE_TRY(check(state));
    WeaponState copy = state;
    return Archive::save(saved_weapon_state, bytes, [&](Archive& archive) { archive(copy); });
}

Result<WeaponState> load_weapon_state(std::span<const std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(load_weapon_state(bytes));
    const Result<std::span<const std::uint8_t>> payload = Archive::open(saved_weapon_state, bytes);
    DEADEYE_TRY(payload.status);
    WeaponState state;
    DEADEYE_TRY(Archive::load(*payload, [&](Archive& archive) {
        archive(state);
        archive.expect(check(state) == Status::ok);
    }));
    return {Status::ok, state};
}

}  // namespace deadeye
