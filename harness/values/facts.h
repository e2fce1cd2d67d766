// Checks inputs against a contract's Facts (core/model/fact.h). The fuzzer and the replay both ask here, so that they
// agree on which differences are doubtful.
#pragma once

#include <functional>

#include "core/model/outcome.h"
#include "harness/values/input.h"

namespace equiv::harness {

using RunInput = std::function<Trace(Side side, const Value& input)>;

bool has_facts(const Contract& contract);

// Visits each record and each callback that has facts, with the name of the member that holds it.
using VisitWithFacts = std::function<void(const Form& form, const Value& value, std::string_view name)>;
void for_each_with_facts(const Value& input, const Contract& contract, const VisitWithFacts& visit);

// One that the input can be seen to break without a run; null if there is none.
const InputFact* fact_broken_by(const Value& input, const Domains& domains);

// Changes the input so that it breaks fewer of those. It may then not be accepted.
void conform(Value& input, const Domains& domains);

// One that casts doubt on the difference between the input's two traces; null if there is none. An Unread fact does if
// the difference goes away with other values of the arguments that it is about.
const InputFact* fact_against(const Value& input, const Both<Trace>& traces, const InputDomain& inputs,
                              const RunInput& run);

}  // namespace equiv::harness
