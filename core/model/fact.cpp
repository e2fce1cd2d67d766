#include "core/model/fact.h"

#include <fmt/format.h>

namespace equiv {

bool is_comparison(Fact::Claim claim) {
  using enum Fact::Claim;
  return claim == Less || claim == AtMost || claim == Unequal;
}

bool is_about_numbers(Fact::Claim claim) {
  using enum Fact::Claim;
  return is_comparison(claim) || claim == MultipleOf || claim == PowerOfTwo || claim == Finite;
}

std::string claim_of(const Fact& fact) {
  std::vector<std::string> names;
  for (const Fact::Operand& operand : fact.operands)
    names.push_back(operand.name.empty() ? fmt::to_string(operand.number) : operand.name);
  const auto said = [&](std::string_view words) { return fmt::format("{} {}", fmt::join(names, " and "), words); };
  const auto joined = [&](std::string_view words) { return fmt::to_string(fmt::join(names, words)); };
  using enum Fact::Claim;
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
      return said(fact.operands.front().kind == Fact::Operand::Kind::Member ? "holds nothing twice"
                                                                            : "calls no two different values equal");
    case Strides: return said("is the size of an element");
    case Leads: return "it is called first";
    case Passes: return "the old version's assertions hold";
    case Unread: break;
  }
  return "a precondition on " + joined(" and ");
}

std::string source_of(const Fact& fact) {
  switch (fact.source) {
    case Fact::Source::Comment: return fmt::format("the old version's comment says \"{}\"", fact.quote);
    case Fact::Source::Name: return fmt::format("the name {} implies it", fact.quote);
    case Fact::Source::Standard:
      if (fact.claim == Fact::Claim::Arbitrary) return "the change puts one in the place of another";
      return fmt::format("the standard says so of {}", fact.quote);
    case Fact::Source::Assertion:
      return fact.quote.empty() ? "an assertion, or an abort where there was a fault, marks a precondition"
                                : fmt::format("by an assertion that this build leaves out, it {}", fact.quote);
    case Fact::Source::Rule: break;
  }
  return "equiv.toml confirms it";
}

}  // namespace equiv
