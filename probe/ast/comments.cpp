#include "probe/ast/comments.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "probe/ast/header_comments.h"
#include "probe/tree/lexer.h"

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

std::string text_of(const clang::RawComment* comment, const clang::ASTContext& ast) {
  return comment != nullptr ? comment->getFormattedText(ast.getSourceManager(), ast.getDiagnostics()) + "\n\n" : "";
}

// The first comment after a token, and what stands around it.
struct NextComment {
  NextComment(clang::SourceLocation token, const clang::ASTContext& ast) {
    const clang::SourceManager& sources = ast.getSourceManager();
    if (token.isInvalid()) return;
    const auto [file, offset] = sources.getDecomposedLoc(
        clang::Lexer::getLocForEndOfToken(sources.getExpansionRange(token).getEnd(), 0, sources, ast.getLangOpts()));
    const auto* all = file.isValid() ? ast.Comments.getCommentsInFile(file) : nullptr;
    if (all == nullptr || all->lower_bound(offset) == all->end()) return;
    const auto& [begin, found] = *all->lower_bound(offset);
    comment = found;
    gap = sources.getBufferData(file).slice(offset, begin);
    rest = sources.getBufferData(file).drop_front(sources.getFileOffset(found->getEndLoc())).ltrim(" \t\r");
  }

  const clang::RawComment* comment = nullptr;
  llvm::StringRef gap;
  llvm::StringRef rest;
};

// Beside the declaration or below it, if not above.
std::string text_on(const clang::Decl& declaration) {
  const clang::ASTContext& ast = declaration.getASTContext();
  const clang::SourceManager& sources = ast.getSourceManager();
  const clang::RawComment* above = ast.getRawCommentForDeclNoCache(&declaration);
  if (!llvm::isa<clang::FunctionDecl, clang::TypedefNameDecl>(declaration)) return text_of(above, ast);
  const NextComment next(declaration.getEndLoc(), ast);
  const bool is_own = next.comment != nullptr && next.gap.count(';') == 1 && !next.gap.contains('}') &&
                      (!declaration.hasBody() || declaration.getBody()->getEndLoc() != declaration.getEndLoc()) &&
                      is_about_the_previous(*next.comment, sources);
  return text_of(above != nullptr && !is_about_the_previous(*above, sources) ? above : nullptr, ast) +
         text_of(is_own ? next.comment : nullptr, ast);
}

// Between the parameters and the brace, and before the first statement.
std::string text_at_top_of(const clang::FunctionDecl& function) {
  const clang::ASTContext& ast = function.getASTContext();
  const clang::FunctionTypeLoc type = function.getFunctionTypeLoc();
  if (!function.doesThisDeclarationHaveABody() || function.getBody() == nullptr || !type) return "";
  std::string text;
  for (const clang::SourceLocation token : {type.getRParenLoc(), function.getBody()->getBeginLoc()}) {
    if (const NextComment next(token, ast); next.gap.trim().empty()) text += text_of(next.comment, ast);
  }
  return text;
}

// In `f(int a, /* this */ int b)`, it is b's.
std::string text_beside(const clang::ParmVarDecl& parameter) {
  const NextComment next(parameter.getEndLoc(), parameter.getASTContext());
  const llvm::StringRef gap = next.gap.trim(" \t");
  return text_of(gap.empty() || (gap == "," && next.rest.starts_with("\n")) ? next.comment : nullptr,
                 parameter.getASTContext());
}

// It is taken from the text, since a library's own files often define the macro as nothing.
std::string deprecation_of(const clang::FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  const auto [file, offset] = sources.getDecomposedExpansionLoc(function.getLocation());
  llvm::StringRef before = sources.getBufferData(file).take_front(offset);
  before = before.substr(before.find_last_of(";}/") + 1);
  if (!before.contains_insensitive("deprecated") || before.count('"') < 2) return "";
  return before.slice(before.find('"') + 1, before.rfind('"')).str();
}

// The function to which it hands its own parameters, if that is all that it does.
const clang::FunctionDecl* forwarded_to(const clang::FunctionDecl& function) {
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  const auto* only =
      body != nullptr && body->size() == 1 ? llvm::dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  const auto* call = only != nullptr ? llvm::dyn_cast_or_null<clang::CallExpr>(only->getRetValue()) : nullptr;
  const auto is_parameter = [](const clang::Expr* argument) {
    const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenImpCasts());
    return use != nullptr && llvm::isa<clang::ParmVarDecl>(use->getDecl());
  };
  return call != nullptr && llvm::all_of(call->arguments(), is_parameter) ? call->getDirectCallee() : nullptr;
}

// Those that the text names, besides the function itself.
std::vector<const clang::FunctionDecl*> others_named_in(const std::string& text, const clang::FunctionDecl& function) {
  const clang::IdentifierTable& identifiers = function.getASTContext().Idents;
  std::vector<const clang::FunctionDecl*> named;
  for (const Token& token : tokens_of(text)) {
    const auto known = identifiers.find(token.text);
    if (known == identifiers.end() || known->second == function.getIdentifier()) continue;
    const clang::DeclContext& scope = *function.getDeclContext()->getRedeclContext();
    if (const auto* other = scope.lookup(known->second).find_first<clang::FunctionDecl>()) named.push_back(other);
  }
  return named;
}

// A function that is deprecated for one with a further pointer has to find that memory in some way that nobody states.
std::string assumption_of_deprecated(const clang::FunctionDecl& function) {
  const auto pointers_of = [](const clang::FunctionDecl& one) {
    return llvm::count_if(one.parameters(),
                          [](const auto* parameter) { return parameter->getType()->isPointerType(); });
  };
  for (const clang::FunctionDecl* successor : others_named_in(deprecation_of(function), function)) {
    if (pointers_of(*successor) > pointers_of(function))
      return "It is deprecated for " + successor->getNameAsString() + ", and is told less than that one.";
  }
  return "";
}

