// Finds assertions that are compiled out. Some libraries check their callers only in a special build, through a macro
// that is otherwise nothing:
//
//   api_check(state, index <= state->top, "invalid index");
//
// No run can see such a check fail, but it still states a precondition. Those that NDEBUG switches off are not among
// them: gate/pipeline/asserted_inputs.h runs those.
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "core/system/memo.h"
#include "probe/ast/comments.h"
#include "probe/ast/syntax.h"
#include "probe/tree/lexer.h"

namespace equiv::probe {
namespace {

bool is_macro(std::string_view name, const Context& context) {
  const auto known = context.ast.Idents.find(name);
  return known != context.ast.Idents.end() && known->second->hasMacroDefinition();
}

bool tests_ndebug(clang::FileID file, const Context& context) {
  static const llvm::Regex tests_it("^[ \t]*#[ \t]*(el)?if.*NDEBUG", llvm::Regex::Newline);
  return memoised(context.tests_ndebug, file.getHashValue(), [&] {
    const llvm::StringRef text = context.ast.getSourceManager().getBufferDataOrNone(file).value_or("");
    return text.contains("NDEBUG") && tests_it.match(text);
  });
}

// Such a macro is run in the build without NDEBUG, which says more than its text does.
bool depends_on_ndebug(const clang::IdentifierInfo& name, const Context& context,
                       std::set<const clang::MacroInfo*>& seen) {
  const clang::MacroInfo* macro = context.sema.getPreprocessor().getMacroInfo(&name);
  if (macro == nullptr || !seen.insert(macro).second) return false;
  return tests_ndebug(context.ast.getSourceManager().getFileID(macro->getDefinitionLoc()), context) ||
         llvm::any_of(macro->tokens(), [&](const clang::Token& token) {
           return token.getIdentifierInfo() != nullptr && depends_on_ndebug(*token.getIdentifierInfo(), context, seen);
         });
}

bool is_silenced_by_ndebug(std::string_view name, const Context& context) {
  std::set<const clang::MacroInfo*> seen;
  return is_macro("NDEBUG", context) && depends_on_ndebug(*context.ast.Idents.find(name)->second, context, seen);
}

// `tokens` starts at the opening bracket.
std::vector<std::string_view> arguments_in(std::span<const Token> tokens) {
  std::vector<std::string_view> arguments;
  const char* begin = tokens.front().text.end();
  int depth = 0;
  for (const Token& token : tokens) {
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    if (depth > 1 || (depth == 1 && token.text != ",")) continue;
    arguments.push_back(trimmed({std::exchange(begin, token.text.end()), token.text.begin()}));
    if (depth == 0) break;
  }
  return arguments;
}

// The arguments of its checking macros from which no code has come.
std::vector<std::string_view> conditions_in(const clang::Stmt& body, const Context& context) {
  const clang::SourceManager& sources = context.ast.getSourceManager();
  const llvm::StringRef text = clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(body.getSourceRange()),
                                                           sources, context.ast.getLangOpts());
  std::vector<std::string_view> conditions;
  if (!text.contains_insensitive("assert") && !text.contains_insensitive("check")) return conditions;
  std::set<const char*> starts_of_code;
  walk(&body, [&](const clang::Stmt& part) {
    if (const clang::SourceLocation place = sources.getFileLoc(part.getBeginLoc()); place.isValid())
      starts_of_code.insert(sources.getCharacterData(place));
  });
  const auto has_code = [&](std::string_view argument) {
    return starts_of_code.lower_bound(argument.begin()) != starts_of_code.lower_bound(argument.end());
  };
  const std::vector<Token> tokens = tokens_of(text);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view name = tokens[i].text;
    if (tokens[i + 1].text != "(" || !has_word(name, "assert* check* dcheck*") || has_word(name, "static") ||
        !is_macro(name, context) || is_silenced_by_ndebug(name, context))
      continue;
    for (const std::string_view argument : arguments_in(std::span(tokens).subspan(i + 1))) {
      if (!argument.empty() && !argument.starts_with('"') && !has_code(argument)) conditions.push_back(argument);
    }
  }
  return conditions;
}

void add(const clang::Stmt& body, const std::vector<std::string>& names, const Context& context,
         std::vector<Comment>& comments) {
  for (const std::string_view condition : conditions_in(body, context))
    comments.push_back({.text = "requires " + std::string(condition), .parameters = names, .is_assertion = true});
}

}  // namespace

std::vector<Comment> dormant_assertions_in(const Context& context, const clang::FunctionDecl& function) {
  std::vector<Comment> comments;
  if (!function.doesThisDeclarationHaveABody() || function.getBody() == nullptr) return comments;
  std::vector<std::string> names;
  for (const clang::ParmVarDecl* parameter : function.parameters()) names.push_back(parameter->getNameAsString());
  add(*function.getBody(), names, context, comments);

  std::set<std::pair<const clang::Stmt*, std::vector<std::string>>> seen;
  walk(function.isExternallyVisible() ? function.getBody() : nullptr, [&](const clang::Stmt& statement) {
    const auto* call = dyn_cast<clang::CallExpr>(&statement);
    const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || callee->isExternallyVisible() || !callee->hasBody(callee)) return;
    std::vector<std::string> theirs(names.size());
    for (unsigned i = 0; i < std::min(call->getNumArgs(), callee->getNumParams()); ++i) {
      const auto* passed = named_by<clang::ParmVarDecl>(call->getArg(i)->IgnoreParenImpCasts());
      const auto* own = llvm::find(function.parameters(), passed);
      if (own != function.param_end())
        theirs[own - function.param_begin()] = callee->getParamDecl(i)->getNameAsString();
    }
    if (!llvm::all_of(theirs, std::mem_fn(&std::string::empty)) && callee->getBody() != nullptr &&
        seen.emplace(callee->getBody(), theirs).second)
      add(*callee->getBody(), theirs, context, comments);
  });
  return comments;
}

}  // namespace equiv::probe
