#include "cli/support/gltf_files.hpp"

#include <assimp/MemoryIOWrapper.h>

#include <charconv>
#include <cstdint>
#include <utility>

namespace deadeye::cli {
namespace {

std::string percent_decoded(std::string_view uri) {
    constexpr std::size_t escape_size = 3;
    constexpr int hexadecimal = 16;
    std::string text;
    while (!uri.empty()) {
        std::uint8_t code = 0;
        const bool is_escape = uri.size() >= escape_size && uri[0] == '%' &&
                               std::from_chars(uri.data() + 1, uri.data() + escape_size, code, hexadecimal).ptr ==
                                   uri.data() + escape_size;
        text += is_escape ? static_cast<char>(code) : uri[0];
        uri.remove_prefix(is_escape ? escape_size : 1);
    }
    return text;
}

}  // namespace

GltfFiles::GltfFiles(std::string path, std::string_view bytes) : path_(std::move(path)), bytes_(bytes) {
    // Windows editors add a byte-order mark, which the importer takes for another format.
    constexpr std::string_view mark = "\uFEFF";
    if (bytes_.starts_with(mark)) bytes_.remove_prefix(mark.size());
}

std::string GltfFiles::file_behind(const std::string& path) const {
    if (DefaultIOSystem::Exists(path.c_str())) return path;
    // The level's own folder is not part of the URI, and may have a % in its name.
    const std::string folder = path_.substr(0, path_.rfind('/') + 1);
    if (!path.starts_with(folder)) return path;
    return folder + percent_decoded(std::string_view(path).substr(folder.size()));
}

bool GltfFiles::Exists(const char* path) const { return DefaultIOSystem::Exists(file_behind(path).c_str()); }

Assimp::IOStream* GltfFiles::Open(const char* path, const char* mode) {
    if (path == path_) {
        // NOLINTNEXTLINE(cppcoreguidelines-owning-memory): the importer deletes it.
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
    }
    opened_.push_back(file_behind(path));
    return DefaultIOSystem::Open(opened_.back().c_str(), mode);
}

}  // namespace deadeye::cli
