// Column names, units and options, as other people's exports need them.

#include <fmt/format.h>

#include "lab/clock_text.hpp"
#include "lab/recording.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

struct RecordingOutcome {
    lab::Recording recording;
    std::string error;
    std::vector<std::string> warnings;
};

RecordingOutcome recording_from(const std::string& text, const lab::TableOptionTexts& texts = {}) {
    RecordingOutcome outcome;
    const lab::Loaded<lab::TableOptions> options = lab::parse_table_options(texts);
    if (!options.error.empty()) return {{}, options.error, {}};
    const auto warn = [&](const std::string& warning) { outcome.warnings.push_back(warning); };
    lab::Loaded<lab::Recording> loaded =
        lab::read_recording({"f.csv", lab::bytes_of(text), warn, options.value}, lab::Views::read);
    outcome.recording = std::move(loaded.value);
    outcome.error = loaded.error;
    return outcome;
}

/// Every file here goes from (1, 2) to (4, 6) in one second.
void expect_the_walk(const std::string& text, const lab::TableOptionTexts& texts = {}, std::size_t warnings = 0) {
    SCOPED_TRACE(text);
    const RecordingOutcome outcome = recording_from(text, texts);
    ASSERT_EQ(outcome.error, "");
    ASSERT_EQ(outcome.recording.lives.size(), 1U);
    EXPECT_NEAR(outcome.recording.duration, 1, 1e-6);
    EXPECT_EQ(outcome.recording.lives[0].rows.front().position, (Vec3{1, 2, 0}));
    EXPECT_EQ(outcome.recording.lives[0].rows.back().position, (Vec3{4, 6, 0}));
    EXPECT_EQ(outcome.warnings.size(), warnings) << fmt::format("{}", fmt::join(outcome.warnings, "\n"));
}

void expect_refusal(const std::string& text, std::string_view part, const lab::TableOptionTexts& texts = {}) {
    const std::string error = recording_from(text, texts).error;
    EXPECT_NE(error.find(part), std::string::npos) << text << "gave: " << error;
}

TEST(Header, AnyNameForTheTimeGoesWithAnyForThePosition) {
    const std::vector<std::pair<const char*, double>> times{
        {"Time", 1},          {"time (s)", 1},     {"Time [sec]", 1},
        {"time/s", 1},        {"seconds", 1},      {"ElapsedTime", 1},
        {"game_sec", 1},      {"%time", 1},        {"TimestampMS", 1e3},
        {"TIMESTAMPMS", 1e3}, {"time in ms", 1e3}, {"millis", 1e3},
        {"t[ms]", 1e3},       {"timeMs", 1e3},     {"tms", 1e3},
        {"m_sessionTime", 1}, {"Time (µs)", 1e6},  {"sim_time_usec", 1e6},
        {"stamp_ns", 1e9},    {"unix-nanos", 1e9}, {"Time (min)", 1. / 60}};
    const std::vector<const char*> positions{"PositionX,PositionY",
                                             "PosX,PosY",
                                             "posx,posy",
                                             "POSITIONX,POSITIONY",
                                             "x [m],y [m]",
                                             "X Pos,Y Pos",
                                             "xpos,ypos",
                                             "loc.x,loc.y",
                                             "Location_X,Location_Y",
                                             "pos[0],pos[1]",
                                             "Position (X),Position (Y)",
                                             "world_x_cm,world_y_cm",
                                             "playerPosX,playerPosY",
                                             "px,py",
                                             "x(in),y(in)",
                                             "pose.position.x,pose.position.y"};
    for (const auto& [time, per_second] : times) {
        for (const char* position : positions)
            expect_the_walk(fmt::format("{},{}\n0,1,2\n{},4,6\n", time, position, per_second));
    }
}

