#include "probe/ast/frontend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/format.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "core/ir/unspecified.h"
#include "core/model/flags.h"
#include "core/model/obstacle.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "probe/ast/definitions.h"
#include "probe/ast/gcc_settings.h"
#include "probe/ast/hazards.h"
#include "probe/ast/ingredients.h"
#include "probe/ast/limits.h"
#include "probe/ast/unordered.h"
#include "probe/unit/symbols.h"

namespace equiv::probe {
namespace {

std::string path_of(const clang::SourceManager& sources, clang::FileID file) {
  const auto entry = sources.getFileEntryRefForID(file);
  return entry ? fs::path(entry->getName().str()).lexically_normal().string() : "";
}

// Keeps the first error, and the places where Clang folded undefined arithmetic.
class Diagnostics : public clang::DiagnosticConsumer {
 public:
  void BeginSourceFile(const clang::LangOptions&, const clang::Preprocessor*) override { has_begun_ = true; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    static const std::set<llvm::StringRef> kFoldedFaults{"integer-overflow", "shift-overflow", "shift-count-overflow",
                                                         "shift-count-negative", "division-by-zero"};
    if (kFoldedFaults.contains(clang::DiagnosticIDs::getWarningOptionForDiag(diagnostic.getID()))) {
      folded_faults.push_back(diagnostic.getLocation());
    }
    if (level < clang::DiagnosticsEngine::Error || (!error.empty() && instantiator == nullptr)) return;
    llvm::SmallString<128> words;
    diagnostic.FormatDiagnostic(words);
    std::string message(words);
    std::optional<std::uint32_t> epilogue_line;
    if (has_begun_ && diagnostic.getLocation().isValid()) {
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      const clang::SourceLocation place = sources.getExpansionLoc(diagnostic.getLocation());
      if (const auto presumed = sources.getPresumedLoc(place);
          presumed.isValid() && presumed.getFilename() == kEpilogueName) {
        epilogue_line = presumed.getLine();
      } else {
        message = fmt::format("{}:{}: {}", path_of(sources, sources.getFileID(place)),
                              sources.getExpansionLineNumber(place), message);
      }
    }
    if (epilogue_line && faulty_lines != nullptr) {
      faulty_lines->insert(*epilogue_line);
      return;
    }
    if (instantiator != nullptr) instantiator->note_error(message, epilogue_line);
    if (!error.empty()) return;
    error = std::move(message);
    is_in_flags = !has_begun_;
  }

  Instantiator* instantiator = nullptr;             // is told of every error
  std::set<std::uint32_t>* faulty_lines = nullptr;  // takes those of the epilogue, which then are no error
  std::string error;
  bool is_in_flags = false;
  std::vector<clang::SourceLocation> folded_faults;

 private:
  bool has_begun_ = false;
};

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
    for (const auto& [file, lines] : skipped_) {
      auto& inactive = index_.inactive_lines.try_emplace(path_of(sources_, file), lines).first->second;
      std::erase_if(inactive, [&](std::uint32_t line) { return !lines.contains(line); });
    }
  }

 private:
  const clang::SourceManager& sources_;
  UnitIndex& index_;
  std::map<clang::FileID, std::set<std::uint32_t>> skipped_;
};

// Records each name that a -D or a -U could have changed. The lexer looks up no name in a branch that it skips.
class WordWatcher : public clang::PPCallbacks {
 public:
  // Clang marks a macro as used wherever else it is expanded or tested.
  void Elifdef(clang::SourceLocation, const clang::Token&, const clang::MacroDefinition& macro) override { use(macro); }
  void Elifndef(clang::SourceLocation, const clang::Token&, const clang::MacroDefinition& macro) override {
    use(macro);
  }