// A function trusts its caller as far as another does that it is deprecated for, forwards to, or is named a variant of:
// unpack_fast_with_prefix of unpack_fast.
std::string trust_inherited_by(const clang::FunctionDecl& function) {
  const std::string name = function.getNameAsString();
  if (has_word(name, "safe* check* validat* verif*")) return "";
  std::vector<const clang::FunctionDecl*> models =
      others_named_in(deprecation_of(function) + ' ' + name.substr(0, name.rfind('_')), function);
  if (const clang::FunctionDecl* callee = forwarded_to(function)) models.insert(models.begin(), callee);
  for (const clang::FunctionDecl* model : models) {
    const clang::FunctionDecl& declared = *model->getFirstDecl();
    const std::string text = text_on(declared) + paragraphs_about(declared) + deprecation_of(declared);
    if (has_word(text, "trusted")) return "It is as " + model->getNameAsString() + ", which is for trusted data.";
  }
  return "";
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

void add(Comment comment, const Context& context, const clang::Decl& user, std::vector<Comment>& comments) {
  if (comment.text.empty() && comment.alias.empty()) return;
  // An apostrophe would open a literal.
  std::string words = comment.text;
  std::ranges::replace(words, '\'', ' ');
  for (const Token& token : tokens_of(words)) {
    if (token.kind != Token::Kind::Word || llvm::none_of(token.text.substr(1), llvm::isUpper)) continue;
    if (const auto value = constant_named(token.text, context, user)) comment.constants.emplace(token.text, *value);
  }
  comments.push_back(std::move(comment));
}

}  // namespace

// The comment at a struct's typedef is about its fields, and not about each thing of that type.
std::vector<Comment> comments_on_type_of(const Context& context, const clang::ValueDecl& declaration) {
  const clang::QualType declared = declaration.getType().getNonReferenceType();
  const bool is_pointer_to_alias =
      declared->isFunctionPointerType() && declared->getAs<clang::TypedefType>() == nullptr;
  const clang::QualType type = is_pointer_to_alias ? declared->getPointeeType() : declared;
  const auto* alias = type->getAs<clang::TypedefType>();
  std::vector<Comment> comments;
  if (alias == nullptr || !context.is_in_project(*alias->getDecl()) || type->isEnumeralType()) return comments;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if ((record != nullptr && !record->isInStdNamespace()) || type->isObjectPointerType()) return comments;
  add({.text = text_on(*alias->getDecl()),
       .parameters = {declaration.getNameAsString()},
       .alias = alias->getDecl()->getNameAsString()},
      context, declaration, comments);
  return comments;
}

std::vector<Comment> comments_on(const Context& context, const clang::FieldDecl& field) {
  if (!context.is_in_project(field)) return {};
  std::vector<Comment> comments = comments_on_type_of(context, field);
  Comment comment{.text = text_on(field), .parameters = {field.getNameAsString()}};
  for (const clang::FieldDecl* other : field.getParent()->fields()) {
    if (other != &field && mentions(comment.text, other->getName())) comment.parameters.emplace_back(other->getName());
  }
  add(std::move(comment), context, field, comments);
  return comments;
}

std::vector<Comment> comments_on(const Context& context, const clang::FunctionDecl& function) {
  std::vector<Comment> comments;
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  for (const clang::FunctionDecl* declaration : (pattern != nullptr ? pattern : &function)->redecls()) {
    if (!context.is_in_project(*declaration) || declaration->getNumParams() != function.getNumParams()) continue;
    Comment comment{.text = text_on(*declaration) + paragraphs_about(*declaration) + text_at_top_of(*declaration) +
                            deprecation_of(*declaration)};
    for (unsigned i = 0; i < function.getNumParams(); ++i) {
      const std::string name = declaration->getParamDecl(i)->getNameAsString();
      comment.parameters.push_back(name.empty() ? function.getParamDecl(i)->getNameAsString() : name);
      if (const std::string own = text_beside(*declaration->getParamDecl(i)); !own.empty())
        comment.text += "\n@param " + comment.parameters.back() + ' ' + own;
    }
    const std::vector<std::string> names = comment.parameters;
    add(std::move(comment), context, function, comments);
    add({.text = trust_inherited_by(*declaration)}, context, function, comments);
    add({.text = assumption_of_deprecated(*declaration), .parameters = names}, context, function, comments);
  }
  add({.text = sentences_on_failure(*function.getFirstDecl())}, context, function, comments);
  for (Comment& assertion : dormant_assertions_in(context, function))
    add(std::move(assertion), context, function, comments);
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
                   "as opaque", "opaque struct", "opaque type", "do not access", "do not touch", "not be accessed",
                   "do not use members", "not use its members", "incomplete type"},
        [&](const char* words) { return text.find(words) != std::string::npos; });
  };
  // `typedef struct state_s state_t;  /* opaque type */`, far above a definition that only lets callers allocate one.
  const auto* alias = llvm::dyn_cast_or_null<clang::TypedefNameDecl>(definition.getFirstDecl()->getNextDeclInContext());
  if (alias != nullptr && alias->getUnderlyingType()->getAsRecordDecl() == &definition && says_so(alias)) return true;
  return says_so(&definition) || says_so(definition.getTypedefNameForAnonDecl()) ||
         (!definition.field_empty() && says_so(*definition.field_begin()));
}

}  // namespace equiv::probe
