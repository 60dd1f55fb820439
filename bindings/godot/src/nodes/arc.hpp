#pragma once

#include "nodes/gun.hpp"

namespace deadeye::godot {

template <Vector V>
class ArcNode : public Instance {
public:
    static constexpr const char* class_name = by_dimension<V>("DeadeyeArc2D", "DeadeyeArc3D");
    static void describe();

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;

private:
    struct Preview {
        std::vector<V> points{};
        std::optional<BasicEvent<V>> last_event{};
        double strength = 1;  ///< At that event.
    };

    [[nodiscard]] Ref<GunNode<V>> gun() const;
    [[nodiscard]] Preview preview() const;
    [[nodiscard]] Preview preview_in(Stage<V>& stage, const Ballistics<V>& found) const;
    [[nodiscard]] std::vector<V> get_points() const { return preview().points; }
    [[nodiscard]] Ref<Impact<V>> get_end() const;

    void changed();
    void update();
    void draw_line() const;

    Ref<GunNode<V>> chosen_gun_;
    double duration_ = 3;
    std::uint32_t segments_ = 64;
    std::uint32_t max_bounces_ = 8;
    Color color_{1, 0.85F, 0.3F};
    double width_ = by_dimension<V>(2.0, 0.04);

    /// Global in 3D, and in the node's own frame in 2D.
    std::vector<V> drawn_;
    Object tube_;
};

}  // namespace deadeye::godot
