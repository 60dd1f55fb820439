// The input is loaded as an OBJ, and checked as a glTF. The importer's own glTF parser is not ours to fuzz.

#include "cli/support/level.hpp"

#include "cli/support/errors.hpp"
#include "cli/support/gltf_check.hpp"

using namespace deadeye;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        if (bytes.starts_with('{') || bytes.starts_with("glTF")) {
            cli::check_gltf(bytes, "level");
            return 0;
        }
        cli::MaterialNames materials;
        const cli::LevelModel level = cli::read_obj_level({"level", lab::bytes_of(bytes)}, materials);
        for (const std::uint32_t index : level.indices) {
            if (index >= level.vertices.size()) __builtin_trap();
        }
    } catch (const cli::BadInput&) {
        return 0;
    }
    return 0;
}
