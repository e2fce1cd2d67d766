// Arrays, and pointers to one object, a string or a buffer.
#include <algorithm>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

constexpr unsigned char kOutputFill = 0xa5;
constexpr std::size_t kDeepestPath = 100;
constexpr std::uint64_t kMostRecords = 4096;

// Any bits make a valid number, but not a valid bool, enum or pointer.
bool is_filled(const Form& pointer, const Form& element) {
  return pointer.is_writable() && (element.is<domain::Integer, domain::Float>());
}

class ArrayDomain final : public RunDomain {
 public:
  using RunDomain::RunDomain;

  bool accepts(const Value& value) const override { return RunDomain::accepts(value) && has_terminator(value); }

  void mutate(Value& value, MutationSource& entropy) const override {
    elements_.mutate(value, entropy);
    if (!has_terminator(value)) value.bytes.back() = '\0';
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    elements_.store(value, place, memory);
  }
  void load(const std::byte* place, Memory& memory, Value& value) const override {
    elements_.load(place, form_.as<domain::Array>().count, memory, value);
  }
  std::string print(const Value& value) const override { return elements_.print(value); }
  std::string print_outcome(const Value& value, const Value& other) const override {
    return value.state == State::Unseen ? "(partly set)" : elements_.print_outcome(value, other);
  }

 private:
  // Callers keep a string in a char array, and so there is one in every input.
  bool has_terminator(const Value& value) const {
    return !elements_.element_form().is_character() || value.bytes.empty() ||
           value.bytes.find('\0') != std::string::npos;
  }
};

class PointerDomain final : public RunDomain {
 public:
  using RunDomain::RunDomain;

  Value simplest() const override {
    if (is_context()) return {};
    return is_always_null() ? Value{.state = State::Absent} : elements_.simplest();
  }

  bool accepts(const Value& value) const override {
    if (value.state == State::Absent) return kind_.is_nullable || is_always_null();
    return value.state == State::Present && !is_always_null() && (is_context() || elements_.accepts(value));
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    if (is_always_null()) return;
    if (value.state != State::Present) value = simplest();
    if (!is_context()) elements_.mutate(value, entropy);
    if (kind_.is_nullable && entropy.one_in(24)) value = {.state = State::Absent};
  }

  // A real pointer makes a more persuasive witness than a null one.
  void shrink(Value& value, const StillShows& still_shows) const override {
    if (!try_instead(value, simplest(), still_shows) && value.state == State::Present)
      elements_.shrink(value, still_shows);
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    // A container cannot be copied by its bytes. Its block is still made, so that both versions have the same ones.
    if (kind_.is_by_value[memory.side] && kind_.is_spent) {
      memory.allocate({memory.block_name(), id_});
      return elements_.store(value, place, memory);
    }
    std::byte* address = value.state == State::Present ? lay_out(value, memory) : nullptr;
    const void* passed = kind_.is_by_value[memory.side] ? static_cast<const void*>(address) : &address;
    std::memcpy(place, passed, form_.size[memory.side]);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    memory.require_initialised(place, sizeof(void*));
    const auto* address = load_pointer(place);
    value.reset(address == nullptr ? State::Absent : State::Unseen);
    if (address == nullptr) return;
    const Region region = memory.locate(address);
    if (region.block != nullptr) {
      value.state = State::Alias;
      value.bytes = region.block->name;
      value.bits =
          (address - region.block->address) * region.block->count / std::max<std::uint64_t>(region.block->size, 1);
    } else if (kind_.extent == PointerExtent::Sized) {
      load_array(address, region.readable, memory, value);
    } else if (is_string()) {
      load_string(address, memory.initialised(address, region.readable), value);
      if (kind_.count != 0 && kind_.extent == PointerExtent::String && memory.stated_length)
        value.bytes.resize(std::min<std::uint64_t>(value.bytes.size(), *memory.stated_length));
    } else if (kind_.extent == PointerExtent::One &&
               region.readable >= std::max<std::uint64_t>(elements_.element_form().size[memory.side], 1)) {
      load_one(address, memory, value);
    }
  }

  std::string print(const Value& value) const override {
    if (value.state != State::Present) return "NULL";
    if (is_context()) return "<any context>";
    if (kind_.extent == PointerExtent::One)
      return (kind_.is_by_value.same() && !is_transparent() ? "&" : "") +
             domains_[kind_.element].print(only_element(value));
    if (kind_.is_terminated && !is_packed(elements_.element_form())) return elements_.print(value) + " (then NULL)";
    if (kind_.extent != PointerExtent::Guessed) return elements_.print(value);
    // To code that only passes a string on, nothing lies beyond its terminator.
    if (kind_.is_terminated && !kind_.is_extent_guessed && (!kind_.is_writable || form_.is_input))
      return elements_.print(value);
    return fmt::format("{} ({})", elements_.print(value), padding_of(form_, elements_.element_form()));
  }

