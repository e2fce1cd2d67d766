// The user's rules about functions and types, from equiv.toml: see docs/reference/settings.md. Rules refer to things by
// name; core/contract/rule_applier.h resolves those names in a contract.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/applied_rules.h"
#include "core/model/function.h"

namespace equiv {

struct FunctionRule {
  struct Range {
    long double least = 0;  // holds any integer and any double exactly
    long double most = 0;
  };

  struct Size {
    std::string measure;  // a parameter's name, or "string"; empty if the count is fixed
    std::uint64_t count = 0;
  };

  std::string name;  // * stands for any text
  std::vector<std::string> requirements;
  std::map<std::string, Range> ranges;  // by path: a parameter, then any fields, with dots between
  std::map<std::string, Size> sizes;
  std::vector<std::string> ignored;  // effects and paths
  bool compares_only_sign = false;
  Tolerance tolerance;
  bool is_pure = false;
  std::optional<bool> takes_aliases;        // one object in two arguments
  std::optional<bool> takes_unnamed_enums;  // values that no enumerator names
  std::optional<bool> keeps_preconditions;  // those of comments and conventions: see fact.h
  std::vector<std::string> relations;       // guesses at how its loops' variables correspond
  std::optional<std::uint64_t> bound;       // for a bounded proof

  // By its qualified name, with or without its list of parameters.
  bool matches(const Function& function) const;
};

// An expression that makes or observes a type. The probe wraps it in a function, which then serves as any other.
struct StatedCall {
  std::string function;
  std::string expression;
  std::vector<std::string> parameters;  // declarations, without that of `self`
  bool makes = false;
};

struct TypeRule {
  std::string name;
  std::vector<StatedCall> calls;

  bool matches(const Shape& shape) const;
  bool has_makers() const;
  bool has_observers() const;
};

struct Rules {
  std::vector<FunctionRule> functions;
  std::vector<TypeRule> types;

  std::vector<const FunctionRule*> about(const Function& function) const;
};

inline constexpr std::string_view kSelf = "self";
inline constexpr std::string_view kResultPath = "result";

std::optional<Effect> effect_named(std::string_view word);

// The name of the function that wraps a StatedCall, and whether this is one.
std::string stated_name(bool makes, std::size_t type, std::size_t call);
bool is_stated(const Function& function);

// The name by which rules and witnesses know a parameter.
std::string parameter_name(const Function& function, std::size_t position);

// In quotes, as equiv.toml would have it.
std::string toml_string(std::string_view text);

// Those lines, in a table of rules for the function of that name.
std::string function_table(const std::string& name, std::string_view lines);

}  // namespace equiv
