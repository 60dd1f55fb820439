#pragma once

#include <map>
#include <optional>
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
    EntityId number_of(std::string_view id);
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::map<std::string, EntityId, std::less<>> numbers_;
    std::vector<std::string> names_;
};

/// Tells whether a column called "name" holds entities, or labels for the rows of one path.
///
/// They are labels while time only goes forward, and either some rows have none or none comes back after another.
class LabelCheck {
public:
    /// `may_be_labels` is false for a column that plainly holds ids.
    explicit LabelCheck(bool may_be_labels) : is_one_path_(may_be_labels) {}

    /// `number` is from `Ids`.
    void add(double time, std::string_view name, EntityId number);
    [[nodiscard]] bool are_labels() const { return is_one_path_ && (has_blank_ || !has_return_); }

private:
    bool is_one_path_;
    bool has_blank_ = false;
    bool has_return_ = false;
    std::optional<double> last_time_;
    EntityId newest_ = 0;
};

}  // namespace deadeye::lab
