#pragma once

#include <string>
#include <string_view>

namespace deadeye::cli {

/// Checks the bytes of a .gltf or .glb file for what the importer would misread, or would run out of memory on.
/// Throws BadInput, with `name` and the cause. A file that passes may still have other faults, which the importer
/// finds.
void check_gltf(std::string_view bytes, const std::string& name);

}  // namespace deadeye::cli
