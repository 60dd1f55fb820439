#include "cli/support/gltf_check.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "cli/support/level_limits.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

using Json = nlohmann::json;

// The importer recurses on nested nodes. This is far deeper than any skeleton, and fits in a stack.
constexpr int deepest_nesting = 500;

/// A .glb has a 12-byte header, and then its JSON after a length and a type of 4 bytes each.
std::string_view json_text_of(std::string_view bytes) {
    constexpr std::size_t length_at = 12;
    constexpr std::size_t text_at = 20;
    if (!bytes.starts_with("glTF") || bytes.size() < text_at) return bytes;
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4; ++i) length |= std::size_t{static_cast<std::uint8_t>(bytes[length_at + i])} << 8 * i;
    return bytes.substr(text_at, length);
}

/// Empty if there is none.
const Json& list_in(const Json& object, const char* key) {
    static const Json none = Json::array();
    const auto found = object.find(key);
    return found != object.end() && found->is_array() ? *found : none;
}

void expect_plain_meshes(const Json& gltf, const std::string& name) {
    for (const Json& extension : list_in(gltf, "extensionsRequired")) {
        if (extension != "KHR_mesh_quantization" && extension != "EXT_meshopt_compression") continue;
        throw BadInput(fmt::format("{}: its meshes are packed with {}; export it again without that", name,
                                   extension.get<std::string>()));
    }
}

/// The importer copies a node for each of its parents, so a few dozen shared nodes could make billions.
void expect_trees(const Json& nodes, const std::string& name) {
    std::vector<std::optional<std::size_t>> parents(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const Json& child : list_in(nodes[node], "children")) {
            const auto index = child.get<std::size_t>();
            if (index >= nodes.size() || parents[index])
                throw BadInput(
                    fmt::format("{}: node {} is missing or has two parents, which glTF forbids", name, index));
            parents[index] = node;
        }
    }
    for (std::optional<std::size_t> ancestor : parents) {
        for (int depth = 0; ancestor; ++depth) {
            if (depth == deepest_nesting)
                throw BadInput(fmt::format("{}: its nodes form a loop, or are over {} deep", name, deepest_nesting));
            ancestor = parents[*ancestor];
        }
    }
}

std::uint64_t triangles_in(const Json& mesh, const Json& accessors) {
    enum Mode : std::uint8_t { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };
    std::uint64_t triangles = 0;
    for (const Json& primitive : list_in(mesh, "primitives")) {
        const Json& attributes = primitive.at("attributes");
        if (!attributes.contains("POSITION")) continue;
        const Json& accessor = primitive.contains("indices") ? primitive.at("indices") : attributes.at("POSITION");
        const std::uint64_t corners = accessors.at(accessor.get<std::size_t>()).at("count").get<std::uint32_t>();
        const auto mode = primitive.value<std::uint64_t>("mode", triangle_list);
        if (mode == triangle_list) triangles += corners / 3;
        if ((mode == triangle_strip || mode == triangle_fan) && corners > 2) triangles += corners - 2;
    }
    return triangles;
}

void expect_within_limits(const Json& gltf, const std::string& name) {
    std::vector<std::uint64_t> triangles;
    for (const Json& mesh : list_in(gltf, "meshes"))
        triangles.push_back(triangles_in(mesh, list_in(gltf, "accessors")));
    LevelSize size{.materials = list_in(gltf, "materials").size()};
    for (const Json& node : list_in(gltf, "nodes")) {
        if (!node.contains("mesh")) continue;
        const auto mesh = node.at("mesh").get<std::size_t>();
        if (mesh < triangles.size()) size.triangles += triangles[mesh];
        size.expect_within_limits(name);
    }
}

}  // namespace

void check_gltf(std::string_view bytes, const std::string& name) {
    try {
        const Json gltf = Json::parse(json_text_of(bytes));
        expect_plain_meshes(gltf, name);
        expect_trees(list_in(gltf, "nodes"), name);
        expect_within_limits(gltf, name);
    } catch (const Json::exception& error) {
        throw BadInput(
            fmt::format("{}: it is cut short, or is not valid glTF: {:.200}", name, lab::printable(error.what())));
    }
}

}  // namespace deadeye::cli
