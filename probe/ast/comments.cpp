#include "probe/ast/comments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/lexer.h"

namespace equiv::probe {
namespace {

// Some headers describe each function below it, and Clang gives that comment to the next.
bool is_about_the_previous(const clang::RawComment& comment, const clang::SourceManager& sources) {
  const auto [file, begin] = sources.getDecomposedLoc(comment.getBeginLoc());
  const llvm::StringRef text = sources.getBufferData(file);
  const llvm::StringRef above = text.take_front(begin);
  const llvm::StringRef below = text.drop_front(sources.getFileOffset(comment.getEndLoc()));
  const std::size_t breaks_above = above.drop_front(above.rtrim().size()).count('\n');
  const std::size_t breaks_below = below.take_while(llvm::isSpace).count('\n');
  return above.rtrim().ends_with(";") && breaks_above < 2 && breaks_above < breaks_below;
}

std::string text_on(const clang::Decl& declaration) {
  const clang::ASTContext& ast = declaration.getASTContext();
  const clang::RawComment* comment = ast.getRawCommentForDeclNoCache(&declaration);
  if (comment == nullptr ||
      (llvm::isa<clang::FunctionDecl>(declaration) && is_about_the_previous(*comment, ast.getSourceManager())))
    return "";
  return comment->getFormattedText(ast.getSourceManager(), ast.getDiagnostics());
}

std::optional<double> value_of(const clang::MacroInfo& macro, const clang::Preprocessor& preprocessor) {
  std::string text;
  for (const clang::Token& token : macro.tokens()) {
    if (!token.isOneOf(clang::tok::l_paren, clang::tok::r_paren)) text += preprocessor.getSpelling(token);
  }
  std::int64_t number = 0;
  if (!macro.isObjectLike() || llvm::StringRef(text).rtrim("uUlL").getAsInteger(0, number)) return std::nullopt;
  return number;
}

std::optional<double> value_of(const clang::NamedDecl* declaration) {
  if (const auto* enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(declaration))
    return enumerator->getInitVal().roundToDouble(enumerator->getInitVal().isSigned());
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
  const bool is_constant = variable != nullptr && variable->getType().isConstQualified();
  const clang::APValue* value = is_constant ? variable->getEvaluatedValue() : nullptr;
  if (value == nullptr || !value->isInt()) return std::nullopt;
  return value->getInt().roundToDouble(value->getInt().isSigned());
}

std::optional<double> constant_named(std::string_view word, const Context& context, const clang::Decl& user) {
  const auto known = context.ast.Idents.find(word);
  if (known == context.ast.Idents.end()) return std::nullopt;
  const clang::Preprocessor& preprocessor = context.sema.getPreprocessor();
  if (const clang::MacroInfo* macro = preprocessor.getMacroInfo(known->second)) return value_of(*macro, preprocessor);
  for (const clang::DeclContext* scope = user.getDeclContext(); scope != nullptr; scope = scope->getParent()) {
    if (const auto found = scope->getRedeclContext()->lookup(known->second); !found.empty())
      return value_of(found.front());
  }
  return std::nullopt;
}

}  // namespace

std::vector<Comment> comments_on(const Context& context, const clang::FunctionDecl& function) {
  std::vector<Comment> comments;
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  for (const clang::FunctionDecl* declaration : (pattern != nullptr ? pattern : &function)->redecls()) {
    Comment comment{.text = context.is_in_project(*declaration) ? text_on(*declaration) : ""};
    if (comment.text.empty() || declaration->getNumParams() != function.getNumParams()) continue;
    for (unsigned i = 0; i < function.getNumParams(); ++i) {
      const std::string name = declaration->getParamDecl(i)->getNameAsString();
      comment.parameters.push_back(name.empty() ? function.getParamDecl(i)->getNameAsString() : name);
    }
    // An apostrophe would open a literal.
    std::string words = comment.text;
    std::ranges::replace(words, '\'', ' ');
    for (const Token& token : tokens_of(words)) {
      if (token.kind != Token::Kind::Word || llvm::none_of(token.text.substr(1), llvm::isUpper)) continue;
      if (const auto value = constant_named(token.text, context, function))
        comment.constants.emplace(token.text, *value);
    }
    comments.push_back(std::move(comment));
  }
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function)) {
    for (const clang::CXXMethodDecl* overridden : method->overridden_methods())
      llvm::append_range(comments, comments_on(context, *overridden));
  }
  return comments;
}

bool is_called_private(const clang::RecordDecl& definition) {
  const auto says_so = [](const clang::Decl* declaration) {
    const std::string text = declaration != nullptr ? llvm::StringRef(text_on(*declaration)).lower() : "";
    return llvm::any_of(
        std::array{"are private", "is private", "private:", "private fields", "private members", "is opaque",
                   "as opaque", "opaque struct", "opaque type", "do not access", "do not touch", "not be accessed"},
        [&](const char* words) { return text.find(words) != std::string::npos; });
  };
  return says_so(&definition) || says_so(definition.getTypedefNameForAnonDecl()) ||
         (!definition.field_empty() && says_so(*definition.field_begin()));
}

}  // namespace equiv::probe
