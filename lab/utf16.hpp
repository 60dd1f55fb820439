#pragma once

#include <iconv.h>

#include <bit>
#include <string>

namespace deadeye::lab {

/// Turns UTF-16 into UTF-8, a piece at a time.
class Utf16Decoder {
public:
    explicit Utf16Decoder(std::endian order);
    Utf16Decoder(const Utf16Decoder&) = delete;
    Utf16Decoder& operator=(const Utf16Decoder&) = delete;
    ~Utf16Decoder();

    /// Moves the whole letters of `bytes` to the end of `text`. What is not a letter becomes U+FFFD.
    /// A letter that is cut short stays in `bytes` for the next call, unless this piece is the last.
    void decode(std::string& bytes, std::string& text, bool is_last);

private:
    iconv_t converter_;
};

}  // namespace deadeye::lab
