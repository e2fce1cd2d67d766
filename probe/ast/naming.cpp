#include "probe/ast/naming.h"

#include <tuple>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "probe/ast/syntax.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

std::size_t depth_of(llvm::StringRef path) { return path.count("::"); }

// The name between the quotes or brackets, if the line is an #include.
llvm::StringRef included_name(llvm::StringRef line) {
  line = line.ltrim(" \t\xEF\xBB\xBF");
  if (!line.consume_front("#")) return {};
  line = line.ltrim();
  if (!line.consume_front("include")) return {};
  line = line.ltrim();
  if (!line.consume_front("\"") && !line.consume_front("<")) return {};
  return line.take_until([](char c) { return c == '"' || c == '>'; });
}

// Which public headers lead to which of a unit's files. It goes by their text, since the preprocessor keeps no trace
// of an #include that a guard made needless.
class Headers {
 public:
  explicit Headers(const Context& context) : context_(context) {
    const clang::SourceManager& sources = context.ast.getSourceManager();
    for (const auto& [file, contents] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end())) {
      const fs::path path = fs::path(file.getName().str()).lexically_normal();
      const auto text = contents->getBufferDataIfLoaded();
      if (!text || !context.index.unit.sources.contains(path)) continue;
      for (const llvm::StringRef line : llvm::split(*text, '\n')) {
        if (const llvm::StringRef name = included_name(line); !name.empty()) note_include(path, name.str());
      }
    }
  }

  // The public headers through which callers see a declaration, nearest first.
  const std::vector<std::string>& giving(const clang::Decl& declaration) {
    const clang::SourceManager& sources = context_.ast.getSourceManager();
    const clang::SourceLocation place = sources.getExpansionLoc(declaration.getLocation());
    const auto [entry, is_new] = givers_.try_emplace(sources.getFileID(place));
    if (!is_new || !context_.is_in_project(declaration)) return entry->second;
    std::vector<std::string>& files = entry->second = {context_.file_of(place)};
    for (std::size_t next = 0; next < files.size(); ++next) {
      for (const std::string& includer : includers_[files[next]]) {
        if (!llvm::is_contained(files, includer)) files.push_back(includer);
      }
    }
    std::erase_if(files, [](const fs::path& file) { return !is_public_header(file) || is_fragment(file); });
    return files;
  }

 private:
  void note_include(const fs::path& includer, const std::string& name) {
    const auto& files = context_.index.unit.sources;
    if (const fs::path beside = (includer.parent_path() / name).lexically_normal(); files.contains(beside)) {
      includers_[beside].insert(includer);
      return;
    }
    for (const auto& [file, digest] : files) {
      if (('/' + file).ends_with('/' + name)) includers_[file].insert(includer);
    }
  }

  const Context& context_;
  std::map<std::string, std::set<std::string>> includers_;
  std::map<clang::FileID, std::vector<std::string>> givers_;
};

// One way from the global scope to a declaration.
struct Route {
  std::string path;
  std::string last_word;                    // of the path, without template arguments
  std::vector<const clang::Decl*> aliases;  // the re-exports on the way, which the caller must see too
  // Scopes that the path names, but that only pass the search on. Their own names hide those that lie further.
  std::vector<const clang::DeclContext*> hosts;

  Route through(const clang::Decl& alias) const {
    Route longer = *this;
    longer.aliases.push_back(&alias);
    return longer;
  }
  Route into(const std::string& name) const {
    return {path.empty() ? name : path + "::" + name, name.substr(0, name.find('<')), aliases};
  }
};

class NameFinder {
 public:
  explicit NameFinder(const Context& context) : context_(context), headers_(context) {}

  PublicNames find() && {
    enqueue(*context_.ast.getTranslationUnitDecl(), {});
    // A scope is searched under the shortest of its aliases, and under its own name.
    std::set<std::pair<const clang::DeclContext*, bool>> entered;
    while (!queue_.empty()) {
      const auto [scope, route] = std::move(queue_.extract(queue_.begin()).mapped());
      passed_ = {scope->getPrimaryContext()};
      if (entered.emplace(scope->getPrimaryContext(), route.aliases.empty()).second) search(*scope, route);
    }
    PublicNames names;
    for (auto& [declaration, found] : found_) names.emplace(declaration, std::move(found.name));
    return names;
  }

 private:
  // Lowest is best.
  struct Rank {
    bool is_found_by_argument = false;
    bool needs_several_headers = false;
    std::size_t depth = 0;
    std::size_t aliases = 0;

