// A union of plain data. It is set through any one member, with zeros beyond that. Nothing tells which member a
// function has set, so what is read back is the narrowest, whose bytes every member covers.
#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

class UnionDomain final : public FormDomain {
 public:
  UnionDomain(FormId id, const Domains& domains) : FormDomain(id, domains) {
    // Read as a float, all NaNs are alike.
    const auto rank = [&](const domain::Member& member) {
      const Contract& contract = domains.contract();
      const auto is_float = [&](FormId part) { return contract[part].is<domain::Float>(); };
      return std::pair(contract[member.form].size.after,
                       std::ranges::none_of(contract.parts_of(member.form), is_float));
    };
    narrowest_ = std::ranges::min_element(form_.members(), {}, rank) - form_.members().begin();
  }

  Value simplest() const override { return simplest_of(0); }

  bool accepts(const Value& value) const override {
    return value.state == State::Present && value.bits < form_.members().size() && value.items.size() == 1 &&
           member(value.bits).accepts(value.items.front());
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    if (!entropy.goal && entropy.one_in(4)) value = simplest_of(entropy.below(form_.members().size()));
    member(value.bits).mutate(value.items.front(), entropy);
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    if (!try_instead(value, simplest(), still_shows)) member(value.bits).shrink(value.items.front(), still_shows);
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    std::memset(place, 0, form_.size[memory.side]);
    member(value.bits).store(value.items.front(), place, memory);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    value.reset(State::Present);
    value.bits = narrowest_;
    value.items.resize(1);
    member(narrowest_).load(place, memory, value.items.front());
  }

  std::string print(const Value& value) const override {
    return designated(value, member(value.bits).print(value.items.front()));
  }

  std::string print_outcome(const Value& value, const Value& other) const override {
    return designated(value, member(value.bits).print_outcome(value.items.front(), other.items.front()));
  }

 private:
  const Domain& member(std::size_t index) const { return domains_[form_.members()[index].form]; }
  Value simplest_of(std::uint64_t index) const { return {.bits = index, .items = {member(index).simplest()}}; }
  std::string designated(const Value& value, const std::string& text) const {
    return fmt::format("{{.{} = {}}}", form_.members()[value.bits].name, text);
  }

  std::size_t narrowest_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Union&, FormId id, const Domains& domains) {
  return std::make_unique<UnionDomain>(id, domains);
}

}  // namespace equiv::harness
