#include <cmath>
#include <deque>
#include <utility>

#include "cli/command.hpp"
#include "cli/support/level.hpp"
#include "cli/support/packets.hpp"
#include "cli/support/saved_model.hpp"
#include "lab/ids.hpp"
#include "lab/views.hpp"

namespace deadeye::cli {
namespace {

class TrackCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"track", "Show or predict remote entities from the packets that arrived",
                "Columns: arrival,t,id,x,y[,z], and optionally epoch, vx,vy,vz, and yaw and pitch in degrees.\n\n"
                "Example:\n  deadeye track packets.csv --method likeliest --ahead 0.25 --radius 0.5"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("PACKETS", file_, "The packets, as received");
        arguments.table_options(table_options_);
        arguments.choice("--method", method_, {"delayed", "smooth", "expected", "likeliest"},
                         "Which position to print");
        arguments.number("--rate", rate_, 1e-6, 1e6, "Frames a second");
        arguments.number("--ahead", ahead_, 0, 60, "For expected and likeliest: seconds from now");
        arguments.number("--radius", radius_, 0, 1e30, "For likeliest: the distance that counts as a hit");
        arguments.choice("--model", model_, models_, "How to predict");
        arguments.choice("--blend", blend_, blends_, "For smooth: how to blend corrections in");
        arguments.choice("--up", up_, {"x", "y", "z", "auto"}, "The vertical axis");
        arguments.flag("--estimate-clock", estimate_clock_, "t is on the sender's own clock, and so is shown_t");
        arguments.text("--level", level_path_, "FILE",
                       "OBJ or glTF; the learner knows its walls, and keeps out of them");
        arguments.text("--load-model", load_path_, "FILE", "Start from what --save-model wrote");
        arguments.text("--save-model", save_path_, "FILE", "Write what has been learned");
        arguments.number("--lessons", lessons_, 0, 1e5, "The most snapshots a second that are analysed (default 4000)");
    }

    void run(Output& output, Simd /*simd*/) override {
        expect_usage(radius_.has_value() == (method_ == "likeliest"),
                     "--method likeliest needs --radius, and no other method takes it");
        expect_usage(predicts() || ahead_ == 0, "--ahead is for --method expected and likeliest");
        check_learning_options();
        std::optional<Output> saved = open_if_named(save_path_);
        const lab::Source source = open_table(file_, table_options_);
        lab::Ids ids;
        std::deque<Packet> packets =
            read_packets(source, ids, model() == Model::learned ? lab::Views::read : lab::Views::ignore);
        const double rate = rate_.value_or(60);
        const double first_frame = std::floor(packets.front().arrival * rate);
        const double last_arrival = packets.back().arrival;
        check_rows_from_times((last_arrival - packets.front().arrival) * rate * static_cast<double>(ids.names().size()),
                              "lower --rate, or give the --time-unit of the arrival times");
        expect_usage(std::abs(first_frame) < 1e15, "these times are too large for that --rate");

        Result<Tracker> tracker = Tracker::create(options_for(packets, ids.names().size()));
        expect_ok(tracker.status, source.name);
        if (!level_path_.empty()) give_level(*tracker, packets);
        if (!load_path_.empty()) load_model(load_path_, *tracker);
        last_views_.assign(ids.names().size(), {});
        cache_.assign(predicts() ? ids.names().size() : 0, {});
        Progress progress("track");
        output.write("t,id,x,y,z,shown_t\n");
        for (auto frame = static_cast<std::int64_t>(first_frame); static_cast<double>(frame) / rate <= last_arrival;
             ++frame) {
            const double now = static_cast<double>(frame) / rate;
            for (; !packets.empty() && packets.front().arrival <= now; packets.pop_front())
                receive(*tracker, packets.front(), source.name);
            expect_ok(tracker->advance(now), source.name);
            for (EntityId id = 0; id < ids.names().size(); ++id) {
                const Result<View> view = shown(*tracker, id, now);
                if (view) output.row(now, ids.names()[id], view->position, view->time);
            }
            progress.show((now * rate - first_frame) / (last_arrival * rate - first_frame));
        }
        report_refusals();
        if (!saved) return;
        // The rows come first, so that a run that cannot write them leaves an older model as it was.
        output.commit();
        save_model(*tracker, *saved);
    }

private:
    struct Cached {
        Prediction prediction;
        double good_until = -HUGE_VAL;
    };

    [[nodiscard]] bool predicts() const { return method_ == "expected" || method_ == "likeliest"; }

    void receive(Tracker& tracker, const Packet& packet, const std::string& file) {
        // An empty cell means that the entity looks where it did.
        std::array<double, 2>& view = last_views_[packet.id];
        for (std::size_t i = 0; i < view.size(); ++i) view[i] = packet.view[i].value_or(view[i]);
        const Snapshot snapshot{.time = packet.time,
                                .position = packet.position,
                                .velocity = packet.has_velocity ? std::optional(packet.velocity) : std::nullopt,
                                .epoch = packet.epoch,
                                .values = view};
        const Status status = tracker.receive(packet.id, snapshot, packet.arrival);
        if (predicts()) cache_[packet.id].good_until = -HUGE_VAL;
        if (status == Status::ok) {
            ++taken_;
            return;
        }
        if (refused_ == 0) first_refusal_ = refusal(file, packet, status);
        ++refused_;
    }

