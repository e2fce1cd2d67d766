#include "probe/api/printer.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "core/system/files.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe::api {
namespace {

// Clang's own printer rounds floats, and cuts arrays short.
std::string exact_text(const clang::APValue& value, clang::QualType type, const clang::ASTContext& ast) {
  std::vector<std::string> parts;
  if (value.isInt()) return llvm::toString(value.getInt(), 10);
  if (value.isFloat()) {
    llvm::SmallString<32> digits;
    value.getFloat().toString(digits);
    return std::string(digits);
  }
  if (value.isArray()) {
    const clang::QualType element = ast.getAsArrayType(type)->getElementType();
    for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
      parts.push_back(exact_text(value.getArrayInitializedElt(i), element, ast));
    if (value.hasArrayFiller()) parts.push_back(exact_text(value.getArrayFiller(), element, ast) + "...");
  } else if (const clang::RecordDecl* record = type->getAsRecordDecl(); record != nullptr && value.isStruct()) {
    for (unsigned i = 0; i < value.getStructNumBases(); ++i) {
      const clang::QualType base = llvm::cast<clang::CXXRecordDecl>(record)->bases_begin()[i].getType();
      parts.push_back(exact_text(value.getStructBase(i), base, ast));
    }
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->getFieldIndex() < value.getStructNumFields())
        parts.push_back(exact_text(value.getStructField(field->getFieldIndex()), field->getType(), ast));
    }
  } else if (value.isUnion() && value.getUnionField() != nullptr) {
    parts.push_back(exact_text(value.getUnionValue(), value.getUnionField()->getType(), ast));
  } else {
    return value.getAsString(ast, type);
  }
  return '{' + llvm::join(parts, ", ") + '}';
}

// A macro is tried on arguments of the form `p = p`, which stay in one piece only if it puts them in parentheses.
const clang::ParmVarDecl* argument_of_macro(const clang::Expr& expression) {
  const auto* assignment = dyn_cast<clang::BinaryOperator>(expression.IgnoreParenImpCasts());
  if (assignment == nullptr || assignment->getOpcode() != clang::BO_Assign) return nullptr;
  const auto* parameter = named_by<clang::ParmVarDecl>(assignment->getLHS()->IgnoreImpCasts());
  return parameter == named_by<clang::ParmVarDecl>(assignment->getRHS()->IgnoreImpCasts()) ? parameter : nullptr;
}

// A call may ask whether it runs at compile time, and the size of a macro's argument is not that of the one tried.
bool may_be_folded(const clang::Expr& expression) {
  if (expression.isInstantiationDependent() || isa<clang::ImplicitCastExpr>(expression) ||
      expression.getType().isNull() ||
      !(expression.getType()->isIntegralOrEnumerationType() || expression.getType()->isRealFloatingType()))
    return false;
  return !any_node(&expression, [](const clang::Stmt& part) {
    return isa<clang::CallExpr>(part) || named_by<clang::ParmVarDecl>(&part) != nullptr;
  });
}

// Parentheses around these are kept, since nothing else shows where they end.
bool needs_parentheses(const clang::Stmt& statement) {
  return isa<clang::UnaryOperator, clang::CStyleCastExpr, clang::CXXOperatorCallExpr, clang::BinaryConditionalOperator,
             clang::CXXRewrittenBinaryOperator>(statement);
}

class Normaliser : public clang::PrinterHelper {
 public:
  explicit Normaliser(const Printer& printer) : printer_(printer) {}

  bool handledStmt(clang::Stmt* statement, llvm::raw_ostream& out) override {
    const auto* expression = dyn_cast<clang::Expr>(statement);
    const std::string text = expression != nullptr ? text_of(*expression) : "";
    out << text;
    return !text.empty();
  }

 private:
  // "any" marks a parameter that keeps whatever type its argument has.
  static std::string placeholder(const clang::ParmVarDecl& parameter, bool is_generic) {
    return fmt::format("{}${}", is_generic ? "any " : "", parameter.getFunctionScopeIndex() + 1);
  }

  // Empty where Clang's own text will do.
  std::string text_of(const clang::Expr& expression) const {
    const auto code = [&](const clang::Expr* part) { return printer_.code(*part); };
    if (clang::Expr::EvalResult folded;
        may_be_folded(expression) && expression.EvaluateAsRValue(folded, printer_.ast()) && !folded.HasSideEffects)
      return printer_.value(folded.Val, expression.getType());
    if (const auto* group = dyn_cast<clang::ParenExpr>(&expression)) {
      const clang::ParmVarDecl* argument = argument_of_macro(*group);
      if (argument != nullptr) return placeholder(*argument, argument->getType()->isArithmeticType());
      const clang::Expr* inner = group->IgnoreParenImpCasts();
      return needs_parentheses(*inner) ? '(' + code(inner) + ')' : code(inner);
    }
    if (const auto* cast = dyn_cast<clang::ExplicitCastExpr>(&expression)) {
      const clang::ParmVarDecl* argument = argument_of_macro(*cast->getSubExpr());
      if (argument != nullptr && printer_.ast().hasSameUnqualifiedType(argument->getType(), cast->getType()))
        return placeholder(*argument, /*is_generic=*/false);
    }
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&expression)) return text_of_name(*name);
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&expression))
      return fmt::format("({} {} {})", code(binary->getLHS()), binary->getOpcodeStr().str(), code(binary->getRHS()));
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(&expression))
      return fmt::format("({} ? {} : {})", code(choice->getCond()), code(choice->getLHS()), code(choice->getRHS()));
    return "";
  }

  static std::string text_of_name(const clang::DeclRefExpr& name) {
    if (const auto* parameter = dyn_cast<clang::ParmVarDecl>(name.getDecl()))
      return placeholder(*parameter, parameter->getType()->isDependentType());
    const auto* number = dyn_cast<clang::NonTypeTemplateParmDecl>(name.getDecl());
    return number != nullptr ? fmt::format("value-parameter-{}-{}", number->getDepth(), number->getIndex()) : "";
  }

  const Printer& printer_;
};

}  // namespace

