#include "cli/command.hpp"

namespace deadeye::cli {
namespace {

class SpreadCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "spread", "Print the directions of pellets fired into a cone",
            "Example:\n  deadeye spread --aim 1,0,0 --radius 4 --range 200 --pattern centered --shots 10 --pellets 8"};
    }

    void declare(Arguments& arguments) override {
        arguments.vector("--aim", aim_, "The aim, of any length; with X,Y alone the cone is an arc");
        arguments.vector("--up", up_, "Orients fans and ellipses (default +z)");
        arguments.number("--half-angle", half_angle_, 0, 180, "Degrees from the aim to the cone's edge");
        arguments.number("--radius", radius_, 0, 1e300, "The cone's radius at --range, in place of --half-angle");
        arguments.number("--range", range_, 1e-300, 1e300, "The distance at which the cone has that radius");
        arguments.number("--vertical-half-angle", vertical_half_angle_, 0, 180, "Degrees, for an elliptical cone");
        arguments.choice("--pattern", pattern_, patterns_, "How pellets fall");
        arguments.whole("--seed", seed_, 0, UINT64_MAX, "The random seed");
        arguments.whole("--shots", shots_, 0, UINT64_MAX, "How many shots");
        arguments.whole("--first-shot", first_shot_, 0, UINT32_MAX, "The first shot's number");
        arguments.whole("--pellets", pellets_, 1, 1'000'000, "Pellets a shot");
    }

    void run(Output& output, Simd simd) override {
        expect_usage(!aim_.empty(), "--aim is required");
        expect_usage(half_angle_ ? !radius_ && !range_ : radius_ && range_,
                     "give either --half-angle, or --radius with --range");
        expect_row_count(static_cast<double>(shots_) * static_cast<double>(pellets_), "lower --shots or --pellets");
        expect_usage(first_shot_ + shots_ <= 1ULL << 32U,
                     "shot numbers end at 4294967295; lower --first-shot or --shots");

        SpreadBatch<double> batch{.facing = {to_vector(aim_), up_.empty() ? Vec3{} : to_vector(up_)},
                                  .seed = seed_,
                                  .pellets = static_cast<std::uint32_t>(pellets_),
                                  .simd = simd};
        batch.spread.pattern = named<Pattern>(patterns_, pattern_);
        batch.spread.half_angle =
            half_angle_ ? *half_angle_ * degree : half_angle_at(radius_.value_or(0), range_.value_or(0));
        if (vertical_half_angle_) batch.spread.vertical_half_angle = *vertical_half_angle_ * degree;

        const std::uint64_t shots_at_once = 4096 / pellets_ + 1;
        std::vector<double> x;
        std::vector<double> y;
        std::vector<double> z;
        Progress progress("spread");
        output.write("shot,pellet,dir_x,dir_y,dir_z\n");
        for (std::uint64_t done = 0; done < shots_; done += shots_at_once) {
            for (auto* axis : {&x, &y, &z}) axis->resize(std::min(shots_at_once, shots_ - done) * pellets_);
            batch.first_shot = static_cast<std::uint32_t>(first_shot_ + done);
            batch.direction = {x, y, aim_.size() == 3 ? std::span(z) : std::span<double>()};
            const Status status = spread_directions(batch);
            expect_ok<BadUsage>(status, status == Status::bad_direction ? "--aim" : "--half-angle");
            for (std::uint32_t i = 0; i < x.size(); ++i)
                output.row(batch.first_shot + i / batch.pellets, i % batch.pellets, x[i], y[i], z[i]);
            progress.show(static_cast<double>(done) / static_cast<double>(shots_));
        }
    }

private:
    std::vector<std::string> patterns_{"uniform", "centered", "gaussian", "ring", "fan"};
    std::vector<double> aim_;
    std::vector<double> up_;
    std::optional<double> half_angle_;
    std::optional<double> vertical_half_angle_;
    std::optional<double> radius_;
    std::optional<double> range_;
    std::string pattern_ = "uniform";
    std::uint64_t seed_ = 0;
    std::uint64_t shots_ = 1;
    std::uint64_t first_shot_ = 0;
    std::uint64_t pellets_ = 1;
};

}  // namespace

std::unique_ptr<Command> spread_command() { return std::make_unique<SpreadCommand>(); }

}  // namespace deadeye::cli
