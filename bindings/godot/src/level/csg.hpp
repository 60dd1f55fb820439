#pragma once

// The materials of the parts of a CSG tree.
//
// The engine bakes a tree into one mesh, whose faces keep the material that they are drawn in, but not their node. So
// if nodes have materials in their own metadata, a copy of the tree is baked, whose nodes are drawn in stand-ins.

#include "engine/object.hpp"

namespace deadeye::godot {

/// A root's mesh, with each part's DeadeyeMaterial in the metadata of its surface's material. None if no part has a
/// material of its own, or the engine has not baked the tree yet.
Object csg_mesh_with_materials(const Object& root);

/// The root of the tree that a CSG node is in.
Object csg_root_of(const Object& node);

}  // namespace deadeye::godot
