#include "core/contract/rule_applier.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "core/model/aliases.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

using Range = FunctionRule::Range;

// The longest runs that a rule can demand of every input.
constexpr std::uint64_t kMostBytes = 8192;
constexpr std::uint64_t kMostItems = 64;

std::uint64_t most_elements(bool are_integers, std::uint64_t size) {
  return are_integers ? kMostBytes / std::max<std::uint64_t>(size, 1) : kMostItems;
}

// Forms may be shared, so each on the way is replaced by a copy.
class Path {
 public:
  Path(std::vector<Form>& forms, FormId& root) : forms_(forms), end_(root = copy_of(root)) {}

  // Pointers and containers are passed through. Returns false if there is no such field.
  bool follow(std::span<const std::string_view> fields) {
    for (const std::string_view field : fields) {
      while (forms_[end_].run()) {
        const FormId element = copy_of(forms_[end_].element());
        forms_[std::exchange(end_, element)].set_element(element);
      }
      const std::vector<domain::Member>& members = forms_[end_].members();
      position_ = std::ranges::find(members, field, &domain::Member::name) - members.begin();
      if (!forms_[end_].is<domain::Record>() || position_ == members.size()) return false;
      record_ = end_;
      end_ = copy_of(members[position_].form);
      member().form = end_;
    }
    return true;
  }

  FormId end() const { return end_; }
  // Of the last field.
  domain::Member& member() { return forms_[record_].as<domain::Record>().members[position_]; }
  Form& partner() { return forms_[forms_[record_].members()[member().partner].form]; }

 private:
  FormId copy_of(FormId form) {
    forms_.push_back(Form(forms_[form]));
    return forms_.size() - 1;
  }

  std::vector<Form>& forms_;
  FormId end_;
  FormId record_ = 0;
  std::size_t position_ = 0;
};

std::vector<std::string_view> fields_in(std::string_view path) {
  std::vector<std::string_view> fields = split(path, '.');
  if (fields.front() == kSelf) fields.front() = "this";
  return fields;
}

template <class Real, class Bits>
bool limit_real(const Range& range, AppliedRules& rules) {
  const auto inside = [](long double bound, Real inwards) {
    const auto real = static_cast<Real>(bound);
    return (inwards > 0 ? real < bound : real > bound) ? std::nextafter(real, inwards) : real;
  };
  const Real least = inside(range.least, INFINITY);
  const Real most = inside(range.most, -INFINITY);
  rules.least = std::bit_cast<Bits>(least);
  rules.most = std::bit_cast<Bits>(most);
  return least <= most;
}

bool limit_integer(const Range& range, const Range& possible, std::uint64_t size, AppliedRules& rules) {
  const long double least = std::max(std::ceil(range.least), possible.least);
  const long double most = std::min(std::floor(range.most), possible.most);
  if (least > most) return false;
  const auto bits_of = [&](long double number) {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(number));
    return (number < 0 ? -magnitude : magnitude) & low_mask(size * 8);
  };
  rules.least = bits_of(least);
  rules.most = bits_of(most);
  return true;
}

bool limit_number(const Form& type, const Range& range, AppliedRules& rules) {
  const std::uint64_t size = type.size.after;
  if (type.is<domain::Float>())
    return size == sizeof(float) ? limit_real<float, std::uint32_t>(range, rules)
                                 : limit_real<double, std::uint64_t>(range, rules);
  const long double most = low_mask(size * 8 - (type.is_signed() ? 1 : 0));
  return type.is<domain::Integer>() && limit_integer(range, {type.is_signed() ? -most - 1 : 0, most}, size, rules);
}

// What lies behind a pointer of the input is compared as a block of its own, so the mark has to reach it.
void ignore_all(FormId id, std::vector<Form>& forms, bool is_input) {
  Form& form = forms[id];
  if (form.is<domain::Callback>()) return;
  form.rules.is_ignored = true;
  if (!is_input) return;
  if (form.run()) ignore_all(form.element(), forms, is_input);
  for (const domain::Member& member : form.members()) ignore_all(member.form, forms, is_input);
}

template <class Kind>
bool is_in_both(const Contract& contract, const Form& form) {
  return contract.type_in(form, Side::Old).is<Kind>() && contract.type_in(form, Side::New).is<Kind>();
}

Likelihood likelihood_of(bool is_passed) { return is_passed ? Likelihood::Likely : Likelihood::Impossible; }

std::string text_of(long double number) {
  return number == std::trunc(number) && std::abs(number) < 0x1p64L ? fmt::format("{:.0f}", number)
                                                                    : fmt::to_string(static_cast<double>(number));
}

std::string text_of(const Tolerance& tolerance) {
  if (tolerance.absolute == 0) return fmt::format("floats may differ by a relative {}", tolerance.relative);
  if (tolerance.relative == 0) return fmt::format("floats may differ by an absolute {}", tolerance.absolute);
  return fmt::format("floats may differ by a relative {} or an absolute {}", tolerance.relative, tolerance.absolute);
}

}  // namespace

