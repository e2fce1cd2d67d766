#include "probe/ast/hazards.h"

#include <array>
#include <map>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

using clang::QualType;

constexpr unsigned kDeepestHelper = 3;

// The expression that each pointer variable or parameter got its value from.
using Origins = std::map<const clang::Decl*, const clang::Expr*>;

// A detour through void *, a variable or a helper hides nothing.
const clang::Expr& origin_of(const clang::Expr& pointer, const Origins& origins) {
  const clang::Expr& bare = *pointer.IgnoreParenCasts();
  const auto known = origins.find(named_by<clang::Decl>(&bare));
  return known != origins.end() ? *known->second : bare;
}

// The `a` of `&a`, `&a.b`, `a[i]` and, for an array, `a`.
const clang::VarDecl* variable_behind(const clang::Expr& pointer, bool is_object) {
  const clang::Expr* bare = pointer.IgnoreParenCasts();
  if (const clang::Expr* object = operand_of(clang::UO_AddrOf, bare))
    return variable_behind(*object, /*is_object=*/true);
  if (!is_object && !bare->getType()->isArrayType()) return nullptr;
  if (const auto* member = dyn_cast<clang::MemberExpr>(bare))
    return variable_behind(*member->getBase(), !member->isArrow());
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(bare))
    return variable_behind(*element->getBase(), /*is_object=*/false);
  return named_by<clang::VarDecl>(bare);
}

// A compiler takes a const variable to keep its first value. A write to a static one faults, which a proof sees.
bool unlocks_constant(const clang::ASTContext& ast, const clang::CastExpr& cast, const Origins& origins) {
  const bool is_pointer = !cast.isGLValue() && cast.getType()->isPointerType();
  if (!is_pointer && !cast.isGLValue()) return false;
  if ((is_pointer ? cast.getType()->getPointeeType() : cast.getType()).isConstant(ast)) return false;
  const clang::VarDecl* variable = is_pointer ? variable_behind(origin_of(cast, origins), /*is_object=*/false)
                                              : variable_behind(cast, /*is_object=*/true);
  return variable != nullptr && variable->hasLocalStorage() && variable->getType().isConstant(ast);
}

QualType pointee_of(const clang::ASTContext& ast, QualType pointer) {
  return ast.getBaseElementType(pointer->isArrayType() ? pointer : pointer->getPointeeType());
}

bool may_alias(QualType type) {
  for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
       alias = alias->desugar()->getAs<clang::TypedefType>()) {
    if (alias->getDecl()->hasAttr<clang::MayAliasAttr>()) return true;
  }
  if (const clang::TagDecl* tag = type->getAsTagDecl(); tag != nullptr && tag->hasAttr<clang::MayAliasAttr>())
    return true;
  return type->isCharType() || type->isStdByteType() || type->isVectorType();
}

// Whether they differ in no more than qualifiers and sign. `long` and `long long` do, whatever their sizes.
bool are_alike(clang::ASTContext& ast, QualType one, QualType other) {
  const auto plain = [&](QualType type) {
    if (const auto* enumeration = type->getAs<clang::EnumType>();
        enumeration != nullptr && !ast.getLangOpts().CPlusPlus)
      type = enumeration->getDecl()->getIntegerType();
    return type->isBuiltinType() && type->isSignedIntegerType() ? ast.getCorrespondingUnsignedType(type) : type;
  };
  return ast.hasCvrSimilarType(plain(one), plain(other));
}

// Whether `part` is `whole`, or at any depth its first member, a member of its union or a base.
bool starts_with(clang::ASTContext& ast, QualType whole, QualType part) {
  if (are_alike(ast, whole, part)) return true;
  const clang::RecordDecl* record = whole->getAsRecordDecl();
  if (record == nullptr) return false;
  for (const clang::FieldDecl* field : record->fields()) {
    if (starts_with(ast, ast.getBaseElementType(field->getType()), part)) return true;
    if (!record->isUnion()) break;
  }
  const auto* derived = dyn_cast<clang::CXXRecordDecl>(record);
  return derived != nullptr && llvm::any_of(derived->bases(), [&](const clang::CXXBaseSpecifier& base) {
           return starts_with(ast, base.getType(), part);
         });
}

