#pragma once

namespace deadeye::detail {

/// Turns the local clock into one that runs at the sender's pace, as in slow motion. At a scale of 1 the two are the
/// same. All times are in seconds.
class ScaledClock {
public:
    explicit ScaledClock(double scale) : scale_(scale) {}

    [[nodiscard]] double scale() const { return scale_; }
    [[nodiscard]] double to_scaled(double local) const { return scaled_anchor_ + (local - local_anchor_) * scale_; }
    [[nodiscard]] double to_local(double scaled) const { return local_anchor_ + (scaled - scaled_anchor_) / scale_; }

    /// The scaled clock goes on from what it reads at `local_now`, without a jump.
    void set_scale(double scale, double local_now) {
        scaled_anchor_ = to_scaled(local_now);
        local_anchor_ = local_now;
        scale_ = scale;
    }

private:
    double scale_;
    // What the two clocks read when the scale was last set.
    double local_anchor_ = 0;
    double scaled_anchor_ = 0;
};

}  // namespace deadeye::detail
