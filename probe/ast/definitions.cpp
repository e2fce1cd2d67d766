#include "probe/ast/definitions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Sema/Sema.h>

#include "core/system/digest.h"
#include "core/system/memo.h"
#include "probe/ast/body.h"
#include "probe/ast/comments.h"
#include "probe/ast/naming.h"
#include "probe/ast/overriders.h"
#include "probe/ast/patterns.h"
#include "probe/ast/pointer_uses.h"
#include "probe/ast/signatures.h"
#include "probe/ast/syntax.h"
#include "probe/tree/file_kinds.h"
#include "probe/unit/symbols.h"

namespace equiv::probe {
namespace {

clang::GlobalDecl as_global(const clang::DeclaratorDecl& declaration) {
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&declaration)) {
    return {constructor, constructor->getParent()->isAbstract() ? clang::Ctor_Base : clang::Ctor_Complete};
  }
  if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(&declaration))
    return {destructor, clang::Dtor_Complete};
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) return variable;
  return llvm::cast<clang::FunctionDecl>(&declaration);
}

// Without template arguments, and without the namespaces that nobody writes.
std::string plain_name(const clang::NamedDecl& declaration) {
  const auto own_name = [](const clang::NamedDecl& named) {
    const std::string name = named.getNameAsString();
    return isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(named) ? name.substr(0, name.find('<')) : name;
  };
  std::string name = own_name(declaration);
  for (const clang::DeclContext* scope = declaration.getDeclContext(); scope != nullptr; scope = scope->getParent()) {
    const auto* named = dyn_cast<clang::NamedDecl>(scope);
    if (named != nullptr && named->getIdentifier() != nullptr && !scope->isInlineNamespace())
      name = own_name(*named) + "::" + name;
  }
  return name;
}

class DefinitionReader {
 public:
  DefinitionReader(const Context& context, const std::vector<clang::SourceLocation>& folded_faults,
                   const Demands& demands)
      : context_(context),
        folded_faults_(folded_faults),
        demands_(demands),
        shapes_(context),
        names_(public_names_in(context)),
        policy_(spelling_policy(context.ast)) {}

  bool read_unit() {
    read_scope(*context_.ast.getTranslationUnitDecl());
    shapes_.mark_flag_sets();
    add_pattern_symbols(context_, patterns_, declarations_, instances_);
    add_start_up_entry(shapes_.shape_of(context_.ast.VoidTy), context_.index);
    return runs_at_start_up_;
  }

 private:
  void read_scope(const clang::DeclContext& scope) {
    for (const clang::Decl* declaration : scope.decls()) read(declaration);
  }

  void read(const clang::Decl* declaration) {
    if (declaration == nullptr || declaration->isImplicit() || !seen_.insert(declaration).second) return;
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      return read_scope(*llvm::cast<clang::DeclContext>(declaration));
    if (!context_.is_in_project(*declaration)) return;
    if (const auto* friendship = dyn_cast<clang::FriendDecl>(declaration)) return read(friendship->getFriendDecl());
    if (const auto* generic = dyn_cast<clang::TemplateDecl>(declaration);
        generic != nullptr && generic->getTemplatedDecl() != nullptr) {
      return read_template(*generic);
    }
    const auto* named = dyn_cast<clang::NamedDecl>(declaration);
    if (named == nullptr || isa<clang::FieldDecl, clang::CXXDeductionGuideDecl>(named)) return;
    if (!in_instantiation_) declarations_.push_back(named);
    if (const auto* function = dyn_cast<clang::FunctionDecl>(named)) read_function(*function);
    if (const auto* variable = dyn_cast<clang::VarDecl>(named)) read_variable(*variable);
    if (const auto* record = dyn_cast<clang::CXXRecordDecl>(named); record != nullptr && !record->isLambda())
      read_class(*record);
  }

  void read_template(const clang::TemplateDecl& generic) {
    read(generic.getTemplatedDecl());
    const auto read_instances = [&](const auto* kind) {
      if (kind == nullptr) return;
      for (const auto* instance : kind->specializations()) {
        if (!clang::isTemplateInstantiation(instance->getTemplateSpecializationKind())) continue;
        const bool outer = std::exchange(in_instantiation_, true);
        read(instance);
        in_instantiation_ = outer;
      }
    };
    read_instances(dyn_cast<clang::FunctionTemplateDecl>(&generic));
    read_instances(dyn_cast<clang::ClassTemplateDecl>(&generic));
  }

