// assimp parses the OBJ, and this pass over its lines comes first. No library can stand in for the pass: assimp passes
// over what it cannot read without naming the line, and it meets our limits only after it has built the whole level.

#include "cli/support/obj_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <set>

#include "cli/support/errors.hpp"
#include "cli/support/level_limits.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

std::string_view take_word(std::string_view& rest) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
    rest = lab::trimmed(rest.substr(word.size()));
    return word;
}

class ObjChecker {
public:
    explicit ObjChecker(const lab::Source& source) : name_(source.name), lines_(source.bytes) {}

    std::string read() {
        for (std::string line; next_line(line);) {
            std::string_view rest = line;
            const std::string_view keyword = take_word(rest);
            if (keyword == "usemtl") use_material(rest);
            rest = lab::trimmed(rest.substr(0, rest.find('#')));
            if (keyword == "v") add_vertex(rest);
            if (keyword == "f") add_face(rest);
            size_.bytes += line.size() + 1;
            size_.expect_within_limits(name_);
        }
        if (highest_used_ > vertex_count_) {
            throw BadInput(
                fmt::format("{}, line {}: a face uses vertex {}, but there are only {}; the file may be cut short",
                            name_, line_of_highest_, highest_used_, vertex_count_));
        }
        // Nothing marks the end of an OBJ. But a whole one ends its last line, or has used its last vertex.
        if (!lines_.is_line_ended() && highest_used_ < vertex_count_)
            fail("the file is cut short: it stops in this line, before its last vertices have faces");
        if (highest_used_ == 0) throw BadInput(name_ + ": it has no faces; export the level as polygons");
        return std::move(text_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw BadInput(fmt::format("{}, line {}: {}", name_, lines_.number(), cause));
    }

    /// A backslash at the end of a line joins the next one to it.
    bool next_line(std::string& joined) {
        joined.clear();
        for (std::string_view line;;) {
            const lab::LineReader::Outcome outcome = lines_.next(line);
            if (outcome == lab::LineReader::Outcome::too_long || joined.size() > lab::LineReader::longest_line)
                fail("the line is over 1 MiB, so this is no OBJ file");
            if (outcome == lab::LineReader::Outcome::end) return !joined.empty();
            joined += lab::trimmed(line);
            if (!joined.ends_with('\\') || joined.starts_with('#')) return true;
            joined.back() = ' ';
        }
    }

    void use_material(std::string_view name) {
        // The importer drops a name that is longer.
        constexpr std::size_t longest_name = 1000;
        if (name.size() > longest_name) fail("a material's name is at most 1,000 bytes; shorten it");
        materials_.emplace(name);
        size_.materials = materials_.size();
        fmt::format_to(std::back_inserter(text_), "usemtl {}\n", name);
    }

    void add_vertex(std::string_view rest) {
        text_ += 'v';
        for (int axis = 0; axis < 3; ++axis) {
            std::string word(take_word(rest));
            if (word.empty()) fail("a vertex needs x, y and z; the file may be cut short");
            std::ranges::replace(word, ',', '.');
            const std::optional<double> value = lab::parse_number(word);
            if (!value || !(std::abs(*value) <= FLT_MAX)) fail(lab::in_quotes(word) + " is not a finite coordinate");
            fmt::format_to(std::back_inserter(text_), " {}", static_cast<float>(*value));
        }
        text_ += '\n';
        ++vertex_count_;
    }

    void add_face(std::string_view rest) {
        text_ += 'f';
        std::uint64_t corners = 0;
        for (; !rest.empty(); ++corners) {
            const std::string_view word = take_word(rest);
            const std::string_view digits = word.substr(0, word.find('/'));
            std::int64_t index = 0;
            const bool is_whole = std::from_chars(digits.data(), digits.data() + digits.size(), index).ptr ==
                                  digits.data() + digits.size();
            if (index < 0) index += vertex_count_ + 1;
            if (!is_whole || index <= 0) fail(lab::in_quotes(word) + " is not the number of a vertex");
            if (index > highest_used_) {
                highest_used_ = index;
                line_of_highest_ = lines_.number();
            }
            fmt::format_to(std::back_inserter(text_), " {}", index);
        }
        if (corners < 3) fail("a face needs three corners; the file may be cut short");
        size_.triangles += corners - 2;
        text_ += '\n';
    }

    std::string name_;
    lab::LineReader lines_;
    /// Without this start, the importer would give the first faces a material that is named only after them.
    std::string text_ = "usemtl DefaultMaterial\n";
    LevelSize size_;
    std::set<std::string> materials_;
    std::int64_t vertex_count_ = 0;
    std::int64_t highest_used_ = 0;  ///< The highest vertex that a face has used.
    std::size_t line_of_highest_ = 0;
};

}  // namespace

std::string checked_obj(const lab::Source& source) { return ObjChecker(source).read(); }

}  // namespace deadeye::cli
