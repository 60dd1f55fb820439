#include "lab/link.hpp"
#include "lab/scale.hpp"

using namespace deadeye;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    lab::read_trace({"trace", lab::bytes_of(text)});
    const lab::Loaded<lab::Recording> recording = lab::read_recording({"recording", lab::bytes_of(text)});
    if (recording.error.empty()) (void)lab::Scale(recording.value).turret();
    return 0;
}
