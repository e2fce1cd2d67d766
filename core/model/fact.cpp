#include "core/model/fact.h"

#include <fmt/format.h>

namespace equiv {

bool is_comparison(InputFact::Claim claim) {
  using enum InputFact::Claim;
  return claim == Less || claim == AtMost || claim == Unequal;
}

bool is_about_numbers(InputFact::Claim claim) {
  using enum InputFact::Claim;
  return is_comparison(claim) || claim == MultipleOf || claim == PowerOfTwo || claim == Finite;
}

std::string claim_of(const InputFact& fact) {
  std::vector<std::string> names;
  for (const InputFact::Operand& operand : fact.operands)
    names.push_back(operand.name.empty() ? fmt::to_string(operand.number) : operand.name);
  const auto said = [&](std::string_view words) { return fmt::format("{} {}", fmt::join(names, " and "), words); };
  const auto joined = [&](std::string_view words) { return fmt::to_string(fmt::join(names, words)); };
  using enum InputFact::Claim;
  switch (fact.claim) {
    case Less: return joined(" < ");
    case AtMost: return joined(" <= ");
    case Unequal: return joined(" != ");
    case MultipleOf: return joined(" is a multiple of ");
    case PowerOfTwo: return said("is a power of two");
    case Finite: return said("is finite");
    case Ascending: return said("is sorted");
    case Descending: return said("is sorted in descending order");
    case NotNull: return said("is not null");
    case Apart: return said("overlaps no other argument");
    case Follows: return joined(" or ") + " has been called";
    case Precedes: return names.front() + " has not been called";
    case Ends: return "it is called last";
    case Trusted: return "its input is valid";
    case Arbitrary: return "nothing rests on which source gives a random number or a time";
    case Total:
      return said(fact.operands.front().kind == InputFact::Operand::Kind::Member
                      ? "holds nothing twice"
                      : "calls no two different values equal");
    case Strides: return said("is the size of an element");
    case Leads: return "it is called first";
    case Passes: return "the old version's assertions hold";
    case Unread: break;
  }
  return "a precondition on " + joined(" and ");
}

std::string source_of(const InputFact& fact) {
  switch (fact.source) {
    case InputFact::Source::Comment: return fmt::format("the old version's comment says \"{}\"", fact.quote);
    case InputFact::Source::Name: return fmt::format("the name {} implies it", fact.quote);
    case InputFact::Source::Standard:
      if (fact.claim == InputFact::Claim::Arbitrary) return "the change puts one in the place of another";
      return fmt::format("the standard says so of {}", fact.quote);
    case InputFact::Source::Assertion:
      return fact.quote.empty() ? "an assertion, or an abort where there was a fault, marks a precondition"
                                : fmt::format("by an assertion that this build leaves out, it {}", fact.quote);
    case InputFact::Source::Rule: break;
  }
  return "equiv.toml confirms it";
}

}  // namespace equiv