  static void add_words(const clang::Preprocessor& preprocessor, UnitIndex& index) {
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

 private:
  static void use(const clang::MacroDefinition& macro) {
    if (macro) macro.getMacroInfo()->setIsUsed(true);
  }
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

// Stands around the code generator, so that definitions are read, and asked for, before it finishes the module.
class Consumer : public clang::MultiplexConsumer {
 public:
  Consumer(std::vector<std::unique_ptr<clang::ASTConsumer>> inner, clang::CodeGenerator& generator,
           const GccSettings& gcc_settings, const Diagnostics& diagnostics, Instantiator& instantiator,
           UnitIndex& index)
      : MultiplexConsumer(std::move(inner)),
        generator_(generator),
        gcc_settings_(gcc_settings),
        diagnostics_(diagnostics),
        instantiator_(instantiator),
        index_(index) {}

  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (const clang::Decl* declaration : group) instantiator_.note_definition(*declaration);
    return MultiplexConsumer::HandleTopLevelDecl(group);
  }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    const Context context{ast, *sema_, generator_, index_};
    instantiator_.run(context);
    if (!diagnostics_.error.empty()) return;
    const bool runs_at_start_up = read_definitions(context, diagnostics_.folded_faults, instantiator_.demands());
    if (!diagnostics_.error.empty()) return;
    MultiplexConsumer::HandleTranslationUnit(ast);
    llvm::Module* module = generator_.GetModule();
    if (module == nullptr) return;
    for (llvm::Function& code : *module) note_what_ir_hides(context, code);
    index_module(*module, runs_at_start_up, index_);
  }

 private:
  void note_what_ir_hides(const Context& context, llvm::Function& code) const {
    if (code.isDeclaration()) return;
    const auto* function =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(generator_.GetDeclForMangledName(code.getName()));
    if (function == nullptr || !context.is_in_project(*function)) return;
    note_unordered(context, *function, code);
    gcc_settings_.note(*function, code);
    ir::set_hazards(code, hazards_in(*function));
    ir::set_quiet_comparisons(code, quiet_comparisons_in(*function));
  }

  clang::Sema* sema_ = nullptr;
  clang::CodeGenerator& generator_;
  const GccSettings& gcc_settings_;
  const Diagnostics& diagnostics_;
  Instantiator& instantiator_;
  UnitIndex& index_;
};

class Action : public clang::ASTFrontendAction {
 public:
  Action(const Tree& tree, const Diagnostics& diagnostics, Instantiator& instantiator, const Deadline& deadline,
         UnitIndex& index)
      : diagnostics_(diagnostics), instantiator_(instantiator), deadline_(deadline), index_(index) {
    if (const std::string epilogue = index.unit.appendix + instantiator.epilogue(); !epilogue.empty()) {
      longer_text_ = tree.text(index.unit.path) + epilogue;
      index.unit.sources[index.unit.path] = tree.digest(index.unit.path);
    }
  }

 private:
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
    compiler.getLangOpts().CommentOpts.ParseAllComments = true;
    if (!longer_text_.empty())
      compiler.getPreprocessorOpts().addRemappedFile(getCurrentFile(),
                                                     llvm::MemoryBuffer::getMemBuffer(longer_text_).release());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(compiler.getSourceManager(), index_));
    GccSettings& gcc_settings = GccSettings::watch(compiler.getPreprocessor());
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<WordWatcher>());
    guard_against_excess(compiler.getPreprocessor(), deadline_,
                         [&](const clang::Token& token) { gcc_settings.see(token); });
    compiler.getPreprocessor().addPPCallbacks(watch_macros(compiler.getPreprocessor(), macros_));
    // With aliases, one constructor or destructor can vanish into another.
    compiler.getCodeGenOpts().CXXCtorDtorAliases = false;
    // Together these mark virtual calls and tables with their classes; see dispatch.h.
    compiler.getCodeGenOpts().WholeProgramVTables = compiler.getCodeGenOpts().LTOUnit = true;
    clang::CodeGenerator* generator = clang::CreateLLVMCodeGen(
        compiler.getDiagnostics(), index_.unit.label, &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
        compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), llvm_);
    std::vector<std::unique_ptr<clang::ASTConsumer>> inner;
    inner.emplace_back(generator);
    return std::make_unique<Consumer>(std::move(inner), *generator, gcc_settings, diagnostics_, instantiator_, index_);
  }

  void EndSourceFileAction() override {
    add_macros(macros_, index_);
    WordWatcher::add_words(getCompilerInstance().getPreprocessor(), index_);
  }

  const Diagnostics& diagnostics_;
  Instantiator& instantiator_;
  const Deadline& deadline_;
  UnitIndex& index_;
  std::string longer_text_;  // the unit's own with the epilogue, if there is one
  MacroUses macros_;
  llvm::LLVMContext llvm_;
};