  void read_class(const clang::CXXRecordDecl& record) {
    if (!record.isThisDeclarationADefinition()) return;
    if (record.hasInClassInitializer() && record.hasDefaultConstructor() &&
        !record.hasUserProvidedDefaultConstructor()) {
      add_pattern(record, "the default member initialisers of " + plain_name(record));
    }
    read_scope(record);
    if (record.isDependentContext() || record.isUnion() || record.getIdentifier() == nullptr || record.isInvalidDecl())
      return;
    for (Function& member : supplied_members(record, shapes_, describe(record, Function::Kind::Method, "")))
      context_.index.bodiless.push_back(std::move(member));
    if (!in_instantiation_ && is_public_header(context_.file_of(record.getLocation())) && is_public(record))
      read_virtual_functions(record);
  }

  void read_virtual_functions(const clang::CXXRecordDecl& record) {
    if (record.isPolymorphic() && !record.isAbstract())
      context_.index.symbols.push_back(table_of_virtual_functions(context_, record));
    if (!record.isPolymorphic() && record.getNumBases() == 0) return;
    const std::string name = kVirtualFunctionsOf + record.getQualifiedNameAsString();
    context_.index.symbols.push_back({.name = name, .digest = digest_of(text_of_virtual_functions(record))});
    add_text(record, name, name);
  }

  // Clang writes the body of a defaulted comparison only once something calls it.
  void define_if_comparison(const clang::FunctionDecl& function) const {
    if (in_instantiation_ || !function.isDefaulted() || function.hasBody() ||
        !context_.sema.getDefaultedFunctionKind(&function).isComparison())
      return;
    context_.sema.MarkFunctionReferenced(function.getLocation(), const_cast<clang::FunctionDecl*>(&function));
    context_.sema.PerformPendingInstantiations();
  }

  void read_comments(const clang::FunctionDecl& function, Function& described) const {
    described.comments = comments_on(context_, function);
    const std::size_t first = described.parameters.size() - function.getNumParams();
    for (unsigned i = 0; i < function.getNumParams(); ++i)
      described.parameters[first + i].comments = comments_on_type_of(context_, *function.getParamDecl(i));
  }

  void read_function(const clang::FunctionDecl& function) {
    if (function.isDeleted()) return;
    if (function.isTemplated() || function.isConsteval()) {
      if (function.doesThisDeclarationHaveABody()) add_pattern(function, "template " + signature_of(function));
      return;
    }
    define_if_comparison(function);
    const bool is_imported = note_declaration(function, function.getBuiltinID() != 0);
    if (!function.isDefined()) note_name(function);
    if (!function.isDefined() && function.isFirstDecl() && (is_imported || function.isPureVirtual())) {
      Function described = describe(function, Function::Kind::Free, context_.symbol_of(function));
      read_signature(function, shapes_, described);
      read_comments(function, described);
      context_.index.bodiless.push_back(std::move(described));
    }
    if (!function.doesThisDeclarationHaveABody() && !function.hasDefiningAttr()) return;
    if (function.isTrivial()) return;
    runs_at_start_up_ |= function.hasAttr<clang::ConstructorAttr>() || function.hasAttr<clang::DestructorAttr>();
    if (!context_.ast.getLangOpts().CPlusPlus && function.isInlined() && function.isExternallyVisible()) {
      context_.index.unit.inline_only.push_back(function.getNameAsString());
    }

    Definition& definition = add_code(function, Function::Kind::Free);
    read_signature(function, shapes_, definition.function);
    read_comments(function, definition.function);
    read_body(context_, function, definition);
    read_pointer_uses(context_, function, definition);
    if (const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern()) {
      instances_.emplace(pattern, &function);
      if (definition.function.is_public)
        definition.instantiation = instantiation_of(function).value_or(Instantiation());
      if (const auto demand = demands_.find(&function); demand != demands_.end()) definition.demand = demand->second;
    }
  }