    auto operator<=>(const Rank&) const = default;
  };

  struct Found {
    Rank rank;
    PublicName name;
  };

  void enqueue(const clang::DeclContext& scope, const Route& route) {
    queue_.emplace(Rank{.depth = depth_of(route.path), .aliases = route.aliases.size()}, std::pair(&scope, route));
  }

  void search(const clang::DeclContext& scope, const Route& route) {
    if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&scope)) return search_class(*record, route);
    const auto* space = dyn_cast<clang::NamespaceDecl>(&scope);
    if (space == nullptr) return search_block(scope, route);
    for (const clang::NamespaceDecl* block : space->redecls()) {
      if (context_.is_in_project(*block)) search_block(*block, route);
    }
  }

  // Goes on from `host` to a scope whose names count as its own: a base class, or a namespace that it uses.
  void pass_on(const clang::DeclContext& host, const clang::DeclContext& scope, Route route) {
    route.hosts.push_back(host.getRedeclContext()->getPrimaryContext());
    if (passed_.insert(scope.getPrimaryContext()).second) search(scope, route);
  }

  void search_block(const clang::DeclContext& block, const Route& route) {
    for (const clang::Decl* declaration : block.decls()) {
      const auto* space = dyn_cast<clang::NamespaceDecl>(declaration);
      const bool is_unwritten = space != nullptr && (space->isInline() || space->isAnonymousNamespace());
      if (is_unwritten || isa<clang::LinkageSpecDecl>(declaration)) {
        search_block(*llvm::cast<clang::DeclContext>(declaration), route);
      } else if (space != nullptr) {
        if (!is_internal_namespace(*space)) enqueue(*space, route.into(space->getNameAsString()));
      } else if (is_given(*declaration)) {
        meet(*declaration, route);
      }
    }
  }

  bool is_given(const clang::Decl& declaration) {
    // A member that is defined outside its class is met there.
    if (declaration.isImplicit() || declaration.getLexicalDeclContext() != declaration.getDeclContext()) return false;
    const bool is_private = declaration.getAccess() == clang::AS_private && !isa<clang::FriendDecl>(declaration);
    return !is_private && !headers_.giving(declaration).empty();
  }

  void meet(const clang::Decl& declaration, const Route& route) {
    if (const auto* directive = dyn_cast<clang::UsingDirectiveDecl>(&declaration))
      return pass_on(*directive->getDeclContext(), *directive->getNominatedNamespace(), route.through(*directive));
    if (const auto* friendship = dyn_cast<clang::FriendDecl>(&declaration))
      return name_by_argument(friendship->getFriendDecl(), route);
    const auto* named = dyn_cast<clang::NamedDecl>(&declaration);
    if (named == nullptr || is_hidden(*named, route)) return;
    if (const auto* reexport = dyn_cast<clang::UsingDecl>(named)) {
      for (const clang::UsingShadowDecl* shadow : reexport->shadows())
        name(*shadow->getTargetDecl(), route.through(*reexport));
    } else {
      name(*named, route);
    }
  }

  bool is_hidden(const clang::NamedDecl& named, const Route& route) {
    if (isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(named)) return !route.hosts.empty();
    return llvm::any_of(route.hosts, [&](const clang::DeclContext* host) {
      return llvm::any_of(host->lookup(named.getDeclName()),
                          [&](const clang::NamedDecl* rival) { return !headers_.giving(*rival).empty(); });
    });
  }

  // `scope` is the route to the scope in which it was met.
  void name(const clang::NamedDecl& named, const Route& scope) {
    if (const auto* generic = dyn_cast<clang::TemplateDecl>(&named)) return name_template(*generic, scope);
    if (isa<clang::CXXConstructorDecl>(named)) return offer(named, scope);
    if (isa<clang::CXXDestructorDecl>(named)) return offer(named, scope.into('~' + scope.last_word));
    if (named.getDeclName().isEmpty()) return;
    const Route route = scope.into(written_name(named, /*is_qualified=*/false));
    if (const auto* alias = dyn_cast<clang::NamespaceAliasDecl>(&named)) {
      if (!is_internal_namespace(*alias)) enqueue(*alias->getNamespace(), route.through(*alias));
    } else if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&named)) {
      if (const auto* record = class_of(alias->getUnderlyingType()); is_ours(record))
        enqueue(*record, route.through(*alias));
    } else if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&named)) {
      if (is_ours(record->getDefinition())) enqueue(*record->getDefinition(), route);
    } else if (isa<clang::FunctionDecl, clang::VarDecl>(named)) {
      offer(named, route);
    }
  }

  void name_template(const clang::TemplateDecl& generic, const Route& scope) {
    if (!is_ours(generic.getTemplatedDecl())) return;
    name(*generic.getTemplatedDecl(), scope);
    const auto name_each = [&](const auto& instances) {
      for (const clang::NamedDecl* instance : instances) name(*instance, scope);
    };
    if (const auto* function = dyn_cast<clang::FunctionTemplateDecl>(&generic)) name_each(function->specializations());
    if (const auto* record = dyn_cast<clang::ClassTemplateDecl>(&generic)) {
      llvm::SmallVector<clang::ClassTemplatePartialSpecializationDecl*> partial;
      record->getPartialSpecializations(partial);
      name_each(partial);
      name_each(record->specializations());
    }
  }

  void search_class(const clang::CXXRecordDecl& record, const Route& route) {
    if (headers_.giving(record).empty()) return;
    offer(record, route);
    search_block(record, route);
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      const clang::CXXRecordDecl* inherited = class_of(base.getType());
      if (is_ours(inherited) && base.getAccessSpecifier() != clang::AS_private)
        pass_on(record, *inherited, route.through(record));
    }
    if (route.aliases.empty()) return;
    // Whoever can name an instance can call the members that nothing has instantiated so far.
    const clang::CXXRecordDecl* pattern = record.getTemplateInstantiationPattern();
    if (pattern != nullptr && pattern != &record && pattern->isThisDeclarationADefinition()) search(*pattern, route);
    name_operators(record, route);
  }

  // The operators beside a class go wherever the class does.
  void name_operators(const clang::CXXRecordDecl& record, const Route& route) {
    const auto* space = dyn_cast<clang::NamespaceDecl>(record.getEnclosingNamespaceContext());
    if (space == nullptr) return;
    const auto takes_it = [&](const clang::ParmVarDecl* parameter) {
      return class_of(parameter->getType().getNonReferenceType()) == &record;
    };
    for (int kind = clang::OO_None + 1; kind < clang::NUM_OVERLOADED_OPERATORS; ++kind) {
      const auto name = context_.ast.DeclarationNames.getCXXOperatorName(clang::OverloadedOperatorKind(kind));
      for (const clang::NamedDecl* found : space->lookup(name)) {
        const clang::FunctionDecl* function = found->getAsFunction();
        if (function != nullptr && llvm::any_of(function->parameters(), takes_it)) name_by_argument(function, route);
      }
    }
  }

  // Callers write it with no scope, and its arguments lead the compiler to it.
  void name_by_argument(const clang::NamedDecl* named, const Route& route) {
    const clang::FunctionDecl* function = named != nullptr ? named->getAsFunction() : nullptr;
    if (function == nullptr || isa<clang::CXXMethodDecl>(function)) return;
    // A helper that a class merely befriends lives in another namespace, where no argument leads.
    const auto* host = dyn_cast<clang::CXXRecordDecl>(function->getLexicalDeclContext());
    if (host != nullptr && !function->getDeclContext()->Equals(host->getEnclosingNamespaceContext())) return;
    offer(*function, {.path = function->getNameAsString(), .aliases = route.aliases}, /*is_found_by_argument=*/true);
  }

  void offer(const clang::NamedDecl& named, const Route& route, bool is_found_by_argument = false) {
    const std::vector<std::string>& headers = headers_declaring(named);
    if (headers.empty()) return;
    const auto whole = llvm::find_if(headers, [&](const std::string& header) {
      return llvm::all_of(
          route.aliases, [&](const clang::Decl* alias) { return llvm::is_contained(headers_.giving(*alias), header); });
    });
    const Found offered{{is_found_by_argument, whole == headers.end(), depth_of(route.path), route.aliases.size()},
                        {route.path, whole != headers.end() ? *whole : headers.front()}};
    Found& best = found_.try_emplace(named.getCanonicalDecl(), offered).first->second;
    const bool is_reexported = best.name.is_reexported || !route.aliases.empty();
    if (offered.rank < best.rank) best = offered;
    best.name.is_reexported = is_reexported;
  }

  const std::vector<std::string>& headers_declaring(const clang::NamedDecl& named) {
    for (const clang::Decl* declaration : named.redecls()) {
      if (const auto& headers = headers_.giving(*declaration); !headers.empty()) return headers;
    }
    // A specialisation is declared by its template.
    const auto* function = dyn_cast<clang::FunctionDecl>(&named);
    const clang::FunctionTemplateDecl* generic = function != nullptr ? function->getPrimaryTemplate() : nullptr;
    return generic != nullptr ? headers_declaring(*generic) : headers_.giving(named);
  }

  bool is_ours(const clang::Decl* declaration) const {
    return declaration != nullptr && context_.is_in_project(*declaration);
  }

  const Context& context_;
  Headers headers_;
  std::multimap<Rank, std::pair<const clang::DeclContext*, Route>> queue_;
  std::set<const clang::DeclContext*> passed_;  // since the last scope was taken from the queue
  std::map<const clang::Decl*, Found> found_;
};