    void report_refusals() const {
        if (refused_ > taken_)
            throw BadInput(
                fmt::format("{} (and so for {} of {} packets)", first_refusal_, refused_, refused_ + taken_));
        if (refused_ > 0) warn(fmt::format("{} ({} packet(s) left out)", first_refusal_, refused_));
    }

    Result<View> shown(const Tracker& tracker, EntityId id, double now) {
        if (predicts()) return predicted(tracker, id, now);
        return method_ == "delayed" ? tracker.delayed(id) : tracker.present(id);
    }

    /// The delayed view predicts nothing, so it learns only if what it learns is to be kept.
    [[nodiscard]] Model model() const {
        const bool has_model_file = !load_path_.empty() || !save_path_.empty();
        return method_ == "delayed" && !has_model_file ? Model::linear : named<Model>(models_, model_);
    }

    void check_learning_options() const {
        expect_usage(
            model_ == "learned" || (level_path_.empty() && load_path_.empty() && save_path_.empty() && !lessons_),
            "--level, --load-model, --save-model and --lessons are for --model learned");
        expect_usage(save_path_ != "-", "--save-model needs a file, since the rows go to standard output");
        expect_usage(std::ranges::count(std::array{file_, level_path_, load_path_}, "-") <= 1,
                     "only one of PACKETS, --level and --load-model can be standard input");
    }

    [[nodiscard]] TrackerOptions options_for(const std::deque<Packet>& packets, std::size_t entities) const {
        const Vec3 up{up_ == "x" ? 1.0 : 0, up_ == "y" ? 1.0 : 0, up_ == "z" ? 1.0 : 0};
        TrackerOptions options{.max_entities = static_cast<std::uint32_t>(entities),
                               .history = 64,
                               .model = model(),
                               .blend = named<Blend>(blends_, blend_),
                               .estimate_clock = estimate_clock_,
                               .up = up,
                               .lessons_per_second = lessons_.value_or(lab::offline_lessons_per_second)};
        const auto has_angle = [](const Packet& packet) { return packet.view[0] || packet.view[1]; };
        if (std::ranges::any_of(packets, has_angle)) lab::declare_view(options);
        if (std::ranges::none_of(packets, [](const Packet& packet) { return packet.view[0].has_value(); }))
            options.view.yaw.reset();
        // A yaw of 0 looks along the axis that comes after up.
        if (up != Vec3{}) options.view.forward = {up.z, up.x, up.y};
        return options;
    }

    void give_level(Tracker& tracker, const std::deque<Packet>& packets) {
        MaterialNames materials;
        const Mesh mesh = read_level(level_path_, materials).mesh;
        const Vec3 centre = (mesh.low() + mesh.high()) / 2;
        const double reach = length(mesh.high() - mesh.low());
        if (std::ranges::none_of(packets, [&](const Packet& p) { return length(p.position - centre) < reach; }))
            warn(level_path_ + " is far from every packet; check that it has their axes and units");
        if (model() != Model::learned)
            return warn("--level does nothing for the delayed view; choose another --method");
        level_ = *Scene::create({.max_colliders = 1, .max_parts = 0, .history = 0});
        expect_ok(level_.add_mesh(mesh).status, level_path_);
        expect_ok(tracker.set_level(&level_), level_path_);
    }

    static std::string refusal(const std::string& name, const Packet& packet, Status status) {
        if (status != Status::bad_time)
            return fmt::format("{}, line {}: a position or velocity is over 10^30", name, packet.line);
        return fmt::format(
            "{}, line {}, column t: {} does not fit the arrival time {}; if the clocks differ, pass --estimate-clock, "
            "and if the units do, --time-unit",
            name, packet.line, packet.time, packet.arrival);
    }

    /// A prediction is a whole path, so one serves until the next packet or for a few frames.
    Result<View> predicted(const Tracker& tracker, EntityId id, double now) {
        constexpr double span = 0.05;  // Seconds: three frames at 60 Hz.
        const double time = now + ahead_.value_or(0);
        Cached& cached = cache_[id];
        if (now >= cached.good_until) {
            const Result<Prediction> fresh =
                radius_ ? tracker.likeliest(id, time + span / 3, *radius_) : tracker.expected(id);
            if (!fresh) return {fresh.status};
            cached = {*fresh, now + std::max(span, now - fresh->start_time() - 1)};
        }
        // An entity that has gone silent stays where it was last expected.
        const double latest = cached.prediction.start_time() + ahead_.value_or(0) + 1;
        return {Status::ok, {time - tracker.clock().offset, cached.prediction.position(std::min(time, latest))}};
    }

    std::vector<std::string> models_{"hold", "linear", "quadratic", "learned"};
    std::vector<std::string> blends_{"fade", "projective", "hermite", "snap"};
    std::string file_;
    std::string method_ = "delayed";
    std::string model_ = "learned";
    std::string blend_ = "fade";
    std::string up_ = "z";
    std::string level_path_;
    std::string load_path_;
    std::string save_path_;
    std::optional<double> rate_ = 60;
    std::optional<double> ahead_ = 0;
    std::optional<double> radius_;
    std::optional<double> lessons_;
    lab::TableOptionTexts table_options_;
    bool estimate_clock_ = false;
    std::vector<Cached> cache_;
    std::vector<std::array<double, 2>> last_views_;  ///< For each entity.
    std::size_t taken_ = 0;
    std::size_t refused_ = 0;
    std::string first_refusal_;
    Scene level_;
};

}  // namespace

std::unique_ptr<Command> track_command() { return std::make_unique<TrackCommand>(); }

}  // namespace deadeye::cli
