// The two ways in which work stops short. An Obstacle concerns one function and becomes its UNKNOWN verdict; a
// SetupError concerns the whole run and becomes exit status 2.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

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

// What an obstacle is about, as far as that decides its remedy.
struct RemedyTarget {
  enum class Kind { Unstated, Parameters, Result, Symbol, Libraries, Requirement };

  Kind kind = Kind::Unstated;
  std::vector<std::string> names;  // of the Parameters, or the Symbol
};

struct Obstacle {
  Reason reason = Reason::InternalError;
  std::string detail;
  std::string remedy;  // lines for equiv.toml that would remove it
  std::optional<DoubtfulInput> doubt;
  RemedyTarget culprit;
};

// `setting` is the line of a [[function]] table that settles the doubt.
Obstacle obstacle_of(DoubtfulInput doubt, const std::string& function, std::string_view setting);

// Carries an Obstacle out of the depths of an engine.
class ObstacleError : public std::runtime_error {
 public:
  ObstacleError(Reason reason, const std::string& detail, std::string remedy = "")
      : std::runtime_error(detail), reason_(reason), remedy_(std::move(remedy)) {}
  ObstacleError(Reason reason, const std::string& detail, RemedyTarget culprit)
      : std::runtime_error(detail), reason_(reason), culprit_(std::move(culprit)) {}

  Obstacle obstacle() const;
  void blame(RemedyTarget culprit) { culprit_ = std::move(culprit); }

 private:
  Reason reason_;
  std::string remedy_;
  RemedyTarget culprit_;
};

class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace equiv
