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

}  // namespace

std::uint64_t longest_run_in(const Value& value) {
  std::uint64_t longest = std::max(value.bytes.size(), value.items.size());
  for (const Value& item : value.items) longest = std::max(longest, longest_run_in(item));
  return longest;
}

Domains::Domains(const Contract& contract) : contract_(contract) {
  for (FormId id = 0; id < contract.forms.size(); ++id) domains_.push_back(ruled(make(id), contract[id], *this));
}

const CallbackDomain& Domains::callback(FormId form) const {
  return static_cast<const CallbackDomain&>(*domains_[form]);
}

std::unique_ptr<Domain> Domains::make(FormId id) const {
  const Form& form = contract_[id];
  switch (form.kind) {
    case Form::Kind::Hidden: break;
    case Form::Kind::Standard:
      if (form.family == Family::Union) return union_domain(form, *this);
      return form.family == Family::Interface ? interface_domain(id, *this) : standard_domain(id, *this);
    case Form::Kind::Variadic: return variadic_domain(form, *this);
    case Form::Kind::Object: return object_domain(form);
    case Form::Kind::Callback: return std::make_unique<CallbackDomain>(id, *this);
    case Form::Kind::Stream: return stream_domain(id, *this);
    case Form::Kind::Bool: return integer_domain(form, 1);
    case Form::Kind::Integer: return integer_domain(form, form.size.after * 8);
    case Form::Kind::Float: return floating_domain(form);
    case Form::Kind::Enum: return enumeration_domain(form);
    case Form::Kind::Retyped: return retyped_domain(form, *this);
    case Form::Kind::Record: return record_domain(form, *this);
    case Form::Kind::Array: return array_domain(form, *this);
    case Form::Kind::Pointer: return pointer_domain(id, *this);
  }
  return std::make_unique<HiddenDomain>();
}

}  // namespace equiv::harness
