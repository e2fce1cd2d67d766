// The two ways in which work stops short. An Obstacle concerns one function and becomes its UNKNOWN verdict; a
// SetupError concerns the whole run and becomes exit status 2.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/model/side.h"

namespace equiv {

enum class Reason {
  InternalError,
  NoProof,
  ParseFailed,
  BuildFailed,
  BuildFileChanged,
  BuildUnreadable,
  UnsupportedFlag,
  BadRule,
  SignatureChanged,
  UnsupportedType,
  UnsupportedFunction,
  NeedsObject,
  UndefinedSymbol,
  AmbiguousSymbol,
  NoSandbox,
  SuspectedHang,
  DiffersUnderFault,
  DoubtfulInput,
  Nondeterministic,
  ReplayDisagrees,
  WorkerFailed,
  Timeout,
};

// The reason's code in reports, such as "no-proof".
std::string_view name_of(Reason reason);

// The next thing to try.
std::string_view advice_for(Reason reason);

// A replayed difference on an input that a caller could pass, but may never.
struct DoubtfulInput {
  std::string input;
  Both<std::string> outcomes;
  std::string why;
};

struct Obstacle {
  Reason reason = Reason::InternalError;
  std::string detail;
  std::string remedy;  // lines for equiv.toml that would remove it
  std::optional<DoubtfulInput> doubt;
};

// `setting` is the line of a [[function]] table that settles the doubt.
Obstacle obstacle_of(DoubtfulInput doubt, const std::string& function, std::string_view setting);

// Carries an Obstacle out of the depths of an engine.
class Blocked : public std::runtime_error {
 public:
  Blocked(Reason reason, const std::string& detail, std::string remedy = "")
      : std::runtime_error(detail), reason_(reason), remedy_(std::move(remedy)) {}
  Obstacle obstacle() const { return {reason_, what(), remedy_}; }

 private:
  Reason reason_;
  std::string remedy_;
};

class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace equiv
