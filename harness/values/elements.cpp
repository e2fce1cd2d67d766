#include "harness/values/elements.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::harness {
namespace {

constexpr std::uint64_t kMostPacked = 8192;
constexpr std::uint64_t kMostItems = 64;
constexpr std::uint64_t kLongestShown = 48;

std::optional<std::uint64_t> fixed_count(const domain::ElementSequence& run) {
  if (run.extent == PointerExtent::Counted) return run.count;
  return run.extent == PointerExtent::One ? std::optional<std::uint64_t>(1) : std::nullopt;
}

// An integer as it might stand in data: in decimal, or in binary with either end first.
std::string spelled(std::uint64_t number, MutationSource& entropy) {
  if (entropy.one_in(3)) return std::to_string(static_cast<std::int64_t>(number));
  const std::size_t needed = std::bit_ceil<std::size_t>((std::bit_width(number) + 7) / 8);
  std::string bytes(entropy.one_in(3) ? 1U << entropy.below(4) : needed, '\0');
  store_bits(number, bytes.data(), bytes.size());
  if (entropy.one_in(2)) std::ranges::reverse(bytes);
  return bytes;
}

// Where the bytes hold what the comparison saw, with either end first, puts what it wanted there instead.
bool substitute(std::string& bytes, const Comparison& goal, MutationSource& entropy) {
  const auto size_of = [](std::uint64_t number) {
    return std::bit_width(static_cast<std::int64_t>(number) < 0 ? ~number : number);
  };
  const std::size_t size = std::bit_ceil<std::size_t>((std::max(size_of(goal.seen), size_of(goal.wanted)) + 7) / 8);
  std::string seen(size, '\0');
  std::string wanted(size, '\0');
  store_bits(goal.seen, seen.data(), size);
  store_bits(goal.wanted, wanted.data(), size);
  if (entropy.one_in(2)) {
    std::ranges::reverse(seen);
    std::ranges::reverse(wanted);
  }
  std::size_t place = bytes.find(seen, entropy.below(bytes.size()));
  if (place == std::string::npos) place = bytes.find(seen);
  if (place != std::string::npos) bytes.replace(place, size, wanted);
  return place != std::string::npos;
}

}  // namespace

std::string name_within(std::span<const Subscript> subscripts, std::string_view member) {
  std::string name;
  std::string_view last;
  const auto enter = [&](std::string_view part) {
    if (std::exchange(last, part) != part) name.append(name.empty() ? "" : ".").append(part);
  };
  for (const auto& [run, index] : subscripts) {
    enter(run);
    name += '[' + std::to_string(index) + ']';
  }
  enter(member);
  return name;
}

Value only_element(const Value& pointer) {
  if (!pointer.items.empty()) return pointer.items.front();
  return {.bits = load_bits(pointer.bytes.data(), std::min<std::size_t>(pointer.bytes.size(), 8))};
}

Elements::Elements(const domain::ElementSequence& run, const Domains& domains)
    : domains_(domains),
      element_id_(run.element),
      element_form_(domains.contract()[run.element]),
      is_packed_(is_packed(element_form_)),
      is_terminated_(run.is_terminated && is_packed_),
      width_(element_form_.size.after),
      fewest_(fixed_count(run).value_or(0)),
      most_(fixed_count(run).value_or(is_packed_ ? kMostPacked / width_ : kMostItems)),
      longest_(fixed_count(run).value_or(is_packed_ ? kMostBytesInRun / width_ : kMostItemsInRun)) {
  if (run.extent == PointerExtent::Sized) longest_ = std::min(longest_, run.count);
  most_ = std::min(most_, longest_);
}

Value Elements::simplest() const {
  Value run;
  if (fewest_ > 0) insert(run, 0, fewest_, element().simplest());
  return run;
}

bool Elements::accepts(const Value& run) const {
  if (count(run) < fewest_ || count(run) > longest_) return false;
  if (is_packed_)
    return run.bytes.size() % width_ == 0 && !(is_terminated_ && run.bytes.find('\0') != std::string::npos);
  return std::ranges::all_of(run.items, [&](const Value& item) { return element().accepts(item); });
}

Value Elements::at(const Value& run, std::uint64_t index) const {
  return is_packed_ ? Value{.bits = load_bits(&run.bytes[index * width_], width_)} : run.items[index];
}

void Elements::assign(Value& run, std::vector<Value> items) const {
  run = {};
  for (std::size_t i = 0; is_packed_ && i < items.size(); ++i) insert(run, i, 1, items[i]);
  if (!is_packed_) run.items = std::move(items);
}

