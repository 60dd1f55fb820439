#include "net/synced_animation.hpp"

#include <algorithm>
#include <cmath>

namespace deadeye::godot {
namespace {

/// The end of an animation that does not loop must not be taken for its start.
constexpr double last_phase = 0.999;
/// Cycles a second. A faster animation cannot be seen, and the stream must be able to carry the number.
constexpr double fastest_pace = 1000;

}  // namespace

void SyncedAnimation::note_applied_pose() {
    if (!player_.call<bool>("is_animation_active"_name)) return;
    const auto length = player_.get<double>("current_animation_length"_name);
    const double phase = player_.get<double>("current_animation_position"_name) / length;
    if (!std::isfinite(phase)) return;
    applied_ = {.animation = player_.get("assigned_animation"_name), .phase = std::clamp(phase, 0.0, last_phase)};
    length_ = length;
}

bool SyncedAnimation::follow(const Object& player, double seconds) {
    if (player != player_) {
        player_ = player;
        applied_ = {};
        on_applied_ = player ? Connection(player, "mixer_applied"_name, [this](const Variant&) { note_applied_pose(); })
                             : Connection();
        note_applied_pose();
    }
    if (!player_) applied_ = {};
    if (applied_.animation.is_nil() && followed_.animation.is_nil()) return false;

    // An animation moves on with the frames, which may come this many seconds early or late for a tick.
    constexpr double frame_slack = 0.05;
    constexpr double least_jump = 0.02;  // Of a cycle. Less than this is as well shown as a move.
    const double surprise = std::remainder(applied_.phase - followed_.phase - pace_ * seconds, 1);
    const bool has_jumped = applied_.animation.hash() != followed_.animation.hash() ||
                            std::abs(surprise) > least_jump + std::abs(pace_) * frame_slack;
    followed_ = applied_;

    const bool is_running = player_.call<bool>("is_playing"_name) && player_.call<bool>("can_process"_name);
    const double pace = is_running ? player_.call<double>("get_playing_speed"_name) / length_ : shown_pace_;
    pace_ = std::abs(pace) <= fastest_pace ? pace : 0;
    shown_pace_ = 0;
    return has_jumped;
}

void SyncedAnimation::write(Values& values) const {
    if (!player_ || followed_.animation.is_nil()) return;
    const Variant names = player_.call("get_animation_list"_name);
    values[value_slot::animation] = 1 + names.call("find"_name, followed_.animation).as<double>();
    values[value_slot::animation_phase] = followed_.phase;
    values[value_slot::animation_pace] = pace_;
}

void SyncedAnimation::show(const Object& player, const Values& values) {
    const Variant names = player.call("get_animation_list"_name);
    const double number = values[value_slot::animation];
    if (!(number >= 1 && number <= static_cast<double>(names.size()))) return;
    const Variant name = names[static_cast<std::size_t>(number) - 1];
    if (player.call<bool>("is_playing"_name)) player.call("pause"_name);
    if (player.get<std::string>("assigned_animation"_name) != name.text()) player.set("assigned_animation"_name, name);

    constexpr int linear_loop = 1;  // Animation.LOOP_LINEAR
    const auto animation = player.call<Object>("get_animation"_name, name);
    double phase = values[value_slot::animation_phase];
    phase = animation.get<int>("loop_mode"_name) == linear_loop ? phase - std::floor(phase)
                                                                : std::clamp(phase, 0.0, last_phase);
    const bool applies_at_once = true;
    const bool skips_calls_and_sounds = true;
    player.call("seek"_name, phase * animation.get<double>("length"_name), applies_at_once, skips_calls_and_sounds);
}

}  // namespace deadeye::godot
