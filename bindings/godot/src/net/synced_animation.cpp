#include "net/synced_animation.hpp"

#include <algorithm>
#include <cmath>

namespace deadeye::godot {
namespace {

/// The end of an animation that does not loop must not be taken for its start.
constexpr double last_phase = 0.999;
/// Cycles a second. A faster animation cannot be seen, and the stream must be able to carry the number.
constexpr double fastest_pace = 1000;

// Of Animation.LoopMode.
constexpr int linear_loop = 1;
constexpr int ping_pong_loop = 2;

/// The share of its length that an animation has come to at a phase, which may have run on beyond 0 or 1.
double share_at(double phase, int loop_mode) {
    if (loop_mode == linear_loop) return phase - std::floor(phase);
    const double share = loop_mode == ping_pong_loop ? 2 * std::abs(std::remainder(phase, 1)) : phase;
    return std::clamp(share, 0.0, last_phase);
}

}  // namespace

void SyncedAnimation::note_applied_pose() {
    if (!player_.call<bool>("is_animation_active"_name)) return;
    const auto length = player_.get<double>("current_animation_length"_name);
    const double share = player_.get<double>("current_animation_position"_name) / length;
    if (!std::isfinite(share)) return;
    const Variant name = player_.get("assigned_animation"_name);
    const auto animation = player_.call<Object>("get_animation"_name, name);
    applied_ = {.animation = name,
                .phase = std::clamp(share, 0.0, last_phase),
                .is_ping_pong = animation.get<int>("loop_mode"_name) == ping_pong_loop};
    length_ = length;
    if (!applied_.is_ping_pong) return;

    // The player reverses its speed at each turn.
    const auto speed = player_.call<double>("get_playing_speed"_name);
    if (speed != 0) is_going_back_ = speed < 0;
    applied_.phase = is_going_back_ ? 1 - applied_.phase / 2 : applied_.phase / 2;
}

void SyncedAnimation::pass_on_motion(const Values& values) {
    shown_pace_ = values[value_slot::animation_pace];
    is_going_back_ = std::remainder(values[value_slot::animation_phase], 1) < 0;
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
    double pace = is_running ? player_.call<double>("get_playing_speed"_name) / length_ : shown_pace_;
    if (is_running && followed_.is_ping_pong) pace = std::abs(pace) / 2;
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

    const auto animation = player.call<Object>("get_animation"_name, name);
    const double share = share_at(values[value_slot::animation_phase], animation.get<int>("loop_mode"_name));
    const bool applies_at_once = true;
    const bool skips_calls_and_sounds = true;
    player.call("seek"_name, share * animation.get<double>("length"_name), applies_at_once, skips_calls_and_sounds);
}

}  // namespace deadeye::godot
