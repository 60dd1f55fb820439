#include "lab/ids.hpp"

#include <algorithm>

namespace deadeye::lab {
namespace {

std::string_view without_zero_fraction(std::string_view id) {
    const std::size_t point = id.find_first_not_of("0123456789");
    if (point == std::string_view::npos || point == 0 || (id[point] != '.' && id[point] != ',')) return id;
    return id.find_first_not_of('0', point + 1) == std::string_view::npos ? id.substr(0, point) : id;
}

}  // namespace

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
    last_time_ = time;
    has_blank_ = has_blank_ || name.empty();
    has_return_ = has_return_ || number < newest_;
    newest_ = std::max(newest_, number);
}

}  // namespace deadeye::lab
