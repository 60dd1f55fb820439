#include "cli/support/level.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <limits>

#include "cli/support/errors.hpp"
#include "cli/support/files.hpp"
#include "cli/support/obj_text.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

constexpr std::uintmax_t largest_level_bytes = std::uintmax_t{1} << 30U;

using Matrix = aiMatrix4x4t<double>;

/// Lists the files that the importer opens, such as a glTF's buffers.
class ListingFiles : public Assimp::DefaultIOSystem {
public:
    explicit ListingFiles(std::vector<std::string>& opened) : opened_(opened) {}

    Assimp::IOStream* Open(const char* path, const char* mode) override {
        opened_.emplace_back(path);
        return DefaultIOSystem::Open(path, mode);
    }

private:
    std::vector<std::string>& opened_;
};

const aiScene& import_level(Assimp::Importer& importer, const std::string& path) {
    const lab::Source source = open_input(path);
    std::error_code no_size;
    if (const std::uintmax_t size = std::filesystem::file_size(path, no_size); !no_size && size > largest_level_bytes)
        throw BadInput(path + ": a level file is at most 1 GiB; split it into several");

    constexpr unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure;
    const std::string extension = lab::folded(std::filesystem::path(path).extension().string());
    if (extension == ".obj" || path == "-") {
        const std::string text = checked_obj(source);
        if (const aiScene* scene = importer.ReadFileFromMemory(text.data(), text.size(), steps, "obj")) return *scene;
        throw BadInput(fmt::format("{}: {}", source.name, importer.GetErrorString()));
    }
    if (extension != ".gltf" && extension != ".glb")
        throw BadInput(path + ": a level is a Wavefront OBJ or a glTF file, and its name ends in .obj, .gltf or .glb");

    std::vector<std::string> opened;
    importer.SetIOHandler(new ListingFiles(opened));  // NOLINT(cppcoreguidelines-owning-memory): the importer owns it.
    const aiScene* const scene = importer.ReadFile(path, steps);
    for (const std::string& file : opened) protect_input(file);
    if (!scene)
        throw BadInput(fmt::format("{}: it is cut short, or is not valid glTF: {}", path, importer.GetErrorString()));
    return *scene;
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

}  // namespace

MaterialId MaterialNames::id_of(const std::string& name) {
    if (const auto known = ids_.find(name); known != ids_.end()) return known->second;
    if (names_.size() > std::numeric_limits<MaterialId>::max())
        throw BadInput(fmt::format("material {}: there are over 65,535 materials; merge some", lab::in_quotes(name)));
    names_.push_back(name);
    return ids_[name] = static_cast<MaterialId>(names_.size() - 1);
}

LevelModel read_level(const std::string& path, MaterialNames& materials) {
    Assimp::Importer importer;
    const aiScene& scene = import_level(importer, path);
    const std::vector<PlacedMesh> placed = placed_meshes(scene);

    std::uint64_t faces = 0;
    std::uint64_t vertices = 0;
    for (const PlacedMesh& one : placed) {
        faces += one.mesh->mNumFaces;
        vertices += one.mesh->mNumVertices;
    }
    if (faces > max_mesh_faces || vertices > 3 * max_mesh_faces) expect_ok(Status::too_many_faces, path);

    LevelModel level;
    for (const PlacedMesh& one : placed) {
        const std::string name = scene.mMaterials[one.mesh->mMaterialIndex]->GetName().C_Str();
        add_faces(one, materials.id_of(name == AI_DEFAULT_MATERIAL_NAME ? "" : name), level);
    }
    if (level.indices.empty()) throw BadInput(path + ": it has no faces; export the level as polygons");
    Result<Mesh> mesh = Mesh::create(level.vertices, level.indices, {.materials = level.materials});
    expect_ok(mesh.status, path);
    level.mesh = std::move(*mesh);
    return level;
}

}  // namespace deadeye::cli
