#include "probe/unit/unit_index.h"

#include <nlohmann/json.hpp>

namespace equiv {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape::Enumerator, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Comment, text, parameters, constants, alias, is_assertion)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape::Field, name, shape, bit_offset, bit_width, comments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape::Base, shape, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape::Method, name, qualifiers, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, kind, family, name, spelling, alias, home, unit, size, is_signed,
                                   is_character, is_flag_set, is_object, is_aggregate, is_copyable, is_union, is_thrown,
                                   is_called_private, enumerators, fields, bases, parts, pure_methods, element, count,
                                   points_to_const, is_reference, is_rvalue, is_iterator, is_variadic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerUse, bits, equated_with, ordered_with, bounded_by)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, spelling, shape, declared_count, dimensions, default_value, use,
                                   comments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Literals, integers, reals, strings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, kind, role, name, signature, symbol, callee, path, header, file, line,
                                   last_line, is_public, is_variadic, is_instantiation, is_virtual, is_guarded,
                                   is_friend, never_returns, variadic_types, parameters, result, comments)
// The root is left out: it is wherever the tree is that asks.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, path, label, language, flags, appendix, sources, outside_headers, inline_only,
                                   member_values, bitcode)

namespace probe {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol::Reference, name, is_only_called)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol::IndirectCall, kind, type, slot)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol, name, linkage, digest, references, call_type, indirect_calls, slots, section,
                                   is_mutable, is_explicit_instantiation, is_anonymous, has_assembly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerSource, parameter, field)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Forwarding, source, callee, call, position, is_shifted, bounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Generic, pattern, name, path, file, guesses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instantiation, pattern, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Branch, pattern, digest, is_compiled, is_of_all_arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Definition, function, base_variant, field_uses, members_named, open_enums,
                                   forwardings, literals, ingredients, sets_errno, has_folded_fault, uses_line,
                                   is_exported, instantiation, demand)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnitIndex, unit, error, shapes, definitions, bodiless, symbols, declared_by_project,
                                   declared_names, masked_enums, private_records, inactive_lines, system_headers,
                                   lookups, ingredients, is_line_pinned, generics, branches, refusals, uses, api)

std::vector<const Unit*> units_of(const UnitIndexes& indexes) {
  std::vector<const Unit*> units;
  for (const auto& index : indexes) units.push_back(&index->unit);
  return units;
}

// CBOR, because source text need not be UTF-8.
std::string serialise(const UnitIndex& index) {
  std::string bytes;
  nlohmann::json::to_cbor(index, bytes);
  return bytes;
}

std::optional<UnitIndex> deserialise(const std::string& bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<UnitIndex>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace probe
}  // namespace equiv