std::optional<std::size_t> root_of(std::string_view path, const Function& function) {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    if (parameter_name(function, i) == path.substr(0, path.find('.'))) return i;
  }
  return std::nullopt;
}

void RuleApplier::state_sizes(std::vector<ParameterOrField>& parameters) {
  for (const FunctionRule* rule : rules_ | std::views::reverse) {
    for (const auto& [name, size] : rule->sizes) {
      const std::optional<std::size_t> buffer = root_of(name, function_);
      if (!buffer || *buffer >= parameters.size() || parameters[*buffer].stated) continue;
      const std::string measure = size.measure.empty() ? std::to_string(size.count) : toml_string(size.measure);
      settle(*rule, fmt::format("sizes.{} = {}", name, measure), state_size(parameters, *buffer, size),
             fmt::format("a pointer to data, and as its size another parameter, \"string\" for bytes, or a count of "
                         "up to {} bytes of integers or {} other elements",
                         kMostBytes, kMostItems));
    }
  }
}

bool RuleApplier::state_size(std::vector<ParameterOrField>& parameters, std::size_t buffer,
                             const FunctionRule::Size& size) {
  ParameterOrField& slot = parameters[buffer];
  if (!slot.is_pointer() || slot.type.after->is_reference()) return false;
  const Type element = slot.type.after.element();
  const bool are_integers = element->is<layout::Integer, layout::Void>();
  if (element->is<layout::Object, layout::Function, layout::Stream>()) return false;
  // The last parameter of a variadic function goes with what follows it.
  const std::size_t free = parameters.size() - (function_.is_variadic ? 1 : 0);
  if (buffer >= free) return false;

  if (const auto position = root_of(size.measure, function_); position && *position < free) {
    ParameterOrField& measure = parameters[*position];
    const bool is_end = measure.is_pointer() && measure.type.after->element() == slot.type.after->element();
    if (*position == buffer || (is_end ? measure.stated.has_value() : !are_both<layout::Integer>(measure.type)))
      return false;
    const std::uint64_t bits = measure.type.before->size * 8 - (measure.type.before->is_signed() ? 1 : 0);
    slot.stated = {.extent = PointerExtent::Sized, .count = low_mask(is_end ? 31 : bits)};
    if (measure.stated) {
      leaders_[buffer] = measure.stated->partner;
    } else {
      measure.stated = {.role = is_end ? Role::End : Role::Length, .partner = static_cast<std::uint32_t>(buffer)};
    }
  } else if (size.measure == "string" && are_integers && element->size <= 1) {
    slot.stated = {.extent = PointerExtent::String, .is_terminated = true};
  } else if (size.measure.empty() && size.count <= most_elements(are_integers, element->size)) {
    slot.stated = {.extent = size.count == 1 ? PointerExtent::One : PointerExtent::Counted, .count = size.count};
  } else {
    return false;
  }
  // It is a buffer, whatever the code seems to take it for.
  for (const Side side : kSides) {
    slot.use[side].add(Use::Indexed);
    if (are_integers) slot.use[side].remove(Use::Recast);
  }
  return true;
}

void RuleApplier::apply(Operation& operation) {
  for (const auto& [follower, leader] : leaders_) {
    domain::Member& member = contract_.forms[operation.arguments].as<domain::Record>().members[follower];
    member.is_as_long = true;
    member.partner = leader;
  }
  std::map<std::string, Range> ranges;  // what all the tables so far allow
  for (const FunctionRule* rule : rules_) {
    for (const std::string& requirement : rule->requirements) {
      contract_.forms[operation.arguments].rules.requirements.push_back(requirement);
      cite("requires " + requirement, /*binds_proofs=*/false);
    }
    for (const auto& [path, range] : rule->ranges) {
      if (!root_of(path, function_)) continue;
      Range& common = ranges.try_emplace(path, range).first->second;
      common = {std::max(common.least, range.least), std::min(common.most, range.most)};
      settle(*rule, fmt::format("ranges.{} = [{}, {}]", path, text_of(range.least), text_of(range.most)),
             limit(path, common, operation), "a number or a length that can lie in that range, and in any other");
    }
    for (const std::string& word : rule->ignored) {
      if (const std::optional<Effect> effect = effect_named(word)) {
        contract_.forms[operation.arguments].rules.ignored_effects.insert(*effect);
        cite("ignore " + word, /*binds_proofs=*/false);
      } else if (root_of(word, function_) || split(word, '.').front() == kResultPath) {
        settle(*rule, "ignore " + word, ignore(word, operation), "plain data or a field of it, and no object");
      }
    }
    if (rule->takes_aliases) rule_on_aliases(*rule->takes_aliases, operation);
    if (rule->takes_unnamed_enums) rule_on_enums(*rule->takes_unnamed_enums, operation);
    if (rule->compares_only_sign)
      settle(*rule, "only the sign of the result counts", keep_only_sign(operation), "a result that is an integer");
  }
  for (const FormId output : {operation.result, operation.arguments}) apply_tolerance(output, operation.arguments);
}