class SkimAction : public clang::SyntaxOnlyAction {
 public:
  SkimAction(const std::set<std::string>& framework, const Deadline& deadline, UnitIndex& index)
      : framework_(framework), deadline_(deadline), index_(index) {}

 private:
  struct BodySkipper : clang::ASTConsumer {
    explicit BodySkipper(const std::set<std::string>& files) : framework(files) {}

    bool shouldSkipFunctionBody(clang::Decl* function) override {
      const clang::SourceManager& sources = function->getASTContext().getSourceManager();
      const clang::FileID file = sources.getFileID(sources.getExpansionLoc(function->getLocation()));
      const auto [answer, is_new] = is_skipped.try_emplace(file);
      if (!is_new) return answer->second;
      const std::string path = path_of(sources, file);
      return answer->second = path.starts_with('/') || framework.contains(path);
    }

    const std::set<std::string>& framework;
    std::map<clang::FileID, bool> is_skipped;
  };

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<BodySkipper>(framework_);
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(compiler.getSourceManager(), index_));
    guard_against_excess(compiler.getPreprocessor(), deadline_);
    compiler.getPreprocessor().SetSuppressIncludeNotFoundError(true);
    SyntaxOnlyAction::ExecuteAction();
    index_.uses = instantiations_in(compiler.getASTContext());
  }

  const std::set<std::string>& framework_;
  const Deadline& deadline_;
  UnitIndex& index_;
};

// No file has this name. Its text is put in its place.
constexpr const char* kCallerFile = "<caller>";

class CallerAction : public clang::ASTFrontendAction {
 public:
  CallerAction(std::string text, void (*prepare)(clang::Preprocessor&), std::function<void(clang::Sema&)> read,
               UnitIndex& index)
      : text_(std::move(text)), prepare_(prepare), read_(std::move(read)), index_(index) {}

 private:
  struct BodySkipper : clang::ASTConsumer {
    bool shouldSkipFunctionBody(clang::Decl* function) override {
      return function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation());
    }
  };

  // The driver has seen the unit's own file, since it insists on one that exists.
  bool PrepareToExecuteAction(clang::CompilerInstance& compiler) override {
    clang::FrontendInputFile& input = compiler.getFrontendOpts().Inputs.front();
    input = clang::FrontendInputFile(fmt::format("./{}", kCallerFile), input.getKind());
    compiler.getPreprocessorOpts().addRemappedFile(input.getFile(), llvm::MemoryBuffer::getMemBuffer(text_).release());
    compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(compiler.getSourceManager(), index_));
    guard_against_excess(compiler.getPreprocessor());
    if (prepare_ != nullptr) prepare_(compiler.getPreprocessor());
    return std::make_unique<BodySkipper>();
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (getCompilerInstance().hasSema()) read_(getCompilerInstance().getSema());
  }

  std::string text_;
  void (*prepare_)(clang::Preprocessor&);
  std::function<void(clang::Sema&)> read_;
  UnitIndex& index_;
};

Flags command_line(const Unit& unit) {
  Flags arguments{toolchain::clang()};
  // Silencing warnings would hide the folded faults.
  std::ranges::copy_if(unit.flags, std::back_inserter(arguments), [](const std::string& flag) { return flag != "-w"; });
  append(arguments, fault_check_flags(unit.flags));
  // No pass runs. -O1 is for the lifetime markers, and for the bodies of C's inline functions.
  append(arguments, {"-fsanitize-trap=all", "-O1", "-g0", "-fsyntax-only", "-fno-caret-diagnostics", "-ferror-limit=0",
                     "-fno-spell-checking", "-fno-discard-value-names", "./" + unit.path});
  return arguments;
}

void invoke(const Flags& arguments, std::unique_ptr<clang::FrontendAction> action,
            llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk, Diagnostics& diagnostics) {
  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), std::move(disk));
  clang::tooling::ToolInvocation invocation(arguments, std::move(action), files.get());
  invocation.setDiagnosticConsumer(&diagnostics);
  invocation.run();
}

