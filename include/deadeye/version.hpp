#pragma once

namespace deadeye {

/// The library's version, such as "1.0.0".
const char* version();

}  // namespace deadeye
