#pragma once

// The files that this process reads and writes, known by device and inode so that no link or spelling hides one.
// Each function throws BadUsage at a clash, whichever of the two files was opened first.

#include <sys/stat.h>

#include <string>

namespace deadeye::cli {

void note_input(const struct stat& facts, const std::string& name);
/// For an input that a library opens by itself.
void protect_input(const std::string& path);
void claim_standard_input();

/// For an output that exists already.
void note_output(const struct stat& facts, const std::string& name);
void note_standard_output(const struct stat& facts);
/// For any output that is a file, by its canonical path, since a new one has no inode yet.
void claim_output_place(const std::string& place, const std::string& name);

}  // namespace deadeye::cli