TEST(Header, UnitsMayStandApartAndTimesMayBeOnAClock) {
    expect_the_walk("time (ms) x [m] y [m]\n0 1 2\n1000 4 6\n");
    expect_the_walk("Time,X,Y\nms,m,m\n0,1,2\n1000,4,6\n");
    expect_the_walk("#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m]\n1403636579000000000,1,2\n1403636580000000000,4,6\n", {},
                    1);
    expect_the_walk("time,x,y\n00:59:59.5,1,2\n01:00:00.5,4,6\n");
    expect_the_walk("time,x,y\n2023-12-31T23:59:59.25Z,1,2\n2024-01-01 02:00:00.25+02:00,4,6\n");
    EXPECT_EQ(lab::parse_clock_text("2001-09-09T01:46:40Z"), 1e9);
    for (const char* text :
         {"02:03", "2023-02-29T00:00:00", "1:60:00", "01/02/2024 10:00:00", "1:2:3:4", "1.5:02", "00:01:000"})
        EXPECT_FALSE(lab::parse_clock_text(text)) << text;
    const RecordingOutcome turned = recording_from("t,x,y,Yaw (rad),ViewPitch\n0,1,2,1,90\n1,4,6,1,90\n");
    EXPECT_NEAR(turned.recording.lives.at(0).rows[0].view[0], 1, 1e-12);
    EXPECT_NEAR(turned.recording.lives.at(0).rows[0].view[1], std::numbers::pi / 2, 1e-12);
}

TEST(Header, ThePlainerNameWinsAndLookalikesAreLeftAlone) {
    expect_the_walk("PosX,t,x,y,TimeMs\n9,0,1,2,7\n9,1,4,6,8\n", {}, 1);
    expect_the_walk("frame,LapTime,GameTime,PosX,PosY,TargetPosZ,gyro_z\n7,3,0,1,2,9,9\n9,3,1,4,6,9,9\n", {}, 1);
    expect_the_walk("t,x,y,match_id,player_count\n0,1,2,1,1\n1,4,6,2,2\n", {}, 1);
    expect_refusal("delta_time,x,y\n0,1,2\n1,4,6\n", "--columns t=NAME");
    expect_refusal("t,VelX,VelY\n0,1,2\n1,4,6\n", "--columns x=NAME,y=NAME");
}

TEST(Header, AGuessIsSaidAndAnAmbiguityIsRefused) {
    EXPECT_NE(recording_from("t,HeadPosX,HeadPosY\n0,1,2\n1,4,6\n").warnings.at(0).find("reading 'HeadPosX' as x"),
              std::string::npos);
    const std::string two = "t,HandPosX,HandPosY,HeadPosX,HeadPosY\n0,0,0,1,2\n1,0,0,4,6\n";
    expect_refusal(two, "as 'HandPosX' and 'HeadPosX'; choose one, as with --columns x=HandPosX");
    expect_the_walk(two, {.columns = "x=HeadPosX"}, 1);
    expect_refusal("t,x (m),y (cm)\n", "different units of length");
}

TEST(Header, EntitiesHaveManyNames) {
    for (const char* id : {"player", "PlayerID", "entity_id", "steamid", "name", "Player Name", "track_id", "agent"}) {
        const RecordingOutcome outcome = recording_from(fmt::format("{},t,x,y\na,0,0,0\nb,0,1,1\na,1,2,2\n", id));
        EXPECT_EQ(outcome.recording.ids, (std::vector<std::string>{"a", "b"})) << id;
    }
    EXPECT_EQ(recording_from("name,player_id,t,x,y\nAl,1,0,0,0\nAl,2,1,1,1\nAl,1,2,0,0\n").recording.ids.size(), 2U);
    expect_the_walk("t,x,y,name\n0,1,2,start\n1,4,6,end\n", {}, 1);
    expect_the_walk("id,t,x,y\n1,0,1,2\n2,1,4,6\n", {.columns = "id="}, 1);
}

