#include "gate/emit/inputs.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/values/aliased_arguments.h"
#include "harness/values/elements.h"
#include "harness/values/input.h"

namespace equiv::gate::emit {
namespace {

using PointerExtent = domain::PointerExtent;
using Role = domain::Member::Role;
using State = Value::State;

std::string list_of(const std::vector<std::string>& parts) { return fmt::format("{{{}}}", fmt::join(parts, ", ")); }

constexpr std::uint64_t kLongestSpelled = 100'000;

// It has the very type, so that it chooses the same overload.
std::string integer_literal(const TestWriter& draft, const Form& form, const std::string& digits) {
  static const std::map<std::string_view, std::string_view> kSuffixes{
      {"int", ""},         {"unsigned int", "U"},        {"long", "L"}, {"unsigned long", "UL"},
      {"long long", "LL"}, {"unsigned long long", "ULL"}};
  const auto suffix = kSuffixes.find(form.name);
  if (suffix == kSuffixes.end())
    return draft.is_c() || digits.starts_with('\'') ? digits : fmt::format("static_cast<{}>({})", form.name, digits);
  // The least number of a type has no literal.
  const std::uint64_t most = low_mask(form.size.before * 8 - 1);
  if (digits == fmt::format("-{}", most + 1)) return fmt::format("(-{}{} - 1)", most, suffix->second);
  return digits + std::string(suffix->second);
}

std::string enum_literal(const TestWriter& draft, FormId id, const Value& value) {
  const std::string words = draft.domains[id].print(value);
  const std::string type = draft.type_of(id);
  const bool is_named = std::isdigit(static_cast<unsigned char>(words.front())) == 0 && !words.starts_with('-');
  if (draft.is_c()) return words.find('|') != std::string::npos ? '(' + words + ')' : words;
  if (is_named && words.find('|') == std::string::npos) return type + "::" + words;
  return fmt::format("static_cast<{}>({})", type, is_named ? std::to_string(value.bits) : words);
}

class Speller {
 public:
  Speller(TestWriter& draft, const Value& whole) : draft_(draft), longest_run_(harness::longest_run_in(whole)) {}

  std::string spell(FormId id, const Value& value, const std::string& name) {
    const Form& form = draft_[id];
    if (form.is_number()) return literal_of(draft_, id, value);
    if (form.is<domain::Hidden>()) return draft_.is_c() ? "0" : "{}";
    if (form.is<domain::Record>()) return spell_record(id, value);
    if (form.is<domain::Array>()) return list_of_elements(form, value, name);
    if (form.is<domain::Pointer>()) return spell_pointer(id, value, name);
    if (form.is<domain::Stream>()) return spell_stream(id, value, name);
    if (form.is<domain::Callback>()) return spell_callback(id, value, name);
    if (form.is_standard()) return spell_standard(id, value, name);
    refuse(form.is<domain::Object>() ? "an object inside another value" : "a variable number of arguments");
  }

  std::vector<std::string> spell_members(const Form& record, const Value& value) {
    std::vector<std::string> texts(record.members().size());
    const harness::AliasedArguments aliased(record, draft_.domains);
    const auto is_given = [](const domain::Member& member) { return member.role != Role::Added; };
    const std::size_t given = std::ranges::count_if(record.members(), is_given) - value.bits;
    for (std::size_t i = 0; i < given; ++i) {
      const domain::Member& member = record.members()[i];
      const Value& item = value.items[i];
      if (!member.dimensions.empty()) refuse("an array with several dimensions");
      if ((member.may_overlap || member.may_be_negative) && item.bits != 0)
        refuse("buffers that overlap, or a negative length");
      if (harness::longest_run_in(item) > kLongestSpelled) refuse("a very long buffer");
      const bool is_own = (member.role == Role::Free || member.role == Role::MayAlias) && item.state != State::Alias;
      const bool is_callers = record.name.empty() && draft_[member.form].is<domain::Object>();
      if (is_own && !is_callers) texts[i] = spell(member.form, item, member.name);
    }
    for (std::size_t i = 0; i < given; ++i) {
      const domain::Member& member = record.members()[i];
      if (const auto alias = aliased.alias_of(value, i)) {
        texts[i] = aliased.spell(*alias, texts[alias->outer]);
      } else if (value.items[i].state == State::Alias) {
        texts[i] = texts[member.partner];
      }
      if (member.role != Role::Length && member.role != Role::End) continue;
      const Form& buffer = draft_[record.members()[member.partner].form];
      if (!buffer.is<domain::Pointer>() || buffer.points_to(PointerExtent::One)) refuse("a pointer to a cursor");
      const auto alias = aliased.alias_of(value, member.partner);
      const std::uint64_t length =
          harness::Elements(buffer, draft_.domains).count(value.items[alias ? alias->outer : member.partner]);
      texts[i] = member.role == Role::Length ? literal_of(draft_, member.form, {.bits = length})
                                             : fmt::format("{} + {}", texts[member.partner], length);
    }
    return texts;
  }

