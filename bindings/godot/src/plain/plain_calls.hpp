#pragma once

// The classes that need no node: constants, static mathematics, and a path through timed points.

#include <deadeye/vec.hpp>

namespace deadeye::godot {

void describe_constants();
template <Vector V>
void describe_plain_calls();
template <Vector V>
void describe_path();

}  // namespace deadeye::godot
