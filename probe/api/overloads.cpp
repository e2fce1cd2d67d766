#include "probe/api/overloads.h"

#include <deque>

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include "probe/api/descriptions.h"

namespace equiv::probe::api {
namespace {

using clang::FunctionDecl;
using clang::QualType;
using Functions = std::vector<const FunctionDecl*>;
using Types = std::vector<QualType>;

// The class, or the class template, that a parameter takes; null if it is neither.
const clang::Decl* class_taken_by(const clang::ParmVarDecl& parameter) {
  const QualType type = parameter.getType().getNonReferenceType().getCanonicalType();
  if (const auto* generic = type->getAs<clang::TemplateSpecializationType>()) {
    const clang::TemplateDecl* named = generic->getTemplateName().getAsTemplateDecl();
    return named != nullptr ? named->getCanonicalDecl() : nullptr;
  }
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr) return nullptr;
  if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record))
    return instance->getSpecializedTemplate()->getCanonicalDecl();
  if (const clang::ClassTemplateDecl* generic = record->getDescribedClassTemplate()) return generic->getCanonicalDecl();
  return record->getCanonicalDecl();
}

// For templates, whose arguments are anyone's guess: they may, unless the counts or the classes rule it out.
bool may_share_calls(const FunctionDecl& one, const FunctionDecl& other) {
  const auto takes = [](const FunctionDecl& function, unsigned count) {
    return count <= function.getNumParams() || function.isVariadic() ||
           llvm::any_of(function.parameters(), [](const auto* parameter) { return parameter->isParameterPack(); });
  };
  const unsigned count = std::max(one.getMinRequiredArguments(), other.getMinRequiredArguments());
  if (!takes(one, count) || !takes(other, count)) return false;
  for (unsigned i = 0; i < std::min({count, one.getNumParams(), other.getNumParams()}); ++i) {
    const clang::Decl* first = class_taken_by(*one.getParamDecl(i));
    const clang::Decl* second = class_taken_by(*other.getParamDecl(i));
    if (first != nullptr && second != nullptr && first != second) return false;
  }
  return true;
}

class Resolver {
 public:
  Resolver(const FunctionDecl& added, Functions earlier, clang::Sema& sema)
      : added_(added), earlier_(std::move(earlier)), all_(earlier_), sema_(sema), ast_(sema.getASTContext()) {
    all_.push_back(&added);
  }

  // The types that each overload takes, and the same with a literal in one place.
  std::vector<Types> likely_arguments() const {
    const QualType text = ast_.getStringLiteralArrayType(ast_.CharTy, 1);
    std::vector<Types> lists;
    for (const FunctionDecl* function : all_) {
      Types types;
      for (unsigned count = 0; count <= function->getNumParams(); ++count) {
        if (count > 0) {
          const QualType type = function->getParamDecl(count - 1)->getType().getNonReferenceType();
          types.push_back(type->isDependentType() ? ast_.IntTy : type.getUnqualifiedType());
        }
        if (count < function->getMinRequiredArguments()) continue;
        lists.push_back(types);
        for (unsigned place = 0; place < count; ++place) {
          for (const QualType literal :
               Types{ast_.IntTy, ast_.DoubleTy, ast_.CharTy, text, ast_.NullPtrTy, ast_.VoidPtrTy})
            lists.emplace_back(types)[place] = literal;
        }
      }
    }
    return lists;
  }

  bool is_captured(const Types& types) const {
    for (const clang::ExprValueKind category : {clang::VK_LValue, clang::VK_XValue}) {
      std::deque<clang::OpaqueValueExpr> values;
      std::vector<clang::Expr*> arguments;
      for (const QualType type : types) arguments.push_back(&values.emplace_back(added_.getLocation(), type, category));
      for (const Object object : {Object::Variable, Object::Constant, Object::Temporary}) {
        const FunctionDecl* was = best_of(earlier_, arguments, object);
        if (was != nullptr && was != best_of(all_, arguments, object)) return true;
      }
    }
    return false;
  }

 private:
  enum class Object { Variable, Constant, Temporary };  // on which a method is called

  const FunctionDecl* best_of(const Functions& functions, llvm::ArrayRef<clang::Expr*> arguments, Object object) const {
    clang::OverloadCandidateSet candidates(added_.getLocation(), clang::OverloadCandidateSet::CSK_Normal);
    for (const FunctionDecl* candidate : functions) {
      auto* function = const_cast<FunctionDecl*>(candidate);  // Sema takes nothing as const
      clang::FunctionTemplateDecl* generic = function->getDescribedFunctionTemplate();
      const auto found = clang::DeclAccessPair::make(
          generic != nullptr ? static_cast<clang::NamedDecl*>(generic) : function, clang::AS_public);
      const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
      if (method != nullptr && !isa<clang::CXXConstructorDecl>(method)) {
        const QualType owner = ast_.getRecordType(method->getParent());
        const clang::OpaqueValueExpr self(added_.getLocation(), object == Object::Constant ? owner.withConst() : owner,
                                          object == Object::Temporary ? clang::VK_XValue : clang::VK_LValue);
        sema_.AddMethodCandidate(found, self.getType(), self.Classify(ast_), arguments, candidates);
      } else if (generic != nullptr) {
        sema_.AddTemplateOverloadCandidate(generic, found, nullptr, arguments, candidates);
      } else {
        sema_.AddOverloadCandidate(function, found, arguments, candidates);
      }
    }
    clang::OverloadCandidateSet::iterator best = nullptr;
    return candidates.BestViableFunction(sema_, added_.getLocation(), best) == clang::OR_Success ? best->Function
                                                                                                 : nullptr;
  }

  const FunctionDecl& added_;
  Functions earlier_;
  Functions all_;
  clang::Sema& sema_;
  clang::ASTContext& ast_;
};

}  // namespace

std::string captured_call(const FunctionDecl& added, std::span<const FunctionDecl* const> earlier,
                          const DeferredQueries& questions, clang::Sema& sema, const Printer& printer) {
  if (added.isTemplated()) {
    const std::string signature = signature_of(added, printer);
    const auto is_rival = [&](const FunctionDecl* rival) {
      return rival->isTemplated() && may_share_calls(added, *rival);
    };
    if (!questions.mentions_new_type(signature) && llvm::any_of(earlier, is_rival)) return signature;
  }
  const auto is_in_template = [](const FunctionDecl* function) {
    return function->getDeclContext()->isDependentContext();
  };
  if (is_in_template(&added) || llvm::any_of(earlier, is_in_template)) return "";
  const Resolver resolver(added, {earlier.begin(), earlier.end()}, sema);
  for (const Types& types : resolver.likely_arguments()) {
    std::vector<std::string> names;
    for (const QualType type : types) names.push_back(printer.type(type));
    const std::string call = '(' + llvm::join(names, ", ") + ')';
    if (!questions.mentions_new_type(call) && resolver.is_captured(types)) return call;
  }
  return "";
}

}  // namespace equiv::probe::api
