#pragma once

#include <string>

#include "lab/table.hpp"

namespace deadeye::cli {

/// The text of a Wavefront OBJ file, cut down to its positions, faces and material names.
///
/// The importer passes over what it cannot read, and one lost vertex shifts every face after it. So this checks those
/// lines first, and throws BadInput with the line and the cause.
std::string checked_obj(const lab::Source& source);

}  // namespace deadeye::cli
