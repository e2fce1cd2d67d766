// A plugin that keeps clang-tidy's checks out of the system's headers. It would otherwise match every declaration of
// LLVM, GoogleTest and the standard library, in every file, and then throw the findings away: four fifths of its time.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;

// The unit is matched before its children are walked, so the scope that is set here holds for all checks.
class OwnCodeOnly : public tidy::ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(ast_matchers::MatchFinder* finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult& result) override {
    std::vector<Decl*> own;
    for (Decl* declaration : result.Context->getTranslationUnitDecl()->noload_decls()) {
      const SourceLocation place = result.SourceManager->getExpansionLoc(declaration->getLocation());
      if (place.isValid() && !result.SourceManager->isInSystemHeader(place)) own.push_back(declaration);
    }
    result.Context->setTraversalScope(own);
  }
};

class Module : public tidy::ClangTidyModule {
 public:
  void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
    factories.registerCheck<OwnCodeOnly>("equiv-own-code-only");
  }
};

const tidy::ClangTidyModuleRegistry::Add<Module> kRegistration("equiv", "Limits the checks to the project's code.");

}  // namespace
