// Facts about the members of one record of an input: whether they hold, and the nearest values for which they do.
#pragma once

#include <functional>

#include "harness/values/domain.h"
#include "harness/values/number.h"

namespace equiv::harness {

using Claim = InputFact::Claim;
using Operand = InputFact::Operand;

// Nothing stands for what cannot be told, which breaks no fact.
using Evaluate = std::function<std::optional<Number>(const Operand&)>;

// True of a fact that is not about numbers.
bool numbers_meet(const InputFact& fact, const Evaluate& evaluate);

std::optional<Number> evaluate_in(const Value& record, const Operand& operand, const Form& form,
                                  const Domains& domains);
bool members_meet(const Value& record, const InputFact& fact, const Form& form, const Domains& domains);
void conform_members(Value& record, const InputFact& fact, const Form& form, const Domains& domains);

}  // namespace equiv::harness
