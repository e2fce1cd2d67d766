// equiv-accepted.toml: the changes of behaviour that their authors have signed off. It is committed, so its keys are a
// stored format: see docs/reference/intent.md. People edit it too, so an entry is written back just as it was read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/side.h"
#include "gate/intent/acceptance_digest.h"
#include "gate/results/result.h"

namespace equiv::gate::intent {

inline constexpr const char* kAcceptedFile = "equiv-accepted.toml";
inline constexpr int kAcceptedFormat = 1;

struct Acceptance {
  std::string function;
  std::string signature;
  std::string file;
  std::string reason;
  std::string example;  // a witness in words, for the reviewer
  Both<AcceptanceDigest> stamps;
  std::string text;  // its lines in the file, with the comments above them; empty if it is new

  bool is_about(const Acceptance& other) const {
    return function == other.function && signature == other.signature && file == other.file;
  }
  bool covers(const Both<AcceptanceDigest>& change) const {
    return stamps.before.fits(change.before) && stamps.after.fits(change.after);
  }
};

// One that says only which function it is about.
inline Acceptance entry_about(const FunctionRef& function) {
  return {function.name, function.signature, function.file};
}

struct AcceptedFile {
  std::string preamble;  // all that stands above the first entry
  std::vector<Acceptance> entries;

  // Whether it has an entry for the very same change, whatever the reason.
  bool has(const Acceptance& entry) const;
};

// Throws a SetupError that starts with `label` and the line.
AcceptedFile parse_accepted(std::string_view text, const std::string& label);

// With the entries in order of file and function, so that two branches seldom add theirs at the same place.
std::string text_of(AcceptedFile file);

}  // namespace equiv::gate::intent
