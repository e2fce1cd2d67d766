#include "harness/values/callback.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "harness/values/comparator.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kMostAnswers = 16;

std::string_view name_of(domain::CallbackPurpose service) {
  if (service == domain::CallbackPurpose::Frees) return "<a callback that frees>";
  return service == domain::CallbackPurpose::Resizes ? "<a callback that reallocates>" : "<a callback that allocates>";
}

}  // namespace

bool CallbackDomain::has_choices() const {
  return std::ranges::any_of(
      answer_.members, [&](const domain::Member& member) { return !contract()[member.form].is<domain::Hidden>(); });
}

bool CallbackDomain::accepts(const Value& value) const {
  if (value.state != State::Present) return value.state == State::Absent && kind_.is_nullable;
  return value.items.size() <= kMostAnswers && std::ranges::all_of(value.items, [&](const Value& answer) {
           return std::ranges::equal(
               answer_.members, answer.items,
               [&](const domain::Member& member, const Value& item) { return domains_[member.form].accepts(item); });
         });
}

void CallbackDomain::mutate(Value& value, MutationSource& entropy) const {
  const std::vector<domain::Member>& members = answer_.members;
  if (kind_.is_nullable && entropy.one_in(16)) {
    value = {.state = State::Absent};
    return;
  }
  value.state = State::Present;
  if (!has_choices()) return;
  if (kind_.is_comparator()) {
    value.bits = entropy.below(ordering::kAll + 1);
    return;
  }
  if (value.items.empty() || entropy.one_in(8)) value.bits = entropy.below(2);
  if (value.items.empty() || (value.items.size() < kMostAnswers && entropy.one_in(4))) {
    Value& answer = value.items.emplace_back();
    for (const domain::Member& member : members) answer.items.push_back(domains_[member.form].simplest());
  } else if (entropy.one_in(8)) {
    return value.items.pop_back();
  }
  Value& answer = entropy.one_in(2) ? value.items.back() : value.items[entropy.below(value.items.size())];
  const std::size_t index = entropy.one_in(2) ? members.size() - 1 : entropy.below(members.size());
  domains_[members[index].form].mutate(answer.items[index], entropy);
}

void CallbackDomain::shrink(Value& value, const StillShows& still_shows) const {
  if (try_instead(value, Value(), still_shows) || value.state != State::Present) return;
  if (kind_.is_comparator()) {
    for (const std::uint64_t flag : {ordering::kDescends, ordering::kIsWide, ordering::kHasTies})
      try_instead<std::uint64_t>(value.bits, value.bits & ~flag, still_shows);
    return;
  }
  try_instead<std::uint64_t>(value.bits, 1, still_shows);
  drop_items(value, still_shows);
  for (Value& answer : value.items) {
    for (std::size_t i = 0; i < answer.items.size(); ++i)
      domains_[answer_.members[i].form].shrink(answer.items[i], still_shows);
  }
}

void CallbackDomain::store(const Value& value, std::byte* place, Memory& memory) const {
  void* function = value.state == State::Present ? memory.bind(id_, value) : nullptr;
  if (kind_.is_closure && function != nullptr) return memory.build(id_, place, function, 0);
  // An empty std::function is all zero bits.
  std::memset(place, 0, form_.size[memory.side]);
  store_pointer(function, place);
}

void CallbackDomain::load(const std::byte* place, Memory&, Value& value) const {
  value = {.state = !kind_.is_closure && load_pointer(place) == nullptr ? State::Absent : State::Unseen};
}

std::uint64_t CallbackDomain::length_among(void* const* arguments, std::size_t position, Side side) const {
  const Form& type = contract()[kind_.members[position].form];
  const std::uint64_t bits = load_bits(arguments[position], type.size[side]);
  return type.is_signed() && sign_extend(bits, type.size[side] * 8) < 0 ? 0 : bits;
}

CallbackDomain::Request CallbackDomain::request_in(void* const* arguments, Side side) const {
  Request request;
  for (std::size_t i = 0; i < kind_.members.size(); ++i) {
    const Form& type = contract()[kind_.members[i].form];
    if (!type.is<domain::Integer>()) {
      request.block = load_pointer(arguments[i]);
      continue;
    }
    // A second number may be flags rather than a count, so a zero there must not make the block empty.
    const std::uint64_t factor = std::max<std::uint64_t>(load_bits(arguments[i], type.size[side]), 1);
    if (__builtin_mul_overflow(request.size, factor, &request.size)) request.size = SIZE_MAX;
  }
  return request;
}

void CallbackDomain::record(void* const* arguments, Memory& memory, Value& call) const {
  call.items.resize(kind_.members.size());
  for (std::size_t i = 0; i < kind_.members.size(); ++i) {
    if (kind_.members[i].role == Role::Length) {
      record_bytes(arguments, i, memory, call.items[i]);
    } else {
      domains_[kind_.members[i].form].load(static_cast<const std::byte*>(arguments[i]), memory, call.items[i]);
    }
  }
}