  void read_variable(const clang::VarDecl& variable) {
    if (variable.isTemplated()) return;
    note_declaration(variable, false);
    if (variable.hasDefinition() == clang::VarDecl::DeclarationOnly) note_name(variable);
    const bool defines = variable.isThisDeclarationADefinition() == clang::VarDecl::Definition ||
                         variable.getActingDefinition() == &variable;
    if (!defines) return;
    if (stands_for_function(variable)) return add_pattern(variable, "what " + plain_name(variable) + " calls");
    if (context_.ast.getLangOpts().CPlusPlus) {
      runs_at_start_up_ |=
          (variable.hasInit() && !variable.hasConstantInitialization()) || variable.needsDestruction(context_.ast) != 0;
    }
    Definition& definition = add_code(variable, Function::Kind::Variable);
    llvm::raw_string_ostream signature(definition.function.signature);
    variable.getType().print(signature, policy_, definition.function.name);
    // A variable of which each thread has its own has no fixed address to look at.
    const bool is_per_thread = variable.getTLSKind() != clang::VarDecl::TLS_None;
    definition.function.result = shapes_.shape_of(is_per_thread ? context_.ast.DependentTy : variable.getType());
    read_body(context_, variable.getInit(), definition);
  }

  // Returns whether the unit uses it, and no system header declares it.
  template <class Declaration>
  bool note_declaration(const Declaration& declaration, bool is_builtin) {
    const auto is_ours = [&](const clang::Decl* other) { return context_.is_in_project(*other); };
    if (is_builtin || !declaration.isUsed() || !llvm::all_of(declaration.redecls(), is_ours)) return false;
    context_.index.declared_by_project.insert(context_.symbol_of(declaration));
    return true;
  }

  void note_name(const clang::DeclaratorDecl& declaration) {
    if (in_instantiation_ || !declaration.isExternallyVisible()) return;
    if (const PublicName* name = public_name(declaration))
      context_.index.declared_names[name->header].emplace(context_.symbol_of(declaration), name->path);
  }

  Function describe(const clang::NamedDecl& declaration, Function::Kind kind, std::string symbol) const {
    const PublicName* name = public_name(declaration);
    return {.kind = kind,
            .name = plain_name(declaration),
            .symbol = std::move(symbol),
            .path = name != nullptr ? name->path : "",
            .header = name != nullptr ? name->header : "",
            .file = context_.file_of(declaration.getLocation()),
            .line = context_.line_of(declaration.getLocation()),
            .last_line = context_.line_of(declaration.getEndLoc()),
            .is_public = is_public(declaration),
            .is_instantiation = in_instantiation_};
  }

  Definition& add(const clang::NamedDecl& declaration, Function::Kind kind, std::string symbol) {
    return context_.index.definitions.emplace_back(Definition{describe(declaration, kind, std::move(symbol))});
  }

  Definition& add_code(const clang::DeclaratorDecl& declaration, Function::Kind kind) {
    // Asking for its address is what makes Clang emit a definition that nothing uses.
    context_.generator.GetAddrOfGlobal(as_global(declaration), /*isForDefinition=*/false);
    Definition& definition = add(declaration, kind, context_.symbol_of(declaration));
    const Function& function = definition.function;
    definition.is_exported = is_exported(declaration);
    definition.has_folded_fault = llvm::any_of(folded_faults_, [&](clang::SourceLocation place) {
      const std::uint32_t line = context_.line_of(place);
      return function.line <= line && line <= function.last_line && context_.file_of(place) == function.file;
    });
    return definition;
  }

  // Such as a plug-in's entry, a hook that users may replace, or the project's own malloc.
  bool is_exported(const clang::DeclaratorDecl& declaration) const {
    const auto is_systems = [&](const clang::Decl* other) {
      return other->isImplicit() || !context_.is_in_project(*other);
    };
    return declaration.getExplicitVisibility(clang::NamedDecl::VisibilityForValue) == clang::DefaultVisibility ||
           declaration.hasAttr<clang::UsedAttr>() || declaration.hasAttr<clang::WeakAttr>() ||
           declaration.hasAttr<clang::SectionAttr>() || llvm::any_of(declaration.redecls(), is_systems);
  }

