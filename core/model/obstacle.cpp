#include "core/model/obstacle.h"

#include <fmt/format.h>

#include "core/model/rules.h"

namespace equiv {
namespace {

struct Wording {
  std::string_view code;
  std::string_view advice;
};

Wording wording_of(Reason reason) {
  using enum Reason;
  switch (reason) {
    case InternalError: break;
    case NoProof: return {"no-proof", "try a larger --budget, or review the change by hand"};
    case ParseFailed: return {"parse-failed", "pass the flags that this file needs after --"};
    case BuildFailed: return {"build-failed", "pass the flags or libraries that it needs after --"};
    case BuildFileChanged: return {"build-file-changed", "check by hand that no definition or flag has changed"};
    case BuildUnreadable: return {"build-unreadable", "mend that, or state the flags in equiv.toml"};
    case UnsupportedFlag:
      return {"unsupported-flag", "if the flag cannot matter, list it under drop-flags in equiv.toml"};
    case BadRule: return {"bad-rule", "mend that rule in equiv.toml"};
    case SignatureChanged: return {"signature-changed", "read the verdicts of its callers"};
    case UnsupportedType: return {"unsupported-type", "judge a wrapper that takes and returns plain values"};
    case UnsupportedFunction: return {"unsupported-function", "judge a plain function that uses it"};
    case NeedsObject:
      return {"needs-object", "state a way to make it in equiv.toml, or judge a wrapper that builds it"};
    case UndefinedSymbol: return {"undefined-symbol", "add a source file or a library that defines it"};
    case AmbiguousSymbol:
      return {"ambiguous-symbol", "rename one definition, or run equiv check on folders that hold only one"};
    case NoSandbox: return {"no-sandbox", "use a kernel with Landlock, or pass --no-sandbox if you trust this code"};
    case SuspectedHang: return {"suspected-hang", "run both versions on that input, and see whether both end"};
    case DiffersUnderFault: return {"differs-under-fault", "remove the overflow, or pass -- -fwrapv if you build so"};
    case DoubtfulInput: return {"doubtful-input", "decide whether a caller passes that input"};
    case Nondeterministic: return {"nondeterministic", "look for an address or outside state that reaches the result"};
    case ReplayDisagrees: return {"replay-disagrees", "run both versions on that input by hand"};
    case WorkerFailed: return {"worker-failed", "look for code that corrupts or ends its own process"};
    case Timeout: return {"timeout", "try a larger --timeout, or narrow the run with --function or --path"};
  }
  return {"internal-error", "check the disk and the cache folder; if they are sound, report this as a bug in equiv"};
}

}  // namespace

std::string_view name_of(Reason reason) { return wording_of(reason).code; }
std::string_view advice_for(Reason reason) { return wording_of(reason).advice; }

Obstacle ObstacleError::obstacle() const { return {reason_, what(), remedy_, std::nullopt, culprit_}; }

Obstacle obstacle_of(DoubtfulInput doubt, const std::string& function, std::string_view setting) {
  std::string detail = fmt::format("with {}, the old version {} and the new one {}; but {}", doubt.input,
                                   doubt.outcomes.before, doubt.outcomes.after, doubt.why);
  return {Reason::DoubtfulInput, std::move(detail), function_table(function, setting), std::move(doubt)};
}

}  // namespace equiv
