#pragma once

#include <fstream>
#include <iterator>
#include <memory>
#include <optional>
#include <string>

#include "lab/table.hpp"

namespace deadeye::testing {

/// A file by its path from the repository's root; absent if it is not there.
inline std::optional<lab::Source> project_file(const std::string& path) {
    std::ifstream file(DEADEYE_SOURCE_DIR "/" + path, std::ios::binary);
    if (!file) return std::nullopt;
    const auto text = std::make_shared<std::string>(std::istreambuf_iterator(file), std::istreambuf_iterator<char>());
    return lab::Source{path, [text, bytes = lab::bytes_of(*text)](std::span<char> buffer) { return bytes(buffer); }};
}

inline lab::Source required_file(const std::string& path) {
    return project_file(path).value_or(lab::Source{path, lab::bytes_of("")});
}

}  // namespace deadeye::testing
