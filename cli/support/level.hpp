#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "deadeye/mesh.hpp"
#include "lab/table.hpp"

namespace deadeye::cli {

/// The triangles of a level file, in its own axes and units.
struct LevelModel {
    std::vector<Vec3f> vertices;
    std::vector<std::uint32_t> indices;  ///< Three for each face.
    std::vector<MaterialId> materials;   ///< One for each face.
    Mesh mesh;

    [[nodiscard]] std::size_t face_count() const { return materials.size(); }
    [[nodiscard]] Vec3 corner(std::size_t face, std::size_t i) const {
        return vec_cast<Vec3>(vertices[indices[3 * face + i]]);
    }
};

/// Numbers materials by name, so that several levels and shapes can share them. Material 0 has no name.
class MaterialNames {
public:
    /// Throws BadInput if there are more names than numbers.
    MaterialId id_of(const std::string& name);
    [[nodiscard]] const std::string& operator[](MaterialId id) const { return names_[id]; }
    [[nodiscard]] const std::vector<std::string>& all() const { return names_; }
    [[nodiscard]] bool is_empty() const { return names_.size() == 1; }

private:
    std::vector<std::string> names_{""};
    std::map<std::string, MaterialId> ids_{{"", 0}};
};

/// Reads a Wavefront OBJ or glTF file. Throws BadInput, with the file and the cause.
LevelModel read_level(const std::string& path, MaterialNames& materials);

/// The same for the text of an OBJ, wherever it comes from.
LevelModel read_obj_level(const lab::Source& source, MaterialNames& materials);

}  // namespace deadeye::cli