bool RuleApplier::limit(const std::string& path, const Range& range, Operation& operation) {
  Path place(contract_.forms, operation.arguments);
  if (!place.follow(fields_in(path)) || place.member().bit_width != 0) return false;
  const bool is_length = place.member().role == Role::Length;
  Form& form = is_length ? place.partner() : contract_.forms[place.end()];
  AppliedRules rules = form.rules;
  rules.has_range = true;
  if (is_length) {
    if (!form.points_to(PointerExtent::Sized)) return false;
    auto& buffer = form.as<domain::Pointer>();
    const Form& element = contract_[buffer.element];
    if (!limit_integer(range, {0, static_cast<long double>(buffer.count)}, sizeof(std::uint64_t), rules) ||
        rules.least > most_elements(is_packed(element), element.size.after))
      return false;
    buffer.is_nullable &= rules.least == 0;
    place.member().may_be_negative = range.least == -1 || (place.member().may_be_negative && range.least < 0);
    // A proof would take the buffer's range for the number's, and leave out the negative ones.
    contract_.forms[place.end()].is_input |= range.least < 0;
  } else if (!limit_number(contract_.type_in(form, Side::Old), range, rules)) {
    return false;
  }
  // Whoever states a range has said which values callers pass.
  if (auto* retyped = contract_.forms[place.end()].get_if<domain::Retyped>()) retyped->is_restricted = false;
  form.rules = std::move(rules);
  return true;
}

bool RuleApplier::ignore(const std::string& path, Operation& operation) {
  const std::vector<std::string_view> fields = fields_in(path);
  const bool is_input = root_of(path, function_).has_value();
  Path place(contract_.forms, is_input ? operation.arguments : operation.result);
  if (!place.follow(std::span(fields).subspan(is_input ? 0 : 1))) return false;
  // To read an object's address is how a sequence learns of it.
  const auto is_alive = [&](FormId id) { return contract_[id].is<domain::Object>(); };
  if (std::ranges::any_of(contract_.parts_of(place.end()), is_alive) || contract_[place.end()].is<domain::Callback>())
    return false;
  ignore_all(place.end(), contract_.forms, is_input);
  return true;
}

void RuleApplier::rule_on_aliases(bool are_passed, const Operation& operation) {
  if (aliases_among(contract_[operation.arguments], contract_).empty()) return;
  for (domain::Member& member : contract_.forms[operation.arguments].as<domain::Record>().members) {
    if (member.aliasing == Likelihood::Doubtful) member.aliasing = likelihood_of(are_passed);
  }
  cite(fmt::format("aliasing = {}", are_passed), /*binds_proofs=*/true);
}

void RuleApplier::rule_on_enums(bool are_passed, const Operation& operation) {
  for (const FormId id : contract_.parts_of(operation.arguments)) {
    if (!contract_[id].is<domain::Enum>()) continue;
    contract_.forms[id].as<domain::Enum>().unnamed_values = likelihood_of(are_passed);
    cite(fmt::format("unnamed-enums = {}", are_passed), /*binds_proofs=*/true);
  }
}

bool RuleApplier::keep_only_sign(Operation& operation) {
  Form& result = contract_.forms[operation.result];
  return result.rules.is_sign_only = is_in_both<domain::Integer>(contract_, result);
}

void RuleApplier::apply_tolerance(FormId output, FormId arguments) {
  Tolerance widest;
  for (const FunctionRule* rule : rules_) {
    widest = {std::max(widest.relative, rule->tolerance.relative), std::max(widest.absolute, rule->tolerance.absolute)};
  }
  for (const FormId id : widest.is_set() ? contract_.parts_of(output) : std::vector<FormId>()) {
    if (!is_in_both<domain::Float>(contract_, contract_[id])) continue;
    contract_.forms[id].rules.tolerance = widest;
    cite(text_of(widest), /*binds_proofs=*/false);
  }
  std::ranges::move(std::exchange(citations_, {}), std::back_inserter(contract_.forms[arguments].rules.citations));
}

void RuleApplier::cite(std::string text, bool binds_proofs) {
  text.insert(0, function_.name + ": ");
  if (std::ranges::count(citations_, text, &CitedRule::text) == 0)
    citations_.push_back({std::move(text), binds_proofs});
}

void RuleApplier::settle(const FunctionRule& rule, std::string text, bool fits, std::string_view need) {
  if (fits) return cite(std::move(text), /*binds_proofs=*/true);
  if (rule.name == function_.name || rule.name.find('*') == std::string::npos)
    throw ObstacleError(Reason::BadRule,
                        fmt::format("the rule '{}' does not fit {}: it needs {}", text, function_.signature, need));
}

bool is_pure(const Rules& rules, const Function& external) {
  return std::ranges::any_of(rules.about(external), &FunctionRule::is_pure);
}

void make_pure(const Function& external, Form& stub, std::vector<Form>& forms) {
  // How often it is called does not count, and so neither does the memory that its answers take.
  Form& result = forms[forms[stub.element()].members().front().form];
  if (auto* pointer = result.get_if<domain::Pointer>()) pointer->is_spent = true;
  stub.rules.is_pure = true;
  stub.rules.citations.push_back({external.name + ": pure"});
}

}  // namespace equiv::contract
