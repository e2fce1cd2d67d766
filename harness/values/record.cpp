#include "harness/values/record.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "harness/values/grid.h"
#include "harness/values/overlap.h"
#include "harness/values/user_rules.h"

namespace equiv::harness {
namespace {

// The fields of a pair, an array or a duration have names that nobody writes.
bool is_standard(const Form& record) { return record.name.starts_with("std::"); }

std::string positional(const std::vector<std::string>& texts) {
  return texts.size() == 1 ? texts.front() : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

bool are_interchangeable(const Form& a, const Form& b) {
  const bool is_number = a.is<domain::Integer, domain::Float>();
  return a.is_same_kind(b) && a.size == b.size && (is_number || a.name == b.name);
}

}  // namespace

RecordDomain::RecordDomain(const Form& form, const Domains& domains)
    : form_(form),
      members_(form.members()),
      most_left_out_(or_default(form.get_if<domain::Record>()).count),
      domains_(domains),
      aliased_(form, domains) {
  for (const domain::Member& member : members_) {
    const Form& type = domains.contract()[member.form];
    if (member.role != Role::Added) ++paired_;
    if (member.has_own_value() && !type.is_unfilled()) free_.push_back(narrowed_.size());
    if (member.may_be_negative || member.may_overlap) odd_.push_back(narrowed_.size());
    if (member.role != Role::Free || most_left_out_ > 0) dependent_.push_back(narrowed_.size());
    has_twins_ |= member.is_as_long;
    narrowed_.push_back(member.bit_width != 0 && type.is<domain::Integer>()
                            ? ruled(integer_domain(type, member.bit_width), member.form, domains)
                            : nullptr);
  }
}

const Domain& RecordDomain::domain_of(std::size_t member) const {
  return narrowed_[member] ? *narrowed_[member] : domains_[members_[member].form];
}

Value RecordDomain::simplest() const {
  Value value{.items = std::vector<Value>(members_.size())};
  for (const std::size_t member : free_) value.items[member] = domain_of(member).simplest();
  for (const std::size_t member : free_) even_out(value, member, form_, domains_);
  return value;
}

bool RecordDomain::accepts(const Value& value) const {
  return value.state == State::Present && value.items.size() == members_.size() && value.bits <= most_left_out_ &&
         std::ranges::all_of(free_,
                             [&](std::size_t member) {
                               const Value& item = value.items[member];
                               if (is_inner_pointer(item)) return aliased_.alias_of(value, member).has_value();
                               if (item.state != State::Alias) return domain_of(member).accepts(item);
                               return members_[member].role == Role::MayAlias &&
                                      value.items[members_[member].partner].state != State::Absent;
                             }) &&
         (!has_twins_ || are_even(value, form_, domains_));
}

void RecordDomain::mutate(Value& value, MutationSource& entropy) const {
  if (!aliased_.are_possible()) return mutate_member(value, entropy);
  const bool adds_alias = !entropy.goal && entropy.one_in(16);
  adds_alias ? aliased_.add_one(value, entropy) : mutate_member(value, entropy);
  aliased_.repair(value);
}

void RecordDomain::mutate_member(Value& value, MutationSource& entropy) const {
  if (free_.empty()) return;
  if (most_left_out_ > 0 && entropy.one_in(4)) value.bits = entropy.below(most_left_out_ + 1);
  if (!odd_.empty() && entropy.one_in(8)) {
    const std::size_t odd = odd_[entropy.below(odd_.size())];
    std::uint64_t& how = value.items[odd].bits;
    how = how != 0 && !entropy.one_in(4) ? 0 : (members_[odd].may_overlap ? draw_overlap(entropy) : 1);
    return;
  }
  std::size_t member = free_[entropy.below(free_.size())];
  // There are few objects to choose from, and many values.
  for (int draws = 0; draws < 3 && form_of(member).is<domain::Object>(); ++draws)
    member = free_[entropy.below(free_.size())];
  const std::size_t sibling = free_[entropy.below(free_.size())];
  Value& item = value.items[member];
  if (members_[member].role == Role::MayAlias && entropy.one_in(8)) {
    item = {.state = State::Alias};
    return;
  }
  // Much hangs on two arguments being equal, or nearly so, and chance would not make them.
  if (sibling != member && entropy.one_in(8) && are_interchangeable(form_of(member), form_of(sibling)) &&
      domain_of(member).accepts(value.items[sibling])) {
    item = value.items[sibling];
    if (entropy.one_in(2)) return even_out(value, member, form_, domains_);
  }
  if (!members_[member].dimensions.empty()) item = fitted_grid(value, member, form_, domains_);
  domain_of(member).mutate(item, entropy);
  if (has_twins_) even_out(value, member, form_, domains_);
}

void RecordDomain::shrink(Value& value, const StillShows& still_shows) const {
  // Where it makes no difference, a call that states each argument says more.
  try_instead<std::uint64_t>(value.bits, 0, still_shows);
  for (const std::size_t member : odd_) {
    if (members_[member].may_overlap) shrink_overlap(value.items[member], still_shows);
    try_instead<std::uint64_t>(value.items[member].bits, 0, still_shows);
  }
  if (aliased_.are_possible()) aliased_.shrink(value, still_shows);
  shorten_together(value, form_, domains_, still_shows);
  shrink_grids(value, form_, domains_, still_shows);
  for (const std::size_t member : free_) domain_of(member).shrink(value.items[member], still_shows);
}

// Whether it is a cell that holds one end of a range, rather than that end itself.
bool RecordDomain::is_cursor(std::size_t member) const { return form_of(member).points_to(PointerExtent::One); }

const Form& RecordDomain::element_of(std::size_t buffer) const {
  const Form& target = domains_.contract()[form_of(buffer).element()];
  return is_cursor(buffer) ? domains_.contract()[target.element()] : target;
}

bool RecordDomain::is_negative(const Value& value, std::size_t member) const {
  return members_[member].may_be_negative && value.items[member].bits != 0;
}

bool RecordDomain::has_negative_length(const Value& value, std::size_t buffer) const {
  return std::ranges::any_of(
      odd_, [&](std::size_t length) { return is_negative(value, length) && members_[length].partner == buffer; });
}

bool RecordDomain::overlaps(const Value& value, std::size_t member) const {
  const Value& target = value.items[member];
  const std::size_t source = members_[member].partner;
  return members_[member].may_overlap && target.bits != 0 && target.state == State::Present &&
         value.items[source].state == State::Present && !is_left_out(value, std::max(member, source));
}

std::uint64_t RecordDomain::length_of(const Value& value, std::size_t buffer) const {
  if (is_inner_pointer(value.items[buffer])) return length_of(value, aliased_.alias_of(value, buffer)->outer);
  const Value& run = is_cursor(buffer) ? value.items[buffer].items.front() : value.items[buffer];
  const Form& element = element_of(buffer);
  if (run.state != State::Present) return 0;
  return is_packed(element) ? run.bytes.size() / element.size.after : run.items.size();
}

void RecordDomain::store_end(const Value& value, std::size_t member, std::byte* place, Memory& memory) const {
  const auto cell_of = [&](std::size_t end) {
    std::byte* cell = place + members_[end].bit_offset[memory.side] / 8;
    return is_cursor(end) ? load_pointer(cell) : cell;
  };
  const std::size_t partner = members_[member].partner;

  if (is_cursor(member)) {
    memory.member_name = members_[member].name;
    store_member(member, domain_of(member).simplest(), place, memory);
  }
  const std::uint64_t distance = length_of(value, partner) * element_of(partner).size[memory.side];
  store_bits(load_bits(cell_of(partner), sizeof(void*)) + distance, cell_of(member), sizeof(void*));
}

void RecordDomain::store_free(const Value& value, std::size_t member, std::byte* place, Memory& memory) const {
  memory.member_name = members_[member].name;
  memory.is_size_unstated = has_negative_length(value, member);
  if (members_[member].dimensions.empty()) {
    store_member(member, value.items[member], place, memory);
  } else {
    store_member(member, fitted_grid(value, member, form_, domains_), place, memory);
  }
  memory.is_size_unstated = false;
}

void RecordDomain::store(const Value& value, std::byte* place, Memory& memory) const {
  const auto place_of = [&](std::size_t member) { return place + members_[member].bit_offset[memory.side] / 8; };
  const std::string_view outer_name = memory.member_name;
  for (const std::size_t member : free_) {
    if (value.items[member].state != State::Alias && !is_left_out(value, member))
      store_free(value, member, place, memory);
  }
  if (aliased_.are_possible()) aliased_.store(value, place, memory);
  memory.member_name = outer_name;
  for (const std::size_t member : odd_) {
    if (!overlaps(value, member)) continue;
    const Form& element = domains_.contract()[form_of(member).element()];
    overlap(value.items[member], element.size[memory.side], place_of(member), place_of(members_[member].partner),
            memory);
  }

  for (const std::size_t member : dependent_) {
    const auto [role, partner] = std::pair(members_[member].role, members_[member].partner);
    if (is_left_out(value, member)) {
      store_bits(members_[member].default_bits[memory.side], place_of(member), form_of(member).size[memory.side]);
    }
    if (role == Role::Length) {
      const std::uint64_t minus_one = low_mask(form_of(member).size.before * 8);
      store_member(member, {.bits = is_negative(value, member) ? minus_one : length_of(value, partner)}, place, memory);
    }
    if (role == Role::End) store_end(value, member, place, memory);
    if (role == Role::MayAlias && value.items[member].state == State::Alias && !is_inner_pointer(value.items[member]))
      store_pointer(load_pointer(place_of(partner)), place_of(member));
  }
}

void RecordDomain::store_member(std::size_t member, const Value& item, std::byte* place, Memory& memory) const {
  const std::uint64_t offset = members_[member].bit_offset[memory.side];
  const std::uint32_t width = members_[member].bit_width;
  if (width == 0) return domain_of(member).store(item, place + offset / 8, memory);
  std::array<std::byte, 8> whole{};
  domain_of(member).store(item, whole.data(), memory);
  for (std::uint64_t bit = 0; bit < width; ++bit) {
    const std::byte mask = std::byte{1} << ((offset + bit) % 8);
    std::byte& byte = place[(offset + bit) / 8];
    byte = (load_bits(whole.data(), 8) >> bit & 1) != 0 ? byte | mask : byte & ~mask;
  }
}

void RecordDomain::load(const std::byte* place, Memory& memory, Value& value) const {
  value.reset(State::Present);
  value.items.resize(members_.size());
  for (std::size_t member = 0; member < members_.size(); ++member)
    load_member(member, place, memory, value.items[member]);
}

void RecordDomain::load_member(std::size_t member, const std::byte* place, Memory& memory, Value& item) const {
  const std::uint64_t offset = members_[member].bit_offset[memory.side];
  const std::uint32_t width = members_[member].bit_width;
  if (width == 0) return domain_of(member).load(place + offset / 8, memory, item);
  std::uint64_t bits = 0;
  for (std::uint64_t bit = 0; bit < width; ++bit) {
    bits |= (std::to_integer<std::uint64_t>(place[(offset + bit) / 8]) >> ((offset + bit) % 8) & 1) << bit;
  }
  if (form_of(member).is_signed()) bits = sign_extend(bits, width);
  // Its bytes are shared with its neighbours, so nothing can be said of whether it was set.
  const bool held_uninitialised = memory.holds_uninitialised;
  domain_of(member).load(reinterpret_cast<const std::byte*>(&bits), memory, item);
  memory.holds_uninitialised = held_uninitialised;
}

std::vector<std::string> RecordDomain::texts(const Value& value) const {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < paired_; ++index) {
    const domain::Member& member = members_[index];
    const std::string& partner = members_[member.partner].name;
    std::string text = "NULL";
    if (is_left_out(value, index)) {
      text = "its default";
    } else if (member.role == Role::Length) {
      text = is_negative(value, index) ? "-1" : std::to_string(length_of(value, member.partner));
    } else if (member.role == Role::End) {
      text = fmt::format("{} + {}", partner, length_of(value, member.partner));
    } else if (const auto alias = aliased_.alias_of(value, index)) {
      text = aliased_.spell(*alias, members_[alias->outer].name);
    } else if (overlaps(value, index)) {
      text = fmt::format("{} (elsewhere {})", print_overlap(value.items[index], partner),
                         domain_of(index).print(value.items[index]));
    } else if (!member.dimensions.empty()) {
      text = print_grid(value, index, form_, domains_);
    } else if (std::ranges::count(free_, index) > 0) {
      text = value.items[index].state == State::Alias ? partner : domain_of(index).print(value.items[index]);
      if (value.items[index].state == State::Present && has_negative_length(value, index))
        text += " (then a zero, with room to spare)";
    }
    parts.push_back(std::move(text));
  }
  return parts;
}

std::vector<std::string> RecordDomain::assignments(const Value& value) const {
  std::vector<std::string> parts = texts(value);
  for (std::size_t index = 0; index < parts.size(); ++index) parts[index].insert(0, members_[index].name + " = ");
  return parts;
}

std::string RecordDomain::print(const Value& value) const {
  if (is_standard(form_)) return positional(texts(value));
  return members_.empty() ? "{}" : fmt::format("{{.{}}}", fmt::join(assignments(value), ", ."));
}

std::string RecordDomain::print_outcome(const Value& value, const Value& other) const {
  constexpr std::size_t kMostShownWhole = 6;
  const bool is_abridged = members_.size() > kMostShownWhole && differ(value, other);
  std::vector<std::string> parts;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    const Value& item = value.items.at(member);
    if (form_of(member).is<domain::Hidden>()) continue;
    if (is_abridged && !differ(item, other.items.at(member))) continue;
    parts.push_back((is_standard(form_) ? "" : '.' + members_[member].name + " = ") +
                    domain_of(member).print_outcome(item, other.items.at(member)));
  }
  if (is_standard(form_)) return positional(parts);
  return fmt::format("{{{}{}}}", fmt::join(parts, ", "), is_abridged ? ", ..." : "");
}

std::unique_ptr<Domain> make_domain(const domain::Record&, FormId id, const Domains& domains) {
  return std::make_unique<RecordDomain>(domains.contract()[id], domains);
}

}  // namespace equiv::harness
