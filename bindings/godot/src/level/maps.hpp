#pragma once

// A map has thousands of small shapes, so they are joined into one mesh, whose faces remember their cells.

#include "level/shapes.hpp"

namespace deadeye::godot {

/// One solid for each physics layer of a TileMapLayer's tile set.
std::vector<Solid<Vec2>> tile_map_solids(const Object& map, Catalog<Vec2>& catalog);

/// One solid for all of a GridMap's flat-sided shapes, and one for each round one. They have no material yet.
std::vector<Solid<Vec3>> grid_map_solids(const Object& map, Shapes<Vec3>& shapes);

}  // namespace deadeye::godot
