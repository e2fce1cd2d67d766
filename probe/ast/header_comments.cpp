#include "probe/ast/header_comments.h"

#include <fnmatch.h>

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

bool is_in_word(char c) { return llvm::isAlnum(c) || c == '_'; }

class Header {
 public:
  explicit Header(const clang::FunctionDecl& function) : ast_(function.getASTContext()) {
    const auto [file, offset] = ast_.getSourceManager().getDecomposedExpansionLoc(function.getLocation());
    const auto* all = ast_.Comments.getCommentsInFile(file);
    if (all == nullptr || !function.isExternC() || function.doesThisDeclarationHaveABody()) return;
    comments_ = all;
    text_ = ast_.getSourceManager().getBufferData(file);
    name_ = text_.drop_front(offset).take_while(is_in_word);
  }

  // As it is written there. A macro may give it another.
  llvm::StringRef name_of_function() const { return name_; }

  // The text of each that has the words.
  std::vector<std::string> comments_with(llvm::StringRef words, bool must_stand_alone = false) const {
    std::vector<std::string> found;
    if (comments_ == nullptr || !text_.contains(words)) return found;
    const clang::SourceManager& sources = ast_.getSourceManager();
    for (const clang::RawComment* comment : llvm::make_second_range(*comments_)) {
      const llvm::StringRef below = text_.drop_front(sources.getFileOffset(comment->getEndLoc()));
      const bool stands_alone = below.take_while(llvm::isSpace).count('\n') > 1;
      if ((stands_alone || !must_stand_alone) && comment->getRawText(sources).contains(words))
        found.push_back(comment->getFormattedText(sources, ast_.getDiagnostics()));
    }
    return found;
  }

  // The first that has the words, in a comment that speaks of failure or of success.
  std::string sentence_with(llvm::StringRef words) const {
    for (std::string& comment : comments_with(words)) {
      if (!has_word(comment, "fail* error* succe*")) continue;
      std::ranges::replace(comment, '\n', ' ');
      for (const llvm::StringRef sentence : llvm::split(comment, ". ")) {
        if (sentence.contains(words)) return sentence.str() + "\n\n";
      }
    }
    return "";
  }

 private:
  const clang::ASTContext& ast_;
  const std::map<unsigned, clang::RawComment*>* comments_ = nullptr;
  llvm::StringRef text_;
  llvm::StringRef name_;
};

bool is_only_about(llvm::StringRef paragraph, llvm::StringRef name) {
  bool names_it = false;
  for (; paragraph.contains("()"); paragraph = paragraph.split("()").second) {
    const llvm::StringRef before = paragraph.split("()").first;
    const auto is_outside = [](char c) { return !is_in_word(c) && c != '*'; };
    const std::string pattern(llvm::find_if(llvm::reverse(before), is_outside).base(), before.end());
    names_it = fnmatch(pattern.c_str(), name.str().c_str(), 0) == 0;
    if (!names_it) break;
  }
  return names_it;
}

}  // namespace

std::string paragraphs_about(const clang::FunctionDecl& function) {
  const Header header(function);
  const llvm::StringRef name = header.name_of_function();
  std::string found;
  for (const std::string& comment : header.comments_with(name.substr(name.rfind('_') + 1), /*must_stand_alone=*/true)) {
    for (const llvm::StringRef paragraph : llvm::split(comment, "\n\n")) {
      if (is_only_about(paragraph, name)) found += paragraph.str() + "\n\n";
    }
  }
  return found;
}

std::string sentences_on_failure(const clang::FunctionDecl& function) {
  const Header header(function);
  for (const char* words : {"indeterminate state", "undefined state", "unspecified state"}) {
    if (const std::string sentence = header.sentence_with(words); !sentence.empty())
      return sentence + header.sentence_with("or 0 if") + header.sentence_with("0 on failure");
  }
  return "";
}

}  // namespace equiv::probe