// Any cast is a pun unless it is known to be none.
bool is_pun(clang::ASTContext& ast, QualType from, QualType to) {
  const bool is_storage = to->isRecordType() && (from->isCharType() || from->isStdByteType());
  return !may_alias(to) && !is_storage && !starts_with(ast, from, to) &&
         !(to->isRecordType() && starts_with(ast, to, from));
}

// All that matters of a type here, so that a rename or another sign changes nothing.
std::string in_words(const clang::ASTContext& ast, QualType type) {
  if (type->isRecordType()) return fmt::format("a struct aligned to {}", ast.getTypeAlignInChars(type).getQuantity());
  const std::string_view kind = type->isPointerType() ? "pointer" : (type->isFloatingType() ? "float" : "integer");
  return fmt::format("a {}-byte {}", ast.getTypeSizeInChars(type).getQuantity(), kind);
}

std::string hazard_of_cast(clang::ASTContext& ast, const clang::CastExpr& cast, const Origins& origins) {
  if (unlocks_constant(ast, cast, origins)) return "a cast that takes the const from a local";
  const bool is_of_reference = cast.getCastKind() == clang::CK_LValueBitCast;
  const bool is_of_pointer = cast.getType()->isPointerType() &&
                             llvm::is_contained({clang::CK_BitCast, clang::CK_IntegralToPointer}, cast.getCastKind());
  if (!is_of_reference && !is_of_pointer) return "";
  const QualType source = (is_of_reference ? *cast.IgnoreParenCasts() : origin_of(cast, origins)).getType();
  if (!is_of_reference && !source->isPointerType() && !source->isArrayType()) return "";
  const QualType from = is_of_reference ? source : pointee_of(ast, source);
  const QualType to = is_of_reference ? cast.getType() : pointee_of(ast, cast.getType());
  const auto is_known = [](QualType type) { return !type->isIncompleteType() && !type->isFunctionType(); };
  if (!is_known(from) || !is_known(to) || to->isVectorType()) return "";
  const bool is_punned = is_pun(ast, from, to);
  if (!is_punned && ast.getTypeAlign(to) <= ast.getTypeAlign(from)) return "";
  const std::string was = in_words(ast, from);
  const std::string is = in_words(ast, to);
  return fmt::format("a cast that {} {} as {}", is_punned ? "reads" : "aligns", was, is == was ? "another type" : is);
}

bool is_address_of_literal(const clang::Expr& value) {
  const clang::Expr* bare = value.IgnoreParenCasts();
  const clang::Expr* object = operand_of(clang::UO_AddrOf, bare);
  return value.getType()->isPointerType() &&
         (object != nullptr ? isa<clang::CompoundLiteralExpr>(object->IgnoreParens())
                            : isa<clang::CompoundLiteralExpr>(bare) && bare->getType()->isArrayType());
}

bool is_wide_bit_field(const clang::ASTContext& ast, const clang::Expr& operand) {
  const clang::FieldDecl* field = operand.IgnoreParenImpCasts()->getSourceBitField();
  return field != nullptr && field->getBitWidthValue(ast) > ast.getIntWidth(ast.IntTy) &&
         field->getBitWidthValue(ast) < ast.getIntWidth(field->getType());
}

std::string hazard_of_operation(const clang::ASTContext& ast, const clang::BinaryOperator& operation) {
  if (ast.getLangOpts().CPlusPlus) return "";
  if (operation.getOpcode() == clang::BO_Assign && is_address_of_literal(*operation.getRHS()))
    return "a pointer that is set to a compound literal";
  const bool can_carry =
      operation.isAdditiveOp() || llvm::is_contained({clang::BO_Mul, clang::BO_Shl}, operation.getOpcode());
  return can_carry && (is_wide_bit_field(ast, *operation.getLHS()) || is_wide_bit_field(ast, *operation.getRHS()))
             ? "arithmetic on a bit-field that is wider than an int"
             : "";
}

