// An optional column that nobody named exactly is a convenience. It must never make a file fail, or change what the
// other columns mean, so it is left unread where the rules are unsure of it. The warning then names it.

#include "lab/header.hpp"

namespace deadeye::lab {

void Header::mark_dispensable_columns() {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const WantedColumn& wanted = columns_[column];
        Place& place = places_[column];
        const bool is_asked_for = place.fit == Fit::exact && !wanted.is_unused;
        if (!place.cell || is_asked_for || wanted.is_required || wanted.chosen) continue;
        // "PosZ" is as much a part of the position as "PosX" is.
        const std::optional<std::size_t> x = sibling(column, 'x');
        const bool is_height = x && columns_[*x].is_required;
        place.is_dispensable = is_exact() || wanted.is_unused || (place.is_by_synonym && !is_height);
    }
}

bool Header::has_sibling(std::size_t column, char axis) const {
    const std::optional<std::size_t> other = sibling(column, axis);
    return other && places_[*other].cell;
}

/// Whether a part that was found by synonym fails to make a whole vector with the others.
bool Header::is_stray_part(std::size_t column) const {
    const VectorPart& part = columns_[column].name.part;
    if (part.axis == 0) return false;
    const auto sibling_is = [&](char axis, Fit fit) {
        const std::optional<std::size_t> other = sibling(column, axis);
        return other && !columns_[*other].chosen && places_[*other].fit == fit;
    };
    // Beside "x" and "y", "PosZ" belongs to some other position.
    if (sibling_is('x', Fit::exact) || sibling_is('y', Fit::exact)) return true;
    if (!part.owner.empty() || part.quantity == VectorPart::Quantity::unsaid) return false;

    // A lone "VelY" is a rate of climb and not a velocity, and "RotX" with no "RotW" is not part of a quaternion.
    if (!has_sibling(column, 'x') || !has_sibling(column, 'y')) return true;
    if (!part.is_rate()) return !has_sibling(column, 'z') || !has_sibling(column, 'w');

    // A rate has the axes that the position has.
    const std::optional<std::size_t> z = column_called("z");
    if (!z || !places_[*z].cell) return part.axis == 'z';
    return !has_sibling(column, 'z') && !columns_[*sibling(column, 'x')].chosen;
}

bool Header::has_odd_length_unit(std::size_t column) const {
    const Unit unit = unit_of(column);
    for (std::size_t other = 0; other < column && unit.kind == Unit::Kind::length; ++other) {
        if (unit_of(other).kind == Unit::Kind::length) return unit_of(other).symbol != unit.symbol;
    }
    return false;
}

void Header::drop_doubtful_columns() {
    const auto drop = [&](std::size_t column) {
        is_taken_[*places_[column].cell] = false;
        places_[column] = {};
    };
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        Place& place = places_[column];
        if (!place.is_dispensable) continue;
        // Without any id, entities would be merged. The warning says which was taken.
        if (columns_[column].name.text == "id") place.rival.reset();
        const bool lacks_frame_rate = unit_of(column).kind == Unit::Kind::frames && !options_->frame_rate;
        if (place.rival || lacks_frame_rate || has_odd_length_unit(column)) drop(column);
    }
    // One part that goes can leave those before it stray.
    for (bool has_dropped = true; has_dropped;) {
        has_dropped = false;
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (!places_[column].is_by_synonym || columns_[column].is_required || !is_stray_part(column)) continue;
            drop(column);
            has_dropped = true;
        }
    }
}

}  // namespace deadeye::lab
