// An Outcome is all that a caller can see of one call, and compare() is the one definition of when two differ.
#pragma once

#include <array>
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

enum class Fault {
  None,
  SignedOverflow,
  BadShift,
  DivisionByZero,
  DivisionOverflow,
  BadDivision,  // either of those two, as the processor reports it
  FloatOutOfRange,
  ZeroToBitCount,
  InvalidBool,
  EmptyVariableArray,
  Unreachable,
  MissingReturn,
  NullDereference,
  IndexOutOfBounds,
  ReadOutOfBounds,
  WriteOutOfBounds,
  UnmappedAccess,
  OverlappingCopy,
  UseAfterFree,
  DoubleFree,
  InvalidFree,
  UninitialisedUse,
  UninitialisedResult,
  BrokenPrecondition,  // of the standard library
  FailedAssert,        // such a call has Aborted, and not Faulted
};

bool is_out_of_bounds(Fault fault);
bool is_uninitialised(Fault fault);
// Such as "signed overflow".
std::string_view words_for(Fault fault);

struct Exception {
  std::string type;
  std::optional<std::string> text;    // what() of a std::exception, or a string that is thrown itself
  std::optional<std::string> number;  // in decimal, if an integer is thrown

  bool operator==(const Exception&) const = default;
};

struct Outcome {
  Ending ending = Ending::Invalid;
  Fault fault = Fault::None;  // an Invalid call has one if its generated caller may be to blame for it
  bool is_in_result = false;  // it ended so only when what the caller gets back was read
  Exception exception;        // if it Threw
  int exit_status = 0;        // if it Exited
  // Only ever shown: the place of a fault, the condition of an assert, or why it is Invalid or Exhausted.
  std::string detail;
  Value result;     // of an exception whose type the contract knows: its form in bits, and its value as the one item
  Value arguments;  // the memory that they reach, afterwards
  Value globals;
  Value calls;  // to callbacks and stubs, in order
  int error_number = 0;
  std::string standard_output;
  std::string standard_error;

  // Whether the call was made, on an input that counts.
  bool was_called() const { return ending != Ending::Invalid && ending != Ending::Skipped; }
  // Whether it came to an end, defined or not.
  bool has_ended() const { return was_called() && ending != Ending::Exhausted; }
  // Whether it came to a defined end.
  bool is_clean() const { return has_ended() && ending != Ending::Faulted; }
  bool fails_assert() const { return ending == Ending::Aborted && fault == Fault::FailedAssert; }
  // Whether it says that the input was invalid.
  bool rejects_input() const { return ending == Ending::Faulted || fails_assert(); }
  // Whether the caller lives on to see its memory.
  bool resumes_caller() const { return ending == Ending::Returned || ending == Ending::Threw; }
};

enum class Divergence { Result, NewFault, FixedFault };

// From the most telling to the least; a function reports the first that it has a witness for.
inline constexpr std::array kDivergences{Divergence::Result, Divergence::NewFault, Divergence::FixedFault};

bool is_more_telling(Divergence kind, Divergence than);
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
