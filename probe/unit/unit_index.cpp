#include "probe/unit/unit_index.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include "probe/unit/packing.h"

namespace equiv {

EQUIV_PACKED_FIELDS(Comment, text, parameters, constants, alias, is_assertion)

namespace layout {

EQUIV_PACKED_FIELDS(layout::Enumerator, name, value)
EQUIV_PACKED_FIELDS(layout::Field, name, shape, bit_offset, bit_width, comments)
EQUIV_PACKED_FIELDS(layout::Base, shape, offset)
EQUIV_PACKED_FIELDS(layout::Method, name, qualifiers, shape)
EQUIV_PACKED_FIELDS(layout::Unknown, is_signed)
EQUIV_PACKED_FIELDS(layout::Integer, is_signed, is_character)
EQUIV_PACKED_FIELDS(layout::Enum, is_signed, is_flag_set, enumerators)
EQUIV_PACKED_FIELDS(layout::Record, fields, home, unit, is_called_private)
EQUIV_PACKED_FIELDS(layout::Union, fields)
EQUIV_PACKED_FIELDS(layout::Array, element, count)
EQUIV_PACKED_FIELDS(layout::Pointer, element, syntax, points_to_const, alias)
EQUIV_PACKED_FIELDS(layout::Object, home, fields, bases, pure_methods, parts, numbers, is_aggregate)
EQUIV_PACKED_FIELDS(layout::Function, parts, is_variadic)
EQUIV_PACKED_FIELDS(layout::Callable, parts)
EQUIV_PACKED_FIELDS(layout::Container, family, element, count, points_to_const)
EQUIV_PACKED_FIELDS(layout::Tuple, parts)
EQUIV_PACKED_FIELDS(layout::Variant, parts)
EQUIV_PACKED_FIELDS(layout::Stream, parts)

template <class Empty, class Visit>
  requires std::is_empty_v<Empty>
void visit_fields(Empty&, Visit&) {}

template <class... Kinds>
void visit_fields(const std::variant<Kinds...>& kind, probe::Packer& pack) {
  pack(kind.index());
  std::visit(pack, kind);
}

template <class... Kinds>
void visit_fields(std::variant<Kinds...>& kind, probe::Unpacker& unpack) {
  std::size_t index = 0;
  unpack(index);
  ((index-- == 0 ? unpack(kind.template emplace<Kinds>()) : void()), ...);
}

}  // namespace layout

EQUIV_PACKED_FIELDS(Shape, kind, name, spelling, size, is_copyable, is_thrown)
EQUIV_PACKED_FIELDS(PointerUse, bits, equated_with, ordered_with, bounded_by)
EQUIV_PACKED_FIELDS(Parameter, name, spelling, shape, declared_count, dimensions, default_value, use, comments)
EQUIV_PACKED_FIELDS(Literals, integers, reals, strings)
EQUIV_PACKED_FIELDS(Function, kind, role, name, signature, symbol, callee, path, header, file, line, last_line,
                    is_public, is_variadic, is_instantiation, is_virtual, is_guarded, is_friend, never_returns,
                    variadic_types, parameters, result, comments)
// The root is left out: it is wherever the tree is that asks.
EQUIV_PACKED_FIELDS(Unit, path, label, language, flags, appendix, sources, outside_headers, inline_only, member_values,
                    bitcode)

namespace probe {

EQUIV_PACKED_FIELDS(Symbol::Reference, name, is_only_called)
EQUIV_PACKED_FIELDS(Symbol::IndirectCall, kind, type, slot)
EQUIV_PACKED_FIELDS(Symbol, name, linkage, digest, references, call_type, indirect_calls, slots, section, is_mutable,
                    is_explicit_instantiation, is_anonymous, has_assembly)
EQUIV_PACKED_FIELDS(PointerSource, parameter, field)
EQUIV_PACKED_FIELDS(ForwardedPointer, source, callee, call, position, is_shifted, bounds)
EQUIV_PACKED_FIELDS(UninstantiatedTemplate, pattern, name, path, file, guesses)
EQUIV_PACKED_FIELDS(Instantiation, pattern, arguments)
EQUIV_PACKED_FIELDS(Branch, pattern, digest, is_compiled, is_of_all_arguments)
EQUIV_PACKED_FIELDS(Definition, function, base_variant, field_uses, members_named, open_enums, forwardings, literals,
                    ingredients, sets_errno, has_folded_fault, uses_line, is_exported, instantiation, demand)
EQUIV_PACKED_FIELDS(UnitIndex, unit, error, shapes, definitions, bodiless, symbols, declared_by_project, declared_names,
                    masked_enums, private_records, inactive_lines, system_headers, lookups, ingredients, is_line_pinned,
                    words, generics, branches, refusals, uses, api)

std::vector<const Unit*> units_of(const UnitIndexes& indexes) {
  std::vector<const Unit*> units;
  for (const auto& index : indexes) units.push_back(&index->unit);
  return units;
}

void UnitIndex::add_word(std::string_view name) { words.push_back(llvm::xxh3_64bits(name)); }

bool UnitIndex::may_depend_on(std::string_view macro) const {
  return words.empty() || llvm::is_contained(words, static_cast<std::uint32_t>(llvm::xxh3_64bits(macro)));
}

std::string serialise(const UnitIndex& index) {
  Packer packer;
  packer(index);
  return std::move(packer.bytes);
}

std::optional<UnitIndex> deserialise(const std::string& bytes) {
  UnitIndex index;
  Unpacker unpacker{bytes};
  unpacker(index);
  return unpacker.has_failed || !unpacker.rest.empty() ? std::nullopt : std::optional(std::move(index));
}

}  // namespace probe
}  // namespace equiv
