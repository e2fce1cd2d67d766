// The forms of the code that a caller supplies: callbacks, stubs, allocators, and classes derived from an interface.
#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/contract/facts.h"
#include "core/contract/forms.h"
#include "core/contract/retyping.h"
#include "core/model/layout.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

using CallbackPurpose = domain::CallbackPurpose;

bool is_container(const Type& type) { return type->is<layout::Container, layout::Tuple, layout::Variant>(); }

bool is_block(const Type& type) { return is_byte_pointer(type) && !type->points_to_const(); }

// It takes both the name and the shape of malloc, calloc, realloc or free. A context may come first.
CallbackPurpose service_of(const std::string& path, const std::vector<Type>& signature) {
  const std::vector<std::string> words = words_of(path.substr(path.find_last_of(".:") + 1));
  const auto is_named = [&](std::string_view endings) {
    return std::ranges::any_of(split(endings, ' '), [&](std::string_view ending) {
      return std::ranges::any_of(words, [&](const std::string& word) { return word.ends_with(ending); });
    });
  };
  const auto is_pointer = [](const Type& type) { return type->is<layout::Pointer>(); };
  const auto is_size = [](const Type& type) { return type->is<layout::Integer>() && type->size >= sizeof(int); };
  const std::span parameters = std::span(signature).subspan(1);
  const std::size_t pointers = std::ranges::find_if_not(parameters, is_pointer) - parameters.begin();
  const std::size_t sizes = parameters.size() - pointers;
  if (pointers > 2 || !std::ranges::all_of(parameters.subspan(pointers), is_size)) return CallbackPurpose::None;

  const bool takes_block = pointers > 0 && is_block(parameters[pointers - 1]);
  if (signature.front()->is<layout::Void>()) {
    const bool frees = takes_block && sizes <= 1 && is_named("free dealloc deallocate release delete dispose destroy");
    return frees ? CallbackPurpose::Frees : CallbackPurpose::None;
  }
  if (!is_block(signature.front())) return CallbackPurpose::None;
  if (is_named("realloc reallocate resize"))
    return takes_block && sizes == 1 ? CallbackPurpose::Resizes : CallbackPurpose::None;
  if (pointers > 1 || sizes == 0 || sizes > 2 || !is_named("alloc allocate allocator")) return CallbackPurpose::None;
  // Any other may well promise zeros.
  return is_named("malloc") ? CallbackPurpose::Allocates : CallbackPurpose::AllocatesZeroed;
}

// It takes two things of one type, and perhaps a context before or after them. Returns the position of the first.
std::optional<std::size_t> compared_pair(const std::vector<Type>& signature) {
  const Type& result = signature.front();
  if ((!result->is<layout::Bool, layout::Integer>()) || signature.size() > 4) return std::nullopt;
  for (std::size_t first = 1; first + 1 < signature.size(); ++first) {
    const bool has_only_context = signature.size() == 3 || signature[first == 1 ? 3 : 1]->is<layout::Pointer>();
    if (signature[first].id == signature[first + 1].id && has_only_context) return first;
  }
  return std::nullopt;
}

// `names` are the callback's own and its typedef's; `user` is that of the function that takes it.
CallbackPurpose comparison_of(const std::string& names, const std::string& user, const std::vector<Type>& signature) {
  const std::optional<std::size_t> first = compared_pair(signature);
  if (!first) return CallbackPurpose::None;
  // Between two numbers, a name such as set_compare or place_order is no comparator's.
  const auto acts = [](const std::string& word) {
    return !word.ends_with("cmp") &&
           !is_listed(word,
                      "eq equal* equiv* same less* lt greater gt before precede* cmp* comp compar* order* is than "
                      "by key int item fn func* cb callback t type");
  };
  const bool may_be_named = signature[*first]->is<layout::Pointer>() ||
                            std::ranges::none_of(words_of(names.substr(names.rfind(' ') + 1)), acts);
  const auto is_named = [&](std::string_view list) { return may_be_named && has_word(names, list); };
  if (is_named("eq equal* equiv* same")) return CallbackPurpose::Equates;
  if (is_named("less* lt greater gt before precede*")) return CallbackPurpose::Precedes;
  const auto ends_in_cmp = [](const std::string& word) { return word.ends_with("cmp"); };
  if (!is_named("cmp* comp compar* order ordering collat*") && std::ranges::none_of(words_of(names), ends_in_cmp) &&
      !has_word(user, "sort qsort bsearch"))
    return CallbackPurpose::None;
  return signature.front()->is_signed() ? CallbackPurpose::Compares : CallbackPurpose::Precedes;
}

}  // namespace