std::string place_key(const Function& function) {
  return function.file + ':' + std::to_string(function.line) + ' ' + function.name;
}

bool has_better_name(const Function& rival, const Function& function) {
  const auto rank = [&](const Function& one) {
    return std::tuple(one.path.empty(), depth_of(one.path), one.path != function.name, one.header != function.file);
  };
  return rank(rival) < rank(function);
}

}  // namespace

const clang::CXXRecordDecl* class_of(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record != nullptr && record->hasDefinition()) return record->getDefinition();
  const auto* instance = type->getAs<clang::TemplateSpecializationType>();
  if (instance != nullptr && instance->isTypeAlias()) return class_of(instance->getAliasedType());
  const clang::TemplateDecl* generic = instance != nullptr ? instance->getTemplateName().getAsTemplateDecl() : nullptr;
  record = generic != nullptr ? dyn_cast_or_null<clang::CXXRecordDecl>(generic->getTemplatedDecl()) : nullptr;
  return record != nullptr ? record->getDefinition() : nullptr;
}

bool is_fragment(const fs::path& header) {
  return llvm::is_contained({".inc", ".inl", ".ipp", ".tcc", ".tpp", ".txx"}, header.extension().string());
}

bool is_internal_namespace(const clang::Decl& declaration) {
  return isa<clang::NamespaceDecl, clang::NamespaceAliasDecl>(declaration) &&
         llvm::is_contained({"detail", "details", "internal", "impl"},
                            llvm::cast<clang::NamedDecl>(declaration).getName().str());
}