TEST(Header, OptionsSayWhatTheFileDoesNot) {
    expect_refusal("player,frame,x,y\na,0,1,2\na,60,4,6\n", "--frame-rate");
    expect_the_walk("player,frame,x,y\na,0,1,2\na,60,4,6\n", {.frame_rate = "60"});
    expect_the_walk("time,ServerTick,x,y\n5,0,1,2\n5,64,4,6\n", {.frame_rate = "64"}, 1);
    expect_the_walk("t,x,y\n0,1,2\n30,4,6\n", {.frame_rate = "30"});
    expect_the_walk("t,x,y\n0,1,2\n1e6,4,6\n", {.time_unit = "us"});
    expect_the_walk("t_ms,x,y\n0,1,2\n1e6,4,6\n", {.time_unit = "us"}, 1);

    expect_refusal("0,1,2,0\n1,4,6,0\n", "--header t,x,y,z");
    expect_refusal("Run 5\nbob;0;1,5;2\nbob;1;4;6\n", "--header id,t,x,y");
    expect_the_walk("0,1,2,0\n1,4,6,0\n", {.header = "t,x,y,z"});
    expect_the_walk("# a note\n7;0,0;1;2\n7;1000,0;4;6\n", {.header = "_,t_ms,x,y"});
    expect_the_walk("a b c\n0 1 2\n1 4 6\n", {.header = "t,x,y"}, 1);
    expect_refusal("0,1,2,0\n1,4,6,0\n", "the row has 4 cells and the header has 3", {.header = "t,x,y"});

    const std::string foreign = "Zeit;Ost (m);Nord, wahr\n0;1;2\n1;4;6\n";
    expect_refusal(foreign, R"(--columns 't=Zeit,x=Ost (m),"y=Nord, wahr"')");
    expect_the_walk(foreign, {.columns = R"(t=Zeit,x=Ost (m),"y=Nord, wahr")"});
    expect_the_walk("TimestampMS,x,y,z\n0,1,9,2\n1000,4,9,6\n", {.columns = "t=timestampms,y=z"}, 1);
    expect_refusal("t,x,y\n0,1,2\n", "there is no column 'Up', which --columns gives for z", {.columns = "z=Up"});
}

TEST(Header, AWrongOptionIsNamedFirst) {
    for (const auto& [texts, name] :
         std::vector<std::pair<lab::TableOptionTexts, std::string>>{{{.columns = "t"}, "--columns: "},
                                                                    {{.columns = "Zeit=t"}, "--columns: "},
                                                                    {{.columns = "t=a,time=b"}, "--columns: "},
                                                                    {{.columns = "x="}, "--columns: "},
                                                                    {{.header = "t,x"}, "--header: "},
                                                                    {{.time_unit = "m"}, "--time-unit: "},
                                                                    {{.frame_rate = "0"}, "--frame-rate: "},
                                                                    {{.frame_rate = "nan"}, "--frame-rate: "}}) {
        EXPECT_TRUE(recording_from("t,x,y\n0,1,2\n1,4,6\n", texts).error.starts_with(name)) << name;
    }
}

TEST(Header, ManyUnknownColumnsGiveOneWarningWithHintsOnlyForNearMisses) {
    std::string text = "t,x,y,NormalDrivingLine,ptich,hp";
    for (int i = 0; i < 77; ++i) text += fmt::format(",Sensor{}", i);
    const RecordingOutcome outcome = recording_from(text + "\n0,1,2\n1,4,6\n");
    ASSERT_EQ(outcome.warnings.size(), 1U);
    EXPECT_EQ(outcome.warnings[0],
              "f.csv, line 1: ignoring 80 unknown columns: 'NormalDrivingLine', 'ptich', 'hp', 'Sensor0', 'Sensor1', "
              "'Sensor2' and 74 more; for 'ptich', did you mean 'pitch'?");
}

void expect_warning(const std::string& text, std::string_view part) {
    const RecordingOutcome outcome = recording_from(text);
    const std::string warnings = fmt::format("{}", fmt::join(outcome.warnings, "\n"));
    EXPECT_EQ(outcome.error, "");
    EXPECT_NE(warnings.find(part), std::string::npos) << text << "gave: " << warnings;
}

