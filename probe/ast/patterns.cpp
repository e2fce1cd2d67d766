#include "probe/ast/patterns.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>

#include "core/model/lexer.h"
#include "core/system/digest.h"

namespace equiv::probe {
namespace {

using llvm::dyn_cast;

// Operators and conversions are called without their names.
constexpr std::string_view kAlwaysMentioned;

std::string text_of(const clang::Decl& declaration) {
  clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  std::string text;
  llvm::raw_string_ostream out(text);
  const clang::Decl* with_parameters = declaration.getDescribedTemplate();
  const auto* record = dyn_cast<clang::RecordDecl>(&declaration);
  if (record == nullptr) {
    (with_parameters != nullptr ? with_parameters : &declaration)->print(out, policy);
    return text;
  }
  // Member functions are symbols of their own, so that an edit to one does not spread to all.
  policy.TerseOutput = true;
  (with_parameters != nullptr ? with_parameters : &declaration)->print(out, policy);
  for (const clang::Decl* member : record->decls()) {
    if (llvm::isa<clang::FieldDecl>(member)) out << text_of(*member) << ';';
  }
  return text;
}

// The word by which code asks for the declaration.
std::string handle_of(const clang::NamedDecl& declaration) {
  if (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(declaration)) {
    return llvm::cast<clang::CXXMethodDecl>(declaration).getParent()->getName().str();
  }
  return std::string(declaration.getIdentifier() != nullptr ? std::string_view(declaration.getName())
                                                            : kAlwaysMentioned);
}

// A function that is no pattern is known by its code. So is a variable, besides its text, if it has any.
std::optional<std::string> code_symbol(const Context& context, const clang::NamedDecl& declaration) {
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  const bool has_code =
      llvm::isa<clang::FunctionDecl>(declaration) || (variable != nullptr && variable->isExternallyVisible());
  if (!has_code || declaration.isTemplated()) return std::nullopt;
  return context.symbol_of(llvm::cast<clang::DeclaratorDecl>(declaration));
}

}  // namespace

std::string pattern_symbol(const clang::NamedDecl& declaration) {
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  return "text of " + declaration.getQualifiedNameAsString() +
         (function != nullptr ? function->getType().getAsString() : "");
}

void add_pattern_symbols(const Context& context, const std::vector<const clang::NamedDecl*>& patterns,
                         const std::vector<const clang::NamedDecl*>& declarations) {
  if (patterns.empty()) return;
  std::multimap<std::string, const clang::NamedDecl*, std::less<>> by_handle;
  for (const clang::NamedDecl* declaration : declarations) {
    by_handle.emplace(handle_of(*declaration), declaration);
    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(declaration)) {
      for (const auto* enumerator : enumeration->enumerators()) by_handle.emplace(enumerator->getName(), declaration);
    }
  }

  // Declarations that share a name, such as partial specialisations, share a symbol.
  std::map<std::string, std::pair<std::string, std::set<std::string>>> texts_and_references;
  std::set<const clang::NamedDecl*> met(patterns.begin(), patterns.end());
  std::vector<const clang::NamedDecl*> pending = patterns;
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const clang::NamedDecl& declaration = *pending[next];
    const std::string text = declaration.getQualifiedNameAsString() + ' ' + text_of(declaration);
    auto& [all_text, references] = texts_and_references[pattern_symbol(declaration)];
    all_text += text;
    std::set<std::string_view> words;
    if (llvm::isa<clang::FunctionDecl>(declaration)) words.insert(kAlwaysMentioned);
    for (const Token& token : tokens_of(text)) words.insert(token.text);
    for (const std::string_view word : words) {
      for (const auto& [handle, mentioned] : llvm::make_range(by_handle.equal_range(word))) {
        const std::optional<std::string> code = code_symbol(context, *mentioned);
        if (code) references.insert(*code);
        if (code && llvm::isa<clang::FunctionDecl>(mentioned)) continue;
        references.insert(pattern_symbol(*mentioned));
        if (met.insert(mentioned).second) pending.push_back(mentioned);
      }
    }
  }

  for (const auto& [name, parts] : texts_and_references) {
    Symbol& symbol = context.index.symbols.emplace_back(Symbol{.name = name, .digest = digest_of(parts.first)});
    for (const std::string& reference : parts.second) symbol.references.push_back({reference});
  }
}

}  // namespace equiv::probe
