#pragma once

// Which entities may not fire, or are out of play. Sync nodes say so, and the level and the guns ask, online or not.

#include "engine/object.hpp"

namespace deadeye::godot {

struct PlayState {
    bool can_fire = true;
    bool is_in_play = true;
    bool operator==(const PlayState&) const = default;

    [[nodiscard]] bool may_fire() const { return can_fire && is_in_play; }
};

/// It holds for all below the entity too. Give it the default one again before it leaves the tree.
void set_play_state(const Object& entity, const PlayState& state);
/// What the states of a node and of all its ancestors come to.
PlayState play_state_at(const Object& node);

}  // namespace deadeye::godot
