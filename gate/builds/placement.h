// A build treats code by the file that holds it. So an edit to code alone can take a function out of a library, or away
// from its flags, or make an installed header need one that is not installed. This finds code that has gone to a file
// which some statement or target treats otherwise than the file that it came from.
#pragma once

#include <deque>

#include "gate/builds/builds.h"
#include "gate/builds/script.h"

namespace equiv::gate {

// Two files that a build must treat alike.
struct MovedFile {
  std::string from;  // a source that may have given code to the other, or a header that now includes it
  std::string to;    // empty if `from` is a header that is gone
};

std::vector<MovedFile> moves_in(const Both<const probe::Tree*>& trees, const std::deque<Builds>& builds);

struct Misplacement {
  std::string file;  // to report: the build file that tells the two apart, or else the code
  std::string account;
};

std::optional<Misplacement> misplacement_of(const MovedFile& move, const Both<const BuildScript*>& scripts,
                                            const std::deque<Builds>& builds);

// Whether the word is the end of the file's path, or of its object's, after any variable.
bool spells(std::string_view word, const fs::path& file);

}  // namespace equiv::gate
