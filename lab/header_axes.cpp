// Which of a file's axes each of ours is. Where an option reads our y from the file's z, the velocity and the
// acceleration follow it, since a position along one axis and a rate along another make no motion at all.

#include <set>

#include "lab/header.hpp"
#include "lab/text.hpp"

namespace deadeye::lab {

/// Lua and MATLAB write pos[1] to pos[3]. With neither a [0] nor a [3], nothing shows where the count starts.
void Header::read_axes_counted_from_one() {
    std::set<std::string> indexed;
    for (const ColumnName& heading : headings_) {
        if (heading.text.find('[') != std::string::npos) indexed.insert(heading.text);
    }
    for (ColumnName& heading : headings_) {
        for (const int index : {1, 2, 3}) {
            const auto with_index = [&](int other) {
                std::string text = heading.text;
                replace_all(text, "[" + std::to_string(index) + "]", "[" + std::to_string(other) + "]");
                return text;
            };
            if (with_index(0) == heading.text || indexed.contains(with_index(0))) continue;
            ColumnName shifted(with_index(index - 1));
            shifted.text = heading.text;
            if (!indexed.contains(with_index(3))) shifted.part.axis = 0;
            heading = shifted;
            break;
        }
    }
}

/// The column of the same vector along `axis`, if `column` is part of one.
std::optional<std::size_t> Header::sibling(std::size_t column, char axis) const {
    std::string name = columns_[column].name.text;
    if (name.find_last_of("xyzw") != name.size() - 1) return std::nullopt;
    name.back() = 'x';
    if (!column_called(name)) return std::nullopt;
    name.back() = axis;
    return column_called(name);
}

bool Header::is_from_other_axis(std::size_t column) const {
    const std::optional<std::size_t>& cell = places_[column].cell;
    const char ours = columns_[column].name.part.axis;
    const char theirs = cell ? headings_[*cell].part.axis : ours;
    return ours != 0 && theirs != 0 && theirs != 'w' && theirs != ours;
}

/// Nothing for a rate along an axis that an option has left out.
std::optional<std::size_t> Header::column_sought_for(std::size_t column) const {
    if (stage_of(column) != Stage::rate) return column;
    const VectorPart& rate = columns_[column].name.part;
    std::optional<std::size_t> position;
    bool has_other_axes = false;
    for (std::size_t other = 0; other < columns_.size(); ++other) {
        const VectorPart& part = columns_[other].name.part;
        if (part.axis == 0 || part.owner != rate.owner || part.quantity != VectorPart::Quantity::unsaid) continue;
        if (part.axis == rate.axis) position = other;
        has_other_axes = has_other_axes || is_from_other_axis(other);
    }
    if (!position) return column;
    const std::optional<std::size_t>& cell = places_[*position].cell;
    if (!cell && (has_other_axes || columns_[*position].chosen)) return std::nullopt;
    return is_from_other_axis(*position) ? sibling(column, headings_[*cell].part.axis) : column;
}

}  // namespace deadeye::lab