 private:
  std::string spell_record(FormId id, const Value& value) {
    const Form& form = draft_[id];
    std::vector<std::string> texts = spell_members(form, value);
    for (std::size_t i = 0; i < texts.size() && !form.name.starts_with("std::"); ++i)
      texts[i] = fmt::format(".{} = {}", form.members()[i].name, texts[i]);
    return (draft_.is_c() ? "" : draft_.type_of(id)) + list_of(texts);
  }

  std::vector<std::string> spell_elements(const Form& run, const Value& value, const std::string& name) {
    const harness::Elements elements(run, draft_.domains);
    std::vector<std::string> texts;
    for (std::uint64_t i = 0; i < elements.count(value); ++i) {
      if (elements.are_numbered()) subscripts_.push_back({name, i});
      texts.push_back(spell(run.element(), elements.at(value, i), name));
      if (elements.are_numbered()) subscripts_.pop_back();
    }
    return texts;
  }

  std::string list_of_elements(const Form& run, const Value& value, const std::string& name) {
    const std::vector<std::string> texts = spell_elements(run, value, name);
    return texts.empty() && draft_.is_c() ? "{0}" : list_of(texts);
  }

  std::string spell_pointer(FormId id, const Value& value, const std::string& name) {
    const Form& form = draft_[id];
    if (value.state != State::Present) return draft_.null();
    // Its block comes before those of the pointers in it.
    const std::size_t block = draft_.blocks.size();
    draft_.blocks.push_back({harness::name_within(subscripts_, name), id});
    if (!form.points_to(PointerExtent::One)) {
      const std::string pointer = form.points_to(PointerExtent::Handle)
                                      ? fmt::format("({})&{}", form.name, draft_.declare("char", name, "0"))
                                      : declare_buffer(form, value, name);
      return draft_.blocks[block].pointer = pointer;
    }
    const std::string variable =
        draft_.declare(draft_.type_of(form.element()), name, spell_elements(form, value, name).front());
    draft_.blocks[block].pointer = '&' + variable;
    if (form.name.ends_with("&&")) return "std::move(" + variable + ')';
    return form.name.ends_with('&') || !form.is_by_value().same() ? variable : '&' + variable;
  }

  std::string declare_buffer(const Form& form, const Value& value, const std::string& name) {
    const Form& element = draft_[form.element()];
    const std::string type = draft_.type_of(form.element());
    const std::uint64_t given = harness::Elements(form, draft_.domains).count(value);
    const bool is_terminated = form.run()->is_terminated;
    const std::uint64_t used = given + (is_terminated ? 1 : 0);
    const std::uint64_t spare = is_packed(element) ? 256 + 4 * longest_run_ : 16 + 2 * longest_run_;
    const std::uint64_t count = used + (form.points_to(PointerExtent::Guessed) ? spare : 0);
    // Only C lets a literal's terminator fall off the end.
    const bool is_text = is_packed(element) && element.size.before == 1 && (element.is_character() || is_terminated) &&
                         (count > given || draft_.is_c());
    const std::string variable =
        draft_.declare(type, name, is_text ? string_literal(value.bytes) : list_of_elements(form, value, name),
                       fmt::format("[{}]", std::max<std::uint64_t>(count, 1)));
    if (count > used && form.is_writable() && (element.is<domain::Integer, domain::Float>()))
      draft_.add(fmt::format("memset({0} + {1}, 0xa5, {2} * sizeof *{0});", variable, used, count - used));
    return count == 0 ? '(' + variable + " + 1)" : variable;
  }

