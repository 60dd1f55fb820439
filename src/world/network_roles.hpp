#pragma once

#include "deadeye/handle.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

/// What a projectile is to a networked game.
enum class NetworkRole : std::uint8_t {
    local,      ///< No referee or reconciler knows of it.
    original,   ///< A referee has told its clients of it.
    deflected,  ///< An original that has bounced off a target, so that the referee tells of each bounce and rest.
    copy,       ///< A reconciler's copy of either. It passes through the targets that it would bounce off.
};

/// The role of each live projectile, in two bits, as its 192 bytes have no room for more. They are kept by the index of
/// its handle, so a tick never has to move them.
class NetworkRoles {
public:
    void allocate(Arena& arena, std::uint32_t capacity) { bytes_ = arena.take<std::uint8_t>(bytes_for(capacity)); }

    [[nodiscard]] NetworkRole of(ProjectileHandle handle) const {
        return static_cast<NetworkRole>(bytes_[handle.index / per_byte] >> shift_of(handle) & all_ones);
    }
    void set(ProjectileHandle handle, NetworkRole role) const {
        std::uint8_t& byte = bytes_[handle.index / per_byte];
        const unsigned others = byte & ~(all_ones << shift_of(handle));
        byte = static_cast<std::uint8_t>(others | static_cast<unsigned>(role) << shift_of(handle));
    }
    /// Copies the roles of the handles whose indexes are below `count`.
    void copy_from(const NetworkRoles& other, std::uint32_t count) {
        std::copy_n(other.bytes_, bytes_for(count), bytes_);
    }

private:
    static constexpr unsigned bits = 2;
    static constexpr unsigned all_ones = (1U << bits) - 1;
    static constexpr unsigned per_byte = 8 / bits;

    static std::uint32_t bytes_for(std::uint32_t count) { return (count + per_byte - 1) / per_byte; }
    static unsigned shift_of(ProjectileHandle handle) { return handle.index % per_byte * bits; }

    std::uint8_t* bytes_ = nullptr;
};

}  // namespace deadeye::detail
