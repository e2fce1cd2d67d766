#include "probe/api/declarations.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

#include "probe/api/descriptions.h"
#include "probe/api/effects.h"
#include "probe/api/macros.h"
#include "probe/api/overloads.h"
#include "probe/api/uses.h"
#include "probe/ast/naming.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

// A scope as callers reach it.
struct Scope {
  std::string prefix;
  bool is_private = false;
  std::string owner;  // the private type whose mention exposes what is in it; or empty
  bool is_under_alias = false;
  bool may_go = false;
  bool is_redirected = false;  // by a `using`, which decides for itself who may see what it names
  bool is_protected = false;
  const clang::DeclContext* directive_home = nullptr;  // the namespace whose `using namespace` leads here

  Scope inside(const std::string& name) const {
    return {prefix + name + "::", is_private, owner, is_under_alias, may_go};
  }
};

// An instance of a template has the values of only those constants that happen to be used.
bool is_inherited(const clang::Decl& member, const clang::CXXRecordDecl& base) {
  if (member.isImplicit() ||
      llvm::isa_and_nonnull<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(member.getAsFunction()))
    return false;
  return isa<clang::CXXMethodDecl, clang::FunctionTemplateDecl, clang::TypedefNameDecl>(member) ||
         (isa<clang::VarDecl, clang::EnumDecl>(member) && base.getTemplateInstantiationPattern() == nullptr);
}

bool takes_type_of(const clang::DeclContext* space, const clang::FunctionDecl& function) {
  return space != nullptr && llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl* parameter) {
           const clang::TagDecl* tag =
               parameter->getType().getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
           return tag != nullptr && tag->getEnclosingNamespaceContext()->Equals(space);
         });
}

void describe_visibility(const clang::NamedDecl& named, Declaration& described) {
  if (!isa<clang::FunctionDecl, clang::VarDecl, clang::RecordDecl>(named) || !named.isExternallyVisible()) return;
  const clang::LinkageInfo linkage = llvm::cast<clang::NamedDecl>(named.getMostRecentDecl())->getLinkageAndVisibility();
  if (linkage.isVisibilityExplicit())
    described.facets[linkage.getVisibility() == clang::HiddenVisibility ? "hidden" : "exported"];
}

// A private declaration reaches callers all the same if a public one mentions it, as `#define N detail::kSize` does.
// This goes by words, since a macro or a template is no more than that until a caller uses it.
// `reached_by` is in step with the Api: the words that expose each declaration, if it is private.
void expose_what_is_mentioned(Api& api, const std::vector<std::vector<std::string>>& reached_by) {
  std::multimap<std::string_view, std::size_t> hidden;
  std::vector<std::size_t> pending;
  for (std::size_t at = 0; at < api.size(); ++at) {
    if (api[at].exposure != Exposure::Private) {
      pending.push_back(at);
    } else {
      for (const std::string& word : reached_by[at]) hidden.emplace(word, at);
    }
  }
  while (!pending.empty()) {
    const Declaration& exposed = api[pending.back()];
    pending.pop_back();
    std::string text = fmt::format("{} {}", exposed.meaning, fmt::join(llvm::make_second_range(exposed.facets), " "));
    for (const Field& field : exposed.fields)
      text += field.is_private ? "" : ' ' + field.type + ' ' + field.initialiser;
    for (const Token& token : tokens_of(text)) {
      const auto [first, end] = hidden.equal_range(token.text);
      for (auto found = first; found != end; ++found) {
        if (std::exchange(api[found->second].exposure, Exposure::Indirect) == Exposure::Private)
          pending.push_back(found->second);
      }
      hidden.erase(first, end);
    }
  }
}

class Reader {
 public:
  Reader(clang::Sema& sema, const Printer& printer, const DeferredQueries& questions, Api macros)
      : sema_(sema), printer_(printer), questions_(questions), api_(std::move(macros)), reached_by_(api_.size()) {}

  Api read() && {
    search(*printer_.ast().getTranslationUnitDecl(), {});
    answer_for_overloads();
    expose_what_is_mentioned(api_, reached_by_);
    return std::move(api_);
  }

 private:
  void search(const clang::DeclContext& context, const Scope& scope) {
    if (llvm::is_contained(open_, &context)) return;
    open_.push_back(&context);
    for (const clang::Decl* member : context.decls()) {
      if (!member->isImplicit() && !is_instantiation(*member) && printer_.is_in_project(*member)) meet(*member, scope);
    }
    open_.pop_back();
  }

  void search_namespace(const clang::NamespaceDecl& space, const Scope& scope) {
    for (const clang::NamespaceDecl* block : space.redecls()) {
      if (printer_.is_in_project(*block)) search(*block, scope);
    }
  }

