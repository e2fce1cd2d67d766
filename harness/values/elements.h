// A run of elements: the contents of an array, a string or a buffer. Integers are packed into Value::bytes, so that
// a fuzzer can treat them as bytes; anything else is a list of Values.
#pragma once

#include <cstdint>
#include <string>

#include "harness/values/domain.h"

namespace equiv::harness {

class Elements {
 public:
  // Of an Array, a Pointer or a Container.
  Elements(const Form& container, const Domains& domains) : Elements(container.run().value(), domains) {}

  const Form& element_form() const { return element_form_; }
  std::uint64_t count(const Value& run) const { return is_packed_ ? run.bytes.size() / width_ : run.items.size(); }
  // Whether what lies behind an element is named with its index.
  bool are_numbered() const { return longest_ > 1; }

  Value at(const Value& run, std::uint64_t index) const;
  void assign(Value& run, std::vector<Value> items) const;
  // Cuts it short, or pads it with the simplest element.
  void resize(Value& run, std::uint64_t length) const;
  // Gives it a length that is allowed.
  void repair(Value& run) const;

  Value simplest() const;
  bool accepts(const Value& run) const;
  void mutate(Value& run, MutationSource& entropy) const;
  void shrink(Value& run, const StillShows& still_shows) const;
  void store(const Value& run, std::byte* place, Memory& memory) const;
  void store_at(std::uint64_t index, const Value& item, std::byte* place, Memory& memory) const;
  void load(const std::byte* place, std::uint64_t count, Memory& memory, Value& run) const;

  std::string print(const Value& run) const;
  std::string print_outcome(const Value& run, const Value& other) const;
  std::string print_range(const Value& run, std::uint64_t begin, std::uint64_t end, const Value* other = nullptr) const;

 private:
  Elements(const domain::ElementSequence& run, const Domains& domains);

  const Domain& element() const { return domains_[element_id_]; }
  bool is_text() const { return is_terminated_ || (element_form_.is_character() && fewest_ != most_); }
  Value plainest() const { return is_text() ? Value{.bits = 'a'} : element().simplest(); }

  void put(Value& run, std::uint64_t index, Value item) const;
  void insert(Value& run, std::uint64_t index, std::uint64_t copies, const Value& item) const;
  void erase(Value& run, std::uint64_t index, std::uint64_t length) const;
  void aim(Value& run, const Comparison& goal, MutationSource& entropy) const;
  void mutate_element(Value& run, std::uint64_t index, MutationSource& entropy) const;
  void mutate_length(Value& run, MutationSource& entropy) const;
  void stretch(Value& run, MutationSource& entropy) const;
  void truncate(Value& run, const StillShows& still_shows) const;
  void mutate_bytes(std::string& bytes, MutationSource& entropy) const;
  std::optional<std::string> wide_literal(const Value& run, std::uint64_t begin, std::uint64_t end) const;

  const Domains& domains_;
  FormId element_id_;
  const Form& element_form_;
  bool is_packed_;
  bool is_terminated_;
  std::uint64_t width_;  // of a packed element
  std::uint64_t fewest_;
  std::uint64_t most_;     // that a mutation makes unasked
  std::uint64_t longest_;  // that is allowed
};

// An array, a pointer or a container. Each changes what it must of its elements' ways.
class RunDomain : public FormDomain {
 public:
  using FormDomain::FormDomain;

  Value simplest() const override { return elements_.simplest(); }
  bool accepts(const Value& value) const override { return value.state == State::Present && elements_.accepts(value); }
  void mutate(Value& value, MutationSource& entropy) const override { elements_.mutate(value, entropy); }
  void shrink(Value& value, const StillShows& still_shows) const override { elements_.shrink(value, still_shows); }

 protected:
  Elements elements_{form_, domains_};
};

// What a pointer to one element leads to.
Value only_element(const Value& pointer);

// What follows the elements of a buffer whose size is guessed, such as "then zeros".
std::string padding_of(const Form& pointer, const Form& element);

}  // namespace equiv::harness