  std::string print_outcome(const Value& value, const Value& other) const override {
    switch (value.state) {
      case State::Absent: return "NULL";
      case State::Unseen: return "a non-null pointer";
      case State::Alias: return value.bits == 0 ? value.bytes : fmt::format("{} + {}", value.bytes, value.bits);
      case State::Near:
      case State::Present: break;
    }
    const Value& counterpart = other.state == State::Present ? other : value;
    if (kind_.extent != PointerExtent::One) return elements_.print_outcome(value, counterpart);
    return (is_transparent() ? "" : "&") +
           domains_[kind_.element].print_outcome(only_element(value), only_element(counterpart));
  }

 private:
  // A pointer that is only passed on, and leads to nothing.
  bool is_context() const { return kind_.extent == PointerExtent::Handle && form_.is_input; }
  bool is_always_null() const {
    return kind_.is_output_only || (kind_.extent == PointerExtent::Handle && !is_context());
  }
  // One that lies behind another pointer may have been set to a new string.
  bool is_string() const {
    return is_packed(elements_.element_form()) &&
           (kind_.extent == PointerExtent::String ||
            (kind_.is_terminated && form_.is_input && kind_.extent == PointerExtent::Guessed));
  }
  // A reference to a container is written as the container is.
  bool is_transparent() const {
    const Form& element = elements_.element_form();
    return form_.name.ends_with('&') && (element.is_standard() || element.is<domain::Callback>() || !kind_.is_writable);
  }

  std::byte* lay_out(const Value& value, Memory& memory) const {
    if (is_context()) return memory.allocate({.name = memory.block_name(), .pointer = id_, .is_guessed = true});
    const Form& element = elements_.element_form();
    const std::uint64_t width = element.size[memory.side];
    const std::uint64_t given = elements_.count(value);
    // A negative length often means that there is a terminator to look for.
    const bool is_size_unstated = std::exchange(memory.is_size_unstated, false);
    const bool is_guessed = kind_.extent == PointerExtent::Guessed || is_size_unstated;
    const bool is_terminated = kind_.is_terminated || is_size_unstated;
    const std::uint64_t spare = is_packed(element) ? 256 + 4 * memory.longest_run
                                                   : (element.is<domain::Pointer>() ? 8 : 16 + 2 * memory.longest_run);
    const std::uint64_t count = given + (is_guessed ? spare : 0) + (is_terminated ? 1 : 0);
    std::byte* address = memory.allocate({memory.block_name(), id_, count, count * width, is_guessed});

    // A packed run is about to be overwritten whole; in a record, padding and hidden fields start as zero.
    const std::uint64_t kept = is_packed(element) ? given * width : 0;
    if (kept < count * width)
      std::memset(address + kept, is_filled(form_, element) ? kOutputFill : 0, count * width - kept);
    elements_.store(value, address, memory);
    if (is_terminated) std::memset(address + given * width, 0, width);
    if (is_guessed && !element.is<domain::Integer, domain::Float>()) {
      const Value filler = domains_[kind_.element].simplest();
      for (std::uint64_t i = given; i < count; ++i) elements_.store_at(i, filler, address, memory);
    }
    return address;
  }

  // Without a terminator it is no string but a buffer, whose length is unknown.
  static void load_string(const std::byte* address, std::uint64_t readable, Value& value) {
    const auto* text = reinterpret_cast<const char*>(address);
    const std::size_t length = strnlen(text, readable);
    if (length == readable) return;
    value.state = State::Present;
    value.bytes.assign(text, length);
    value.items.clear();
  }

  void load_array(const std::byte* address, std::uint64_t readable, Memory& memory, Value& value) const {
    const std::uint64_t width = elements_.element_form().size[memory.side];
    std::uint64_t count = 0;
    if (kind_.count == 0) {
      while (count < readable / width && load_bits(address + count * width, width) != 0) ++count;
      if (count == readable / width || memory.initialised(address, readable) <= count * width) return;
    } else {
      count = memory.stated_length.value_or(~0ULL);
      if (count > readable / width || (memory.is_length_exact && count * width != readable)) return;
    }
    elements_.load(address, count, memory, value);
  }

  void load_one(const std::byte* address, Memory& memory, Value& value) const {
    if (const auto again = std::ranges::find(memory.path, address); again != memory.path.end()) {
      value.state = State::Alias;
      value.bytes = fmt::format("(the record {} up)", memory.path.end() - again);
    } else if (memory.path.size() < kDeepestPath && ++memory.records_followed < kMostRecords) {
      memory.path.push_back(address);
      elements_.load(address, 1, memory, value);
      memory.path.pop_back();
    }
  }

  const domain::Pointer& kind_ = form_.as<domain::Pointer>();
};

}  // namespace

std::string padding_of(const Form& pointer, const Form& element) {
  if (element.is<domain::Pointer>()) return "then more";
  if (!is_filled(pointer, element)) return "then zeros";
  const std::string fill = fmt::format("bytes of {:#x}", kOutputFill);
  return pointer.as<domain::Pointer>().is_terminated ? "with room to spare, in " + fill : "then " + fill;
}

std::unique_ptr<Domain> make_domain(const domain::Array&, FormId id, const Domains& domains) {
  return std::make_unique<ArrayDomain>(id, domains);
}

std::unique_ptr<Domain> make_domain(const domain::Pointer&, FormId id, const Domains& domains) {
  return std::make_unique<PointerDomain>(id, domains);
}

}  // namespace equiv::harness
