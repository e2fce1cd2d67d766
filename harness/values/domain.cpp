#include "harness/values/domain.h"

#include <algorithm>

#include "harness/values/callback.h"
#include "harness/values/ruled.h"

namespace equiv::harness {
namespace {

class HiddenDomain final : public Domain {
 public:
  bool accepts(const Value&) const override { return true; }
  void mutate(Value&, Entropy&) const override {}
  void shrink(Value&, const StillShows&) const override {}
  void store(const Value&, std::byte*, Memory&) const override {}
  void load(const std::byte*, Memory&, Value& value) const override { value.reset(Value::State::Unseen); }
  std::string print(const Value&) const override { return "NULL"; }
};

std::unique_ptr<Domain> make_domain(const domain::Hidden&, FormId, const Domains&) {
  return std::make_unique<HiddenDomain>();
}

}  // namespace

std::uint64_t longest_run_in(const Value& value) {
  std::uint64_t longest = std::max(value.bytes.size(), value.items.size());
  for (const Value& item : value.items) longest = std::max(longest, longest_run_in(item));
  return longest;
}

Domains::Domains(const Contract& contract) : contract_(contract) {
  for (FormId id = 0; id < contract.forms.size(); ++id) {
    const auto make = [&](const auto& kind) { return make_domain(kind, id, *this); };
    domains_.push_back(ruled(std::visit(make, contract[id].kind), contract[id], *this));
  }
}

const CallbackDomain& Domains::callback(FormId form) const {
  return static_cast<const CallbackDomain&>(*domains_[form]);
}

}  // namespace equiv::harness