void Elements::resize(Value& run, std::uint64_t length) const {
  if (is_packed_) return run.bytes.resize(length * width_, is_terminated_ ? 'a' : '\0');
  run.items.resize(length, element().simplest());
}

void Elements::put(Value& run, std::uint64_t index, Value item) const {
  if (is_packed_) {
    store_bits(item.bits, &run.bytes[index * width_], width_);
  } else {
    run.items[index] = std::move(item);
  }
}

void Elements::insert(Value& run, std::uint64_t index, std::uint64_t copies, const Value& item) const {
  if (is_packed_) {
    run.bytes.insert(index * width_, copies * width_, static_cast<char>(item.bits));
    for (std::uint64_t i = 0; width_ > 1 && i < copies; ++i) put(run, index + i, item);
  } else {
    run.items.insert(run.items.begin() + index, copies, item);
  }
}

void Elements::erase(Value& run, std::uint64_t index, std::uint64_t length) const {
  if (is_packed_) {
    run.bytes.erase(index * width_, length * width_);
  } else {
    run.items.erase(run.items.begin() + index, run.items.begin() + index + length);
  }
}

void Elements::mutate(Value& run, MutationSource& entropy) const {
  const std::uint64_t size = count(run);
  const std::uint64_t index = entropy.below(size);
  // Its elements may be runs too.
  if (entropy.length > size && entropy.length <= longest_ && (is_packed_ || size == 0 || !entropy.one_in(4)))
    return stretch(run, entropy);
  if (size > most_) {
    if (!is_terminated_) mutate_element(run, index, entropy);
    return;
  }
  if (entropy.sample != nullptr && is_packed_ && width_ == 1 && fewest_ != most_) {
    run.bytes = *std::exchange(entropy.sample, nullptr);
  } else if (entropy.goal) {
    aim(run, *entropy.goal, entropy);
  } else if (fewest_ != most_ && (size == 0 ? entropy.one_in(2) || !is_packed_ : entropy.one_in(5))) {
    mutate_length(run, entropy);
  } else if (is_packed_ && most_ > 1 && (size == 0 || entropy.below(8) < (width_ == 1 ? 6 : 1))) {
    mutate_bytes(run.bytes, entropy);
  } else if (size > 1 && entropy.one_in(6)) {
    put(run, index, at(run, entropy.below(size)));
  } else if (size > 0) {
    mutate_element(run, index, entropy);
  }
  repair(run);
}

void Elements::mutate_element(Value& run, std::uint64_t index, MutationSource& entropy) const {
  if (!is_packed_) return element().mutate(run.items[index], entropy);
  Value item = at(run, index);
  element().mutate(item, entropy);
  put(run, index, std::move(item));
}

void Elements::aim(Value& run, const Comparison& goal, MutationSource& entropy) const {
  const std::uint64_t size = count(run);
  if (goal.seen == size && fewest_ != most_ && goal.wanted <= most_ && (size == 0 || entropy.one_in(2))) {
    if (goal.wanted < size) erase(run, goal.wanted, size - goal.wanted);
    if (goal.wanted > size) insert(run, size, goal.wanted - size, size > 0 ? at(run, size - 1) : plainest());
  } else if (is_terminated_ && goal.seen == 0 && entropy.one_in(2)) {
    run.bytes += static_cast<char>(goal.wanted);  // what it saw may be the terminator
  } else if (size > 0 && !(is_packed_ && !entropy.one_in(4) && substitute(run.bytes, goal, entropy))) {
    // The last element has had the least done to it on its way into a sum or a hash.
    mutate_element(run, entropy.one_in(2) ? size - 1 : entropy.below(size), entropy);
  }
}

void Elements::mutate_length(Value& run, MutationSource& entropy) const {
  const std::uint64_t size = count(run);
  if (size > 0 && entropy.one_in(2)) {
    const std::uint64_t index = entropy.below(size);
    erase(run, index, entropy.one_in(4) ? size - index : 1);
    return;
  }
  const bool repeats = size > 0 && entropy.one_in(2);
  const std::uint64_t source = entropy.below(size);
  Value item = repeats ? at(run, source) : element().simplest();
  if (!repeats) element().mutate(item, entropy);
  // Long runs are slow, so they are rare, and mostly aim at a length that the source mentions.
  std::uint64_t target = size + 1 + (entropy.one_in(4) ? entropy.of_any_magnitude(5) : 0);
  if (const std::uint64_t* known = entropy.known_integer(); known != nullptr && *known <= most_ && entropy.one_in(16))
    target = *known;
  if (entropy.one_in(128)) target = entropy.below(most_ + 1);
  // To stretch one byte pushes what follows it towards the end of some buffer, and keeps the text well formed.
  const bool stretches = repeats && is_packed_ && entropy.one_in(2);
  if (const std::uint64_t* known = entropy.known_integer(); stretches && known != nullptr && *known <= most_)
    target = *known - entropy.below(std::min<std::uint64_t>(*known, 16));
  if (target > size) insert(run, stretches ? source : entropy.below(size + 1), target - size, item);
}

