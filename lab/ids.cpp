#include "lab/ids.hpp"

#include <algorithm>

namespace deadeye::lab {
namespace {

// Entities that take turns change at nearly every row. A class or a flag changes seldom.
constexpr std::size_t least_rows_per_change = 4;
// Fewer rows than this may be entities that were each seen once. A log may repeat one row in this many.
constexpr std::size_t rows_per_repeat = 10;

}  // namespace

std::string_view without_zero_fraction(std::string_view id) {
    const std::size_t point = id.find_first_not_of("0123456789");
    if (point == std::string_view::npos || point == 0 || (id[point] != '.' && id[point] != ',')) return id;
    return id.find_first_not_of('0', point + 1) == std::string_view::npos ? id.substr(0, point) : id;
}

EntityId Ids::number_of(std::string_view id) {
    id = id.empty() ? "0" : without_zero_fraction(id);
    if (const auto found = numbers_.find(id); found != numbers_.end()) return found->second;
    const auto number = static_cast<EntityId>(names_.size());
    names_.emplace_back(id);
    numbers_.emplace(id, number);
    return number;
}

void LabelCheck::add(double time, std::string_view name, EntityId number) {
    if (last_time_ && time <= *last_time_) is_one_path_ = false;
    if (last_time_ && time == *last_time_) ++shared_times_;
    if (last_time_ && number != last_number_) ++changes_;
    ++rows_;
    last_time_ = time;
    last_number_ = number;
    has_blank_ = has_blank_ || name.empty();
    has_return_ = has_return_ || number < newest_;
    newest_ = std::max(newest_, number);
}

bool LabelCheck::are_labels() const {
    const std::size_t repeats = rows_ - std::min<std::size_t>(rows_, newest_ + 1);
    const bool names_rows = rows_ >= rows_per_repeat && repeats * rows_per_repeat <= rows_ && 2 * shared_times_ < rows_;
    const bool names_stretches = has_blank_ || !has_return_ || changes_ * least_rows_per_change <= rows_;
    return may_be_labels_ && (names_rows || (is_one_path_ && names_stretches));
}

}  // namespace deadeye::lab
