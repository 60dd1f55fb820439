#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/object.hpp"

namespace deadeye::godot {

/// The engine's notifications that the add-on acts on.
enum class Notification : std::int32_t {
    post_initialize = 0,
    enter_tree = 10,
    exit_tree = 11,
    ready = 13,
    child_order_changed = 24,
    internal_process = 25,
    internal_physics_process = 26,
    draw = 30,
    local_transform_changed_3d = 44,
};

/// The add-on's side of an object of one of its classes. The engine owns it.
class Instance {
public:
    Instance() = default;
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    virtual ~Instance() = default;

    void attach(GDExtensionObjectPtr object) { object_ = object; }
    [[nodiscard]] Object self() const { return Object::from_pointer(object_); }

    virtual void notify(Notification) {}
    /// What is wrong with a node's set-up, for the editor's scene tree.
    [[nodiscard]] virtual std::vector<std::string> configuration_warnings() const { return {}; }
    /// What the inspector offers for a String property, with commas between.
    [[nodiscard]] virtual std::optional<std::string> suggestions(const std::string& /*property*/) const {
        return std::nullopt;
    }

private:
    GDExtensionObjectPtr object_ = nullptr;
};

/// Warns unless the status of a script's call is `ok`.
inline bool succeeded(const Instance& instance, const char* method, Status status) {
    if (status != Status::ok) warn(instance.self(), refusal_of(std::string(method) + "()", status));
    return status == Status::ok;
}

}  // namespace deadeye::godot
