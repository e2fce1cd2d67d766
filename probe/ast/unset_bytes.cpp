// Bytes that are 0 in Clang's IR, and may be anything under GCC:
//
//   memset(m, 0, sizeof(S)); new (m) S;      a field that S() leaves alone, since GCC drops the earlier stores
//   union { char c; long l; } u = {0};       all but the first byte
//   struct { char c; long l; } k = {1, 2};   the padding, which memcmp(&k, key, sizeof k) reads
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "probe/ast/gcc_settings.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

bool may_leave_a_field_unset(const clang::CXXConstructorDecl& constructor) {
  if (constructor.isTrivial()) return false;
  const auto* definition = dyn_cast_or_null<clang::CXXConstructorDecl>(constructor.getDefinition());
  if (definition == nullptr) return true;
  const auto is_lacking = [](const clang::CXXCtorInitializer* initialiser) {
    const auto* part = dyn_cast<clang::CXXConstructExpr>(initialiser->getInit()->IgnoreImplicit());
    return part != nullptr && !part->requiresZeroInitialization() &&
           !part->getConstructor()->isCopyOrMoveConstructor() &&
           (part->getConstructor()->isTrivial() || may_leave_a_field_unset(*part->getConstructor()));
  };
  const auto is_set = [&](const clang::FieldDecl* field) {
    return llvm::any_of(definition->inits(), [&](const auto* one) { return one->getMember() == field; });
  };
  const bool is_own = !definition->getASTContext().getSourceManager().isInSystemHeader(definition->getLocation());
  return is_own &&
         (llvm::any_of(definition->inits(), is_lacking) || !llvm::all_of(definition->getParent()->fields(), is_set));
}

bool has_padding(const clang::RecordDecl& record) {
  const clang::ASTContext& ast = record.getASTContext();
  return !ast.hasUniqueObjectRepresentations(ast.getRecordType(&record));
}

bool takes_size_of(const clang::FunctionDecl& function, const clang::RecordDecl& record) {
  return any_node(function.getBody(), [&](const clang::Stmt& node) {
    const auto* size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&node);
    return size != nullptr && size->getTypeOfArgument()->getBaseElementTypeUnsafe()->getAsRecordDecl() == &record;
  });
}

}  // namespace

std::size_t count_partial_initialisers(const clang::FunctionDecl& function) {
  const clang::ASTContext& ast = function.getASTContext();
  std::size_t count = 0;
  walk_code(function, [&](const clang::Stmt& node) {
    const auto* list = dyn_cast<clang::InitListExpr>(&node);
    const clang::RecordDecl* record = list != nullptr ? list->getType()->getAsRecordDecl() : nullptr;
    if (record == nullptr || list->getNumInits() == 0 || list->isTransparent()) return;
    const clang::FieldDecl* member = list->getInitializedFieldInUnion();
    const auto is_larger = [&](const clang::FieldDecl* other) {
      return ast.getTypeSize(other->getType()) > ast.getTypeSize(member->getType());
    };
    // GCC clears all of a struct whose list leaves a field out.
    const bool is_partial = member != nullptr
                                ? llvm::any_of(record->fields(), is_larger)
                                : llvm::none_of(list->inits(), llvm::IsaPred<clang::ImplicitValueInitExpr>) &&
                                      has_padding(*record) && takes_size_of(function, *record);
    count += is_partial ? 1 : 0;
  });
  return count;
}

bool builds_over_old_bytes(const clang::FunctionDecl& function) {
  return any_node(function.getBody(), [](const clang::Stmt& node) {
    const auto* creation = dyn_cast<clang::CXXNewExpr>(&node);
    const clang::CXXConstructExpr* construction = creation != nullptr ? creation->getConstructExpr() : nullptr;
    return construction != nullptr && creation->getOperatorNew() != nullptr &&
           !creation->getOperatorNew()->isReplaceableGlobalAllocationFunction() &&
           may_leave_a_field_unset(*construction->getConstructor());
  });
}

}  // namespace equiv::probe
