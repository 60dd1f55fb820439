#include "deadeye/version.hpp"

namespace deadeye {

const char* version() { return "1.1.0"; }

}  // namespace deadeye
