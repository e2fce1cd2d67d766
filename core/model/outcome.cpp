#include "core/model/outcome.h"

#include <algorithm>

namespace equiv {

bool is_out_of_bounds(Fault fault) {
  using enum Fault;
  return fault == IndexOutOfBounds || fault == ReadOutOfBounds || fault == WriteOutOfBounds || fault == UnmappedAccess;
}

bool is_uninitialised(Fault fault) { return fault == Fault::UninitialisedUse || fault == Fault::UninitialisedResult; }

std::string_view words_for(Fault fault) {
  using enum Fault;
  switch (fault) {
    case None: break;
    case SignedOverflow: return "signed overflow";
    case BadShift: return "bad shift";
    case DivisionByZero: return "division by zero";
    case DivisionOverflow: return "division overflow";
    case BadDivision: return "division by zero or division overflow";
    case FloatOutOfRange: return "float out of an integer's range";
    case ZeroToBitCount: return "zero passed to a bit-counting builtin";
    case InvalidBool: return "bool that is neither true nor false";
    case EmptyVariableArray: return "array of no positive length";
    case Unreachable: return "unreachable code reached";
    case MissingReturn: return "no value returned";
    case NullDereference: return "null dereference";
    case IndexOutOfBounds: return "index out of bounds";
    case ReadOutOfBounds: return "read out of bounds";
    case WriteOutOfBounds: return "write out of bounds";
    case UnmappedAccess: return "access to invalid memory";
    case OverlappingCopy: return "memcpy between overlapping ranges";
    case UseAfterFree: return "use after free";
    case DoubleFree: return "double free";
    case InvalidFree: return "free of a pointer that malloc did not return";
    case UninitialisedUse: return "use of an uninitialised value";
    case UninitialisedResult: return "an uninitialised value reaches the caller";
    case BrokenPrecondition: return "broken precondition of the standard library";
    case FailedAssert: return "failed assert";
  }
  return {};
}

bool is_more_telling(Divergence kind, Divergence than) {
  return std::ranges::find(kDivergences, kind) < std::ranges::find(kDivergences, than);
}

std::string_view name_of(Divergence kind) {
  switch (kind) {
    case Divergence::Result: return "result";
    case Divergence::NewFault: return "new-fault";
    case Divergence::FixedFault: return "fixed-fault";
  }
  return {};
}

bool differ(const Outcome& a, const Outcome& b) {
  if (a.ending != b.ending) return true;
  if (a.standard_output != b.standard_output || a.standard_error != b.standard_error) return true;
  if (a.ending == Ending::Threw && a.exception != b.exception) return true;
  if (a.ending == Ending::Exited && a.exit_status != b.exit_status) return true;
  if (differ(a.calls, b.calls)) return true;
  if (!a.resumes_caller()) return false;
  if (differ(a.result, b.result)) return true;
  return a.error_number != b.error_number || differ(a.arguments, b.arguments) || differ(a.globals, b.globals);
}

std::optional<Divergence> compare(const Outcome& before, const Outcome& after) {
  if (before.is_clean() && after.is_clean() && differ(before, after)) return Divergence::Result;
  if (before.rejects_input() && after.rejects_input()) return std::nullopt;
  if (before.is_clean() && after.ending == Ending::Faulted) return Divergence::NewFault;
  if (before.ending == Ending::Faulted && after.is_clean()) return Divergence::FixedFault;
  return std::nullopt;
}

std::optional<Difference> first_difference(const Both<Trace>& traces) {
  const auto& [before, after] = traces;
  for (std::size_t step = 0; step < before.size() && step < after.size(); ++step) {
    if (const auto kind = compare(before[step], after[step])) return Difference{step, *kind};
    if (before[step].ending != after[step].ending) break;
  }
  return std::nullopt;
}

}  // namespace equiv
