#pragma once

#include <unordered_map>
#include <vector>

#include "engine/instance.hpp"
#include "engine/tree.hpp"

namespace deadeye::godot {

/// A node of class T that is listed with the others in its physics space, for as long as it is in the tree. That is how
/// the add-on's nodes find each other, wherever they are in a scene.
template <class T, Vector V>
class Listed : public Instance {
public:
    /// In the order in which they entered.
    static std::vector<Ref<T>> all_in(ObjectId space) {
        const auto found = roster_.find(space);
        return found != roster_.end() ? found->second : std::vector<Ref<T>>();
    }

    /// Null if there is none.
    static T* first_in(ObjectId space) {
        const auto found = roster_.find(space);
        return found != roster_.end() ? found->second.front().get_native() : nullptr;
    }

    /// Rises whenever one enters or leaves.
    static std::uint64_t roster_revision() { return revision_; }

    /// 0 outside the tree.
    [[nodiscard]] ObjectId space() const { return space_; }

    void notify(Notification what) override {
        if (what == Notification::enter_tree) {
            space_ = physics_world_of<V>(self()).id();
            roster_[space_].emplace_back(self());
            ++revision_;
        } else if (what == Notification::exit_tree) {
            std::erase(roster_[space_], Ref<T>(self()));
            if (roster_[space_].empty()) roster_.erase(space_);
            space_ = 0;
            ++revision_;
        }
    }

protected:
    /// Has the editor ask for `configuration_warnings` again.
    void update_warnings() { self().call("update_configuration_warnings"_name); }

    /// For a class of which only the first in a space counts.
    [[nodiscard]] std::optional<std::string> warning_if_second() const {
        const Listed* const first = first_in(space_);
        if (first == nullptr || first == this) return std::nullopt;
        return "It does nothing, because this viewport already has " + name_in_messages(first->self()) + ".";
    }

private:
    friend T;
    Listed() = default;

    ObjectId space_ = 0;
    static inline std::unordered_map<ObjectId, std::vector<Ref<T>>> roster_;
    static inline std::uint64_t revision_ = 0;
};

}  // namespace deadeye::godot