  void meet(const clang::Decl& member, Scope scope) {
    if (isa<clang::LinkageSpecDecl>(member)) return search(*llvm::cast<clang::DeclContext>(&member), scope);
    if (const auto* befriended = dyn_cast<clang::FriendDecl>(&member)) return meet_friend(*befriended, scope);
    const auto* named = dyn_cast<clang::NamedDecl>(&member);
    // An assertion holds, or else is part of its template.
    if (isa<clang::StaticAssertDecl, clang::AccessSpecDecl, clang::EmptyDecl>(member)) return;
    if (named == nullptr) return name_by_text(member, member.getDeclKindName(), scope);
    if (member.getLexicalDeclContext()->getRedeclContext()->getPrimaryContext() !=
        member.getDeclContext()->getRedeclContext()->getPrimaryContext()) {
      // What is defined outside its scope is met inside it, unless it is a specialisation.
      if (primary_of(*named) == nullptr) return;
      if (const auto* home = dyn_cast<clang::NamedDecl>(member.getDeclContext()))
        scope.prefix = printer_.entity(*home) + "::";
    }
    if (const auto* space = dyn_cast<clang::NamespaceDecl>(named)) {
      scope.is_private |= is_internal_namespace(*space);
      return search(
          *space, space->isInline() || space->isAnonymousNamespace() ? scope : scope.inside(space->getNameAsString()));
    }
    // A private virtual function can still be overridden.
    const auto* method = dyn_cast<clang::CXXMethodDecl>(named);
    if (named->getAccess() == clang::AS_private && (method == nullptr || !method->isVirtual())) {
      scope.is_private = true;
      scope.owner.clear();
    }
    if (scope.prefix.empty() && !scope.is_redirected)
      scope.may_go = !printer_.is_in_public_header(named->getLocation());
    scope.is_protected = named->getAccess() == clang::AS_protected || named->getAccess() == clang::AS_private;
    if (!meet_redirection(*named, scope)) name(*named, spelling_of(*named, scope), scope);
  }

  // An operator or a function that is declared in a class, as its friend, belongs to the namespace around it.
  void meet_friend(const clang::FriendDecl& befriended, Scope scope) {
    const clang::NamedDecl* named = befriended.getFriendDecl();
    const clang::FunctionDecl* function = named != nullptr ? named->getAsFunction() : nullptr;
    if (function == nullptr || isa<clang::CXXMethodDecl>(function) || scope.is_under_alias) return;
    const bool is_declared_elsewhere =
        function->getLexicalDeclContext()->isDependentContext() ||
        llvm::any_of(function->redecls(), [](const auto* one) { return one->getFriendObjectKind() == 0; });
    if (!function->isThisDeclarationADefinition() && is_declared_elsewhere) return;
    const auto* home = dyn_cast<clang::NamespaceDecl>(function->getEnclosingNamespaceContext());
    while (home != nullptr && (home->isInline() || home->isAnonymousNamespace()))
      home = dyn_cast<clang::NamespaceDecl>(home->getParent());
    scope.is_private |= home != nullptr && is_internal_namespace(*home);
    scope.is_protected = false;
    scope.prefix = home != nullptr ? home->getQualifiedNameAsString() + "::" : "";
    name(*function, function->getNameAsString(), scope);
  }

  bool meet_redirection(const clang::NamedDecl& named, Scope scope) {
    scope.is_redirected = true;
    const auto lead_to = [&](const clang::NamespaceDecl& space, const std::string& name, const Scope& inner) {
      if (printer_.is_in_project(*space.getFirstDecl())) return search_namespace(space, inner);
      if (Declaration* described = add(Kind::Using, named, name, "namespace", scope))
        described->meaning = printer_.entity(space);
    };
    if (const auto* directive = dyn_cast<clang::UsingDirectiveDecl>(&named)) {
      const clang::NamespaceDecl& space = *directive->getNominatedNamespace();
      const std::size_t first = api_.size();
      scope.directive_home = directive->getDeclContext();
      lead_to(space, "namespace " + printer_.entity(space), scope);
      if (!printer_.is_in_project(*space.getFirstDecl()) && api_.size() > first)
        api_.back().effect = "brings in all the names of " + printer_.entity(space);
    } else if (const auto* alias = dyn_cast<clang::NamespaceAliasDecl>(&named)) {
      scope.is_private |= is_internal_namespace(*alias);
      lead_to(*alias->getNamespace(), alias->getNameAsString(), scope.inside(alias->getNameAsString()));
    } else if (const auto* declaration = dyn_cast<clang::BaseUsingDecl>(&named)) {
      for (const clang::UsingShadowDecl* shadow : declaration->shadows()) {
        const clang::NamedDecl& target = *shadow->getTargetDecl();
        if (target.isImplicit()) continue;
        const std::string spelling = spelling_of(target, scope);
        if (printer_.is_in_project(target)) {
          name(target, spelling, scope);
        } else if (Declaration* described = add(Kind::Using, *shadow, spelling, "", scope)) {
          const auto* type = dyn_cast<clang::TypeDecl>(&target);
          described->meaning =
              type != nullptr ? printer_.type(printer_.ast().getTypeDeclType(type)) : printer_.entity(target);
        }
      }
    } else {
      return false;
    }
    return true;
  }

