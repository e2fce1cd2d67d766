#include "probe/ast/frontend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/format.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "core/ir/unspecified.h"
#include "core/model/flags.h"
#include "core/system/memo.h"
#include "core/system/toolchain.h"
#include "probe/ast/definitions.h"
#include "probe/ast/gcc_settings.h"
#include "probe/ast/hazards.h"
#include "probe/ast/limits.h"
#include "probe/ast/macro_and_type_uses.h"
#include "probe/ast/parse_inputs.h"
#include "probe/ast/unordered.h"
#include "probe/unit/symbols.h"

namespace equiv::probe {
namespace {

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
  // Stands around the code generator, so that definitions are read, and asked for, before it finishes the module.
  struct Consumer : clang::MultiplexConsumer {
    Consumer(std::vector<std::unique_ptr<clang::ASTConsumer>> inner, Action& owner)
        : MultiplexConsumer(std::move(inner)), action(owner) {}

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
      for (const clang::Decl* declaration : group) action.instantiator_.note_definition(*declaration);
      return MultiplexConsumer::HandleTopLevelDecl(group);
    }

    void HandleTranslationUnit(clang::ASTContext& ast) override { action.index_unit(ast); }

    Action& action;
  };

  void index_unit(clang::ASTContext& ast) {
    const Context context{ast, getCompilerInstance().getSema(), *generator_, index_};
    instantiator_.run(context);
    if (!diagnostics_.error.empty()) return;
    const bool runs_at_start_up = read_definitions(context, diagnostics_.folded_faults, instantiator_.demands());
    if (!diagnostics_.error.empty()) return;
    generator_->HandleTranslationUnit(ast);
    llvm::Module* module = generator_->GetModule();
    if (module == nullptr) return;
    for (llvm::Function& code : *module) note_what_ir_hides(context, code);
    index_module(*module, runs_at_start_up, index_);
  }

  void note_what_ir_hides(const Context& context, llvm::Function& code) const {
    if (code.isDeclaration()) return;
    const auto* function =
        llvm::dyn_cast_or_null<clang::FunctionDecl>(generator_->GetDeclForMangledName(code.getName()));
    if (function == nullptr || !context.is_in_project(*function)) return;
    note_unordered(context, *function, code);
    gcc_settings_->note(*function, code);
    ir::set_hazards(code, hazards_in(*function));
    ir::set_quiet_comparisons(code, quiet_comparisons_in(*function));
  }

  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
    compiler.getLangOpts().CommentOpts.ParseAllComments = true;
    if (!longer_text_.empty())
      compiler.getPreprocessorOpts().addRemappedFile(getCurrentFile(),
                                                     llvm::MemoryBuffer::getMemBuffer(longer_text_).release());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    watch_files(preprocessor, index_);
    gcc_settings_ = &GccSettings::watch(preprocessor);
    guard_against_excess(preprocessor, deadline_, std::bind_front(&GccSettings::see, gcc_settings_));
    preprocessor.addPPCallbacks(watch_macros(preprocessor, macros_));
    // With aliases, one constructor or destructor can vanish into another.
    compiler.getCodeGenOpts().CXXCtorDtorAliases = false;
    // Together these mark virtual calls and tables with their classes; see dispatch.h.
    compiler.getCodeGenOpts().WholeProgramVTables = compiler.getCodeGenOpts().LTOUnit = true;
    generator_ = clang::CreateLLVMCodeGen(compiler.getDiagnostics(), index_.unit.label,
                                          &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
                                          compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), llvm_);
    std::vector<std::unique_ptr<clang::ASTConsumer>> inner;
    inner.emplace_back(generator_);
    return std::make_unique<Consumer>(std::move(inner), *this);
  }

  void EndSourceFileAction() override {
    add_macros(macros_, index_);
    add_words(getCompilerInstance().getPreprocessor(), index_);
  }

  const Diagnostics& diagnostics_;
  Instantiator& instantiator_;
  const Deadline& deadline_;
  UnitIndex& index_;
  std::string longer_text_;  // the unit's own with the epilogue, if there is one
  MacroUses macros_;
  GccSettings* gcc_settings_ = nullptr;
  clang::CodeGenerator* generator_ = nullptr;
  llvm::LLVMContext llvm_;
};

// No file has this name. Its text is put in its place.
constexpr const char* kCallerFile = "<caller>";

// A parse that makes no code.
struct SyntaxTask {
  std::string caller;  // the text to parse in place of the unit's own file; or empty
  Deadline deadline;
  void (*prepare)(clang::Preprocessor&) = nullptr;
  std::function<bool(const clang::SourceManager&, clang::SourceLocation)> skips_body_at;
  std::function<void(clang::Sema&)> read;
};

class SyntaxAction : public clang::ASTFrontendAction {
 public:
  SyntaxAction(const SyntaxTask& task, UnitIndex& index) : task_(task), index_(index) {}

