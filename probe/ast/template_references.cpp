#include "probe/ast/template_references.h"

#include <array>
#include <set>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include "probe/ast/syntax.h"
#include "probe/tree/lexer.h"

namespace equiv::probe {
namespace {

// Most operators and conversions can be called with no sign of it in the text, by the language or by an algorithm.
constexpr std::string_view kAlwaysMentioned;
// These are not: each has a word that no source can have, and that a text is given if it may call one.
constexpr std::string_view kLiteralOperator = "operator\"\"";
struct Shift {
  clang::OverloadedOperatorKind kind;
  std::string_view sign;  // Clang prints a binary operator between spaces
  std::string_view word;
  std::string_view word_for_objects;  // of those whose right operand is an object that they may change
};
constexpr std::array kShifts{Shift{clang::OO_LessLess, " << ", "operator<<", "operator<<&"},
                             Shift{clang::OO_GreaterGreater, " >> ", "operator>>", "operator>>&"}};

bool changes_last_argument(const clang::FunctionDecl& function) {
  const clang::QualType type = function.parameters().back()->getType().getCanonicalType();
  return type->isLValueReferenceType() && !type->getPointeeType().isConstQualified() &&
         type->getPointeeType()->getAsCXXRecordDecl() != nullptr;
}

// How many of the shifts in its body are by a number, as in `x >> 6`; none if any is not.
std::size_t count_shifts_by_numbers(const clang::FunctionDecl& function, const Shift& shift) {
  std::vector<const clang::Expr*> operands;
  walk(function.getBody(), [&](const clang::Stmt& statement) {
    const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&statement);
    const auto* binary = dyn_cast<clang::BinaryOperator>(&statement);
    if (call != nullptr && call->getOperator() == shift.kind) operands.push_back(call->getArg(1));
    if (binary != nullptr && clang::BinaryOperator::getOverloadedOperator(binary->getOpcode()) == shift.kind)
      operands.push_back(binary->getRHS());
  });
  const auto is_number = [](const clang::Expr* operand) {
    return !operand->isTypeDependent() && operand->getType()->isArithmeticType();
  };
  return llvm::all_of(operands, is_number) ? operands.size() : 0;
}

// As 1.5_km has.
bool has_suffix(llvm::StringRef text, const Token& token) {
  const bool is_followed = text.substr(token.text.data() + token.text.size() - text.data()).starts_with("_");
  return token.kind == Token::Kind::Number && (is_followed || token.text.find('_') != std::string_view::npos);
}

// The word by which code asks for the declaration.
std::string handle_of(const clang::NamedDecl& declaration) {
  if (isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(declaration)) {
    return llvm::cast<clang::CXXMethodDecl>(declaration).getParent()->getName().str();
  }
  if (const auto* type = dyn_cast<clang::TagDecl>(&declaration); type != nullptr && type->getName().empty()) {
    if (const auto* alias = type->getTypedefNameForAnonDecl()) return alias->getName().str();
    if (const auto* host = dyn_cast<clang::RecordDecl>(type->getDeclContext())) return handle_of(*host);
  }
  const clang::DeclarationName name = declaration.getDeclName();
  const clang::FunctionDecl* function = declaration.getAsFunction();
  for (const Shift& shift : kShifts) {
    if (name.getCXXOverloadedOperator() != shift.kind) continue;
    return std::string(function != nullptr && !function->param_empty() && changes_last_argument(*function)
                           ? shift.word_for_objects
                           : shift.word);
  }
  if (name.getCXXLiteralIdentifier() != nullptr) return std::string(kLiteralOperator);
  return std::string(declaration.getIdentifier() != nullptr ? std::string_view(declaration.getName())
                                                            : kAlwaysMentioned);
}

}  // namespace

std::string qualified_name_of(const clang::NamedDecl& declaration) {
  return printed([&](auto& out) { declaration.printQualifiedName(out, without_places(declaration.getASTContext())); });
}

std::string text_of(const clang::Decl& declaration) {
  clang::PrintingPolicy policy = without_places(declaration.getASTContext());
  const clang::Decl* with_parameters = declaration.getDescribedTemplate();
  const auto* record = dyn_cast<clang::RecordDecl>(&declaration);
  // Member functions are symbols of their own, so that an edit to one does not spread to all.
  if (record != nullptr) policy.TerseOutput = true;
  const clang::Decl& whole = with_parameters != nullptr ? *with_parameters : declaration;
  std::string text = printed([&](auto& out) { whole.print(out, policy); });
  if (record == nullptr) return text;
  for (const clang::Decl* member : record->decls()) {
    if (isa<clang::FieldDecl>(member)) text += text_of(*member) + ';';
  }
  return text;
}

std::string text_of(const clang::Stmt* statement, const clang::ASTContext& ast) {
  if (statement == nullptr) return "";
  return printed([&](auto& out) { statement->printPretty(out, nullptr, without_places(ast)); });
}

