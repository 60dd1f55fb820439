#pragma once

// A level with people in it: a real match where there is one, and otherwise a generated town of the same scale.

#include <filesystem>
#include <string>

#include "cli/support/level.hpp"
#include "deadeye/cast.hpp"
#include "lab/table.hpp"
#include "support/files.hpp"
#include "support/meshes.hpp"

namespace deadeye::testing {

struct MatchInLevel {
    static constexpr double eye_height = 22, sight_range = 4096;

    cli::LevelModel level;
    std::vector<Vec3> places;       ///< Of each row of the recording.
    std::vector<Cast> sight_lines;  ///< From the eye of each row, along its view.

    void add(const Vec3& place, double yaw, double pitch) {
        const Vec3 eye = place + Vec3{0, 0, eye_height};
        places.push_back(place);
        sight_lines.push_back(
            {eye, eye + Vec3{std::cos(yaw) * std::cos(pitch), std::sin(yaw) * std::cos(pitch), std::sin(pitch)} *
                            sight_range});
    }
};

inline cli::LevelModel model_of(const Triangles& faces) {
    cli::LevelModel model{.indices = faces.indices, .materials = std::vector<MaterialId>(faces.size())};
    for (const Vec3& vertex : faces.vertices) model.vertices.push_back(vec_cast<Vec3f>(vertex));
    model.mesh = *Mesh::create(model.vertices, model.indices);
    return model;
}

/// Absent without the data.
inline std::optional<MatchInLevel> real_match(const std::string& name) {
    const std::string path = "../shared/data/matches/" + name;
    const std::optional<lab::Source> recording = project_file(path + ".csv");
    if (!recording) return std::nullopt;
    cli::MaterialNames materials;
    MatchInLevel match{cli::read_level(DEADEYE_SOURCE_DIR "/" + path + ".obj", materials)};
    lab::Table rows(*recording);
    const lab::Table::Column3 place = rows.required_vector("");
    const lab::Table::Column yaw = rows.required("yaw");
    const lab::Table::Column pitch = rows.required("pitch");
    while (rows.next()) match.add(rows.vector(place), rows.number(yaw) * degree, rows.number(pitch) * degree);
    return match;
}

inline MatchInLevel generated_match() {
    Random random(1);
    Triangles town;
    town.add_box({-1600, -1600, 0}, {1600, 1600, 400});
    for (int i = 0; i < 1200; ++i) {
        const Vec3 corner{random.between(-1500, 1400), random.between(-1500, 1400), random.between(0, 350)};
        town.add_box(corner,
                     corner + Vec3{random.log_between(8, 200), random.log_between(8, 200), random.log_between(8, 100)});
    }
    MatchInLevel match{model_of(town)};
    for (int i = 0; i < 100'000; ++i) {
        const int person = i % 8;
        const double turn = i * 2e-4 + person;
        match.add(Vec3{std::cos(turn), std::sin(turn)} * (300 + 150 * person) + Vec3{0, 0, 24}, 7 * turn,
                  0.2 * std::sin(11 * turn));
    }
    return match;
}

}  // namespace deadeye::testing
