#include "harness/values/aliased_arguments.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "harness/values/elements.h"
#include "harness/values/user_rules.h"

namespace equiv::harness {
namespace {

bool is_reference(const Form& pointer) { return pointer.name.ends_with('&') || !pointer.is_by_value().same(); }

}  // namespace

AliasedArguments::AliasedArguments(const Form& record, const Domains& domains) : form_(record), domains_(domains) {
  const Contract& contract = domains.contract();
  if (contract.is_sequence() || &record != &contract[contract.arguments]) return;
  aliases_ = aliases_among(record, contract);
  std::erase_if(aliases_, [&](const Alias& alias) { return !can_lay_out(alias); });
  const auto has_writer = [&](const Alias& alias) {
    return form_of(alias.inner).is_writable() || form_of(alias.outer).is_writable();
  };
  if (std::ranges::none_of(aliases_, has_writer)) aliases_.clear();
}

bool AliasedArguments::can_lay_out(const Alias& alias) const {
  const Contract& contract = domains_.contract();
  const Form& inner = form_of(alias.inner);
  const Form& outer = form_of(alias.outer);
  const auto is_tied = [&](std::uint32_t position) {
    const auto follows_it = [&](const domain::Member& other) { return other.is_as_long && other.partner == position; };
    return form_.members()[position].is_as_long ? form_.members()[position].partner != alias.outer
                                                : std::ranges::any_of(form_.members(), follows_it);
  };
  const auto& whole = outer.as<domain::Pointer>();
  const auto& part = inner.as<domain::Pointer>();
  if (whole.is_spent || !outer.is_by_value().same() || outer.is_input || inner.is_input || is_tied(alias.inner))
    return false;
  const bool is_whole = alias.field.empty() && !has_any_element(alias, form_, contract);
  if (!is_whole) {
    const auto has_range = [&](FormId part) { return contract[part].rules.has_range; };
    return inner.points_to(PointerExtent::One) && !part.is_spent &&
           std::ranges::none_of(contract.parts_of(inner.element()), has_range);
  }
  // The outer object has to have all the room, and the terminator, that the inner pointer would have had.
  return (!part.is_spent || !inner.is_by_value().same()) && (whole.is_terminated || !part.is_terminated) &&
         (outer.points_to(PointerExtent::Guessed) || !inner.points_to(PointerExtent::Guessed));
}

std::optional<Alias> AliasedArguments::alias_of(const Value& record, std::size_t member) const {
  std::optional<Alias> alias = alias_in(record.items[member], member, aliases_);
  if (!alias || record.items[alias->outer].state != State::Present || record.bits != 0) return std::nullopt;
  const Value& outer = record.items[alias->outer];
  const bool fits = has_any_element(*alias, form_, domains_.contract())
                        ? alias->element < Elements(form_of(alias->outer), domains_).count(outer)
                        : alias->element == 0 && (!alias->field.empty() || domain_of(member).accepts(outer));
  return fits ? alias : std::nullopt;
}

void AliasedArguments::add_one(Value& record, MutationSource& entropy) const {
  Alias alias = aliases_[entropy.below(aliases_.size())];
  if (has_any_element(alias, form_, domains_.contract()))
    alias.element = entropy.below(Elements(form_of(alias.outer), domains_).count(record.items[alias.outer]));
  Value own = std::exchange(record.items[alias.inner], value_of(alias));
  if (!alias_of(record, alias.inner)) record.items[alias.inner] = std::move(own);
}

void AliasedArguments::repair(Value& record) const {
  for (std::size_t member = 0; member < record.items.size(); ++member) {
    if (!is_inner_pointer(record.items[member]) || alias_of(record, member)) continue;
    record.items[member] = domain_of(member).simplest();
    even_out(record, form_.members()[member].is_as_long ? form_.members()[member].partner : member, form_, domains_);
  }
}

void AliasedArguments::shrink(Value& record, const StillShows& still_shows) const {
  for (std::size_t member = 0; member < record.items.size(); ++member) {
    const std::optional<Alias> alias = alias_of(record, member);
    if (alias && alias->field.empty() && domain_of(member).accepts(record.items[alias->outer]))
      try_instead(record.items[member], record.items[alias->outer], still_shows);
  }
}

void AliasedArguments::store(const Value& record, std::byte* place, Memory& memory) const {
  const auto place_of = [&](std::size_t member) { return place + form_.members()[member].bit_offset[memory.side] / 8; };
  for (std::size_t member = 0; member < record.items.size(); ++member) {
    const std::optional<Alias> alias = alias_in(record.items[member], member, aliases_);
    if (!alias) continue;
    const Form& inner = form_of(member);
    const Value& outer = record.items[alias->outer];
    std::byte* address = load_pointer(place_of(alias->outer));
    for (int copies = 0; copies < 2 && record.items[member].bits == kOnACopy; ++copies) {
      memory.member_name = form_.members()[alias->outer].name;
      domain_of(alias->outer).store(outer, reinterpret_cast<std::byte*>(&address), memory);
    }
    address += distance_of(*alias, form_, domains_.contract(), memory.side);
    if (inner.is_by_value()[memory.side] && inner.as<domain::Pointer>().is_spent) {
      domains_[inner.element()].store(outer.items.front(), place_of(member), memory);
    } else {
      const void* passed = inner.is_by_value()[memory.side] ? static_cast<const void*>(address) : &address;
      std::memcpy(place_of(member), passed, inner.size[memory.side]);
    }
  }
}

std::string AliasedArguments::spell(const Alias& alias, const std::string& outer) const {
  const bool is_pointer = !is_reference(form_of(alias.outer)) || outer == "this";
  const bool wants_pointer = !is_reference(form_of(alias.inner));
  std::string object = outer + alias.field;
  if (has_any_element(alias, form_, domains_.contract())) {
    object = fmt::format("{}[{}]{}", outer, alias.element, alias.field);
  } else if (is_pointer && alias.field.starts_with('.')) {
    object = outer.starts_with('&') ? object.substr(1) : outer + "->" + alias.field.substr(1);
  } else if (is_pointer) {
    if (alias.field.empty()) return wants_pointer ? outer : '*' + outer;
    object = fmt::format("(*{}){}", outer, alias.field);
  }
  return wants_pointer ? '&' + object : object;
}

}  // namespace equiv::harness
