#include "gate/changes/edited_names.h"

#include <algorithm>

#include <llvm/ADT/SetOperations.h>

#include "core/model/text.h"
#include "core/system/memo.h"

namespace equiv::gate {
namespace {

using Kind = OutlinedDeclaration::Kind;

// The one name of all operators. Code uses them without naming them, so any statement or condition may.
constexpr const char* kOperator = "operator";

std::vector<std::string_view> spelling_of(const OutlinedDeclaration& declaration) {
  std::vector<std::string_view> words{declaration.name.text};
  for (const Token& token : declaration.tokens) {
    if (!is_listed(token.text, "\\ extern")) words.push_back(token.text);
  }
  return words;
}

}  // namespace

bool is_answered_for(const Change& change, const Report& report) {
  const Function& function = change.nodes.after->definition->function;
  return function.is_public || std::ranges::any_of(report.results, [&](const Result& result) {
           return result.fingerprints.after == change.nodes.after->fingerprint && result.proof.serves_callers;
         });
}

std::set<std::uint32_t> inactive_lines_of(const Analyses& analyses, Side side, const std::string& path) {
  std::optional<std::set<std::uint32_t>> lines;
  for (const Analysis& analysis : analyses) {
    const probe::Program& program = *analysis.programs()[side];
    if (!program.compiles(path)) continue;
    if (!lines) lines = program.inactive_lines(path);
    llvm::set_intersect(*lines, program.inactive_lines(path));
  }
  return lines.value_or(std::set<std::uint32_t>());
}

EditedNames::EditedNames(const Analyses& analyses, const std::vector<Both<std::string>>& files, const Report& report)
    : analyses_(analyses) {
  Both<std::set<std::string>> compiled;
  std::vector<const probe::Node*> unanswered;
  for (const Analysis& analysis : analyses) {
    for (const Side side : kSides) {
      for (const probe::Node* node : analysis.programs()[side]->entries())
        compiled[side].emplace(identifier_of(node->definition->function.name));
    }
    for (const Change& change : analysis.changes().affected) {
      if (!is_answered_for(change, report)) unanswered.push_back(change.nodes.after);
    }
  }
  std::ranges::set_intersection(compiled.before, compiled.after, std::inserter(settled_, settled_.end()));
  for (const probe::Node* node : unanswered) {
    const Function& function = node->definition->function;
    add(mentions(function.name, kOperator) ? kOperator : identifier_of(function.name),
        {function.file, node->symbol->serves_other_units()});
  }

  // Over all the files, since a declaration that moves to another is the same.
  std::set<std::vector<std::string_view>> kept;
  for (const Both<std::string>& file : files) {
    for (const OutlinedDeclaration& one : outline(Side::New, file.after)) kept.insert(spelling_of(one));
  }
  for (const Both<std::string>& file : files) {
    for (const OutlinedDeclaration& one : outline(Side::Old, file.before)) {
      if (!kept.contains(spelling_of(one)) && !is_settled(one)) add(one, file.after);
    }
  }
}

const std::vector<OutlinedDeclaration>& EditedNames::outline(Side side, const std::string& path) const {
  const auto [known, is_new] = outlines_[side].try_emplace(path);
  if (!is_new) return known->second;
  const std::set<std::uint32_t> inactive = inactive_lines_of(analyses_, side, path);
  std::vector<Token> tokens = code_tokens_of(analyses_.front().codebase().both()[side]->text(path));
  std::erase_if(tokens, [&](const Token& one) { return inactive.contains(one.line); });
  return known->second = outline_of(tokens);
}

bool EditedNames::is_settled(const OutlinedDeclaration& declaration) const {
  return declaration.kind == Kind::Function &&
         (declaration.name.text == kOperator || settled_.contains(declaration.name.text));
}

void EditedNames::add(const OutlinedDeclaration& declaration, const std::string& path) {
  add(std::string(declaration.name.text),
      {path, declaration.is_external && probe::kind_of(path) == probe::FileKind::Source,
       declaration.kind == Kind::Field});
}

void EditedNames::add(const std::string& name, const Meaning& meaning) {
  if (!names_[name].insert(meaning).second) return;
  for (const std::string& path : analyses_.front().codebase().identifiers().files_with(name)) {
    const auto compiles_it = [&](const Analysis& one) { return one.programs().after->compiles(path); };
    if (!is_seen_from(path, meaning) ||
        (probe::kind_of(path) == probe::FileKind::Source && std::ranges::none_of(analyses_, compiles_it)))
      continue;
    for (const OutlinedDeclaration& one : outline(Side::New, path)) {
      // A field is part of no declaration but its class's, which has changed with it.
      const bool may_use_it = !meaning.is_field || one.kind == Kind::Function || one.tokens.front().text == "#";
      if (may_use_it && one.name.text != name && !is_settled(one) &&
          std::ranges::count(one.tokens, name, &Token::text) > 0)
        add(one, path);
    }
  }
}

bool EditedNames::is_seen_from(const std::string& path, const Meaning& meaning) const {
  if (meaning.is_external) return true;
  const auto find = [&] { return analyses_.front().codebase().identifiers().readers_of({meaning.home}); };
  return memoised(readers_, meaning.home, find).contains(path);
}

std::optional<std::uint32_t> EditedNames::first_use(const std::string& path, std::span<const Token> code,
                                                    Among among) const {
  // Another platform's definition of the same function is no use of this one.
  std::set<const char*> definitions;
  for (const OutlinedDeclaration& one : outline_of(code)) {
    if (one.kind == Kind::Function) definitions.insert(one.name.text.data());
  }
  const bool is_c = probe::language_of(path) == Language::C;
  std::string_view last;
  for (const Token& token : code) {
    const auto is_meant = [&](const Meaning& meaning) {
      return (among == Among::All || meaning.is_external) && is_seen_from(path, meaning) &&
             (!meaning.is_field || !is_c || is_listed(last, ". >"));
    };
    const auto found = names_.find(is_listed(token.text, "; )") ? kOperator : token.text);
    if (found != names_.end() && !is_listed(last, "define ifdef ifndef") && !definitions.contains(token.text.data()) &&
        std::ranges::any_of(found->second, is_meant))
      return token.line;
    last = token.text;
  }
  return std::nullopt;
}

}  // namespace equiv::gate
