#include "probe/ast/parse_inputs.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetOperations.h>

#include "core/model/obstacle.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "probe/ast/limits.h"

namespace equiv::probe {
namespace {

// Records which files are read, and which of their lines never are.
class FileWatcher : public clang::PPCallbacks {
 public:
  FileWatcher(const clang::SourceManager& sources, UnitIndex& index) : sources_(sources), index_(index) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, clang::SourceLocation) override {
    const std::string path = path_of(sources_, file);
    if (reason != LexedFileChangeReason::EnterFile || path.empty()) return;
    if (fs::path(path).is_absolute()) {
      index_.system_headers.try_emplace(path, toolchain::stamp_of(path));
      if (!path.starts_with("/usr/")) index_.unit.outside_headers.insert(path);
    } else {
      index_.unit.sources.try_emplace(path, digest_of(sources_.getBufferData(file)));
      skipped_[file];
    }
  }

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation last_directive) override {
    const auto lines = skipped_.find(sources_.getFileID(range.getBegin()));
    if (lines == skipped_.end()) return;
    const unsigned last = sources_.getSpellingLineNumber(last_directive);
    for (unsigned line = sources_.getSpellingLineNumber(range.getBegin()); line <= last; ++line)
      lines->second.insert(line);
  }

  // A file can be read several times; a line is inactive if it was skipped each time.
  void EndOfMainFile() override {
    for (const auto& [file, lines] : skipped_)
      llvm::set_intersect(index_.inactive_lines.try_emplace(path_of(sources_, file), lines).first->second, lines);
  }

  // Clang marks a macro as used wherever else it is expanded or tested.
  void Elifdef(clang::SourceLocation, const clang::Token&, const clang::MacroDefinition& macro) override { use(macro); }
  void Elifndef(clang::SourceLocation, const clang::Token&, const clang::MacroDefinition& macro) override {
    use(macro);
  }

 private:
  static void use(const clang::MacroDefinition& macro) {
    if (macro) macro.getMacroInfo()->setIsUsed(true);
  }

  const clang::SourceManager& sources_;
  UnitIndex& index_;
  std::map<clang::FileID, std::set<std::uint32_t>> skipped_;
};

// The disk as seen from a tree's root. It has the tree put each path there before it looks, and notes what it found.
class TreeView : public llvm::vfs::ProxyFileSystem {
 public:
  // A file system with a working directory of its own keeps paths relative, and threads apart.
  TreeView(const Tree& tree, UnitIndex& index)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), tree_(tree), index_(index) {
    if (ProxyFileSystem::setCurrentWorkingDirectory(tree.root().string()))
      throw SetupError("cannot enter " + tree.root().string());
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    look_up(path.str());
    return noting_absence(path, ProxyFileSystem::status(path));
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    look_up(path.str());
    if (const std::error_code objection = objection_to_reading(tree_.root(), path.str())) return objection;
    return noting_absence(path, ProxyFileSystem::openFileForRead(path));
  }

  // Call it once the index has its error, if any: that holds only until the user installs what was not there.
  void finish() {
    if (failure_) std::rethrow_exception(failure_);
    if (!index_.error.empty()) index_.lookups.merge(absent_);
  }

 private:
  template <class Result>
  Result noting_absence(const llvm::Twine& path, Result result) {
    if (!result && path.str().starts_with('/')) absent_.emplace(path.str(), false);
    return result;
  }

  // No exception may pass through Clang.
  void look_up(const std::string& path) try {
    if (path.starts_with('/')) return;
    const bool is_there = tree_.has_file(path) || tree_.has_folder(path);
    if (is_there) tree_.expose(path);
    index_.lookups.emplace(path, is_there);
  } catch (...) {
    failure_ = std::current_exception();
  }

  const Tree& tree_;
  UnitIndex& index_;
  std::map<std::string, bool> absent_;  // outside the tree
  std::exception_ptr failure_;
};

}  // namespace

void parse_in_tree(const Tree& tree, UnitIndex& index, llvm::function_ref<void(Disk)> parse) {
  const auto view = llvm::makeIntrusiveRefCnt<TreeView>(tree, index);
  parse(view);
  view->finish();
}

void watch_files(clang::Preprocessor& preprocessor, UnitIndex& index) {
  preprocessor.addPPCallbacks(std::make_unique<FileWatcher>(preprocessor.getSourceManager(), index));
}

// The lexer looks up no name in a branch that it skips.
void add_words(const clang::Preprocessor& preprocessor, UnitIndex& index) {
  for (const auto& [word, identifier] : preprocessor.getIdentifierTable()) {
    const clang::MacroDirective* last =
        identifier->hasMacroDefinition() ? preprocessor.getLocalMacroDirective(identifier) : nullptr;
    const clang::MacroInfo* macro = last != nullptr ? last->getMacroInfo() : nullptr;
    const bool is_idle_flag =
        macro != nullptr && macro->isObjectLike() && !macro->isUsed() && !macro->isBuiltinMacro() &&
        preprocessor.getSourceManager().getFileID(macro->getDefinitionLoc()) == preprocessor.getPredefinesFileID();
    if (!is_idle_flag) index.add_word(word);
  }
}

}  // namespace equiv::probe
