#include "harness/values/domain.h"

#include <algorithm>

#include "harness/values/callback.h"
#include "harness/values/user_rules.h"

namespace equiv::harness {
namespace {

class HiddenDomain final : public Domain {
 public:
  bool accepts(const Value&) const override { return true; }
  void mutate(Value&, MutationSource&) const override {}
  void store(const Value&, std::byte*, Memory&) const override {}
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

void drop_items(Value& value, const StillShows& still_shows) {
  for (std::size_t i = value.items.size(); i-- > 0;) {
    Value fewer = value;
    fewer.items.erase(fewer.items.begin() + i);
    try_instead(value, std::move(fewer), still_shows);
  }
}

Domains::Domains(const Contract& contract) : contract_(contract) {
  for (FormId id = 0; id < contract.forms.size(); ++id) {
    const auto make = [&](const auto& kind) { return make_domain(kind, id, *this); };
    domains_.push_back(ruled(std::visit(make, contract[id].kind), id, *this));
  }
}

const CallbackDomain& Domains::callback(FormId form) const {
  return static_cast<const CallbackDomain&>(*domains_[form]);
}

}  // namespace equiv::harness