TEST(Header, AFlagOrAClassDoesNotBeatAName) {
    for (const std::string kind : {"agent", "bot", "vehicle", "character", "uuid"}) {
        for (const std::string name : {"name", "player_name"}) {
            const std::string text =
                fmt::format("t,x,y,{},{}\n0,0,0,J,A\n1,3,4,J,A\n0,9,0,J,B\n1,9,4,J,B\n", kind, name);
            EXPECT_EQ(recording_from(text).recording.ids, (std::vector<std::string>{"A", "B"})) << text;
            expect_warning(text,
                           fmt::format("reading '{}' as id, not '{}', unless --columns id={} is", name, kind, kind));
        }
    }
    expect_warning("t,x,y,steamid,player_name\n0,1,2,0,A\n1,4,6,0,A\n", "--columns id=player_name");
    expect_warning("t,x,y,player_id,entity_id\n0,1,2,1,7\n1,4,6,1,7\n", "--columns id=entity_id");
}

TEST(Header, ATimeByAnotherNameMustRiseWithTheFrames) {
    expect_refusal("tick,clock,x,y\n0,01:55.0,1,2\n64,01:54.0,4,6\n", "'clock' does not rise as 'tick' does");
    expect_refusal("frame,ms,x,y\n0,16,0,0\n1,17,1,0\n2,16,2,0\n3,17,3,0\n", "--frame-rate");
    expect_refusal("frame,start_time,x,y\n0,5,1,2\n1,5,4,6\n", "--frame-rate");
    expect_the_walk("tick,clock,x,y\n0,01:55.0,1,2\n64,01:54.0,4,6\n", {.frame_rate = "64"}, 1);
    expect_warning("tick,elapsed,x,y\n0,0,1,2\n64,1,4,6\n", "reading 'elapsed' as t, not 'tick', unless --frame-rate");
    expect_warning("clock,x,y\n01:55.0,1,2\n01:54.0,4,6\n", "countdown");
    expect_the_walk("frame,time,x,y\n0,1,4,6\n1,0,1,2\n", {}, 1);
}

TEST(Header, AClockMayPassMidnightButNotStartAgainUnseen) {
    expect_the_walk("time,x,y\n23:59:59.5,1,2\n00:00:00.5,4,6\n", {}, 1);
    expect_the_walk("time,x,y\n59:59.5,1,2\n60:00.5,4,6\n");
    expect_the_walk("time,x,y\n23:59:59.5,1,2\n24:00:00.5,4,6\n");
    const std::string each_in_turn = "id,t,x,y\na,23:59:59,0,0\na,00:00:00,1,0\nb,23:59:59,0,0\nb,00:00:01,1,0\n";
    EXPECT_EQ(recording_from(each_in_turn).recording.duration, 2);
    for (const auto& [first, second] :
         {std::pair("12:59:59", "01:00:00"), {"59:59.5", "00:00.5"}, {"00:00:01", "23:59:59"}})
        expect_refusal(fmt::format("t,x,y\n{},1,2\n{},4,6\n", first, second), "may have started again");
    expect_refusal("t,x,y\n00:01,1,2\n", "as a clock: 1:02:03.5");
}

TEST(Header, ProseIsNotTakenForTheHeader) {
    for (const std::string prose :
         {"Player position (x, y) in seconds", "Sampled every 50 ms, x east, y north", "Plot of x and y over time"}) {
        expect_the_walk(prose + "\nt,x,y\n0,1,2\n1,4,6\n");
        expect_the_walk(prose + "\nRun 5\n# a note\nTime;PosX;PosY\ns;m;m\n0;1;2\n1;4;6\n");
        expect_the_walk(prose + "\n# t x y\n0 1 2\n1 4 6\n");
        expect_the_walk("# " + prose + "\nBy Al\nt x y\n0 1 2\n1 4 6\n");
        expect_the_walk("# t x y\n# " + prose + "\n0 1 2\n1 4 6\n");
    }
    expect_the_walk("# t x y\n# x y ms\n0 1 2\n1 4 6\n");
    expect_the_walk("# t,x,y\nTimeMs,PosX,PosY\n0,1,2\n1000,4,6\n");
    expect_refusal("Time,PosX,PosY\n\n0,oops,2\n1,4,6\n", "line 3, column x");
}

