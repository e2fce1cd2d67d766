// A pointer to an object of a class that the driver derives from an abstract one. Its value is a record of callbacks,
// one for each pure method.
#include "harness/values/record.h"

namespace equiv::harness {
namespace {

class InterfaceDomain final : public FormDomain {
 public:
  using FormDomain::FormDomain;

  Value simplest() const override { return methods_.simplest(); }
  bool accepts(const Value& value) const override {
    return value.state == State::Absent ? form_.is_nullable() : methods_.accepts(value);
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    if (value.state != State::Present) value = simplest();
    methods_.mutate(value, entropy);
    if (form_.is_nullable() && entropy.one_in(16)) value = {.state = State::Absent};
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    if (!try_instead(value, simplest(), still_shows) && value.state == State::Present)
      methods_.shrink(value, still_shows);
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    if (value.state != State::Present) return store_pointer(nullptr, place);
    std::byte* table = memory.scratch(form_.members().size() * sizeof(void*));
    methods_.store(value, table, memory);
    memory.build(id_, place, table, form_.members().size());
  }

  std::string print(const Value& value) const override {
    return value.state == State::Present ? "<a " + form_.name + " with " + methods_.print(value) + '>' : "NULL";
  }
  std::string print_outcome(const Value&, const Value&) const override { return "an object"; }

 private:
  RecordDomain methods_{form_, domains_};
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Interface&, FormId id, const Domains& domains) {
  return std::make_unique<InterfaceDomain>(id, domains);
}

}  // namespace equiv::harness