TemplateReferences::TemplateReferences(const std::vector<const clang::NamedDecl*>& declarations) {
  for (const clang::NamedDecl* declaration : declarations) {
    add_candidate(handle_of(*declaration), *declaration);
    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(declaration)) {
      for (const auto* enumerator : enumeration->enumerators()) add_candidate(enumerator->getName(), *declaration);
    }
  }
}

std::vector<const clang::NamedDecl*> TemplateReferences::in(const clang::NamedDecl& declaration) {
  const Reach& reach = reach_of(declaration);
  std::vector<const clang::NamedDecl*> mentioned;
  for (const Word word : words_of(declaration)) {
    for (const unsigned candidate : uses_[word].as_name) {
      if (reach.candidates[candidate]) mentioned.push_back(candidates_[candidate].declaration);
    }
  }
  return mentioned;
}

void TemplateReferences::add_candidate(llvm::StringRef name, const clang::NamedDecl& declaration) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&declaration);
  const bool has_owner = method != nullptr && !method->getParent()->getName().empty();
  const Candidate candidate{&declaration, intern(name), intern(has_owner ? method->getParent()->getName() : name)};
  uses_[candidate.name].as_name.push_back(candidates_.size());
  uses_[candidate.owner].as_owner.push_back(candidates_.size());
  candidates_.push_back(candidate);
}

TemplateReferences::Word TemplateReferences::intern(llvm::StringRef word) {
  const auto [entry, is_new] = ids_.try_emplace(word, uses_.size());
  if (is_new) uses_.emplace_back();
  return entry->second;
}

// Of a function that has code, only what it takes and gives.
const std::vector<TemplateReferences::Word>& TemplateReferences::words_of(const clang::NamedDecl& declaration) {
  const auto [entry, is_new] = words_.try_emplace(&declaration);
  if (!is_new) return entry->second;
  const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
  std::string text;
  if (const auto* value = dyn_cast<clang::ValueDecl>(&declaration))
    text += value->getType().getCanonicalType().getAsString() + ' ';
  if (function == nullptr || function->isTemplated()) text += text_of(declaration);
  // A member can call others of its class without naming the class. An alias or a constant that calls nothing does not
  // lead there: many classes have a `value_type`, and it would tie each to the constructors of all.
  if (!isa<clang::TypedefNameDecl, clang::VarDecl, clang::EnumDecl>(declaration) || text.find('(') != std::string::npos)
    text += ' ' + qualified_name_of(declaration);

  std::set<std::string_view> words;
  if (function != nullptr) words.insert(kAlwaysMentioned);
  for (const Token& token : tokens_of(text)) words.insert(has_suffix(text, token) ? kLiteralOperator : token.text);
  if (llvm::StringRef(text).contains("\"_") || llvm::StringRef(text).contains("'_")) words.insert(kLiteralOperator);
  for (const Shift& shift : kShifts) {
    // An operator's own name stands in its text and in its qualified name.
    const std::size_t own = function != nullptr && function->getOverloadedOperator() == shift.kind ? 2 : 0;
    // Of the standard library, only the iterators over streams shift what they are given.
    const bool is_named =
        llvm::StringRef(text).count(shift.word) > own || text.find("stream_iterator") != std::string::npos;
    const std::size_t count = llvm::StringRef(text).count(shift.sign);
    if (!is_named && count == 0) continue;
    words.insert(shift.word);
    if (is_named || function == nullptr || count > count_shifts_by_numbers(*function, shift))
      words.insert(shift.word_for_objects);
  }
  for (const std::string_view word : words) {
    if (const auto id = ids_.find(word); id != ids_.end()) entry->second.push_back(id->second);
  }
  return entry->second;
}

// The least set of words that holds the declaration's own, and those of each candidate whose name and owner are in it.
// In a large library most declarations reach most others, so the reach of one that is known is taken over whole.
const TemplateReferences::Reach& TemplateReferences::reach_of(const clang::NamedDecl& declaration) {
  if (const auto known = reaches_.find(&declaration); known != reaches_.end()) return known->second;
  Reach reach{llvm::BitVector(uses_.size()), llvm::BitVector(candidates_.size())};
  std::vector<Word> pending;
  const auto add = [&](Word word) {
    if (!reach.words[word]) pending.push_back(word);
    reach.words.set(word);
  };
  llvm::for_each(words_of(declaration), add);
  while (!pending.empty()) {
    const Uses& uses = uses_[pending.back()];
    pending.pop_back();
    for (const unsigned position : llvm::concat<const unsigned>(uses.as_name, uses.as_owner)) {
      const Candidate& candidate = candidates_[position];
      if (reach.candidates[position] || !reach.words[candidate.name] || !reach.words[candidate.owner]) continue;
      reach.candidates.set(position);
      if (const auto known = reaches_.find(candidate.declaration); known != reaches_.end()) {
        llvm::for_each(known->second.words.set_bits(), add);
        reach.candidates |= known->second.candidates;
      } else {
        llvm::for_each(words_of(*candidate.declaration), add);
      }
    }
  }
  return reaches_[&declaration] = std::move(reach);
}

}  // namespace equiv::probe