std::optional<FormId> FormBuilder::implementation(const Both<Type>& interface) try {
  const std::vector<layout::Method>& was = or_default(interface.before->get_if<layout::Object>()).pure_methods;
  const std::vector<layout::Method>& is = or_default(interface.after->get_if<layout::Object>()).pure_methods;
  if (!promotions_.interfaces.contains(interface.after->name) ||
      !std::ranges::equal(was, is, {}, &layout::Method::name, &layout::Method::name))
    return std::nullopt;
  domain::Interface methods{.spellings = spellings_of({{interface.before}, {interface.after}})};
  for (std::size_t i = 0; i < is.size(); ++i) {
    const Both<Type> function{interface.before.part(was[i].shape), interface.after.part(is[i].shape)};
    const auto signature = parts_of(function);
    if (function.after->as<layout::Function>().is_variadic || signature.before.size() != signature.after.size())
      return std::nullopt;
    Form method = callback(signature, {.what = is[i].name});
    method.size = kPointerSize;
    const std::uint64_t offset = i * sizeof(void*) * 8;
    methods.members.push_back({.name = is[i].name, .form = add(std::move(method)), .bit_offset = {offset, offset}});
    methods.spellings.before.push_back(was[i].qualifiers);
    methods.spellings.after.push_back(is[i].qualifiers);
  }
  return add({.kind = std::move(methods), .name = interface.after->name, .size = kPointerSize, .is_input = true});
} catch (const ObstacleError&) {
  return std::nullopt;
}

FormId FormBuilder::callback_pointer(const ParameterOrField& slot, const Place& place) {
  const Both<Type> function = elements_of(slot.type);
  if (!function.before->is<layout::Function>() || function.before->parts().size() != function.after->parts().size())
    refuse_change(slot.type, place.what);
  const bool is_optional = slot.use.before.has(Use::NullTested) && slot.use.after.has(Use::NullTested);
  try {
    if (function.after->as<layout::Function>().is_variadic) refuse_type(place.what, slot.type.after);
    Form form = callback(parts_of(function), place);
    form.name = slot.type.after->name;
    form.size = sizes_of(slot.type);
    form.set_nullable(slot.either(Use::NullTested) && !slot.use.before.has(Use::DeclaredNonNull));
    return add(std::move(form));
  } catch (const ObstacleError&) {
    if (!is_optional) throw;
  }
  // Callers may do without it.
  return unexamined(sizes_of(slot.type));
}

FormId FormBuilder::stub(const Both<const Import*>& import) {
  const Function& function = import.after->function;
  const auto signature = for_both([&](Side side) {
    std::vector<Type> types{{import[side]->shapes, import[side]->function.result}};
    for (const Parameter& parameter : import[side]->function.parameters)
      types.push_back({import[side]->shapes, parameter.shape});
    return types;
  });
  // Of a variadic function, only the named arguments are recorded.
  if (function.role != Function::Role::Ordinary || signature.before.size() != signature.after.size())
    throw ObstacleError(Reason::UnsupportedFunction, "it is declared as " + function.signature);
  Form form = callback(signature, {.what = function.name, .comments = import.before->function.comments});
  form.name = function.name;
  form.as<domain::Callback>().never_returns = function.never_returns;
  return add(std::move(form));
}

