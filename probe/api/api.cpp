#include "probe/api/api.h"

#include <algorithm>

#include "core/model/optional_json.h"
#include "core/model/text.h"

namespace equiv::probe::api {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Field, name, type, initialiser, line, first_bit, end_bit, is_private, starts_as_zero,
                                   has_lifetime_effects, hides_inherited)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, size, alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, kind, exposure, name, signature, entity, file, line, meaning, facets,
                                   value, specialises, arity, is_variadic, expansion, captured_call, may_be_count,
                                   may_go, has_outer_overloads, uses, symbols, type, callbacks, needs_object, effect,
                                   plain_members, is_special, is_union, fields, layout, virtuals)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeferredQueries, macros, new_overloads, uses, new_types)

namespace {

std::string as_cbor(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

bool DeferredQueries::mentions_new_type(const std::string& text) const {
  return std::ranges::any_of(new_types, [&](const std::string& type) { return mentions(text, type); });
}

std::string serialise(const Api& api) { return as_cbor(api); }
std::string serialise(const DeferredQueries& questions) { return as_cbor(questions); }
Api deserialise(const std::string& bytes) { return nlohmann::json::from_cbor(bytes).get<Api>(); }

}  // namespace equiv::probe::api