  std::string spell_standard(FormId id, const Value& value, const std::string& name) {
    const Form& form = draft_[id];
    const std::string type = draft_.type_of(id);
    if (form.is<domain::Interface>()) refuse("a class that the caller implements");
    if (!form.members().empty()) return spell_mixture(form, type, value, name);
    const std::uint64_t count = harness::Elements(form, draft_.domains).count(value);
    if (form.family() == ContainerFamily::View && !type.starts_with("std::initializer_list<")) {
      const std::string buffer = declare_buffer(form, value, name);
      draft_.blocks.push_back({harness::name_within(subscripts_, name), id, buffer});
      return fmt::format("{}({}, {})", type, buffer, count);
    }
    if (count == 0) return type + "()";
    if (form.family() == ContainerFamily::Text && draft_[form.element()].is_character()) {
      return fmt::format("{}({}{})", type, string_literal(value.bytes),
                         value.bytes.find('\0') != std::string::npos ? fmt::format(", {}", count) : "");
    }
    const std::vector<std::string> parts = spell_elements(form, value, name);
    if (is_smart_pointer(form.family())) return fmt::format("{}(new auto({}))", type, parts.front());
    return type + list_of(parts);
  }

  std::string spell_mixture(const Form& form, const std::string& type, const Value& value, const std::string& name) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < value.items.size(); ++i)
      parts.push_back(spell(form.members()[value.bits + i].form, value.items[i], name));
    if (form.is<domain::Variant>()) parts.insert(parts.begin(), fmt::format("std::in_place_index<{}>", value.bits));
    if (form.is<domain::Union>()) parts.front().insert(0, '.' + form.members()[value.bits].name + " = ");
    return (draft_.is_c() ? "" : type) + list_of(parts);
  }

  std::string spell_stream(FormId id, const Value& value, const std::string& name) {
    if (value.state != State::Present) return draft_.null();
    const std::string& type = draft_[id].name;
    const std::string contents = fmt::format("{}, {}", string_literal(value.bytes), value.bytes.size());
    std::string variable;
    if (type == "FILE") {
      draft_.helpers.insert(TestHelper::File);
      variable = draft_.declare("FILE *", name, "file_of(" + contents + ')');
    } else {
      const bool is_one_way = !type.starts_with("std::basic_io") && !type.starts_with("std::basic_s");
      const std::string stream =
          fmt::format("std::{}stringstream", is_one_way ? type.substr(type.find('_') + 1, 1) : "");
      variable = draft_.fresh(name);
      draft_.add(fmt::format("{} {}(std::string({}), std::ios::in | std::ios::out);", stream, variable, contents));
      if (!value.bytes.empty()) draft_.add(variable + ".rdbuf()->pubseekoff(0, std::ios::end, std::ios::out);");
    }
    draft_.blocks.push_back({name, id, variable});
    return variable;
  }

  std::string spell_callback(FormId id, const Value& value, const std::string& name) {
    if (value.state != State::Present) return draft_.null();
    const auto is_namesake = [&](const TestWriter::Callee& callee) { return callee.name == name && callee.form == id; };
    if (std::ranges::any_of(draft_.callees, is_namesake)) refuse("two callbacks of one name");
    return draft_.callees.emplace_back(TestWriter::Callee{name, id, draft_.fresh(name + "_callback"), value}).function;
  }

  TestWriter& draft_;
  std::uint64_t longest_run_;
  std::vector<harness::Subscript> subscripts_;  // blocks are named as the runner names them
};

}  // namespace

std::string literal_of(const TestWriter& draft, FormId id, const Value& value) {
  const Form& form = draft[id];
  if (form.is<domain::Retyped>()) return literal_of(draft, form.as<domain::Retyped>().types.before, value);
  if (form.is<domain::Enum>()) return enum_literal(draft, id, value);
  if (form.is<domain::Bool>() && draft.is_c()) return value.bits != 0 ? "1" : "0";
  std::string words = draft.domains[id].print(value);
  if (form.is<domain::Integer>()) return integer_literal(draft, form, words);
  if (!form.is<domain::Float>()) return words;
  const bool is_macro = words.ends_with("NAN") || words.ends_with("INFINITY");
  if (form.size.before == sizeof(float)) return is_macro ? words : words + 'f';
  return is_macro ? "(double)" + words : words;
}

std::string initialiser_of(TestWriter& draft, FormId form, const Value& value, const std::string& name) {
  return Speller(draft, value).spell(form, value, name);
}

std::vector<std::string> initialisers_of_members(TestWriter& draft, const Form& record, const Value& value) {
  return Speller(draft, value).spell_members(record, value);
}

}  // namespace equiv::gate::emit
