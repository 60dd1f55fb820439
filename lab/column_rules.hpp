#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lab/heading.hpp"

namespace deadeye::lab {

/// How well a heading names one of our columns, from best to worst. Two that fit equally well are ambiguous.
enum class Fit : std::uint8_t {
    chosen,     ///< By an option.
    exact,      ///< As release 1.0 read it: "X", "time" or "t_ms".
    respelled,  ///< "GravityZ" or "time (s)".
    synonym,    ///< "PositionX", "elapsed" or "player_id".
    qualified,  ///< "PlayerPosX", "game_time" or "player".
    indirect,   ///< "frame" or "player_name".
    remote,     ///< "frame_id" or "name".
    guessed,    ///< "HeadPosX", "video_time" or "vehicle". The reader says that it took it.
    none,
};

/// One axis of a vector, such as "target_vx" or "Target Velocity X".
struct VectorPart {
    enum class Quantity : std::uint8_t { unsaid, position, velocity, acceleration, rotation };
    explicit VectorPart(const Heading& heading);

    /// Whether it is the same axis of the same quantity, whoever that belongs to.
    [[nodiscard]] bool is_like(const VectorPart& other) const;
    [[nodiscard]] bool is_rate() const { return quantity == Quantity::velocity || quantity == Quantity::acceleration; }

    char axis = 0;  ///< 0 if the heading is not part of a vector.
    Quantity quantity = Quantity::unsaid;
    std::string owner;  ///< The other words, run together.
};

/// A heading with its meaning as part of a vector. Our own columns' names are read by the same rules.
struct ColumnName : Heading {
    explicit ColumnName(std::string_view written);

    std::string plain;  ///< As release 1.0 compared it.
    std::string stem;   ///< Its words without the unit, run together.
    VectorPart part;
};

Fit fit_of(const ColumnName& ours, const ColumnName& theirs);

/// Whether one of our columns holds seconds.
bool holds_time(std::string_view column);

/// Whether one of our columns can be given in a unit.
bool takes_unit(std::string_view column, const Unit& unit);

}  // namespace deadeye::lab
