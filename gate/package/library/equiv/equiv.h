// equiv as a library: what behaviour differs between two versions of some C or C++ source.
//
// The work is done by the equiv program that is installed with this library, in a process of its own. So your program
// links no compiler and no solver, and the code under test cannot harm it. Several threads may compare at once.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace equiv {
inline namespace v1 {

enum class Language { C, Cxx };
enum class Verdict { Unknown, Diverges, Equivalent };

struct Options {
  Language language = Language::Cxx;
  std::vector<std::string> functions;  // to judge; if there are none, all that the change can affect
  std::vector<std::string> flags;      // for the compiler
  double budget_seconds = 10;          // for one function
};

struct Result {
  std::string function;  // empty if the source could not be analysed
  std::string signature;
  Verdict verdict = Verdict::Unknown;
  std::string input;  // of a divergence, with what each version did on it
  std::string old_outcome;
  std::string new_outcome;
  std::string bound;   // of a proof that does not cover all inputs
  std::string detail;  // why it is unknown
};

struct Report {
  // Equivalent only if nothing is left open: no bounded proof, and nothing removed, changed or unchecked.
  Verdict verdict = Verdict::Unknown;
  std::vector<Result> results;  // the divergences first
  std::string json;             // all that `equiv check --format json` says
};

// The comparison could not be made at all.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Report compare(std::string_view old_source, std::string_view new_source, const Options& options = {});

}  // namespace v1
}  // namespace equiv

#pragma GCC visibility pop