void compile(const Tree& tree, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk,
             const std::vector<Instantiation>& requests, const Deadline& deadline, UnitIndex& index) {
  Instantiator instantiator(requests, deadline);
  Diagnostics diagnostics;
  if (!requests.empty()) diagnostics.instantiator = &instantiator;
  invoke(command_line(index.unit), std::make_unique<Action>(tree, diagnostics, instantiator, deadline, index),
         std::move(disk), diagnostics);
  index.error =
      diagnostics.error.empty() && index.unit.bitcode.empty() ? "Clang made no code of it" : diagnostics.error;
}

}  // namespace

bool Context::is_in_project(const clang::Decl& declaration) const {
  const std::string file = file_of(declaration.getLocation());
  return !file.empty() &&
         !(file.starts_with('/') && ast.getSourceManager().isInSystemHeader(declaration.getLocation()));
}

std::string Context::file_of(clang::SourceLocation location) const {
  const clang::SourceManager& sources = ast.getSourceManager();
  if (location.isInvalid()) return "";
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
  const auto [known, is_new] = paths.try_emplace(file.getHashValue());
  if (is_new) known->second = path_of(sources, file);
  return known->second;
}

std::uint32_t Context::line_of(clang::SourceLocation location) const {
  return ast.getSourceManager().getExpansionLineNumber(location);
}

UnitIndex parse(const Tree& tree, Unit unit, bool is_line_pinned, const std::vector<Instantiation>& requests,
                const Deadline& deadline) {
  UnitIndex index{.unit = std::move(unit), .is_line_pinned = is_line_pinned};
  const auto view = llvm::makeIntrusiveRefCnt<TreeView>(tree, index);
  compile(tree, view, requests, deadline, index);
  view->finish();
  return index;
}

UnitIndex parse_recorded(const Tree& tree, const RecordedFiles& files, Unit unit, bool is_line_pinned,
                         const std::vector<Instantiation>& requests) {
  UnitIndex index{.unit = std::move(unit), .is_line_pinned = is_line_pinned};
  compile(tree, recorded_disk(files, index.unit.flags), requests, Deadline(), index);
  return index;
}

UnitIndex skim(const Tree& tree, Unit unit, const std::set<std::string>& framework, const Deadline& deadline) {
  UnitIndex index{.unit = std::move(unit)};
  const auto view = llvm::makeIntrusiveRefCnt<TreeView>(tree, index);
  Diagnostics diagnostics;
  invoke(command_line(index.unit), std::make_unique<SkimAction>(framework, deadline, index), view, diagnostics);
  view->finish();
  return index;
}

UnitIndex parse_as_caller(const Tree& tree, Unit unit, const std::string& epilogue,
                          void (*prepare)(clang::Preprocessor&), const ApiReader& read) {
  UnitIndex index{.unit = std::move(unit)};
  const std::string text = fmt::format("#include \"{}\"\n#line 1 \"{}\"\n{}", index.unit.path, kEpilogueName, epilogue);
  const auto view = llvm::makeIntrusiveRefCnt<TreeView>(tree, index);
  std::set<std::uint32_t> faulty_lines;
  Diagnostics diagnostics;
  diagnostics.faulty_lines = &faulty_lines;
  // The reader has Clang try calls that may not compile, and their errors are not the header's.
  const auto read_if_sound = [&](clang::Sema& sema) {
    if (diagnostics.error.empty()) index.api = read(sema, faulty_lines);
  };
  invoke(command_line(index.unit), std::make_unique<CallerAction>(text, prepare, read_if_sound, index), view,
         diagnostics);
  if (index.api.empty()) index.error = diagnostics.error.empty() ? "Clang did not parse it" : diagnostics.error;
  view->finish();
  index.unit.sources.erase(kCallerFile);
  return index;
}

std::string objection_to(const Flags& flags) {
  Flags arguments{toolchain::clang()};
  append(arguments, flags);
  append(arguments, {"-fsyntax-only", "-fno-caret-diagnostics", "/dev/null"});
  Diagnostics diagnostics;
  invoke(arguments, std::make_unique<clang::InitOnlyAction>(), llvm::vfs::getRealFileSystem(), diagnostics);
  return diagnostics.is_in_flags ? diagnostics.error : "";
}

}  // namespace equiv::probe
