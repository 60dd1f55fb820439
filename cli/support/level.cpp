#include "cli/support/level.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <limits>

#include "cli/support/errors.hpp"
#include "cli/support/files_in_use.hpp"
#include "cli/support/gltf_check.hpp"
#include "cli/support/gltf_files.hpp"
#include "cli/support/input.hpp"
#include "cli/support/level_limits.hpp"
#include "cli/support/obj_text.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

constexpr unsigned import_steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure;

using Matrix = aiMatrix4x4t<double>;

/// The importer catches its own exceptions, and keeps only their text.
[[noreturn]] void fail_to_import(const Assimp::Importer& importer, const std::string& start) {
    const std::string cause = importer.GetErrorString();
    if (cause == std::bad_alloc().what()) throw std::bad_alloc();
    throw BadInput(start + cause);
}

struct PlacedMesh {
    const aiMesh* mesh;
    Matrix to_level;
};

std::vector<PlacedMesh> placed_meshes(const aiScene& scene) {
    std::vector<PlacedMesh> placed;
    std::vector<std::pair<const aiNode*, Matrix>> waiting{{scene.mRootNode, {}}};
    while (!waiting.empty()) {
        const auto [node, parent] = waiting.back();
        waiting.pop_back();
        const Matrix to_level = parent * static_cast<Matrix>(node->mTransformation);
        for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes))
            placed.push_back({scene.mMeshes[mesh], to_level});
        for (unsigned i = node->mNumChildren; i-- > 0;) waiting.emplace_back(node->mChildren[i], to_level);
    }
    return placed;
}

void add_faces(const PlacedMesh& placed, MaterialId material, LevelModel& level) {
    const auto first = static_cast<std::uint32_t>(level.vertices.size());
    for (const aiVector3D& vertex : std::span(placed.mesh->mVertices, placed.mesh->mNumVertices)) {
        const aiVector3t<double> moved = placed.to_level * static_cast<aiVector3t<double>>(vertex);
        level.vertices.push_back(vec_cast<Vec3f>(Vec3{moved.x, moved.y, moved.z}));
    }
    // A mirror would turn solids inside out.
    const bool is_mirrored = placed.to_level.Determinant() < 0;
    for (const aiFace& face : std::span(placed.mesh->mFaces, placed.mesh->mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        for (const int corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
            level.indices.push_back(first + face.mIndices[corner]);
        level.materials.push_back(material);
    }
}

LevelModel model_of(const aiScene& scene, const std::string& name, MaterialNames& materials) {
    const std::vector<PlacedMesh> placed = placed_meshes(scene);
    std::uint64_t faces = 0;
    std::uint64_t vertices = 0;
    for (const PlacedMesh& one : placed) {
        faces += one.mesh->mNumFaces;
        vertices += one.mesh->mNumVertices;
    }
    LevelSize{.triangles = std::max(faces, vertices / 3)}.expect_within_limits(name);

    LevelModel level;
    for (const PlacedMesh& one : placed) {
        const std::string material = scene.mMaterials[one.mesh->mMaterialIndex]->GetName().C_Str();
        add_faces(one, materials.id_of(material == AI_DEFAULT_MATERIAL_NAME ? "" : material), level);
    }
    if (level.indices.empty()) throw BadInput(name + ": it has no faces; export the level as polygons");
    return level;
}

LevelModel import_obj(const lab::Source& source, MaterialNames& materials) {
    Assimp::Importer importer;
    const std::string text = checked_obj(source);
    const aiScene* const scene = importer.ReadFileFromMemory(text.data(), text.size(), import_steps, "obj");
    if (!scene) fail_to_import(importer, source.name + ": ");
    return model_of(*scene, source.name, materials);
}

LevelModel import_gltf(const lab::Source& source, MaterialNames& materials) {
    const std::string bytes = read_bytes(source, LevelSize::most_bytes + 1);
    LevelSize{.bytes = bytes.size()}.expect_within_limits(source.name);
    check_gltf(bytes, source.name);

    Assimp::Importer importer;
    // NOLINTNEXTLINE(cppcoreguidelines-owning-memory): the importer deletes it.
    auto* const files = new GltfFiles(source.name, bytes);
    importer.SetIOHandler(files);
    const aiScene* const scene = importer.ReadFile(source.name, import_steps);
    for (const std::string& file : files->opened()) protect_input(file);
    if (!scene) fail_to_import(importer, source.name + ": it is cut short, or is not valid glTF: ");
    return model_of(*scene, source.name, materials);
}

/// This comes after the importer has freed its own copy of the level.
LevelModel with_mesh(LevelModel level, const std::string& name) {
    Result<Mesh> mesh = Mesh::create(level.vertices, level.indices, {.materials = level.materials});
    expect_ok(mesh.status, name);
    level.mesh = std::move(*mesh);
    return level;
}

}  // namespace

MaterialId MaterialNames::id_of(const std::string& name) {
    if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
    if (names_.size() > std::numeric_limits<MaterialId>::max())
        throw BadInput(fmt::format("material {}: there are over 65,535 materials; merge some", lab::in_quotes(name)));
    const auto id = static_cast<MaterialId>(names_.size());
    names_.push_back(name);
    ids_.emplace(name, id);
    return id;
}

LevelModel read_obj_level(const lab::Source& source, MaterialNames& materials) {
    return with_mesh(import_obj(source, materials), source.name);
}

LevelModel read_level(const std::string& path, MaterialNames& materials) {
    const lab::Source source = open_input(path);
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(path, no_size);
    if (!no_size) LevelSize{.bytes = size}.expect_within_limits(path);

    const std::string extension = lab::folded(std::filesystem::path(path).extension().string());
    if (extension == ".obj" || path == "-") return read_obj_level(source, materials);
    if (extension == ".gltf" || extension == ".glb") return with_mesh(import_gltf(source, materials), path);
    throw BadInput(path + ": a level is a Wavefront OBJ or a glTF file, and its name ends in .obj, .gltf or .glb");
}

}  // namespace deadeye::cli
