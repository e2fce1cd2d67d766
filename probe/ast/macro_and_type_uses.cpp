#include "probe/ast/macro_and_type_uses.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

#include "core/system/memo.h"
#include "probe/ast/shapes.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

class MacroWatcher : public clang::PPCallbacks {
 public:
  MacroWatcher(const clang::Preprocessor& preprocessor, MacroUses& uses)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), uses_(uses) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    note(name, macro);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange) override {
    note(name, macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition& macro) override {
    note(name, macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token& name, const clang::MacroDefinition& macro) override {
    note(name, macro);
  }

 private:
  void note(const clang::Token& name, const clang::MacroDefinition& macro) {
    const clang::SourceLocation place = sources_.getExpansionLoc(name.getLocation());
    const llvm::StringRef file = sources_.getFilename(place);
    const clang::MacroInfo* info = macro.getMacroInfo();
    if (file.empty() || file.starts_with("/")) return;
    if (info != nullptr && (info->isBuiltinMacro() || sources_.getFilename(info->getDefinitionLoc()).starts_with("/")))
      return;
    const std::string key = "macro " + name.getIdentifierInfo()->getName().str();
    if (met_.emplace(name.getIdentifierInfo(), info).second) uses_.meanings[key] += meaning_of(info);
    const std::string& path = memoised(paths_, file, [&] { return path_of(sources_, sources_.getFileID(place)); });
    uses_.places[path].emplace(sources_.getSpellingLineNumber(place), key);
  }

  std::string meaning_of(const clang::MacroInfo* info) const {
    if (info == nullptr) return "#undefined ";
    std::string text;
    for (const clang::IdentifierInfo* parameter : info->params()) text += parameter->getName().str() + ',';
    for (const clang::Token& token : info->tokens()) text += preprocessor_.getSpelling(token) + ' ';
    return text;
  }

  const clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  MacroUses& uses_;
  std::set<std::pair<const clang::IdentifierInfo*, const clang::MacroInfo*>> met_;
  std::map<llvm::StringRef, std::string> paths_;
};

class IngredientReader {
 public:
  IngredientReader(const Context& context, Definition& definition)
      : context_(context), definition_(definition), policy_(without_places(context.ast)) {}

  void read_type(clang::QualType type) {
    if (type.isNull() || type->isDependentType()) return;
    if (const auto* alias = type->getAs<clang::TypedefType>()) {
      const clang::TypedefNameDecl& name = *alias->getDecl();
      if (!context_.is_in_project(name)) return;
      add("type " + name.getQualifiedNameAsString(), [&] { return name.getUnderlyingType().getAsString(policy_); });
      read_type(name.getUnderlyingType());
    } else if (!type->getPointeeType().isNull()) {
      read_type(type->getPointeeType());
    } else if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe()) {
      read_type(array->getElementType());
    } else if (const clang::TagDecl* tag = type->getAsTagDecl(); tag != nullptr && context_.is_in_project(*tag)) {
      // A typedef may have the same name.
      add("type " + tag_name(*tag) + ' ', [&] { return members_of(*tag); });
    }
  }

  void read_constant(const clang::ValueDecl& named) {
    const auto* variable = dyn_cast<clang::VarDecl>(&named);
    const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(&named);
    const bool is_folded = variable != nullptr && !variable->isLocalVarDeclOrParm() &&
                           variable->getType().isConstQualified() && variable->getType()->isScalarType() &&
                           variable->hasInit() && !variable->getInit()->isValueDependent();
    if ((enumerator == nullptr && !is_folded) || !context_.is_in_project(named)) return;
    add("constant " + named.getQualifiedNameAsString(), [&] {
      if (enumerator != nullptr) return llvm::toString(enumerator->getInitVal(), 10);
      const clang::APValue* value = variable->evaluateValue();
      return value != nullptr ? value->getAsString(context_.ast, variable->getType()) : "";
    });
  }

 private:
  template <class Meaning>
  void add(const std::string& key, Meaning meaning) {
    if (definition_.ingredients.insert(key).second && !context_.index.ingredients.contains(key))
      context_.index.ingredients.emplace(key, meaning());
  }

  std::string members_of(const clang::TagDecl& tag) const {
    std::string text;
    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(&tag)) text = enumeration->getIntegerType().getAsString();
    for (const clang::Decl* member : tag.decls()) {
      const auto* field = dyn_cast<clang::FieldDecl>(member);
      if (field == nullptr || field->isInvalidDecl() || tag.isInvalidDecl()) continue;
      text += field->getNameAsString() + ':' + field->getType().getCanonicalType().getAsString(policy_) + '@' +
              std::to_string(context_.ast.getFieldOffset(field)) + ':' +
              (field->isBitField() ? std::to_string(field->getBitWidthValue(context_.ast)) : "") + ';';
    }
    return text;
  }

  const Context& context_;
  Definition& definition_;
  clang::PrintingPolicy policy_;
};

}  // namespace

std::unique_ptr<clang::PPCallbacks> watch_macros(const clang::Preprocessor& preprocessor, MacroUses& uses) {
  return std::make_unique<MacroWatcher>(preprocessor, uses);
}

void add_macros(const MacroUses& uses, UnitIndex& index) {
  index.ingredients.insert(uses.meanings.begin(), uses.meanings.end());
  for (Definition& definition : index.definitions) {
    const Function& function = definition.function;
    const auto lines = uses.places.find(function.file);
    if (lines == uses.places.end()) continue;
    for (auto use = lines->second.lower_bound(function.line);
         use != lines->second.end() && use->first <= function.last_line; ++use)
      definition.ingredients.insert(use->second);
  }
}

void note_ingredients(const Context& context, const clang::Stmt& statement, Definition& definition) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(&statement);
  const auto* measure = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&statement);
  // Only these can bring in a type that their operands do not have.
  if (name == nullptr && measure == nullptr &&
      !isa<clang::CastExpr, clang::MemberExpr, clang::CallExpr, clang::InitListExpr, clang::CXXThisExpr>(statement))
    return;
  IngredientReader reader(context, definition);
  reader.read_type(measure != nullptr ? measure->getTypeOfArgument() : llvm::cast<clang::Expr>(statement).getType());
  if (name != nullptr) reader.read_constant(*name->getDecl());
}

}  // namespace equiv::probe