  const Function& add_text(const clang::NamedDecl& declaration, std::string symbol, std::string signature) {
    Function& function = add(declaration, Function::Kind::Template, std::move(symbol)).function;
    function.signature = std::move(signature);
    function.result = shapes_.shape_of(context_.ast.VoidTy);
    return function;
  }

  // As `constexpr auto is_space = [](char c) { ... }` does in a header. Its own value says nothing of what it does.
  bool stands_for_function(const clang::VarDecl& variable) const {
    const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
    const bool is_alias = variable.getType()->isFunctionPointerType() && variable.isConstexpr();
    return (is_alias || (record != nullptr && record->isLambda())) &&
           is_public_header(context_.file_of(variable.getLocation()));
  }

  void add_pattern(const clang::NamedDecl& declaration, std::string signature) {
    // An internal template matters only through the instantiations that public code makes.
    if (in_instantiation_ || !is_public(declaration)) return;
    patterns_.push_back(&declaration);
    const Function& function = add_text(declaration, pattern_symbol(declaration), std::move(signature));
    const auto* pattern = dyn_cast<clang::FunctionDecl>(&declaration);
    if (pattern != nullptr && pattern->isTemplated() && !pattern->isConsteval()) add_generic(*pattern, function);
  }

  void add_generic(const clang::FunctionDecl& pattern, const Function& described) {
    const clang::NamedDecl& generic = template_around(pattern);
    const auto& guesses = memoised(guesses_, &generic, [&] { return guess_arguments_for(pattern); });
    const PublicName* name = name_of(generic);
    context_.index.generics.push_back({.pattern = described.symbol,
                                       .name = plain_name(generic),
                                       .path = name != nullptr ? name->path : "",
                                       .file = described.file,
                                       .guesses = guesses});
  }

  const PublicName* name_of(const clang::NamedDecl& declaration) const {
    const auto found = names_.find(declaration.getCanonicalDecl());
    return found != names_.end() ? &found->second : nullptr;
  }

  const PublicName* public_name(const clang::NamedDecl& declaration) const {
    return is_public(declaration) ? name_of(declaration) : nullptr;
  }

  // Whether code outside the library can name it, if only by declaring it for itself.
  bool is_public(const clang::NamedDecl& declaration) const {
    const PublicName* name = name_of(declaration);
    const bool is_reexported = name != nullptr && name->is_reexported;
    const bool is_in_header = is_reexported || is_public_header(context_.file_of(declaration.getLocation()));
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    const bool is_called =
        isa<clang::FunctionDecl>(declaration) || (variable != nullptr && stands_for_function(*variable));
    if (!declaration.isExternallyVisible() && !(is_in_header && is_called)) return false;
    if (declaration.getExplicitVisibility(clang::NamedDecl::VisibilityForValue) == clang::HiddenVisibility)
      return false;
    // A private virtual function is still called from outside, through its base.
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&declaration);
    if (name != nullptr || (method != nullptr && method->isVirtual())) return true;
    for (const clang::Decl* level = &declaration; !isa<clang::TranslationUnitDecl>(level);
         level = llvm::cast<clang::Decl>(level->getDeclContext())) {
      if (level->getAccess() == clang::AS_private || is_internal_namespace(*level)) return false;
    }
    return true;
  }

  const Context& context_;
  const std::vector<clang::SourceLocation>& folded_faults_;
  const Demands& demands_;
  ShapeReader shapes_;
  PublicNames names_;
  clang::PrintingPolicy policy_;
  std::set<const clang::Decl*> seen_;
  std::vector<const clang::NamedDecl*> declarations_;
  std::vector<const clang::NamedDecl*> patterns_;
  Instances instances_;
  std::map<const clang::Decl*, std::vector<Alternatives>> guesses_;  // by template
  bool in_instantiation_ = false;
  bool runs_at_start_up_ = false;
};

}  // namespace

std::string Context::symbol_of(const clang::DeclaratorDecl& declaration) const {
  return generator.GetMangledName(as_global(declaration)).str();
}

bool read_definitions(const Context& context, const std::vector<clang::SourceLocation>& folded_faults,
                      const Demands& demands) {
  return DefinitionReader(context, folded_faults, demands).read_unit();
}

}  // namespace equiv::probe
