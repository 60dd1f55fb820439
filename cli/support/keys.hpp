#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye::cli {

/// Reads the keys of one TOML table, and throws BadInput with the line and the key for any that is wrong.
class Keys {
public:
    Keys(const toml::table& table, std::string file) : table_(table), file_(std::move(file)) {}

    bool has(const std::string& key) { return find(key) != nullptr; }
    std::optional<double> number(const std::string& key, double low = -1e15, double high = 1e15);
    /// Leaves `value` alone if the key is absent. Numbers must not be negative.
    void read(const std::string& key, double& value, double unit = 1);
    void read(const std::string& key, bool& value);
    void read(const std::string& key, Vec3& value);
    void read(const std::string& key, Quat& value);
    template <std::unsigned_integral T>
    void read(const std::string& key, T& value) {
        value = static_cast<T>(whole(key, std::numeric_limits<T>::max()).value_or(value));
    }
    /// One of `names`, which are in the order of the enum.
    template <class Enum>
    void read(const std::string& key, Enum& value, const std::vector<std::string>& names) {
        value = static_cast<Enum>(choice(key, names).value_or(static_cast<std::size_t>(value)));
    }

    std::optional<std::uint64_t> whole(const std::string& key, std::uint64_t most);
    std::optional<std::string> text(const std::string& key);
    std::optional<Vec3> vector(const std::string& key);
    /// A vector that is not zero, at length 1.
    std::optional<Vec3> direction(const std::string& key);
    /// A list of from `least` to `most` numbers; empty if the key is absent.
    std::vector<double> numbers(const std::string& key, std::size_t least, std::size_t most);
    std::vector<Vec2> pairs(const std::string& key);
    std::vector<Keys> tables(const std::string& key);

    /// Refuses keys that were never asked for, and then the absence of any that are `required`.
    void finish(const std::vector<std::string>& required = {}) const;
    /// The cause, after the file, the line and the key.
    [[nodiscard]] std::string message(const std::string& key, const std::string& cause) const;
    [[noreturn]] void fail(const std::string& key, const std::string& cause) const;
    void expect_ok(Status status, const std::string& what) const;

private:
    const toml::node* find(const std::string& key);
    std::optional<std::size_t> choice(const std::string& key, const std::vector<std::string>& names);
    [[nodiscard]] std::vector<double> numbers_in(const toml::node& node, const std::string& key, std::size_t least,
                                                 std::size_t most) const;

    const toml::table& table_;
    std::string file_;
    std::vector<std::string> known_;
};

}  // namespace deadeye::cli
