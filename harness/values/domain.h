// A Domain is the set of values that one Form allows, and all that can be done with them: make, mutate, shrink, lay
// out in either version's memory, read back, print. Each kind of value has a file of its own, so a new kind is one
// new file, and one make_domain() below.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/model/contract.h"
#include "harness/values/bits.h"
#include "harness/values/memory.h"
#include "harness/values/mutation_source.h"

namespace equiv::harness {

// Whether the input, as it now stands, still shows what it showed.
using StillShows = std::function<bool()>;

class Domain {
 public:
  virtual ~Domain() = default;

  virtual Value simplest() const { return {}; }
  virtual bool accepts(const Value& value) const { return value.state == State::Present; }
  virtual void mutate(Value& value, MutationSource& entropy) const = 0;
  // Changes `value` in place, and undoes each change after which the input no longer shows.
  virtual void shrink(Value& /*value*/, const StillShows& /*still_shows*/) const {}

  virtual void store(const Value& value, std::byte* place, Memory& memory) const = 0;
  virtual void load(const std::byte* /*place*/, Memory& /*memory*/, Value& value) const { value.reset(State::Unseen); }

  virtual std::string print(const Value& value) const = 0;
  // For a value in an outcome. Where it is too long to show whole, the part that differs from `other` is shown.
  virtual std::string print_outcome(const Value& value, const Value& /*other*/) const { return print(value); }
};

class CallbackDomain;

// The domains of all of a contract's forms. The contract must outlive it.
class Domains {
 public:
  explicit Domains(const Contract& contract);
  Domains(const Domains&) = delete;
  Domains& operator=(const Domains&) = delete;

  const Contract& contract() const { return contract_; }
  const Domain& operator[](FormId form) const { return *domains_[form]; }

  const CallbackDomain& callback(FormId form) const;

 private:
  const Contract& contract_;
  std::vector<std::unique_ptr<Domain>> domains_;
};

// The domain of one of the contract's forms, which can reach those of its parts.
class FormDomain : public Domain {
 public:
  FormDomain(FormId id, const Domains& domains) : id_(id), form_(domains.contract()[id]), domains_(domains) {}

 protected:
  const Contract& contract() const { return domains_.contract(); }

  FormId id_;
  const Form& form_;
  const Domains& domains_;
};

// `kind` is that of the form `id`.
std::unique_ptr<Domain> make_domain(const domain::Bool& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Integer& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Float& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Enum& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Retyped& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Record& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Array& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Pointer& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Container& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Tuple& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Variant& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Union& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Object& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Callback& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Interface& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Stream& kind, FormId id, const Domains& domains);
std::unique_ptr<Domain> make_domain(const domain::Variadic& kind, FormId id, const Domains& domains);

// Of a bit-field, say.
std::unique_ptr<Domain> integer_domain(const Form& form, unsigned width);
std::string print_double(const Value& value);

// Whether a container's parts are read as one run of bytes, rather than one by one.
bool lies_in_one_piece(const Form& container, const Form& element);

// The greatest number of elements anywhere in it.
std::uint64_t longest_run_in(const Value& value);

// The name by which a witness calls the object with that label.
std::string variable_for(std::uint64_t label);

// Puts `simpler` in the place of `current`, and keeps it if the input still shows.
template <class T>
bool try_instead(T& current, T simpler, const StillShows& still_shows) {
  if (current == simpler) return false;
  std::swap(current, simpler);
  if (still_shows()) return true;
  current = std::move(simpler);
  return false;
}

// Takes out each of the value's items that the input shows without.
void drop_items(Value& value, const StillShows& still_shows);

}  // namespace equiv::harness
