// The gate stops fuzzing a function once it is proved, so a wrong proof can hide a witness that the fuzzer would have
// found. This runs the prover alone on a change, and then the fuzzer alone on each function that was proved for all
// inputs. It needs no label: a witness shows that one of the two engines is wrong.
#pragma once

#include <string>
#include <vector>

#include "core/system/deadline.h"
#include "core/system/files.h"

namespace equiv::campaign {

struct Change {
  std::string name;
  fs::path folder;
  std::vector<std::string> command;  // of equiv, which compares the two versions there
  std::vector<std::string> flags;    // for the compiler
};

// Each folder in it that has `old` and `new`, with the `flags` of its case.json if it has one.
std::vector<Change> changes_in_corpus(const fs::path& corpus);
// Each commit of the range that has one parent, against that parent.
std::vector<Change> changes_in_history(const fs::path& repository, const std::string& range);

struct CrossCheck {
  enum class Outcome { NoDifference, NotRun, OtherSuspect, Contradicted };

  std::string function;
  Outcome outcome = Outcome::NotRun;
  std::string witness;
};

std::string_view name_of(CrossCheck::Outcome outcome);

// `budget` is for each engine and function.
std::vector<CrossCheck> fuzz_what_is_proved(const fs::path& equiv, const Change& change, Seconds budget);

}  // namespace equiv::campaign