// The number after a string may be no length at all, so text is read no further than either would allow.
void CallbackDomain::record_bytes(void* const* arguments, std::size_t position, Memory& memory, Value& value) const {
  const std::byte* address = load_pointer(arguments[position]);
  std::uint64_t length = length_among(arguments, position + 1, memory.side);
  value = {.state = length == 0 ? State::Present : (address == nullptr ? State::Absent : State::Unseen)};
  if (value.state != State::Unseen) return;
  const std::uint64_t readable = memory.initialised(address, std::min(length, memory.locate(address).readable));
  const auto* text = reinterpret_cast<const char*>(address);
  if (contract()[contract()[kind_.members[position].form].element()].is_character() &&
      strnlen(text, readable) < readable)
    length = strnlen(text, readable);
  if (length <= readable) value = {.bytes = std::string(text, length)};
}

void CallbackDomain::answer(const Value& answers, std::size_t turn, void* const* arguments, std::byte* result,
                            Memory& memory) const {
  const std::vector<domain::Member>& members = answer_.members;
  if (answers.bits != 0 && !answers.items.empty()) turn = std::min(turn, answers.items.size() - 1);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Domain& domain = domains_[members[i].form];
    const Value plainest = turn < answers.items.size() ? Value() : domain.simplest();
    const Value& item = turn < answers.items.size() ? answers.items[turn].items[i] : plainest;
    if (i > 0 && members[i].role == Role::Length) {
      fill_buffer(item.bytes, members[i].partner, arguments, result, memory);
      continue;
    }
    void* argument = i == 0 ? result : arguments[members[i].partner];
    std::byte* place = members[i].role == Role::MayAlias ? load_pointer(argument) : static_cast<std::byte*>(argument);
    if (place == nullptr) continue;
    memory.prepare_to_write(place, contract()[members[i].form].size[memory.side]);
    domain.store(item, place, memory);
  }
}

// As read does, it gives a count; or as fgets does, a terminated buffer or null.
void CallbackDomain::fill_buffer(const std::string& data, std::size_t position, void* const* arguments,
                                 std::byte* result, Memory& memory) const {
  const domain::Member& returned = answer_.members.front();
  std::byte* buffer = load_pointer(arguments[position]);
  const std::uint64_t room = buffer != nullptr ? length_among(arguments, position + 1, memory.side) : 0;
  const std::uint64_t count =
      std::min<std::uint64_t>(data.size(), room - (returned.role == Role::End && room > 0 ? 1 : 0));
  memory.prepare_to_write(buffer, room);
  std::fill(std::copy_n(reinterpret_cast<const std::byte*>(data.data()), count, buffer), buffer + room, std::byte{0});
  // The copy brought along what MemorySanitizer thinks of the runner's own memory, which it cannot follow.
  memory.prepare_to_write(buffer, room);
  const std::uint64_t size = contract()[returned.form].size[memory.side];
  if (returned.role == Role::Length) store_bits(load_bits(result, size) == 0 ? count : 0, result, size);
  if (returned.role == Role::End) store_bits(count > 0 ? reinterpret_cast<std::uintptr_t>(buffer) : 0, result, size);
}

std::string CallbackDomain::print_answers(const Value& answers) const {
  if (kind_.is_comparator()) return describe_comparator(kind_, answers.bits);
  if (!has_choices()) return "";
  const auto print_answer = [&](const Value* answer) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < answer_.members.size(); ++i) {
      const domain::Member& member = answer_.members[i];
      if (contract()[member.form].is<domain::Hidden>()) continue;
      const std::string text =
          domains_[member.form].print(answer != nullptr ? answer->items[i] : domains_[member.form].simplest());
      const bool is_count = i == 0 && member.role == Role::Length;
      parts.push_back(is_count ? (text == "true" ? "0" : "the count") : i == 0 ? text : member.name + " = " + text);
    }
    return fmt::format("{}", fmt::join(parts, " with "));
  };
  std::vector<std::string> turns;
  for (const Value& answer : answers.items) turns.push_back(print_answer(&answer));
  if (form_.rules.is_pure && turns.size() > 1)
    return fmt::format("returns {}, by its arguments", fmt::join(turns, " or "));
  if ((answers.bits == 0 && !form_.rules.is_pure) || turns.empty()) turns.push_back(print_answer(nullptr));
  while (turns.size() > 1 && turns.back() == turns[turns.size() - 2]) turns.pop_back();
  return fmt::format("returns {}", fmt::join(turns, ", then "));
}

std::string CallbackDomain::print(const Value& value) const {
  if (value.state != State::Present) return "NULL";
  if (kind_.service != domain::CallbackPurpose::None && !kind_.is_comparator())
    return std::string(name_of(kind_.service));
  return has_choices() ? "<a callback that " + print_answers(value) + '>' : "<a callback>";
}

std::string CallbackDomain::print_outcome(const Value& value, const Value&) const {
  return value.state == State::Absent ? "NULL" : "a callback";
}

std::string CallbackDomain::print_call(const Value& call, const Value& other) const {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < call.items.size(); ++i) {
    const FormId form = kind_.members[i].form;
    const bool is_hidden = contract()[form].is<domain::Hidden>();
    texts.push_back(
        is_hidden ? "_"
                  : domains_[form].print_outcome(
                        call.items[i], (other.bits == call.bits && i < other.items.size() ? other : call).items[i]));
  }
  return fmt::format("({})", fmt::join(texts, ", "));
}

std::unique_ptr<Domain> make_domain(const domain::Callback&, FormId id, const Domains& domains) {
  return std::make_unique<CallbackDomain>(id, domains);
}

}  // namespace equiv::harness
