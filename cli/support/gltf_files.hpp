#pragma once

#include <assimp/DefaultIOSystem.h>

#include <string>
#include <string_view>
#include <vector>

namespace deadeye::cli {

/// Serves the importer a glTF file from memory, and its buffers from the disk.
class GltfFiles : public Assimp::DefaultIOSystem {
public:
    /// The bytes must outlive it.
    GltfFiles(std::string path, std::string_view bytes);

    bool Exists(const char* path) const override;
    Assimp::IOStream* Open(const char* path, const char* mode) override;

    /// The other files that the importer has asked for.
    [[nodiscard]] const std::vector<std::string>& opened() const { return opened_; }

private:
    /// A buffer is named by a URI, with %20 for a space, which the importer does not decode.
    [[nodiscard]] std::string file_behind(const std::string& path) const;

    std::string path_;
    std::string_view bytes_;
    std::vector<std::string> opened_;
};

}  // namespace deadeye::cli
