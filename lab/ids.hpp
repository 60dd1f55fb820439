#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "deadeye/snapshot.hpp"

namespace deadeye::lab {

/// A whole number without the ".0" that spreadsheets and data frames give it. Any other id stays as it is.
std::string_view without_zero_fraction(std::string_view id);

/// Numbers a file's ids, which are any text, in order of appearance.
class Ids {
public:
    static constexpr std::size_t most = 100'000;

    /// An empty id is "0", and "1.0" is "1".
    EntityId number_of(std::string_view id);
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    std::map<std::string, EntityId, std::less<>> numbers_;
    std::vector<std::string> names_;
};

/// Tells whether a column such as "name", "vehicle" or "uuid" holds entities, or labels for the rows of one path.
///
/// They are labels if nearly every row has its own. They are also labels while time only goes forward, and some rows
/// have none, or none comes back after another, or they seldom change.
class LabelCheck {
public:
    /// `may_be_labels` is false for a column that plainly holds ids.
    explicit LabelCheck(bool may_be_labels) : may_be_labels_(may_be_labels) {}

    /// `number` is from `Ids`.
    void add(double time, std::string_view name, EntityId number);
    [[nodiscard]] bool are_labels() const;

private:
    bool may_be_labels_;
    bool is_one_path_ = true;
    bool has_blank_ = false;
    bool has_return_ = false;
    std::optional<double> last_time_;
    EntityId last_number_ = 0;
    EntityId newest_ = 0;
    std::size_t rows_ = 0;
    std::size_t changes_ = 0;
    std::size_t shared_times_ = 0;
};

}  // namespace deadeye::lab
