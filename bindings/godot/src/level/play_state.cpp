#include "level/play_state.hpp"

#include <unordered_map>

#include "engine/tree.hpp"

namespace deadeye::godot {
namespace {

/// By entity. It has no default ones, so it is mostly empty.
std::unordered_map<ObjectId, PlayState>& play_states() {
    static std::unordered_map<ObjectId, PlayState> states;
    return states;
}

}  // namespace

void set_play_state(const Object& entity, const PlayState& state) {
    if (state == PlayState{})
        play_states().erase(entity.id());
    else
        play_states()[entity.id()] = state;
}

PlayState play_state_at(const Object& node) {
    PlayState state;
    if (play_states().empty()) return state;
    for (Object above = node; above; above = parent_of(above)) {
        const auto found = play_states().find(above.id());
        if (found == play_states().end()) continue;
        state.can_fire = state.can_fire && found->second.can_fire;
        state.is_in_play = state.is_in_play && found->second.is_in_play;
    }
    return state;
}

}  // namespace deadeye::godot