PublicNames public_names_in(const Context& context) { return NameFinder(context).find(); }

ProgramNames::ProgramNames(const UnitIndexes& units) : units_(units) {
  for (const auto& index : units) {
    for (const Definition& definition : index->definitions) {
      const Function& function = definition.function;
      if (!function.path.empty()) known_.emplace(place_key(function), &function);
    }
  }
}

Function ProgramNames::complete(Function function, const UnitIndex& index) const {
  const auto adopt = [&](const Function& other) {
    function.is_public = true;
    if (has_better_name(other, function)) std::tie(function.path, function.header) = std::tie(other.path, other.header);
  };
  for (const auto& [key, other] : llvm::make_range(known_.equal_range(place_key(function)))) {
    if (other->symbol == function.symbol) adopt(*other);
    function.is_public |= other->kind == Function::Kind::Template;
  }
  // A static may share its name with what a header declares.
  const auto symbol = std::ranges::find(index.symbols, function.symbol, &Symbol::name);
  if (symbol == index.symbols.end() || symbol->linkage == Symbol::Linkage::Private) return function;
  for (const auto& unit : units_) {
    for (const auto& [header, paths] : unit->declared_names) {
      if (const auto path = paths.find(function.symbol); path != paths.end())
        adopt({.path = path->second, .header = header});
    }
  }
  return function;
}

UnitIndexes with_reexports_public(const UnitIndexes& units) {
  const ProgramNames names(units);
  UnitIndexes merged = units;
  for (auto& index : merged) {
    const auto is_reexported = [&](const Definition& definition) {
      return !definition.function.is_public && names.complete(definition.function, *index).is_public;
    };
    if (std::ranges::none_of(index->definitions, is_reexported)) continue;
    UnitIndex copy = *index;
    for (Definition& definition : copy.definitions) definition.function = names.complete(definition.function, *index);
    index = std::make_shared<const UnitIndex>(std::move(copy));
  }
  return merged;
}

}  // namespace equiv::probe
