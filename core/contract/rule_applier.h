// Applies the user's rules about one function (equiv.toml) to the Forms of its arguments and result. Each rule that has
// an effect is recorded on the arguments' Form, so that a verdict can name it.
//
// A rule about a parameter that the function lacks is passed over. One that cannot be honoured throws ObstacleError,
// unless the function was matched by a pattern, which is bound to cover some that it was not written for.
#pragma once

#include <vector>

#include "core/contract/pointers.h"
#include "core/model/rules.h"

namespace equiv::contract {

class RuleApplier {
 public:
  RuleApplier(const Rules& rules, const Function& function, Contract& contract)
      : rules_(rules.about(function)), function_(function), contract_(contract) {}

  // Before the parameters become forms.
  void state_sizes(std::vector<ParameterOrField>& parameters);
  void apply(Operation& operation);
  // For one more output of the call: a global.
  void apply_tolerance(FormId output, FormId arguments);

 private:
  bool state_size(std::vector<ParameterOrField>& parameters, std::size_t buffer, const FunctionRule::Size& size);
  bool limit(const std::string& path, const FunctionRule::Range& range, Operation& operation);
  bool ignore(const std::string& path, Operation& operation);
  void rule_on_aliases(bool are_passed, const Operation& operation);
  void rule_on_enums(bool are_passed, const Operation& operation);
  bool keep_only_sign(Operation& operation);
  void cite(std::string text, bool binds_proofs);
  void settle(const FunctionRule& rule, std::string text, bool fits, std::string_view need);

  std::vector<const FunctionRule*> rules_;
  const Function& function_;
  Contract& contract_;
  std::vector<CitedRule> citations_;
  std::map<std::size_t, std::uint32_t> leaders_;  // of each buffer whose length is another's too
};

// The position of the parameter at which a path starts.
std::optional<std::size_t> root_of(std::string_view path, const Function& function);

// Of a function that is defined nowhere.
bool is_pure(const Rules& rules, const Function& external);
void make_pure(const Function& external, Form& stub, std::vector<Form>& forms);

}  // namespace equiv::contract
