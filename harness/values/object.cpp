// An object as an argument is the label of an earlier step; the sequence chooses which. As a result it is only null
// or not, and what later calls make of it.
#include <cstring>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

class ObjectDomain final : public FormDomain {
 public:
  using FormDomain::FormDomain;

  bool accepts(const Value& value) const override {
    return value.state == State::Absent ? form_.is_nullable()
                                        : value.state == State::Present && value.bits <= kLastLabel;
  }

  // With no label, it gets another when the sequence is mended.
  void mutate(Value& value, MutationSource& entropy) const override {
    if (!entropy.goal) value = {.state = form_.is_nullable() && entropy.one_in(8) ? State::Absent : State::Present};
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    std::byte* address = value.state == State::Present ? memory.take_object(form_, value.bits) : nullptr;
    if (!form_.is_by_value()[memory.side]) return store_pointer(address, place);
    if (address != nullptr) std::memcpy(place, address, form_.size[memory.side]);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    const bool is_here = form_.is_by_value()[memory.side];
    if (!is_here) memory.require_initialised(place, sizeof(void*));
    const auto* address = is_here ? place : load_pointer(place);
    value = {.state = address != nullptr ? State::Unseen : State::Absent};
    if (address != nullptr && !form_.is_input) memory.offer_object(form_, address);
  }

  std::string print(const Value& value) const override {
    return value.state == State::Present ? variable_for(value.bits) : print_outcome(value, value);
  }
  std::string print_outcome(const Value& value, const Value&) const override {
    return value.state == State::Absent ? "NULL" : "an object";
  }
};

}  // namespace

std::string variable_for(std::uint64_t label) {
  constexpr std::uint64_t kLetters = 26;
  return label >= 1 && label <= kLetters ? std::string(1, static_cast<char>('a' + label - 1))
                                         : "object" + std::to_string(label);
}

std::unique_ptr<Domain> make_domain(const domain::Object&, FormId id, const Domains& domains) {
  return std::make_unique<ObjectDomain>(id, domains);
}

}  // namespace equiv::harness