void add_hazards(const clang::FunctionDecl& function, Origins origins, unsigned depth, std::set<std::string>& hazards);

void add_origin(const clang::VarDecl& variable, const clang::Expr& value, const Origins& known, Origins& origins) {
  if (!variable.getType()->isPointerType() || value.isInstantiationDependent()) return;
  const clang::Expr& origin = origin_of(value, known);
  if (variable.getType()->isVoidPointerType() || variable_behind(origin, /*is_object=*/false) != nullptr)
    origins[&variable] = &origin;
}

// Those that a helper has only with these arguments, once it is inlined.
void add_hazards_of_call(const clang::CallExpr& call, const Origins& origins, unsigned depth,
                         std::set<std::string>& hazards) {
  const clang::FunctionDecl* helper =
      call.getDirectCallee() != nullptr ? call.getDirectCallee()->getDefinition() : nullptr;
  if (helper == nullptr || depth == kDeepestHelper || helper->getNumParams() != call.getNumArgs()) return;
  Origins passed;
  for (const auto& [parameter, argument] : llvm::zip_equal(helper->parameters(), call.arguments()))
    add_origin(*parameter, *argument, origins, passed);
  if (!passed.empty()) add_hazards(*helper, std::move(passed), depth + 1, hazards);
}

void add_hazards(const clang::FunctionDecl& function, Origins origins, unsigned depth, std::set<std::string>& hazards) {
  clang::ASTContext& ast = function.getASTContext();
  if (ast.getSourceManager().isInSystemHeader(function.getLocation())) return;
  walk_code(function, [&](const clang::Stmt& statement) {
    for (const clang::VarDecl* variable : variables_declared_by(statement)) {
      if (variable->hasInit()) add_origin(*variable, *variable->getInit(), origins, origins);
    }
    const auto* expression = dyn_cast<clang::Expr>(&statement);
    if (expression == nullptr || expression->isInstantiationDependent()) return;
    if (const auto* cast = dyn_cast<clang::CastExpr>(expression)) hazards.insert(hazard_of_cast(ast, *cast, origins));
    if (const auto* call = dyn_cast<clang::CallExpr>(expression)) add_hazards_of_call(*call, origins, depth, hazards);
    const auto* operation = dyn_cast<clang::BinaryOperator>(expression);
    if (operation == nullptr) return;
    hazards.insert(hazard_of_operation(ast, *operation));
    const auto* assigned = named_by<clang::VarDecl>(operation->getLHS()->IgnoreParens());
    if (operation->getOpcode() == clang::BO_Assign && assigned != nullptr)
      add_origin(*assigned, *operation->getRHS(), origins, origins);
  });
}

}  // namespace

std::set<std::string> hazards_in(const clang::FunctionDecl& function) {
  std::set<std::string> hazards;
  add_hazards(function, /*origins=*/{}, /*depth=*/0, hazards);
  hazards.erase("");
  return hazards;
}

std::string quiet_comparisons_in(const clang::FunctionDecl& function) {
  constexpr std::array kQuiet{clang::Builtin::BI__builtin_isless, clang::Builtin::BI__builtin_islessequal,
                              clang::Builtin::BI__builtin_isgreater, clang::Builtin::BI__builtin_isgreaterequal};
  std::string letters;
  walk_code(function, [&](const clang::Stmt& node) {
    const clang::FunctionDecl* callee = callee_of(node);
    if (callee != nullptr && llvm::is_contained(kQuiet, callee->getBuiltinID())) letters += 'q';
    const auto* comparison = dyn_cast<clang::BinaryOperator>(&node);
    if (comparison != nullptr && comparison->isRelationalOp() && comparison->getLHS()->getType()->isFloatingType())
      letters += 's';
  });
  return letters.find('q') != std::string::npos ? letters : "";
}

}  // namespace equiv::probe
