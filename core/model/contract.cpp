#include "core/model/contract.h"

#include <algorithm>

namespace equiv {

std::optional<Both<std::uint64_t>> Contract::base_offset(ClassId derived, ClassId base) const {
  if (derived == base) return Both<std::uint64_t>();
  const std::vector<Class::Base>& bases = classes[derived].bases;
  const auto found = std::ranges::find(bases, base, &Class::Base::id);
  return found != bases.end() ? std::optional(found->offset) : std::nullopt;
}

std::vector<FormId> Contract::parts_of(FormId form) const {
  std::vector<FormId> parts{form};
  const auto add = [&](FormId part) {
    if (std::ranges::count(parts, part) == 0) parts.push_back(part);
  };
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const Form& whole = forms[parts[next]];
    for (const Form::Member& member : whole.members) add(member.form);
    const bool is_run = whole.kind == Form::Kind::Array || whole.kind == Form::Kind::Pointer ||
                        (whole.kind == Form::Kind::Standard && whole.members.empty());
    if (is_run || whole.kind == Form::Kind::Callback) add(whole.element);
  }
  return parts;
}

bool is_plain(const Contract& contract) {
  return std::ranges::all_of(std::array{contract.arguments, contract.result}, [&](FormId root) {
    return std::ranges::all_of(contract.parts_of(root), [&](FormId id) {
      const Form& form = contract[id];
      return form.kind <= Form::Kind::Retyped && !form.is_spent && !form.is_input;
    });
  });
}

bool is_packed(const Form& element) { return element.kind == Form::Kind::Integer; }

std::vector<std::uint64_t> frame_offsets(const Function& function, const ShapeTable& shapes) {
  constexpr std::uint64_t kAlignment = 16;
  std::vector<std::uint64_t> offsets{0};
  for (const Parameter& parameter : function.parameters) {
    offsets.push_back((offsets.back() + shapes.at(parameter.shape).size + kAlignment - 1) / kAlignment * kAlignment);
  }
  return offsets;
}

}  // namespace equiv
