#pragma once

#include <bit>
#include <string>

namespace deadeye::lab {

/// Moves the whole letters of some UTF-16 `bytes` to the end of `text`, as UTF-8. What is not a letter becomes U+FFFD.
/// A letter that is cut short stays in `bytes` for the next call, unless this piece is the last.
void decode_utf16(std::string& bytes, std::endian order, bool is_last, std::string& text);

}  // namespace deadeye::lab