Form FormBuilder::callback(const Both<std::vector<Type>>& signature, const Place& place) {
  domain::Callback function{.spellings = spellings_of(signature)};
  domain::Record answer{.members = {{.name = "result"}}};
  std::string names = place.what.substr(place.what.find_last_of(".:") + 1);
  for (const Comment& comment : place.comments) names += comment.alias.empty() ? "" : ' ' + comment.alias;
  const auto service = for_both([&](Side side) {
    const CallbackPurpose comparison = comparison_of(names, subjects_.before.function.callee, signature[side]);
    return comparison != CallbackPurpose::None ? comparison : service_of(place.what, signature[side]);
  });
  if (service.same()) function.service = service.after;
  for (std::size_t position = 1; position < signature.after.size(); ++position) {
    const Both<Type> type = part_at(signature, position);
    if (function.is_comparator()) {
      function.members.push_back(
          {.form = position - *compared_pair(signature.after) < 2 ? compared(type, place) : hidden()});
    } else if (function.allocates()) {
      function.members.push_back({.form = type.after->is_number() ? value(type, place) : hidden()});
    } else {
      add_callback_parameter(signature, position, place, function, answer);
    }
  }

  const Both<Type> result = part_at(signature, 0);
  const bool fills_buffer =
      std::ranges::any_of(answer.members, [](const domain::Member& member) { return member.role == Role::Length; });
  if (fills_buffer && (result.after->is<layout::Integer>() || is_byte_pointer(result.after))) {
    // It is the number of bytes, or else the buffer.
    answer.members[0].role = result.after->is<layout::Integer>() ? Role::Length : Role::End;
    // An integer may be a status rather than a count, so there is the choice of returning 0 with the data.
    answer.members[0].form = result.after->is<layout::Integer>()
                                 ? add({.kind = domain::Bool(), .size = sizes_of(result)})
                                 : hidden(sizes_of(result));
  } else {
    answer.members[0].form =
        function.allocates() ? hidden() : callback_result(result, {.what = "what " + place.what + " returns"});
  }
  function.element = add({.kind = std::move(answer)});
  Form form{.kind = function, .is_input = true};
  if (!form.is_comparator()) form.facts = facts_of_callback(place.what, signature.before, place.comments);
  if (form.is_comparator() && function.service != CallbackPurpose::Equates) {
    const InputFact::Operand itself{.kind = InputFact::Operand::Kind::Result, .name = place.what};
    form.facts.push_back({InputFact::Claim::Total, {itself}, InputFact::Source::Name, place.what});
  }
  return form;
}

// What a comparator sees of one of its two arguments: a value, bytes behind a `void *`, which object it is, or nothing.
FormId FormBuilder::compared(Both<Type> type, const Place& place) {
  if (type.before->is_reference() && type.after->is_reference()) type = elements_of(type);
  const bool is_pointer = are_both<layout::Pointer>(type);
  const Both<Type> target = is_pointer ? elements_of(type) : type;
  const Place seen{.what = "what " + place.what + " compares", .is_input = false};
  domain::Pointer pointer;
  if (is_object(target.after) ||
      (target.after->is_opaque() && !is_container(target.after) && !target.after->is<layout::Stream>())) {
    if (!is_pointer) return add({.kind = domain::Record()});
    pointer.extent = PointerExtent::Handle;
  } else if (target.after->is<layout::Void>()) {
    pointer.extent = PointerExtent::Guessed;
  } else if (!is_pointer || target.after->is_character()) {
    return value(type, seen);
  }
  pointer.element = pointer.extent == PointerExtent::One ? value(target, seen) : hidden();
  return add(pointer, type);
}