 private:
  struct BodySkipper : clang::ASTConsumer {
    explicit BodySkipper(const SyntaxTask& own) : task(own) {}

    bool shouldSkipFunctionBody(clang::Decl* function) override {
      return task.skips_body_at(function->getASTContext().getSourceManager(), function->getLocation());
    }

    const SyntaxTask& task;
  };

  bool PrepareToExecuteAction(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    if (task_.caller.empty()) return true;
    // The driver has seen the unit's own file, since it insists on one that exists.
    clang::FrontendInputFile& input = compiler.getFrontendOpts().Inputs.front();
    input = clang::FrontendInputFile(fmt::format("./{}", kCallerFile), input.getKind());
    compiler.getPreprocessorOpts().addRemappedFile(input.getFile(),
                                                   llvm::MemoryBuffer::getMemBuffer(task_.caller).release());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
    watch_files(compiler.getPreprocessor(), index_);
    guard_against_excess(compiler.getPreprocessor(), task_.deadline);
    if (task_.prepare != nullptr) task_.prepare(compiler.getPreprocessor());
    return std::make_unique<BodySkipper>(task_);
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    if (getCompilerInstance().hasSema()) task_.read(getCompilerInstance().getSema());
  }

  const SyntaxTask& task_;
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

void invoke(const Flags& arguments, std::unique_ptr<clang::FrontendAction> action, Disk disk,
            Diagnostics& diagnostics) {
  const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), std::move(disk));
  clang::tooling::ToolInvocation invocation(arguments, std::move(action), files.get());
  invocation.setDiagnosticConsumer(&diagnostics);
  invocation.run();
}

void compile(const Tree& tree, Disk disk, const std::vector<Instantiation>& requests, const Deadline& deadline,
             UnitIndex& index) {
  Instantiator instantiator(requests, deadline);
  Diagnostics diagnostics;
  if (!requests.empty()) diagnostics.instantiator = &instantiator;
  invoke(command_line(index.unit), std::make_unique<Action>(tree, diagnostics, instantiator, deadline, index),
         std::move(disk), diagnostics);
  index.error =
      diagnostics.error.empty() && index.unit.bitcode.empty() ? "Clang made no code of it" : diagnostics.error;
}

}  // namespace

UnitIndex parse(const Tree& tree, Unit unit, bool is_line_pinned, const std::vector<Instantiation>& requests,
                const Deadline& deadline) {
  UnitIndex index{.unit = std::move(unit), .is_line_pinned = is_line_pinned};
  parse_in_tree(tree, index, [&](Disk disk) { compile(tree, std::move(disk), requests, deadline, index); });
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
  std::map<clang::FileID, bool> is_skipped;
  const auto is_foreign = [&](const clang::SourceManager& sources, clang::SourceLocation place) {
    const clang::FileID file = sources.getFileID(sources.getExpansionLoc(place));
    return memoised(is_skipped, file, [&] {
      const std::string path = path_of(sources, file);
      return path.starts_with('/') || framework.contains(path);
    });
  };
  const SyntaxTask task{
      .deadline = deadline,
      .prepare = [](clang::Preprocessor& preprocessor) { preprocessor.SetSuppressIncludeNotFoundError(true); },
      .skips_body_at = is_foreign,
      .read = [&](clang::Sema& sema) { index.uses = instantiations_in(sema.getASTContext()); }};
  Diagnostics diagnostics;
  parse_in_tree(tree, index, [&](Disk disk) {
    invoke(command_line(index.unit), std::make_unique<SyntaxAction>(task, index), std::move(disk), diagnostics);
  });
  return index;
}

UnitIndex parse_as_caller(const Tree& tree, Unit unit, const std::string& epilogue,
                          void (*prepare)(clang::Preprocessor&), const ApiReader& read) {
  UnitIndex index{.unit = std::move(unit)};
  const std::string text = fmt::format("#include \"{}\"\n#line 1 \"{}\"\n{}", index.unit.path, kEpilogueName, epilogue);
  std::set<std::uint32_t> faulty_lines;
  Diagnostics diagnostics;
  diagnostics.faulty_lines = &faulty_lines;
  // The reader has Clang try calls that may not compile, and their errors are not the header's.
  const auto read_if_sound = [&](clang::Sema& sema) {
    if (diagnostics.error.empty()) index.api = read(sema, faulty_lines);
  };
  const SyntaxTask task{text, Deadline(), prepare, &clang::SourceManager::isInSystemHeader, read_if_sound};
  parse_in_tree(tree, index, [&](Disk disk) {
    invoke(command_line(index.unit), std::make_unique<SyntaxAction>(task, index), std::move(disk), diagnostics);
    if (index.api.empty()) index.error = diagnostics.error.empty() ? "Clang did not parse it" : diagnostics.error;
  });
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
