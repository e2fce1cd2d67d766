// Which of the project's declarations the text of a template may mean. Its names are not bound until it is
// instantiated, so each word is taken for every declaration of that name, and any operator may be called
// but for a shift or a literal operator, which show in the text.
//
// A method counts only if the text leads to its class, by way of any number of declarations. An object of another class
// can only be a template's argument, and what that does is its own behaviour.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringMap.h>

#include "probe/ast/context.h"

namespace equiv::probe {

// As Clang prints them, but without places, so that no text changes when lines move.
std::string qualified_name_of(const clang::NamedDecl& declaration);
std::string text_of(const clang::Decl& declaration);
std::string text_of(const clang::Stmt* statement, const clang::ASTContext& ast);

class TemplateReferences {
 public:
  explicit TemplateReferences(const std::vector<const clang::NamedDecl*>& declarations);

  std::vector<const clang::NamedDecl*> in(const clang::NamedDecl& declaration);

 private:
  using Word = unsigned;  // a position in uses_
  struct Candidate {
    const clang::NamedDecl* declaration = nullptr;
    Word name = 0;
    Word owner = 0;  // the class of a method; else the name again
  };
  struct Uses {
    std::vector<unsigned> as_name;  // positions in candidates_
    std::vector<unsigned> as_owner;
  };
  struct Reach {
    llvm::BitVector words;
    llvm::BitVector candidates;
  };

  void add_candidate(llvm::StringRef name, const clang::NamedDecl& declaration);
  Word intern(llvm::StringRef word);
  const std::vector<Word>& words_of(const clang::NamedDecl& declaration);
  const Reach& reach_of(const clang::NamedDecl& declaration);

  llvm::StringMap<Word> ids_;  // of the words that name something
  std::vector<Uses> uses_;
  std::vector<Candidate> candidates_;
  std::map<const clang::NamedDecl*, std::vector<Word>> words_;
  std::map<const clang::NamedDecl*, Reach> reaches_;
};

}  // namespace equiv::probe