// With copies of one element, so that the witness is short to print and to store.
void Elements::stretch(Value& run, MutationSource& entropy) const {
  const std::uint64_t size = count(run);
  const std::uint64_t missing = std::exchange(entropy.length, 0) - size;
  Value item = size > 0 && entropy.one_in(3) ? at(run, entropy.below(size)) : plainest();
  if (entropy.one_in(2)) element().mutate(item, entropy);
  if ((is_terminated_ && item.bits == 0) || longest_run_in(item) * missing > kMostItemsInRun) item = plainest();
  insert(run, entropy.one_in(2) ? size : entropy.below(size + 1), missing, item);
}

void Elements::mutate_bytes(std::string& bytes, MutationSource& entropy) const {
  const auto splice = [&](const std::string& word) {
    const std::size_t place = entropy.one_in(4) ? 0 : entropy.below(bytes.size() + 1);
    const std::uint64_t manner = entropy.below(5);
    bytes.replace(place, manner == 0 ? std::string::npos : (manner < 3 ? word.size() : 0), word);
  };
  if (const Value* peer = entropy.one_in(8) ? entropy.peer() : nullptr; peer != nullptr && !peer->bytes.empty()) {
    bytes = std::string(peer->bytes);
    return;
  }
  if (const std::string* sample = entropy.known_sample(); sample != nullptr && entropy.one_in(bytes.empty() ? 2 : 32)) {
    bytes = *sample;
    return;
  }
  switch (entropy.below(8)) {
    case 0:
      if (const std::string* word = entropy.known_string()) return splice(*word);
      [[fallthrough]];
    case 1:
      if (const std::uint64_t* number = entropy.known_integer()) return splice(spelled(*number, entropy));
      break;
    default: break;
  }
  entropy.stir(bytes, most_ * width_);
}

void Elements::repair(Value& run) const {
  if (is_terminated_) std::erase(run.bytes, '\0');
  const std::uint64_t size = std::clamp(count(run), fewest_, most_);
  if (is_packed_) run.bytes.resize(size * width_);
  if (!is_packed_) run.items.resize(size);
}

// Each try at a long run is slow. Its length is most often what matters, and then there is one that is just enough.
void Elements::truncate(Value& run, const StillShows& still_shows) const {
  const auto cut_to = [&](std::uint64_t length) {
    Value shorter = run;
    resize(shorter, length);
    return try_instead(run, std::move(shorter), still_shows);
  };
  Value plain;
  insert(plain, 0, count(run), plainest());
  try_instead(run, std::move(plain), still_shows);
  if (!cut_to(count(run) - 1)) return;
  for (std::uint64_t hides = fewest_; count(run) > most_ && count(run) - hides > 1;) {
    const std::uint64_t middle = hides + (count(run) - hides) / 2;
    if (!cut_to(middle)) hides = middle;
  }
}

void Elements::shrink(Value& run, const StillShows& still_shows) const {
  if (count(run) > most_) truncate(run, still_shows);
  if (count(run) > most_) return;
  for (std::uint64_t chunk = count(run) - fewest_; chunk > 0; chunk /= 2) {
    // In a long run, a few tries at each size of cut are enough, and leave time for its elements.
    for (std::uint64_t index = 0, misses = 0; index + chunk <= count(run) && misses < kLongestShown;) {
      Value shorter = run;
      erase(shorter, index, chunk);
      if (try_instead(run, std::move(shorter), still_shows)) continue;
      index += chunk;
      ++misses;
    }
  }
  if (!is_packed_) {
    for (Value& item : run.items) element().shrink(item, still_shows);
    return;
  }
  if (try_instead(run.bytes, std::string(run.bytes.size(), static_cast<char>(plainest().bits)), still_shows)) return;
  for (std::uint64_t index = 0; index < std::min(count(run), 2 * kLongestShown); ++index) {
    Value item = at(run, index);
    const StillShows shows_in_place = [&] {
      put(run, index, item);
      return still_shows();
    };
    if (!is_text()) {
      element().shrink(item, shows_in_place);
    } else if (item.bits != 'a') {
      if (!try_instead<std::uint64_t>(item.bits, 'a', shows_in_place))
        try_instead<std::uint64_t>(item.bits, '0', shows_in_place);
    }
    put(run, index, item);
  }
}

