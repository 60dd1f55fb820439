#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "deadeye/snapshot.hpp"

namespace deadeye::lab {

/// Numbers a file's ids, which are any text, in order of appearance.
class Ids {
public:
    static constexpr std::size_t most = 100'000;

    /// An empty id is "0", and a whole number loses the ".0" that spreadsheets and data frames give it.
    EntityId number_of(std::string_view id) {
        const std::size_t point = id.find_first_not_of("0123456789");
        if (point != std::string_view::npos && point > 0 && (id[point] == '.' || id[point] == ',') &&
            id.find_first_not_of('0', point + 1) == std::string_view::npos)
            id = id.substr(0, point);
        if (id.empty()) id = "0";
        if (const auto found = numbers_.find(id); found != numbers_.end()) return found->second;
        names_.emplace_back(id);
        return numbers_[names_.back()] = static_cast<EntityId>(names_.size() - 1);
    }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::map<std::string, EntityId, std::less<>> numbers_;
    std::vector<std::string> names_;
};

}  // namespace deadeye::lab
