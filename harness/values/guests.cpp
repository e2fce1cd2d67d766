#include "harness/values/guests.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "harness/values/elements.h"
#include "harness/values/ruled.h"

namespace equiv::harness {
namespace {

using Extent = Form::Extent;
using State = Value::State;

bool is_reference(const Form& pointer) { return pointer.name.ends_with('&') || !pointer.is_by_value.same(); }

}  // namespace

Guests::Guests(const Form& record, const Domains& domains) : form_(record), domains_(domains) {
  const Contract& contract = domains.contract();
  if (contract.is_sequence() || &record != &contract[contract.arguments]) return;
  aliases_ = aliases_among(record, contract);
  std::erase_if(aliases_, [&](const Alias& alias) { return !can_lay_out(alias); });
  const auto has_writer = [&](const Alias& alias) {
    return form_of(alias.guest).is_writable || form_of(alias.host).is_writable;
  };
  if (std::ranges::none_of(aliases_, has_writer)) aliases_.clear();
}

bool Guests::can_lay_out(const Alias& alias) const {
  const Contract& contract = domains_.contract();
  const Form& guest = form_of(alias.guest);
  const Form& host = form_of(alias.host);
  const auto is_tied = [&](std::uint32_t position) {
    const auto follows_it = [&](const Form::Member& other) { return other.is_as_long && other.partner == position; };
    return form_.members[position].is_as_long ? form_.members[position].partner != alias.host
                                              : std::ranges::any_of(form_.members, follows_it);
  };
  if (host.is_spent || !host.is_by_value.same() || host.is_input || guest.is_input || is_tied(alias.guest))
    return false;
  const bool is_whole = alias.field.empty() && !has_any_element(alias, form_, contract);
  if (!is_whole) {
    const auto has_range = [&](FormId part) { return contract[part].ruling.has_range; };
    return guest.extent == Extent::One && !guest.is_spent &&
           std::ranges::none_of(contract.parts_of(guest.element), has_range);
  }
  // The host has to have all the room, and the terminator, that the guest would have had.
  return (!guest.is_spent || !guest.is_by_value.same()) && (host.is_terminated || !guest.is_terminated) &&
         (host.extent == Extent::Guessed || guest.extent != Extent::Guessed);
}

std::optional<Alias> Guests::alias_of(const Value& record, std::size_t member) const {
  std::optional<Alias> alias = alias_in(record.items[member], member, aliases_);
  if (!alias || record.items[alias->host].state != State::Present || record.bits != 0) return std::nullopt;
  const Value& host = record.items[alias->host];
  const bool fits = has_any_element(*alias, form_, domains_.contract())
                        ? alias->element < Elements(form_of(alias->host), domains_).count(host)
                        : alias->element == 0 && (!alias->field.empty() || domain_of(member).accepts(host));
  return fits ? alias : std::nullopt;
}

void Guests::add_one(Value& record, Entropy& entropy) const {
  Alias alias = aliases_[entropy.below(aliases_.size())];
  if (has_any_element(alias, form_, domains_.contract()))
    alias.element = entropy.below(Elements(form_of(alias.host), domains_).count(record.items[alias.host]));
  Value own = std::exchange(record.items[alias.guest], value_of(alias));
  if (!alias_of(record, alias.guest)) record.items[alias.guest] = std::move(own);
}

void Guests::repair(Value& record) const {
  for (std::size_t member = 0; member < record.items.size(); ++member) {
    if (!is_guest(record.items[member]) || alias_of(record, member)) continue;
    record.items[member] = domain_of(member).simplest();
    even_out(record, form_.members[member].is_as_long ? form_.members[member].partner : member, form_, domains_);
  }
}

void Guests::shrink(Value& record, const StillShows& still_shows) const {
  for (std::size_t member = 0; member < record.items.size(); ++member) {
    const std::optional<Alias> alias = alias_of(record, member);
    if (alias && alias->field.empty() && domain_of(member).accepts(record.items[alias->host]))
      try_instead(record.items[member], record.items[alias->host], still_shows);
  }
}

void Guests::store(const Value& record, std::byte* place, Memory& memory) const {
  const auto place_of = [&](std::size_t member) { return place + form_.members[member].bit_offset[memory.side] / 8; };
  for (std::size_t member = 0; member < record.items.size(); ++member) {
    const std::optional<Alias> alias = alias_in(record.items[member], member, aliases_);
    if (!alias) continue;
    const Form& guest = form_of(member);
    const Value& host = record.items[alias->host];
    std::byte* address = nullptr;
    std::memcpy(static_cast<void*>(&address), place_of(alias->host), sizeof address);
    for (int copies = 0; copies < 2 && record.items[member].bits == kOnACopy; ++copies) {
      memory.member_name = form_.members[alias->host].name;
      domain_of(alias->host).store(host, reinterpret_cast<std::byte*>(&address), memory);
    }
    address += distance_of(*alias, form_, domains_.contract(), memory.side);
    if (guest.is_by_value[memory.side] && guest.is_spent) {
      domains_[guest.element].store(host.items.front(), place_of(member), memory);
    } else {
      const void* passed = guest.is_by_value[memory.side] ? static_cast<const void*>(address) : &address;
      std::memcpy(place_of(member), passed, guest.size[memory.side]);
    }
  }
}

std::string Guests::spell(const Alias& alias, const std::string& host) const {
  const bool is_pointer = !is_reference(form_of(alias.host)) || host == "this";
  const bool wants_pointer = !is_reference(form_of(alias.guest));
  std::string object = host + alias.field;
  if (has_any_element(alias, form_, domains_.contract())) {
    object = fmt::format("{}[{}]{}", host, alias.element, alias.field);
  } else if (is_pointer && alias.field.starts_with('.')) {
    object = host.starts_with('&') ? object.substr(1) : host + "->" + alias.field.substr(1);
  } else if (is_pointer) {
    if (alias.field.empty()) return wants_pointer ? host : '*' + host;
    object = fmt::format("(*{}){}", host, alias.field);
  }
  return wants_pointer ? '&' + object : object;
}

}  // namespace equiv::harness