TEST(Header, AnOptionalColumnThatNobodyNamedNeverFailsAFile) {
    expect_the_walk("t,x,y,car,driver\n0,1,2,7,Al\n1,4,6,7,Al\n", {}, 1);
    expect_the_walk("t,x,y,camera_yaw\n0,1,2,n/a\n1,4,6\n", {}, 1);
    expect_the_walk("t,x,y,camera_yaw\n0,1,2,\"1,5\"\n1.0,4,6,\"1,5\"\n", {}, 1);
    expect_the_walk("t,x,y,PosX,PosY,PosZ\n0,1,2,9,9,9\n1,4,6,9,9,9\n", {}, 1);
    expect_the_walk("t,x,y,z (m),z (cm)\n0,1,2,9,9\n1,4,6,9,9\n", {}, 1);
    expect_refusal("t,x,y,yaw\n0,1,2,n/a\n", "column yaw");
    expect_refusal("t,PosX,PosY,PosZ\n0,1,2,n/a\n", "column z");
    expect_refusal("t,x,y,camera_yaw\n0,1,2,n/a\n", "column yaw", {.columns = "yaw=camera_yaw"});
}

TEST(Header, AnIdForEachRowIsNoEntity) {
    const auto numbered = [](std::string_view id) {
        std::string text = fmt::format("{},t,x,y\n", id);
        for (int row = 1200; row >= 0; --row) text += fmt::format("r{},{},{},0\n", row, row / 1200.0, row);
        return text;
    };
    for (const char* id : {"uuid", "guid", "name", "track_id"})
        EXPECT_EQ(recording_from(numbered(id)).recording.lives.size(), 1U) << id;
    expect_refusal(numbered("Id"), "--columns id=");
}

TEST(Header, AdviceNeverGivesAWrongAnswer) {
    expect_the_walk("t,pos[1],pos[2],pos[3]\n0,1,2,0\n1,4,6,0\n");
    expect_refusal("t,pos[1],pos[2]\n", "--columns 'x=pos[1],y=pos[2]'");
    expect_refusal("sec,nanosec,x,y\n", "two parts of one time");
    expect_refusal("t,x1,y1,z1\n", "--columns x=x1,y=y1,z=z1");
}

std::string rows_at(double first, double step, int count) {
    std::string text = "t,x,y\n";
    for (int i = 0; i < count; ++i) text += fmt::format("{},{},0\n", first + step * i, i);
    return text;
}

TEST(Recording, TimesThatAreUnlikelyAsSecondsAskForTheirUnit) {
    expect_refusal(rows_at(1.7e18, 5e7, 21), "--time-unit ns");
    expect_refusal(rows_at(1.7e12, 50, 3), "--time-unit ms");
    expect_refusal(rows_at(0, 50, 1200), "--time-unit ms");
    expect_refusal(rows_at(0, 3000, 21), "--time-unit ms");
    expect_refusal(rows_at(0, 50'000, 1200), "--time-unit us");
    EXPECT_NEAR(recording_from(rows_at(1.7e18, 5e7, 21), {.time_unit = "ns"}).recording.duration, 1, 1e-6);
    EXPECT_EQ(recording_from(rows_at(0, 50, 1201), {.time_unit = "s"}).recording.duration, 60'000);
    EXPECT_NE(recording_from(rows_at(0, 50, 21)).warnings.at(0).find("--time-unit ms"), std::string::npos);
    EXPECT_NE(recording_from(rows_at(0, 1, 200)).warnings.at(0).find("--frame-rate"), std::string::npos);
    EXPECT_TRUE(recording_from(rows_at(1.7e9, 0.05, 1200)).warnings.empty());
    EXPECT_TRUE(recording_from(rows_at(0, 10, 5)).warnings.empty());
}

TEST(Recording, ManyIdsOverADayAreNotPlayedInSilence) {
    std::string text = "t,id,x,y\n";
    for (int id = 0; id < 1000; ++id) text += fmt::format("0,{0},0,0\n86400,{0},1,0\n", id);
    expect_refusal(text, "with --time-unit, or --time-unit s");
    EXPECT_NE(recording_from(text, {.time_unit = "s"}).warnings.at(0).find("1000 ids over 24 hours"),
              std::string::npos);
}

}  // namespace
}  // namespace deadeye::testing
