#include "lab/recording.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using namespace std::string_literals;

/// The rows as "t x y;", then warnings, or the error. Bytes come a few at a time, to cross every boundary.
std::string read(const std::string& text) {
    std::string rows, warnings;
    const auto trickle = [bytes = lab::bytes_of(text), step = text.size() > 999 ? 65'536U : 3U](
                             std::span<char> buffer) { return bytes(buffer.first(step)); };
    lab::Table table({"f.csv", trickle, [&](const std::string& warning) { warnings += warning; }});
    const auto time = table.required("t");
    const auto position = table.required_vector("");
    while (table.next()) {
        std::ostringstream row;
        row << table.number(time) << ' ' << table.vector(position).x << ' ' << table.vector(position).y << ';';
        rows += row.str();
    }
    return table.error().empty() ? rows + warnings : table.error();
}

std::string as_utf16(const std::string& ascii, bool big) {
    std::string wide;
    for (const char letter : ascii) wide += big ? "\0"s + letter : letter + "\0"s;
    return wide;
}

TEST(Table, OrdinaryFormsReadAsTheCleanFileDoes) {
    const std::string clean = "t,x,y\n0.5,1,-2\n1,3.25,4\n";
    for (const std::string& text :
         {clean, "\xEF\xBB\xBF" + clean, "\xFF\xFE" + as_utf16(clean, false), "\xFE\xFF" + as_utf16(clean, true),
          as_utf16(clean, false), "t,x,y\r\n0.5,1,-2\r\n1,3.25,4"s, "t,x,y\r0.5,1,-2\r1,3.25,4\r"s,
          "t;x;y\n0,5;1;-2\n1;3,25;4\n"s, "t\tx\ty\n0,5\t1\t-2\n1\t3,25\t4\n"s,
          "  t   x  y\n 0.5  1 -2 # a note\n1\t3.25 4 \n"s,
          "\"t\",\"x\",\"y\"\n\"0.5\",\"1\",\"-2\"\n\"1\", \"3.25\" ,4\n"s,
          "Match 12,,\n\n# notes\nt,x,y,\n,,\n0.5,1,-2,\n\n1,3.25,4\n"s,
          "# title\n# timestamp tx ty\n0.5 1 -2\n1 3.25 4\n"s, "# t x y\nt,x,y\n0.5,1,-2\n1,3.25,4\n"s,
          " Y , Time ,X\n-2,.5,+1\n4e0,1.,3.25\n"s,
          "t_ms,x,y\n500,1,\xE2\x88\x92"
          "2\nt_ms,x,y\n1000,3.25,4\n"s,
          "sep=;\nt;x;y\n0.5;1;-2\n1;3.25;4\n"s}) {
        EXPECT_EQ(read(text), "0.5 1 -2;1 3.25 4;") << text;
    }
    EXPECT_EQ(read("t,x,y\n1,\"1,234.5\",2\n"), "1 1234.5 2;");
    EXPECT_EQ(read("t;x;y\n1;-1\u00A0234,5;2 000\n"), "1 -1234.5 2000;");
    EXPECT_EQ(read("t,x,y\n-,[m],\n1,2,3\n"), "1 2 3;");
}

TEST(Lines, Utf16KeepsItsLettersAndItsLinesWhereverAReadEnds) {
    // An e with an acute, a target (U+1F3AF), and then the first half of that target alone.
    const std::string bytes = "\xFF\xFE\xE9\0\x3C\xD8\xAF\xDF\n\0\x3C\xD8\n\0z\0"s;
    for (const std::size_t step : {1U, 2U, 3U, 5U, 64U}) {
        lab::LineReader lines(
            [step, source = lab::bytes_of(bytes)](std::span<char> buffer) { return source(buffer.first(step)); });
        std::vector<std::string> found;
        for (std::string_view line; lines.next(line) == lab::LineReader::Outcome::line;) found.emplace_back(line);
        EXPECT_EQ(found, (std::vector<std::string>{"\u00E9\U0001F3AF", "\uFFFD", "z"})) << step;
    }
}

TEST(Table, AnUnknownColumnWarnsAndMayHoldAnything) {
    EXPECT_EQ(read("t,x,zz,y\n1,2,\"a,\"\"b\"\"\nc\",3\n"),
              "1 2 3;f.csv, line 1: ignoring the unknown column 'zz'; did you mean 'z'?");
}

TEST(Table, FaultsNameTheLineTheColumnAndTheCause) {
    for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
             {"", "line 1: the file is empty"},
             {"t,x\n1,2\n", "line 1: no header names the columns y"},
             {"t,x,y,time\n", "line 1, column t: the header gives this column twice"},
             {"1,2,3\nt,x,y\n", "line 1: there are rows of numbers above the header"},
             {"t,x,y\n\n1,2m,3\n", "line 3, column x: '2m' is not a number"},
             {"t,x,y\n#DIV/0!,2,3\n", "line 2, column t: '#DIV/0!' is not a number"},
             {"t,x,y\n1,nan,3\n", "line 2, column x: 'nan' is not a number"},
             {"t,x,y\n1,1e999,3\n", "line 2, column x: '1e999' is"},
             {"t,x,y\n1,2 5,3\n", "line 2, column x: '2 5' is not a number"},
             {"t,x,y\n1,-,3\n", "line 2, column x: '-' is not a number"},
             {"t,x,y\n1,,3\n", "line 2, column x: the cell is empty"},
             {"t,x,y\n1,2\n", "line 2: the row has 2 cells and the header has 3"},
             {"t,x,y\n0,5,1,2\n", "line 2: the row has 4 cells"},
             {"t,x,y\n1,\"2,3\n", "line 2: a quote is never closed"},
             {"t;x;y\n0,5;1.234;2\n", "line 2, column x: '1.234' has '.' where earlier numbers have ','"},
             {"t\tx\ty\n1\t1,234\t2\n", "line 2, column x: the comma in '1,234' could mark decimals or thousands"},
             {"PK\3\4\0\0"s, "line 1: this is not text"},
             {"t,x,y\n" + std::string(2'000'000, '1'), "line 2: the line is over 1 MiB"}}) {
        EXPECT_TRUE(read(text).starts_with("f.csv, " + expected)) << read(text);
    }
}

TEST(Recording, IsSortedSplitAtTeleportsAndKeepsTheLastOfARepeat) {
    std::string warnings;
    const auto loaded = lab::read_recording(
        {"r.csv", lab::bytes_of("t,id,epoch,x,y\n11,a,0,5,0\n10,a,0,0,0\n11,a,0,1,0\n12,a,1,90,0\n10.5,b,0,7,7\n"),
         [&](const std::string& text) { warnings += text; }});
    ASSERT_EQ(loaded.value.lives.size(), 3U);
    EXPECT_EQ(loaded.value.lives[0].position(0.5).x, 0.5);
    EXPECT_EQ(loaded.value.ids[loaded.value.lives[1].entity], "b");
    EXPECT_EQ(loaded.value.lives[2].start(), 2);
    EXPECT_EQ(warnings, "r.csv: 1 repeated time; keeping the last row of each");
}

}  // namespace
}  // namespace deadeye::testing
