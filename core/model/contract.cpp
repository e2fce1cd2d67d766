#include "core/model/contract.h"

#include <algorithm>
#include <deque>
#include <map>

namespace equiv {
namespace {

template <class SomeForm, class Visit>
void for_each_link(SomeForm& form, const Visit& visit) {
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.members; }) {
          for (auto& member : kind.members) visit(member.form);
        }
        if constexpr (requires { kind.element; }) visit(kind.element);
        if constexpr (requires { kind.types; }) {
          for (const Side side : kSides) visit(kind.types[side]);
        }
      },
      form.kind);
}

}  // namespace

const Form& Contract::type_in(const Form& form, Side side) const {
  return form.is<domain::Retyped>() ? forms.at(form.as<domain::Retyped>().types[side]) : form;
}

std::optional<Both<std::uint64_t>> Contract::base_offset(ClassId derived, ClassId base) const {
  if (derived == base) return Both<std::uint64_t>();
  const std::vector<Class::Base>& bases = classes[derived].bases;
  const auto found = std::ranges::find(bases, base, &Class::Base::id);
  return found != bases.end() ? std::optional(found->offset) : std::nullopt;
}

std::vector<FormId> Contract::parts_of(FormId form) const {
  std::vector<FormId> parts{form};
  for (std::size_t next = 0; next < parts.size(); ++next) {
    for_each_link(forms[parts[next]], [&](FormId part) {
      if (std::ranges::count(parts, part) == 0) parts.push_back(part);
    });
  }
  return parts;
}

Contract without_unused_forms(Contract contract) {
  std::deque<Form> kept;
  std::map<FormId, FormId> numbers;
  const auto renumber = [&](FormId& id) {
    const auto [entry, is_new] = numbers.try_emplace(id, numbers.size());
    if (is_new) kept.push_back(std::move(contract.forms[id]));
    id = entry->second;
  };
  renumber(contract.arguments);
  renumber(contract.result);
  for (Contract::Global& global : contract.globals) renumber(global.form);
  for (Contract::Stub& stub : contract.stubs) renumber(stub.form);
  for (FormId& thrown : contract.thrown) renumber(thrown);
  for (Operation& operation : contract.operations) {
    renumber(operation.arguments);
    renumber(operation.result);
  }
  for (std::size_t next = 0; next < numbers.size(); ++next) for_each_link(kept[next], renumber);
  contract.forms.assign(std::make_move_iterator(kept.begin()), std::make_move_iterator(kept.end()));
  return contract;
}

Contract with_doubtful_inputs(Contract contract) {
  for (Form& form : contract.forms) {
    if (auto* retyped = form.get_if<domain::Retyped>()) retyped->is_restricted = false;
    if (auto* enumeration = form.get_if<domain::Enum>();
        enumeration != nullptr && enumeration->unnamed_values == Likelihood::Doubtful)
      enumeration->unnamed_values = Likelihood::Likely;
    if (!form.is<domain::Record>()) continue;
    for (domain::Member& member : form.as<domain::Record>().members)
      member.may_be_negative |= member.role == domain::Member::Role::Length;
  }
  return contract;
}

Objects objects_of(const Contract& contract, const Operation& operation) {
  Objects objects;
  for (const FormId id : contract.parts_of(operation.arguments)) {
    const Form& form = contract[id];
    const auto* object = form.get_if<domain::Object>();
    if (object == nullptr || !form.is_input) continue;
    if (form.is_made_by_call()) {
      if (!objects.made) objects.made = object->class_id;
      continue;
    }
    objects.taken.push_back(object->class_id);
    if (!object->is_nullable) objects.needed.push_back(object->class_id);
  }
  for (const FormId id : contract.parts_of(operation.result)) {
    if (contract[id].is<domain::Object>() && !objects.made) objects.made = contract[id].as<domain::Object>().class_id;
  }
  return objects;
}

bool is_plain(const Contract& contract) {
  return std::ranges::all_of(std::array{contract.arguments, contract.result}, [&](FormId root) {
    return std::ranges::all_of(contract.parts_of(root), [&](FormId id) {
      const Form& form = contract[id];
      return form.is_c_data() && !or_default(form.get_if<domain::Pointer>()).is_spent && !form.is_input;
    });
  });
}

std::vector<std::string> rules_in(const Contract& contract, bool only_of_proofs) {
  std::vector<std::string> rules;
  for (const Form& form : contract.forms) {
    for (const auto& [text, binds_proofs] : form.rules.citations) {
      if ((binds_proofs || !only_of_proofs) && std::ranges::count(rules, text) == 0) rules.push_back(text);
    }
  }
  return rules;
}

std::vector<std::uint64_t> frame_offsets(const Function& function, const ShapeTable& shapes) {
  std::vector<std::uint64_t> offsets{0};
  for (const Parameter& parameter : function.parameters) {
    offsets.push_back((offsets.back() + shapes.at(parameter.shape).size + kFrameAlignment - 1) / kFrameAlignment *
                      kFrameAlignment);
  }
  if (function.is_variadic) offsets.push_back(offsets.back() + 2 * kVariadicSlots * sizeof(double));
  return offsets;
}

}  // namespace equiv