  std::string spelling_of(const clang::NamedDecl& named, const Scope& scope) const {
    if (llvm::isa_and_nonnull<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(named.getAsFunction())) {
      const llvm::StringRef owner = llvm::StringRef(scope.prefix).drop_back(2).split('<').first;
      return (isa<clang::CXXDestructorDecl>(named) ? "~" : "") + owner.substr(owner.rfind(':') + 1).str();
    }
    std::string spelling = named.getNameAsString();
    if (const auto* record = dyn_cast<clang::ClassTemplateSpecializationDecl>(&named))
      return spelling + printer_.arguments(record->getTemplateArgs().asArray());
    if (const auto* variable = dyn_cast<clang::VarTemplateSpecializationDecl>(&named))
      return spelling + printer_.arguments(variable->getTemplateArgs().asArray());
    const auto* function = dyn_cast<clang::FunctionDecl>(&named);
    if (function != nullptr && function->getTemplateSpecializationArgs() != nullptr)
      spelling += printer_.arguments(function->getTemplateSpecializationArgs()->asArray());
    return spelling;
  }

  void name(const clang::NamedDecl& named, const std::string& spelling, const Scope& scope) {
    if (const auto* constraint = dyn_cast<clang::ConceptDecl>(&named)) {
      if (Declaration* described = add(Kind::Concept, named, spelling, "", scope))
        described->meaning = printer_.code(*constraint->getConstraintExpr());
    } else if (const auto* generic = dyn_cast<clang::TemplateDecl>(&named)) {
      if (generic->getTemplatedDecl() != nullptr) name(*generic->getTemplatedDecl(), spelling, scope);
    } else if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&named)) {
      name_alias(*alias, spelling, scope);
    } else if (const auto* tag = dyn_cast<clang::TagDecl>(&named)) {
      // In C++ a tag is a name for its type, just as an alias is.
      const bool is_type_name =
          printer_.ast().getLangOpts().CPlusPlus && !spelling.empty() && primary_of(*tag) == nullptr;
      const clang::TagDecl& fullest = tag->getDefinition() != nullptr ? *tag->getDefinition() : *tag;
      if (Declaration* described = is_type_name ? add(Kind::Alias, fullest, spelling, "", scope) : nullptr)
        described->meaning = described->entity;
      name_tag(*tag, spelling, scope);
    } else if (const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(&named)) {
      name_enumerator(*enumerator, scope);
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(&named)) {
      name_constant(*variable, spelling, scope);
    } else if (const auto* function = dyn_cast<clang::FunctionDecl>(&named)) {
      if (Declaration* described = add(Kind::Function, named, spelling, signature_of(*function, printer_), scope)) {
        describe_function(*function, printer_, *described);
        described->uses = uses_of(*function, printer_);
        described->note(takes_type_of(scope.directive_home, *function), "missed by argument-dependent lookup");
        overloads_[described->name].emplace_back(function, api_.size() - 1);
      }
    } else if (!isa<clang::FieldDecl, clang::IndirectFieldDecl>(named)) {
      name_by_text(named, spelling, scope);
    }
  }

  void name_by_text(const clang::Decl& member, const std::string& spelling, const Scope& scope) {
    const std::string text = printer_.text(member);
    if (Declaration* described = place(Kind::Other, member, spelling, text, scope)) {
      described->entity = described->name;
      described->meaning = text;
    }
  }

  void name_alias(const clang::TypedefNameDecl& alias, const std::string& spelling, Scope scope) {
    const clang::QualType type = alias.getUnderlyingType();
    if (Declaration* described = add(Kind::Alias, alias, spelling, "", scope)) described->meaning = printer_.type(type);
    // Callers may have no other name for what a pointer points to.
    const clang::TagDecl* tag = type->getAsTagDecl();
    const clang::TagDecl* pointee = type->getPointeeOrArrayElementType()->getAsTagDecl();
    if (pointee != nullptr && !pointee->hasNameForLinkage()) tag = pointee;
    if (tag == nullptr || is_instantiation(*tag) || std::exchange(scope.is_under_alias, true)) return;
    name_tag(*tag, spelling, scope);
  }

  void name_tag(const clang::TagDecl& tag, const std::string& spelling, const Scope& scope) {
    const clang::TagDecl* definition = tag.getDefinition();
    if (definition == nullptr || !printer_.is_in_project(*definition) || llvm::is_contained(open_, definition)) return;
    Scope inner = scope.inside(spelling);
    if (scope.is_private && scope.owner.empty()) inner.owner = tag.getNameAsString();
    if (const auto* enumeration = dyn_cast<clang::EnumDecl>(definition))
      return name_enum(*enumeration, spelling, scope, inner);
    const auto& record = *llvm::cast<clang::RecordDecl>(definition);
    Declaration* described = spelling.empty() ? nullptr : add(Kind::Record, record, spelling, "tag", scope);
    if (described != nullptr) describe_record(record, sema_, printer_, *described);
    // In C, a tag or an enumerator that is declared in a struct belongs to the scope around it.
    if (!printer_.ast().getLangOpts().CPlusPlus) return search_c_struct(record, scope);
    if (described == nullptr) return;
    search(record, inner);
    inherit_members(*llvm::cast<clang::CXXRecordDecl>(&record), {&record}, inner);
  }

  void search_c_struct(const clang::RecordDecl& record, const Scope& scope) {
    for (const clang::Decl* member : record.decls()) {
      const auto* tag = dyn_cast<clang::TagDecl>(member);
      if (tag != nullptr && tag->isThisDeclarationADefinition()) name_tag(*tag, tag->getNameAsString(), scope);
    }
  }

  // `heirs` are the classes on the way down, whose own names hide those of a base.
  void inherit_members(const clang::CXXRecordDecl& record, const std::vector<const clang::DeclContext*>& heirs,
                       const Scope& scope) {
    for (const clang::CXXBaseSpecifier& specifier : record.bases()) {
      const clang::CXXRecordDecl* base = class_of(specifier.getType());
      if (base == nullptr || specifier.getAccessSpecifier() != clang::AS_public || !printer_.is_in_project(*base) ||
          llvm::is_contained(heirs, base))
        continue;
      for (const clang::Decl* member : base->decls()) {
        const auto hides_it = [&](const clang::DeclContext* heir) {
          return !heir->lookup(llvm::cast<clang::NamedDecl>(member)->getDeclName()).empty();
        };
        if (is_inherited(*member, *base) && llvm::none_of(heirs, hides_it)) meet(*member, scope);
      }
      std::vector further = heirs;
      further.push_back(base);
      inherit_members(*base, further, scope);
    }
  }

  void name_enum(const clang::EnumDecl& enumeration, const std::string& spelling, const Scope& scope, Scope inner) {
    if (Declaration* described = spelling.empty() ? nullptr : add(Kind::Enum, enumeration, spelling, "tag", scope))
      describe_enum(enumeration, printer_, *described);
    if (!enumeration.isScoped()) {
      if (scope.is_under_alias && !printer_.ast().getLangOpts().CPlusPlus) return;
      if (!scope.is_under_alias && !scope.is_redirected) inner.prefix = scope.prefix;
    }
    for (const clang::EnumConstantDecl* enumerator : enumeration.enumerators()) {
      name_enumerator(*enumerator, inner);
      // Those of an unscoped enum can be written with its name too, as they must be through an alias.
      if (inner.prefix == scope.prefix && !spelling.empty() && printer_.ast().getLangOpts().CPlusPlus) {
        Scope qualified = inner;
        qualified.prefix += spelling + "::";
        name_enumerator(*enumerator, qualified);
      }
    }
  }

  void name_enumerator(const clang::EnumConstantDecl& enumerator, const Scope& scope) {
    if (Declaration* described = add(Kind::Enumerator, enumerator, enumerator.getNameAsString(), "", scope))
      describe_enumerator(enumerator, printer_, *described);
  }

  void name_constant(const clang::VarDecl& declared, const std::string& spelling, const Scope& scope) {
    const clang::VarDecl* variable = nullptr;
    if (declared.getAnyInitializer(variable) == nullptr) variable = declared.getMostRecentDecl();
    if (Declaration* described = add(Kind::Constant, *variable, spelling, "", scope))
      describe_variable(*variable, printer_, *described);
  }

  // Null if it is there already. The pointer lasts until the next call.
  Declaration* place(Kind kind, const clang::Decl& named, const std::string& spelling, const std::string& signature,
                     const Scope& scope) {
    const auto [position, is_new] = positions_.try_emplace({scope.prefix + spelling, signature}, api_.size());
    if (!is_new) {
      if (!scope.is_private) api_[position->second].exposure = Exposure::Public;
      return nullptr;
    }
    reached_by_.push_back({std::string(llvm::StringRef(spelling).split('<').first), scope.owner});
    Declaration& described =
        api_.emplace_back(Declaration{.kind = kind,
                                      .exposure = scope.is_private ? Exposure::Private : Exposure::Public,
                                      .name = scope.prefix + spelling,
                                      .signature = signature,
                                      .file = printer_.file_of(named.getLocation()),
                                      .line = printer_.line_of(named.getLocation())});
    described.may_go = scope.may_go;
    described.note(scope.is_protected, "protected");
    return &described;
  }

  // With what declarations of every kind can have.
  Declaration* add(Kind kind, const clang::NamedDecl& named, const std::string& spelling, const std::string& signature,
                   const Scope& scope) {
    Declaration* described = place(kind, named, spelling, signature, scope);
    if (described == nullptr) return nullptr;
    described->entity = printer_.entity(named);
    if (!scope.is_under_alias && (kind == Kind::Using || !scope.is_redirected)) note_effect(named, *described);
    // A class is described once, and not again as the name of a type.
    if (kind == Kind::Using || (kind == Kind::Alias && isa<clang::TagDecl>(named))) return described;
    described->facets.merge(printer_.attributes(named));
    describe_visibility(named, *described);
    describe_template(named, printer_, *described);
    describe_callbacks(named, printer_, *described);
    return described;
  }

  void note_effect(const clang::NamedDecl& named, Declaration& described) const {
    if (runs_by_itself(named, printer_)) described.effect = "runs code in each program that includes it";
    const auto* function = dyn_cast<clang::FunctionDecl>(&named);
    if (function != nullptr && function->isDefined() &&
        function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        !printer_.ast().getLangOpts().CPlusPlus && function->getIdentifier()->getBuiltinID() != 0)
      described.effect = "hides a name of the system's";
    const bool is_member = named.getDeclContext()->getRedeclContext()->isRecord();
    if (primary_of(named) != nullptr || (described.exposure == Exposure::Private && !is_member)) return;
    for (const clang::NamedDecl* other : outer_namesakes(named, printer_)) {
      if (function != nullptr && !is_member && other->getAsFunction() != nullptr) {
        described.has_outer_overloads = true;
      } else {
        described.effect = "hides " + printer_.entity(*other);
      }
    }
  }

  void answer_for_overloads() {
    const auto is_added = [&](std::size_t at) {
      return questions_.new_overloads.contains(api_[at].name + api_[at].signature);
    };
    for (const auto& [name, overloads] : overloads_) {
      std::vector<const clang::FunctionDecl*> earlier;
      for (const auto& [function, at] : overloads) {
        if (!is_added(at) && api_[at].exposure != Exposure::Private) earlier.push_back(function);
      }
      for (const auto& [function, at] : overloads) {
        if (!is_added(at)) continue;
        std::vector rivals = earlier;
        if (api_[at].has_outer_overloads) {
          for (const clang::NamedDecl* other : outer_namesakes(*function, printer_)) {
            if (other->getAsFunction() != nullptr) rivals.push_back(other->getAsFunction());
          }
        }
        api_[at].captured_call = captured_call(*function, rivals, questions_, sema_, printer_);
      }
    }
  }

  clang::Sema& sema_;
  const Printer& printer_;
  const DeferredQueries& questions_;
  Api api_;
  std::vector<std::vector<std::string>> reached_by_;  // in step with it: the words that expose each, if it is private
  std::map<std::pair<std::string, std::string>, std::size_t> positions_;  // by name and signature
  std::map<std::string, std::vector<std::pair<const clang::FunctionDecl*, std::size_t>>> overloads_;  // by name
  std::vector<const clang::DeclContext*> open_;
};

}  // namespace

Api read_api(clang::Sema& sema, const DeferredQueries& questions, const std::set<std::uint32_t>& faulty_lines) {
  const Printer printer(sema.getASTContext());
  const Directives directives = read_directives(printer);
  Api macros = read_macros(sema.getPreprocessor(), printer, directives, questions, faulty_lines);
  Api api = Reader(sema, printer, questions, std::move(macros)).read();
  directives.add_conditions(api);
  api.push_back(packing_after(sema, printer));
  llvm::append_range(api, directives.others);
  llvm::append_range(api, read_uses(questions, faulty_lines));
  return api;
}

}  // namespace equiv::probe::api
