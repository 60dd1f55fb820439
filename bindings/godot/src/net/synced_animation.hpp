#pragma once

// Reads an AnimationPlayer on one peer, and poses it alike on another.
//
// What is read is the pose that the player last applied, since that is where the hit boxes are. Its own properties run
// ahead of that after `play`, and cannot be read at all after `stop`.
//
// A ping-pong animation is sent as one cycle, out and back, so that its phase runs evenly through the turns.

#include "engine/object.hpp"
#include "net/synced_values.hpp"

namespace deadeye::godot {

class SyncedAnimation {
public:
    /// Call it once a tick, with the seconds since the last. The player may be none. True if the pose has jumped to
    /// another animation, or to another place in the same one.
    bool follow(const Object& player, double seconds);
    /// Fills in the animation's slots, as of the last `follow`.
    void write(Values& values) const;

    /// A player that is only shown stands still, so the server passes on the motion that it was told for this tick.
    void pass_on_motion(const Values& values);
    /// This may run the game's own code.
    static void show(const Object& player, const Values& values);

private:
    struct Pose {
        Variant animation{};  ///< Its name, or nil.
        double phase = 0;
        bool is_ping_pong = false;
    };

    void note_applied_pose();

    Object player_;
    Connection on_applied_;
    Pose applied_;
    double length_ = 1;           ///< Seconds, of the applied animation.
    bool is_going_back_ = false;  ///< Whether the player was on a ping-pong's return leg when it last moved.
    Pose followed_;
    double pace_ = 0;
    double shown_pace_ = 0;
};

}  // namespace deadeye::godot
