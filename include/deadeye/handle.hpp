#pragma once

#include <cstdint>

namespace deadeye {

/// Names a projectile or a collider for as long as it lives. A default one names nothing.
template <class Tag>
struct Handle {
    std::uint32_t index = 0;       ///< Its slot, which is used again once it has gone.
    std::uint32_t generation = 0;  ///< Tells apart the things that have had that slot. It is 0 for nothing.

    explicit operator bool() const { return generation != 0; }
    bool operator==(const Handle&) const = default;
};
using ProjectileHandle = Handle<struct ProjectileTag>;
/// Names anything that can be hit: a collider, a rig or a placed mesh.
using ColliderHandle = Handle<struct ColliderTag>;

}  // namespace deadeye
