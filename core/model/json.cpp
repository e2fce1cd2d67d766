#include "core/model/json.h"

#include <nlohmann/json.hpp>

#include "core/model/lexer.h"
#include "core/model/text.h"

namespace equiv {

using nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Value::State, {{Value::State::Present, "present"},
                                            {Value::State::Absent, "absent"},
                                            {Value::State::Alias, "alias"},
                                            {Value::State::Unseen, "unseen"},
                                            {Value::State::Near, "near"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Form::Kind, {{Form::Kind::Hidden, "hidden"},
                                          {Form::Kind::Bool, "bool"},
                                          {Form::Kind::Integer, "integer"},
                                          {Form::Kind::Float, "float"},
                                          {Form::Kind::Enum, "enum"},
                                          {Form::Kind::Record, "record"},
                                          {Form::Kind::Array, "array"},
                                          {Form::Kind::Pointer, "pointer"},
                                          {Form::Kind::Retyped, "retyped"},
                                          {Form::Kind::Standard, "standard"},
                                          {Form::Kind::Object, "object"},
                                          {Form::Kind::Callback, "callback"},
                                          {Form::Kind::Stream, "stream"},
                                          {Form::Kind::Variadic, "variadic"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Form::Service, {{Form::Service::None, "none"},
                                             {Form::Service::Allocates, "allocates"},
                                             {Form::Service::AllocatesZeroed, "allocates-zeroed"},
                                             {Form::Service::Resizes, "resizes"},
                                             {Form::Service::Frees, "frees"},
                                             {Form::Service::Compares, "compares"},
                                             {Form::Service::Precedes, "precedes"},
                                             {Form::Service::Equates, "equates"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Family, {{Family::None, "none"},
                                      {Family::Function, "function"},
                                      {Family::Callable, "callable"},
                                      {Family::Text, "text"},
                                      {Family::Vector, "vector"},
                                      {Family::View, "view"},
                                      {Family::Nodes, "nodes"},
                                      {Family::Hashed, "hashed"},
                                      {Family::Optional, "optional"},
                                      {Family::Owner, "owner"},
                                      {Family::Sharer, "sharer"},
                                      {Family::Variant, "variant"},
                                      {Family::Tuple, "tuple"},
                                      {Family::Stream, "stream"},
                                      {Family::Union, "union"},
                                      {Family::Interface, "interface"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Form::Passing, {{Form::Passing::Lent, "lent"},
                                             {Form::Passing::Kept, "kept"},
                                             {Form::Passing::Held, "held"},
                                             {Form::Passing::Spent, "spent"},
                                             {Form::Passing::Blank, "blank"},
                                             {Form::Passing::Received, "received"},
                                             {Form::Passing::Given, "given"},
                                             {Form::Passing::Shared, "shared"},
                                             {Form::Passing::Copied, "copied"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Operation::Phase, {{Operation::Phase::During, "during"},
                                                {Operation::Phase::Opens, "opens"},
                                                {Operation::Phase::Closes, "closes"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Operation::Kind, {{Operation::Kind::Call, "call"},
                                               {Operation::Kind::Method, "method"},
                                               {Operation::Kind::Construct, "construct"},
                                               {Operation::Kind::Destruct, "destruct"},
                                               {Operation::Kind::Set, "set"},
                                               {Operation::Kind::Get, "get"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Form::Extent, {{Form::Extent::One, "one"},
                                            {Form::Extent::Counted, "counted"},
                                            {Form::Extent::String, "string"},
                                            {Form::Extent::Sized, "sized"},
                                            {Form::Extent::Guessed, "guessed"},
                                            {Form::Extent::Handle, "handle"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Form::Member::Role, {{Form::Member::Role::Free, "free"},
                                                  {Form::Member::Role::Length, "length"},
                                                  {Form::Member::Role::End, "end"},
                                                  {Form::Member::Role::MayAlias, "may-alias"},
                                                  {Form::Member::Role::Added, "added"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Likelihood, {{Likelihood::Doubtful, "doubtful"},
                                          {Likelihood::Impossible, "impossible"},
                                          {Likelihood::Likely, "likely"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Effect, {{Effect::ExceptionText, "exception-text"},
                                      {Effect::StandardOutput, "stdout"},
                                      {Effect::StandardError, "stderr"},
                                      {Effect::ErrorNumber, "errno"}})

NLOHMANN_JSON_SERIALIZE_ENUM(Fact::Source, {{Fact::Source::Comment, "comment"},
                                            {Fact::Source::Name, "name"},
                                            {Fact::Source::Standard, "standard"},
                                            {Fact::Source::Assertion, "assertion"},
                                            {Fact::Source::Rule, "rule"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Fact::Claim, {{Fact::Claim::Unread, "unread"},
                                           {Fact::Claim::Less, "less"},
                                           {Fact::Claim::AtMost, "at-most"},
                                           {Fact::Claim::Unequal, "unequal"},
                                           {Fact::Claim::MultipleOf, "multiple-of"},
                                           {Fact::Claim::PowerOfTwo, "power-of-two"},
                                           {Fact::Claim::Finite, "finite"},
                                           {Fact::Claim::Ascending, "ascending"},
                                           {Fact::Claim::Descending, "descending"},
                                           {Fact::Claim::NotNull, "not-null"},
                                           {Fact::Claim::Apart, "apart"},
                                           {Fact::Claim::Follows, "follows"},
                                           {Fact::Claim::Leads, "leads"},
                                           {Fact::Claim::Precedes, "precedes"},
                                           {Fact::Claim::Ends, "ends"},
                                           {Fact::Claim::Trusted, "trusted"},
                                           {Fact::Claim::Arbitrary, "arbitrary"},
                                           {Fact::Claim::Total, "total"},
                                           {Fact::Claim::Strides, "strides"},
                                           {Fact::Claim::Passes, "passes"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Fact::Operand::Kind, {{Fact::Operand::Kind::Number, "number"},
                                                   {Fact::Operand::Kind::Member, "member"},
                                                   {Fact::Operand::Kind::Result, "result"},
                                                   {Fact::Operand::Kind::Call, "call"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fact::Operand, kind, number, member, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fact, claim, operands, source, quote)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tolerance, relative, absolute)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Citation, text, binds_proofs)

// Most forms have no ruling, so only what is set is written.
static void to_json(json& out, const Ruling& ruling) {
  out = json::object();
  if (ruling.has_range) out["range"] = {ruling.least, ruling.most};
  if (ruling.is_ignored) out["is_ignored"] = true;
  if (ruling.is_sign_only) out["is_sign_only"] = true;
  if (ruling.tolerance.is_set()) out["tolerance"] = ruling.tolerance;
  if (ruling.is_pure) out["is_pure"] = true;
  if (!ruling.requirements.empty()) out["requirements"] = ruling.requirements;
  if (!ruling.ignored_effects.empty()) out["ignored_effects"] = ruling.ignored_effects;
  if (!ruling.expression.empty()) out["expression"] = ruling.expression;
  if (!ruling.citations.empty()) out["citations"] = ruling.citations;
}

static void from_json(const json& in, Ruling& ruling) {
  const auto [least, most] = in.value("range", std::array<std::uint64_t, 2>());
  ruling = {.has_range = in.contains("range"),
            .least = least,
            .most = most,
            .is_ignored = in.value("is_ignored", false),
            .is_sign_only = in.value("is_sign_only", false),
            .tolerance = in.value("tolerance", Tolerance()),
            .is_pure = in.value("is_pure", false),
            .requirements = in.value("requirements", std::vector<std::string>()),
            .ignored_effects = in.value("ignored_effects", std::set<Effect>()),
            .expression = in.value("expression", ""),
            .citations = in.value("citations", std::vector<Citation>())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<bool>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<FormId>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<std::uint64_t>, before, after)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Both<std::vector<std::string>>, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Form::Enumerator, name, value, only_counts)
// A stored contract lacks the keys that are younger than it is.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Form::Member, name, form, bit_offset, bit_width, role, partner,
                                                default_bits, is_as_long, may_overlap, may_be_negative, aliasing,
                                                dimensions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Form, kind, name, size, is_signed, is_character, is_flag_set,
                                                enumerators, members, element, count, extent, is_nullable, is_writable,
                                                is_output_only, is_terminated, is_by_value, types, is_restricted,
                                                family, spellings, is_input, is_spent, class_id, passing, never_returns,
                                                service, ruling, unnamed_values, is_extent_guessed, is_never_null,
                                                facts)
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
template <class Run>
Run without_repeats(const Run& run, std::size_t period, json& out) {
  std::size_t place = 0;
  std::size_t size = 0;
  for (std::size_t next = period, start = next; run.size() > kFewestRepeats && next < run.size(); ++next) {
    if (run[next] != run[next - period]) start = next + 1;
    if (next + 1 - start > size) std::tie(place, size) = std::pair(start, next + 1 - start);
  }
  if (size < kFewestRepeats) return run;
  out["repeats"] = {place, size};
  Run rest(run.begin(), run.begin() + place);
  rest.insert(rest.end(), run.begin() + place + size, run.end());
  return rest;
}

template <class Run>
void restore_repeats(const json& in, std::size_t period, std::size_t most, Run& run) {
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
