#include "cli/support/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/support/errors.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {

const toml::node* Keys::find(const std::string& key) {
    known_.push_back(key);
    return table_.get(key);
}

std::string Keys::message(const std::string& key, const std::string& cause) const {
    const toml::node* node = table_.get(key);
    return fmt::format("{}, line {}, {}: {}", file_, std::max((node ? *node : table_).source().begin.line, 1U),
                       lab::in_quotes(key), cause);
}

void Keys::fail(const std::string& key, const std::string& cause) const { throw BadInput(message(key, cause)); }

void Keys::expect_ok(Status status, const std::string& what) const {
    if (status != Status::ok) fail(what, describe(status));
}

void Keys::finish(const std::vector<std::string>& required) const {
    for (const auto& [key, node] : table_) {
        if (std::ranges::find(known_, key.str()) != known_.end()) continue;
        const std::string_view meant = lab::near_miss(lab::folded(key.str()), known_);
        fail(std::string(key.str()), meant.empty() ? "unknown key; docs/scenarios.md lists the keys of each table"
                                                   : fmt::format("unknown key; did you mean '{}'?", meant));
    }
    for (const std::string& key : required) {
        if (!table_.contains(key)) fail(key, "this key is required; add it");
    }
}

std::optional<double> Keys::number(const std::string& key, double low, double high) {
    const toml::node* node = find(key);
    if (!node) return std::nullopt;
    const std::optional<double> value = node->is_number() ? node->value<double>() : std::nullopt;
    if (!value || !(*value >= low && *value <= high))
        fail(key, fmt::format("give a number from {:g} to {:g}, without quotes", low, high));
    return value;
}

std::optional<std::uint64_t> Keys::whole(const std::string& key, std::uint64_t most) {
    const toml::node* node = find(key);
    if (!node) return std::nullopt;
    // A float such as 1e6 serves too, while it is small enough to be exact.
    constexpr double largest_exact = 1e15;
    std::int64_t value = -1;
    if (node->is_integer()) {
        value = node->value_or(value);
    } else if (node->is_floating_point()) {
        const double real = node->value_or(-1.0);
        if (real >= 0 && real < largest_exact && real == std::floor(real)) value = static_cast<std::int64_t>(real);
    }
    if (value < 0 || static_cast<std::uint64_t>(value) > most)
        fail(key, fmt::format("give a whole number from 0 to {}", most));
    return value;
}

void Keys::read(const std::string& key, double& value, double unit) {
    if (const std::optional<double> given = number(key, 0, INFINITY)) value = *given * unit;
}

void Keys::read(const std::string& key, bool& value) {
    const toml::node* node = find(key);
    if (node && !node->is_boolean()) fail(key, "give true or false");
    if (node) value = node->value_or(false);
}

void Keys::read(const std::string& key, Vec3& value) { value = vector(key).value_or(value); }

void Keys::read(const std::string& key, Quat& value) {
    const std::vector<double> parts = numbers(key, 3, 4);
    if (parts.size() == 3) fail(key, "give a quaternion, as [x, y, z, w], and not three angles");
    if (!parts.empty()) value = {parts[0], parts[1], parts[2], parts[3]};
}

std::optional<std::string> Keys::text(const std::string& key) {
    const toml::node* node = find(key);
    if (node && !node->is_string()) fail(key, "give a name, in quotes");
    return node ? node->value<std::string>() : std::nullopt;
}

std::optional<std::size_t> Keys::choice(const std::string& key, const std::vector<std::string>& names) {
    const toml::node* node = find(key);
    if (!node) return std::nullopt;
    const auto found = std::ranges::find(names, lab::folded(node->value_or(std::string())));
    if (found == names.end()) fail(key, fmt::format("give one of {}, in quotes", fmt::join(names, ", ")));
    return found - names.begin();
}

std::vector<double> Keys::numbers_in(const toml::node& node, const std::string& key, std::size_t least,
                                     std::size_t most) const {
    const toml::array* list = node.as_array();
    std::vector<double> values;
    for (std::size_t i = 0; list && i < list->size(); ++i)
        values.push_back((*list)[i].is_number() ? (*list)[i].value_or(std::nan("")) : std::nan(""));
    if (!list || values.size() < least || values.size() > most ||
        !std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e14; })) {
        fail(key, least == most ? fmt::format("give a list of {} finite numbers", least)
                                : fmt::format("give a list of {} to {} finite numbers", least, most));
    }
    return values;
}

std::vector<double> Keys::numbers(const std::string& key, std::size_t least, std::size_t most) {
    const toml::node* node = find(key);
    return node ? numbers_in(*node, key, least, most) : std::vector<double>();
}

std::optional<Vec3> Keys::vector(const std::string& key) {
    const std::vector<double> parts = numbers(key, 2, 3);
    if (parts.empty()) return std::nullopt;
    return Vec3{parts[0], parts[1], parts.size() > 2 ? parts[2] : 0};
}

std::optional<Vec3> Keys::direction(const std::string& key) {
    const std::optional<Vec3> given = vector(key);
    if (given && length(*given) == 0) fail(key, "give a direction that is not zero");
    return given ? std::optional(normalized(*given)) : std::nullopt;
}

std::vector<Vec2> Keys::pairs(const std::string& key) {
    const toml::node* node = find(key);
    if (!node) return {};
    if (!node->is_array()) fail(key, "give a list of pairs, such as [[0, 1], [2, 3]]");
    std::vector<Vec2> result;
    for (const toml::node& item : *node->as_array()) {
        const std::vector<double> pair = numbers_in(item, key, 2, 2);
        result.push_back({pair[0], pair[1]});
    }
    return result;
}

std::vector<Keys> Keys::tables(const std::string& key) {
    const toml::node* node = find(key);
    if (!node) return {};
    if (node->is_table()) return {Keys(*node->as_table(), file_)};
    if (!node->is_array_of_tables()) fail(key, "start each one with [[" + key + "]]");
    std::vector<Keys> result;
    for (const toml::node& item : *node->as_array()) result.emplace_back(*item.as_table(), file_);
    return result;
}

}  // namespace deadeye::cli
