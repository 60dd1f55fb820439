#include "deadeye/version.hpp"

namespace deadeye {

const char* version() { return "1.0.0"; }

}  // namespace deadeye