void Elements::store(const Value& run, std::byte* place, Memory& memory) const {
  if (is_packed_) std::memcpy(place, run.bytes.data(), run.bytes.size());
  for (std::size_t i = 0; !is_packed_ && i < run.items.size(); ++i) store_at(i, run.items[i], place, memory);
}

void Elements::store_at(std::uint64_t index, const Value& item, std::byte* place, Memory& memory) const {
  if (are_numbered()) memory.subscripts.push_back({memory.member_name, index});
  element().store(item, place + index * element_form_.size[memory.side], memory);
  if (are_numbered()) memory.subscripts.pop_back();
}

void Elements::load(const std::byte* place, std::uint64_t count, Memory& memory, Value& run) const {
  run.reset(State::Present);
  run.items.resize(is_packed_ ? 0 : count);
  for (std::size_t i = 0; i < run.items.size(); ++i)
    element().load(place + i * element_form_.size[memory.side], memory, run.items[i]);
  if (!is_packed_) return;
  const std::uint64_t initialised = memory.initialised(place, count * width_);
  run.bytes.assign(reinterpret_cast<const char*>(place), count * width_);
  // An array that is only partly set holds a short string or list, and the rest of it is capacity.
  if (initialised < count * width_ && count == 1) memory.holds_uninitialised = true;
  if (initialised < count * width_ && count > 1) run.reset(State::Unseen);
}

std::string Elements::print(const Value& run) const { return print_range(run, 0, count(run)); }

std::string Elements::print_outcome(const Value& run, const Value& other) const {
  const std::uint64_t size = count(run);
  if (size <= kLongestShown) return print_range(run, 0, size, &other);
  std::uint64_t first = 0;
  while (first < std::min(size, count(other)) && !differ(at(run, first), at(other, first))) ++first;
  const std::uint64_t begin = first < kLongestShown / 2 || !differ(run, other) ? 0 : first - 4;
  std::uint64_t end = std::min(size, begin + kLongestShown);
  // What both versions left alone at the end, such as the fill of a generous buffer, is of no interest.
  while (end > first + 1 && size == count(other) && !differ(at(run, end - 1), at(other, end - 1))) --end;
  const std::string shown = print_range(run, begin, end, &other) + (end < size ? "..." : "");
  return begin == 0 ? shown : fmt::format("from [{}]: {}", begin, shown);
}

std::optional<std::string> Elements::wide_literal(const Value& run, std::uint64_t begin, std::uint64_t end) const {
  static const std::map<std::string_view, std::string_view> kPrefixes{
      {"wchar_t", "L"}, {"char8_t", "u8"}, {"char16_t", "u"}, {"char32_t", "U"}};
  const auto prefix = kPrefixes.find(element_form_.name);
  if (prefix == kPrefixes.end() || most_ == 1) return std::nullopt;
  std::string text;
  for (bool follows_escape = false; begin < end; ++begin) {
    const std::uint64_t unit = at(run, begin).bits;
    follows_escape = unit < ' ' || unit > '~' || unit == '"' || unit == '\\' ||
                     (follows_escape && std::isxdigit(static_cast<int>(unit)) != 0);
    text += follows_escape ? fmt::format("\\x{:x}", unit) : std::string(1, static_cast<char>(unit));
  }
  return fmt::format("{}\"{}\"", prefix->second, text);
}

std::string Elements::print_range(const Value& run, std::uint64_t begin, std::uint64_t end, const Value* other) const {
  if (const auto wide = wide_literal(run, begin, end)) return *wide;
  const bool is_quoted = is_terminated_ || (element_form_.is_character() && most_ != 1);
  std::vector<std::string> parts;
  for (std::uint64_t index = begin, literal_from = begin; index < end;) {
    const Value item = at(run, index);
    std::uint64_t repeats = 1;
    while (index + repeats < end && at(run, index + repeats) == item) ++repeats;
    if (repeats < 16) repeats = 1;
    const std::string times = repeats > 1 ? fmt::format(" x {}", repeats) : "";
    if (!is_quoted) {
      const bool has_other = other != nullptr && index < count(*other);
      parts.push_back((has_other ? element().print_outcome(item, at(*other, index)) : element().print(item)) + times);
    } else if (repeats > 1) {
      if (literal_from < index) parts.push_back(c_literal(run.bytes.substr(literal_from, index - literal_from)));
      parts.push_back(c_literal(run.bytes.substr(index, 1)) + times);
      literal_from = index + repeats;
    } else if (index + 1 == end) {
      parts.push_back(c_literal(run.bytes.substr(literal_from, end - literal_from)));
    }
    index += repeats;
  }
  if (is_quoted) return parts.empty() ? "\"\"" : fmt::format("{}", fmt::join(parts, " + "));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

}  // namespace equiv::harness