// Nothing says whether a pointer may be null, or how much lies behind it. So it is not null, and has room to spare.
FormId FormBuilder::callback_result(const Both<Type>& type, const Place& place) {
  if (!are_both<layout::Pointer>(type)) {
    if (holds<layout::Pointer>(type.after) || is_object(type.after)) refuse_type(place.what, type.after);
    return value(type, place);
  }
  const Type target = type.after.element();
  // A handle can only be passed on, by code that has never seen its definition.
  if (target->is<layout::Object>() && target->size == 0 && type.before.element()->size == 0) {
    return add(domain::Pointer{.element = hidden(), .extent = PointerExtent::Handle}, type, /*is_input=*/true);
  }
  const bool is_text = type.after->is_reference() && target->family() == ContainerFamily::Text;
  // Writable bytes are most often the caller's to free, which no block of an input can be.
  const bool is_data = !target->is<layout::Void>() && !is_block(type.after) && is_flat(target);
  if ((!is_text && !is_data) || type.after->is_rvalue() || object_in(type.after)) refuse_type(place.what, type.after);
  const FormId id = value(type, place);
  auto& pointer = forms_[id].as<domain::Pointer>();
  if (!type.after->is_reference()) pointer.extent = PointerExtent::Guessed;
  pointer.is_spent = !pointer.is_writable;
  return id;
}

void FormBuilder::add_callback_parameter(const Both<std::vector<Type>>& signature, std::size_t position,
                                         const Place& place, domain::Callback& callback, domain::Record& answer) {
  Both<Type> type = part_at(signature, position);
  const Place seen{.what = fmt::format("argument {} of {}", position, place.what), .is_input = false};
  const auto index = static_cast<std::uint32_t>(position - 1);
  const bool is_pointer = are_both<layout::Pointer>(type);
  const bool is_reference = is_pointer && type.after->is_reference();
  const bool is_writable =
      is_pointer && !type.after->points_to_const() && !type.after->is_rvalue() && !object_in(type.after);
  const bool has_length = is_pointer && position + 1 < signature.after.size() &&
                          signature.after[position + 1]->is<layout::Integer>() &&
                          signature.after[position + 1]->size >= sizeof(int);
  // A void pointer that comes first is a context, whatever follows it.
  const bool is_bytes = is_byte_pointer(type.after) && !object_in(type.after) &&
                        (position > 1 || type.after->points_to_const() || !type.after.element()->is<layout::Void>());

  domain::Member member{.name = fmt::format("argument{}", position)};
  if (is_bytes && has_length) {
    member.role = is_writable ? Role::Free : Role::Length;
    member.partner = index + 1;
    member.form = is_writable ? hidden() : bytes(low_mask(31), false, type.after.element()->is_character());
    if (is_writable)
      answer.members.push_back(
          {.name = "data", .form = bytes(low_mask(31), false), .role = Role::Length, .partner = index});
  } else if (is_writable && is_bytes && !type.after.element()->is<layout::Void>()) {
    throw ObstacleError(Reason::UnsupportedType, fmt::format("{} is a buffer of no stated size", seen.what));
  } else if (is_writable && (type.after.element()->is_number() || (type.after.element()->is<layout::Record>() &&
                                                                   !holds<layout::Pointer>(type.after.element())))) {
    if (has_length && !is_reference)
      throw ObstacleError(Reason::UnsupportedType, fmt::format("{} may be a buffer to fill", seen.what));
    member.form = hidden();
    answer.members.push_back({.name = member.name,
                              .form = value(elements_of(type), {.what = seen.what}),
                              .role = is_reference ? Role::Free : Role::MayAlias,
                              .partner = index});
  } else if (is_writable && type.after.element()->is<layout::Pointer>()) {
    refuse_type(seen.what, type.after);
  } else {
    // The callback gets the address of what a reference names, as it does of a value.
    if (is_reference) type = elements_of(type);
    const bool is_seen = !is_object(type.after) && (!type.after->is_opaque() || is_container(type.after));
    member.form = is_seen ? value(type, seen) : hidden();
  }
  callback.members.push_back(std::move(member));
}

}  // namespace equiv::contract
