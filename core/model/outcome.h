// An Outcome is all that a caller can see of one call, and compare() is the one definition of when two differ.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/side.h"
#include "core/model/value.h"

namespace equiv {

enum class Ending {
  Invalid,    // the call says nothing: it overran a guessed size, or the sandbox refused it something
  Skipped,    // a step that was left out, since an object that it needs is not there
  Exhausted,  // it ran out of time, stack or memory
  Faulted,
  Returned,
  Threw,
  Aborted,
  Exited,
};

// The kinds of fault that may be the doing of a generated caller or stub. A call that ends in FailedAssert has
// Aborted, and not Faulted.
enum class Fault { Other, OutOfBounds, Uninitialised, BrokenPrecondition, FailedAssert };

struct Outcome {
  Ending ending = Ending::Invalid;
  std::string detail;  // the exception's type and text, or the exit status; for other endings, words for people
  Fault fault = Fault::Other;
  Value result;     // of an exception whose type the contract knows: its form in bits, and its value as the one item
  Value arguments;  // the memory that they reach, afterwards
  Value globals;
  Value calls;  // to callbacks and stubs, in order
  int error_number = 0;
  std::string standard_output;
  std::string standard_error;

  // Whether the call came to a defined end.
  bool is_clean() const { return ending >= Ending::Returned; }
  bool fails_assert() const { return ending == Ending::Aborted && fault == Fault::FailedAssert; }
  // Whether it says that the input was invalid.
  bool rejects_input() const { return ending == Ending::Faulted || fails_assert(); }
  // Whether the caller lives on to see its memory.
  bool resumes_caller() const { return ending == Ending::Returned || ending == Ending::Threw; }
};

// From the most telling to the least; a function reports the first that it has a witness for.
enum class Divergence { Result, NewFault, FixedFault };

std::string_view name_of(Divergence kind);

// Whether two clean outcomes are provably different.
bool differ(const Outcome& a, const Outcome& b);

// A fault agrees with a fault and with a failed assert. An invalid or exhausted call differs from nothing.
std::optional<Divergence> compare(const Outcome& before, const Outcome& after);
inline std::optional<Divergence> compare(const Both<Outcome>& outcomes) {
  return compare(outcomes.before, outcomes.after);
}

// The outcomes of an input's calls, up to the one that ends the program.
using Trace = std::vector<Outcome>;

struct Difference {
  std::size_t step = 0;
  Divergence kind = Divergence::Result;
};

// Nothing counts after a step that the versions end in different ways, as when only one of them skips it.
std::optional<Difference> first_difference(const Both<Trace>& traces);

}  // namespace equiv
