#include "core/model/json.h"

#include <nlohmann/json.hpp>

#include "core/model/text.h"

namespace equiv {

using nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Value::State, {{Value::State::Present, "present"},
                                            {Value::State::Absent, "absent"},
                                            {Value::State::Alias, "alias"},
                                            {Value::State::Unseen, "unseen"},
                                            {Value::State::Near, "near"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ContainerFamily, {{ContainerFamily::Text, "text"},
                                               {ContainerFamily::Vector, "vector"},
                                               {ContainerFamily::View, "view"},
                                               {ContainerFamily::Nodes, "nodes"},
                                               {ContainerFamily::Hashed, "hashed"},
                                               {ContainerFamily::Optional, "optional"},
                                               {ContainerFamily::Owner, "owner"},
                                               {ContainerFamily::Sharer, "sharer"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Operation::Phase, {{Operation::Phase::During, "during"},
                                                {Operation::Phase::Opens, "opens"},
                                                {Operation::Phase::Closes, "closes"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Operation::Kind, {{Operation::Kind::Call, "call"},
                                               {Operation::Kind::Method, "method"},
                                               {Operation::Kind::Construct, "construct"},
                                               {Operation::Kind::Destruct, "destruct"},
                                               {Operation::Kind::Set, "set"},
                                               {Operation::Kind::Get, "get"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Likelihood, {{Likelihood::Doubtful, "doubtful"},
                                          {Likelihood::Impossible, "impossible"},
                                          {Likelihood::Likely, "likely"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Effect, {{Effect::ExceptionText, "exception-text"},
                                      {Effect::StandardOutput, "stdout"},
                                      {Effect::StandardError, "stderr"},
                                      {Effect::ErrorNumber, "errno"}})

NLOHMANN_JSON_SERIALIZE_ENUM(InputFact::Source, {{InputFact::Source::Comment, "comment"},
                                                 {InputFact::Source::Name, "name"},
                                                 {InputFact::Source::Standard, "standard"},
                                                 {InputFact::Source::Assertion, "assertion"},
                                                 {InputFact::Source::Rule, "rule"}})
NLOHMANN_JSON_SERIALIZE_ENUM(InputFact::Claim, {{InputFact::Claim::Unread, "unread"},
                                                {InputFact::Claim::Less, "less"},
                                                {InputFact::Claim::AtMost, "at-most"},
                                                {InputFact::Claim::Unequal, "unequal"},
                                                {InputFact::Claim::MultipleOf, "multiple-of"},
                                                {InputFact::Claim::PowerOfTwo, "power-of-two"},
                                                {InputFact::Claim::Finite, "finite"},
                                                {InputFact::Claim::Ascending, "ascending"},
                                                {InputFact::Claim::Descending, "descending"},
                                                {InputFact::Claim::NotNull, "not-null"},
                                                {InputFact::Claim::Apart, "apart"},
                                                {InputFact::Claim::Follows, "follows"},
                                                {InputFact::Claim::Leads, "leads"},
                                                {InputFact::Claim::Precedes, "precedes"},
                                                {InputFact::Claim::Ends, "ends"},
                                                {InputFact::Claim::Trusted, "trusted"},
                                                {InputFact::Claim::Arbitrary, "arbitrary"},
                                                {InputFact::Claim::Total, "total"},
                                                {InputFact::Claim::Strides, "strides"},
                                                {InputFact::Claim::Passes, "passes"}})
NLOHMANN_JSON_SERIALIZE_ENUM(InputFact::Operand::Kind, {{InputFact::Operand::Kind::Number, "number"},
                                                        {InputFact::Operand::Kind::Member, "member"},
                                                        {InputFact::Operand::Kind::Result, "result"},
                                                        {InputFact::Operand::Kind::Call, "call"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputFact::Operand, kind, number, member, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputFact, claim, operands, source, quote)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, relative, absolute)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CitedRule, text, binds_proofs)

// Most forms are under no rule, so only what is set is written.
static void to_json(json& out, const AppliedRules& rules) {
  out = json::object();
  if (rules.has_range) out["range"] = {rules.least, rules.most};
  if (rules.is_ignored) out["is_ignored"] = true;
  if (rules.is_sign_only) out["is_sign_only"] = true;
  if (rules.tolerance.is_set()) out["tolerance"] = rules.tolerance;
  if (rules.is_pure) out["is_pure"] = true;
  if (!rules.requirements.empty()) out["requirements"] = rules.requirements;
  if (!rules.ignored_effects.empty()) out["ignored_effects"] = rules.ignored_effects;
  if (!rules.expression.empty()) out["expression"] = rules.expression;
  if (!rules.citations.empty()) out["citations"] = rules.citations;
}

static void from_json(const json& in, AppliedRules& rules) {
  const auto [least, most] = in.value("range", std::array<std::uint64_t, 2>());
  rules = {.has_range = in.contains("range"),
           .least = least,
           .most = most,
           .is_ignored = in.value("is_ignored", false),
           .is_sign_only = in.value("is_sign_only", false),
           .tolerance = in.value("tolerance", Tolerance()),
           .is_pure = in.value("is_pure", false),
           .requirements = in.value("requirements", std::vector<std::string>()),
           .ignored_effects = in.value("ignored_effects", std::set<Effect>()),
           .expression = in.value("expression", ""),
           .citations = in.value("citations", std::vector<CitedRule>())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<bool>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<FormId>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<std::uint64_t>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(domain::Spellings, before, after)

// A stored contract lacks the keys that are younger than it is, and may have those of other kinds.
namespace domain {

NLOHMANN_JSON_SERIALIZE_ENUM(CallbackPurpose, {{CallbackPurpose::None, "none"},
                                               {CallbackPurpose::Allocates, "allocates"},
                                               {CallbackPurpose::AllocatesZeroed, "allocates-zeroed"},
                                               {CallbackPurpose::Resizes, "resizes"},
                                               {CallbackPurpose::Frees, "frees"},
                                               {CallbackPurpose::Compares, "compares"},
                                               {CallbackPurpose::Precedes, "precedes"},
                                               {CallbackPurpose::Equates, "equates"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ObjectPassing, {{ObjectPassing::Lent, "lent"},
                                             {ObjectPassing::Kept, "kept"},
                                             {ObjectPassing::Held, "held"},
                                             {ObjectPassing::Spent, "spent"},
                                             {ObjectPassing::Blank, "blank"},
                                             {ObjectPassing::Received, "received"},
                                             {ObjectPassing::Given, "given"},
                                             {ObjectPassing::Shared, "shared"},
                                             {ObjectPassing::Copied, "copied"}})
NLOHMANN_JSON_SERIALIZE_ENUM(PointerExtent, {{PointerExtent::One, "one"},
                                             {PointerExtent::Counted, "counted"},
                                             {PointerExtent::String, "string"},
                                             {PointerExtent::Sized, "sized"},
                                             {PointerExtent::Guessed, "guessed"},
                                             {PointerExtent::Handle, "handle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Member::Role, {{Member::Role::Free, "free"},
                                            {Member::Role::Length, "length"},
                                            {Member::Role::End, "end"},
                                            {Member::Role::MayAlias, "may-alias"},
                                            {Member::Role::Added, "added"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Enumerator, name, value, only_counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Member, name, form, bit_offset, bit_width, role, partner, default_bits,
                                                is_as_long, may_overlap, may_be_negative, aliasing, dimensions)

// The values of the keys "kind" and "family". A Container's family is its own, and a closure's is "callable".
struct StoredName {
  std::string_view kind;
  std::string_view family = "none";
};

static StoredName stored_name(const Hidden&) { return {"hidden"}; }
static StoredName stored_name(const Bool&) { return {"bool"}; }
static StoredName stored_name(const Float&) { return {"float"}; }

#define EQUIV_STORE(Type, kind, family, ...)                            \
  static StoredName stored_name(const Type&) { return {kind, family}; } \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__)

EQUIV_STORE(Integer, "integer", "none", is_signed, is_character)
EQUIV_STORE(Enum, "enum", "none", is_signed, is_flag_set, enumerators, unnamed_values)
EQUIV_STORE(Retyped, "retyped", "none", types, is_restricted)
EQUIV_STORE(Record, "record", "none", members, count)
EQUIV_STORE(Array, "array", "none", element, count)
EQUIV_STORE(Pointer, "pointer", "none", element, extent, count, is_extent_guessed, is_terminated, is_nullable,
            is_never_null, is_writable, is_output_only, is_spent, is_by_value)
EQUIV_STORE(Container, "standard", "none", family, element, extent, count, is_writable, spellings)
EQUIV_STORE(Tuple, "standard", "tuple", members, spellings)
EQUIV_STORE(Variant, "standard", "variant", members, spellings)
EQUIV_STORE(Union, "standard", "union", members)
EQUIV_STORE(Interface, "standard", "interface", members, is_nullable, spellings)
EQUIV_STORE(Object, "object", "none", class_id, passing, is_nullable, is_writable, is_by_value)
EQUIV_STORE(Callback, "callback", "none", members, element, service, is_nullable, never_returns, spellings)
EQUIV_STORE(Stream, "stream", "none", element, is_nullable)
EQUIV_STORE(Variadic, "variadic", "none", element, members)

// The kind of that name, with none of its fields set.
template <class... Kinds>
static void choose(std::string_view name, std::string_view family, std::variant<Kinds...>& kind) {
  const auto is_named = [&]<class One>(const One& one, std::string_view wanted) {
    if (stored_name(one).kind != name || stored_name(one).family != wanted) return false;
    kind = one;
    return true;
  };
  if (!(is_named(Kinds(), family) || ...) && !(is_named(Kinds(), "none") || ...)) kind = Hidden();
}

}  // namespace domain

static void to_json(json& out, const Form& form) {
  const auto [kind, family] = std::visit([](const auto& one) { return domain::stored_name(one); }, form.kind);
  out = {{"kind", kind},
         {"family", form.is_closure() ? "callable" : family},
         {"name", form.name},
         {"size", form.size},
         {"is_input", form.is_input},
         {"ruling", form.rules},
         {"facts", form.facts}};
  std::visit(
      [&]<class Kind>(const Kind& one) {
        if constexpr (!std::is_empty_v<Kind>) domain::to_json(out, one);
      },
      form.kind);
}

static void from_json(const json& in, Form& form) {
  form = {.name = in.value("name", ""),
          .size = in.value("size", Both<std::uint64_t>()),
          .is_input = in.value("is_input", false),
          .rules = in.value("ruling", AppliedRules()),
          .facts = in.value("facts", std::vector<InputFact>())};
  const std::string family = in.value("family", "none");
  domain::choose(in.value("kind", ""), family, form.kind);
  std::visit(
      [&]<class Kind>(Kind& one) {
        if constexpr (!std::is_empty_v<Kind>) domain::from_json(in, one);
      },
      form.kind);
  if (auto* callback = form.get_if<domain::Callback>()) callback->is_closure = family == "callable";
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contract::Global, name, symbol, form, is_input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Contract::Stub, name, symbol, form)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class::Base, id, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Class, name, spelling, size, bases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Operation, kind, name, symbol, arguments, result, is_observer,
                                                only_looks, is_affected, trusts_caller, phase, destroys)

namespace {

// A long run is mostly one element over and over, and an integer is at most this wide.
constexpr std::size_t kPeriodOfBytes = 8;
constexpr std::size_t kFewestRepeats = 1024;
constexpr std::size_t kMostRepeats = 8;  // times the longest input, since an outcome can be longer

// Takes out the longest stretch that only repeats what stands `period` before it, and notes its place and size.
template <class ElementSequence>
ElementSequence without_repeats(const ElementSequence& run, std::size_t period, json& out) {
  std::size_t place = 0;
  std::size_t size = 0;
  for (std::size_t next = period, start = next; run.size() > kFewestRepeats && next < run.size(); ++next) {
    if (run[next] != run[next - period]) start = next + 1;
    if (next + 1 - start > size) std::tie(place, size) = std::pair(start, next + 1 - start);
  }
  if (size < kFewestRepeats) return run;
  out["repeats"] = {place, size};
  ElementSequence rest(run.begin(), run.begin() + place);
  rest.insert(rest.end(), run.begin() + place + size, run.end());
  return rest;
}

template <class ElementSequence>
void restore_repeats(const json& in, std::size_t period, std::size_t most, ElementSequence& run) {
  if (run.empty() || !in.contains("repeats")) return;
  const auto [place, size] = in.at("repeats").get<std::array<std::size_t, 2>>();
  if (place < period || place > run.size() || size > most) throw json::out_of_range::create(401, "bad repeats", &in);
  run.insert(run.begin() + place, size, {});
  for (std::size_t next = place; next < place + size; ++next) run[next] = run[next - period];
}

}  // namespace

// Bits are a decimal string, since many readers of JSON round large numbers. Bytes are a C string literal.
void to_json(json& json, const Value& value) {
  json = json::object();
  if (value.state != Value::State::Present) json["state"] = value.state;
  if (value.bits != 0) json["bits"] = std::to_string(value.bits);
  const bool is_run = value.bytes.empty() != value.items.empty();
  if (!value.bytes.empty())
    json["bytes"] = c_literal(is_run ? without_repeats(value.bytes, kPeriodOfBytes, json) : value.bytes);
  if (!value.items.empty()) json["items"] = is_run ? without_repeats(value.items, 1, json) : value.items;
}

void from_json(const json& json, Value& value) {
  value = {.state = json.value("state", Value::State::Present),
           .bits = std::stoull(json.value("bits", "0")),
           .bytes = literal_value(json.value("bytes", "\"\"")),
           .items = json.value("items", std::vector<Value>())};
  restore_repeats(json, kPeriodOfBytes, kMostRepeats * kMostBytesInRun, value.bytes);
  restore_repeats(json, 1, kMostRepeats * kMostItemsInRun, value.items);
}

void to_json(json& json, const Both<std::string>& pair) { json = {{"before", pair.before}, {"after", pair.after}}; }
void from_json(const json& json, Both<std::string>& pair) { pair = {json.at("before"), json.at("after")}; }

void to_json(json& json, const Contract& contract) {
  json = {{"forms", contract.forms},     {"arguments", contract.arguments},           {"result", contract.result},
          {"globals", contract.globals}, {"compares_errno", contract.compares_errno}, {"stubs", contract.stubs},
          {"classes", contract.classes}, {"operations", contract.operations},         {"thrown", contract.thrown}};
}

void from_json(const json& json, Contract& contract) {
  json.at("forms").get_to(contract.forms);
  json.at("arguments").get_to(contract.arguments);
  json.at("result").get_to(contract.result);
  json.at("globals").get_to(contract.globals);
  json.at("compares_errno").get_to(contract.compares_errno);
  json.at("stubs").get_to(contract.stubs);
  json.at("thrown").get_to(contract.thrown);
  json.at("classes").get_to(contract.classes);
  json.at("operations").get_to(contract.operations);
}

}  // namespace equiv
