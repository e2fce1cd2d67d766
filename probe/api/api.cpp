#include "probe/api/api.h"

#include <algorithm>

#include "core/model/text.h"
#include "probe/unit/packing.h"

namespace equiv::probe::api {

EQUIV_PACKED_FIELDS(Field, name, type, initialiser, line, first_bit, end_bit, is_private, starts_as_zero,
                    has_lifetime_effects, hides_inherited)
EQUIV_PACKED_FIELDS(Layout, size, alignment)
EQUIV_PACKED_FIELDS(Declaration, kind, exposure, name, signature, entity, file, line, meaning, facets, value,
                    specialises, arity, is_variadic, expansion, captured_call, may_be_count, may_go,
                    has_outer_overloads, uses, symbols, type, callbacks, needs_object, effect, plain_members,
                    is_special, is_union, fields, layout, virtuals)
EQUIV_PACKED_FIELDS(DeferredQueries, macros, new_overloads, uses, new_types)

namespace {

std::string packed(const auto& value) {
  Packer packer;
  packer(value);
  return std::move(packer.bytes);
}

}  // namespace

bool DeferredQueries::mentions_new_type(const std::string& text) const {
  return std::ranges::any_of(new_types, [&](const std::string& type) { return mentions(text, type); });
}

std::string serialise(const Api& api) { return packed(api); }
std::string serialise(const DeferredQueries& questions) { return packed(questions); }

Api deserialise(const std::string& bytes) {
  Api api;
  Unpacker{bytes}(api);
  return api;
}

}  // namespace equiv::probe::api