Printer::Printer(const clang::ASTContext& ast) : ast_(ast), policy_(without_places(ast)) {
  policy_.SuppressInlineNamespace = false;
  policy_.SuppressTagKeyword = true;
  policy_.EntireContentsOfLargeArray = true;
}

std::string Printer::type(clang::QualType type) const { return type.getCanonicalType().getAsString(policy_); }

std::string Printer::code(const clang::Stmt& statement) const {
  Normaliser normaliser(*this);
  return printed([&](auto& out) { statement.printPretty(out, &normaliser, policy_, 0, " "); });
}

std::string Printer::arguments(llvm::ArrayRef<clang::TemplateArgument> arguments) const {
  std::vector<std::string> parts;
  for (const clang::TemplateArgument& argument : arguments) {
    if (argument.getKind() == clang::TemplateArgument::Expression) {
      parts.push_back(code(*argument.getAsExpr()));
    } else {
      llvm::raw_string_ostream out(parts.emplace_back());
      ast_.getCanonicalTemplateArgument(argument).print(policy_, out, /*IncludeType=*/true);
    }
  }
  return '<' + llvm::join(parts, ", ") + '>';
}

std::string Printer::value(const clang::APValue& value, clang::QualType type) const {
  const std::string text = exact_text(value, type, ast_);
  if (const auto* enumeration = type->getAs<clang::EnumType>();
      enumeration != nullptr && type->isUnscopedEnumerationType()) {
    // One without a fixed type gets another as soon as an enumerator is negative.
    const clang::QualType promoted = enumeration->getDecl()->getPromotionType();
    type = enumeration->getDecl()->isFixed() || ast_.getTypeSize(promoted) > 32 ? promoted : ast_.IntTy;
  }
  return ast_.hasSameUnqualifiedType(type, ast_.IntTy)
             ? text
             : fmt::format("{} ({})", text, this->type(type.getCanonicalType().getUnqualifiedType()));
}

std::string Printer::entity(const clang::NamedDecl& declaration) const {
  const auto* tag = dyn_cast<clang::TagDecl>(&declaration);
  if (tag != nullptr && !tag->isDependentType()) return type(ast_.getTagDeclType(tag));
  return printed([&](auto& out) { declaration.getNameForDiagnostic(out, policy_, /*Qualified=*/true); });
}

Facets Printer::attributes(const clang::Decl& declaration) const {
  Facets found;
  for (const clang::Decl* one : declaration.redecls()) {
    for (const clang::Attr* attribute : one->attrs()) {
      // Visibility and `noreturn` have several spellings, and so facets of their own.
      if (attribute->isImplicit() || attribute->isInherited() || (!is_in_project(*one) && one != &declaration) ||
          isa<clang::VisibilityAttr, clang::NoReturnAttr, clang::CXX11NoReturnAttr, clang::C11NoReturnAttr>(attribute))
        continue;
      const std::string text = printed([&](auto& out) { attribute->printPretty(out, policy_); });
      const std::string name = attribute->getSpelling();
      llvm::StringRef arguments = llvm::StringRef(text).split(name).second;
      arguments.consume_back(attribute->isGNUAttribute() ? "))" : "]]");
      const auto* aligned = dyn_cast<clang::AlignedAttr>(attribute);
      if (aligned != nullptr && !aligned->isAlignmentDependent()) {
        found["@aligned"] = fmt::format("to {} bits", one->getMaxAlignment());
      } else if (std::string& all = found['@' + name]; all.find(arguments) == std::string::npos) {
        all += arguments;
      }
    }
  }
  return found;
}

std::string Printer::text(const clang::Decl& declaration) const {
  return printed([&](auto& out) { declaration.print(out, policy_); });
}

std::string Printer::digest(const clang::Stmt& body) const {
  return llvm::utohexstr(llvm::xxh3_64bits(printed([&](auto& out) { body.printPretty(out, nullptr, policy_); })));
}

std::string Printer::file_of(clang::SourceLocation location) const {
  const clang::SourceManager& sources = ast_.getSourceManager();
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
  const auto entry = sources.getFileEntryRefForID(file);
  if (!entry || file == sources.getMainFileID() || entry->getName().starts_with("/")) return "";
  return fs::path(entry->getName().str()).lexically_normal();
}

bool Printer::is_in_public_header(clang::SourceLocation location) const {
  fs::path file = file_of(location);
  return !file.empty() && is_public_header(file.replace_extension(".h"));
}

std::uint32_t Printer::line_of(clang::SourceLocation location) const {
  return ast_.getSourceManager().getExpansionLineNumber(location);
}

}  // namespace equiv::probe::api
