#include "probe/ast/other_readings.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

#include "core/model/text.h"
#include "core/system/digest.h"
#include "probe/ast/syntax.h"

namespace equiv::probe {
namespace {

namespace tok = clang::tok;
using Line = OtherReadings::Line;
using Reading = OtherReadings::Reading;

// GCC 14. Each compiler answers the last four in its own way, and differently once it optimises.
constexpr std::string_view kGcc = R"(
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__
#undef __has_warning
#undef __is_identifier
#define __GNUC__ 14
#define __GNUG__ 14
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 0
#define __VERSION__ "14.2.0"
#define __has_feature(name) 0
#define __has_extension(name) 0
#define __has_builtin(name) (__gcc_has_##name + 0)
#define __builtin_constant_p(...) __gcc_decides(__VA_ARGS__)
#define __builtin_object_size(...) __gcc_decides(__VA_ARGS__)
#define __builtin_dynamic_object_size(...) __gcc_decides(__VA_ARGS__)
#define __builtin_classify_type(...) __gcc_decides(__VA_ARGS__)
)";
constexpr std::string_view kSignsOfGcc =
    "__clang __llvm __GNU __VERSION__ __has_ __is_identifier __builtin_constant_p object_size __builtin_classify_type";

// Those of its builtins that code asks for. One that is missing here costs proofs, as an arm that only Clang takes.
constexpr std::string_view kBuiltinsOfGcc =
    "FILE FUNCTION LINE add_overflow add_overflow_p addressof alloca assoc_barrier assume_aligned bit_cast bswap16 "
    "bswap32 bswap64 bswap128 choose_expr clear_padding clz clzg clzl clzll constant_p convertvector ctz ctzg ctzl "
    "ctzll dynamic_object_size expect expect_with_probability ffs ffsl ffsll has_attribute huge_val inf "
    "is_constant_evaluated isfinite isinf isnan launder memchr memcmp memcpy memmove memset mul_overflow "
    "mul_overflow_p nan object_size offsetof parity parityl parityll popcount popcountg popcountl popcountll prefetch "
    "sadd_overflow saddl_overflow saddll_overflow shuffle shufflevector signbit smul_overflow smull_overflow "
    "smulll_overflow source_location speculation_safe_value ssub_overflow ssubl_overflow ssubll_overflow strcmp strlen "
    "sub_overflow sub_overflow_p trap types_compatible_p uadd_overflow uaddl_overflow uaddll_overflow umul_overflow "
    "umull_overflow umulll_overflow unreachable usub_overflow usubl_overflow usubll_overflow";

constexpr std::string_view kOptimised = "#define __OPTIMIZE__ 1\n#undef __NO_INLINE__\n";
constexpr std::string_view kOptimisedForSize = "#define __OPTIMIZE_SIZE__ 1\n";

// `optimize` and its kin are left to GccSettings, which knows their harmless arguments.
constexpr std::string_view kAttributesThatMatter =
    "alias cleanup const constructor destructor malloc mode nonnull packed pure returns_nonnull vector_size weak";

std::vector<llvm::StringRef> project_texts(const clang::SourceManager& sources) {
  llvm::SetVector<const clang::SrcMgr::ContentCache*> files;
  const auto add = [&](const clang::SrcMgr::SLocEntry& entry) {
    if (entry.isFile() && !clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      files.insert(&entry.getFile().getContentCache());
  };
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) add(sources.getLocalSLocEntry(index));
  for (unsigned index = 0; index < sources.loaded_sloc_entry_size(); ++index) add(sources.getLoadedSLocEntry(index));
  std::vector<llvm::StringRef> texts;
  for (const clang::SrcMgr::ContentCache* file : files) {
    if (!file->OrigEntry) continue;
    if (const auto text = file->getBufferOrNone(sources.getDiagnostics(), sources.getFileManager()))
      texts.push_back(text->getBuffer());
  }
  return texts;
}

// For each build that the project's files may tell apart, the directives that pose as it. The first is this one.
std::vector<std::string> poses_for(const clang::SourceManager& sources) {
  const std::vector<llvm::StringRef> texts = project_texts(sources);
  const auto asks = [&](std::string_view signs) {
    return llvm::any_of(split(signs, ' '), [&](std::string_view sign) {
      return llvm::any_of(texts, [&](llvm::StringRef text) { return text.contains(sign); });
    });
  };
  std::vector<std::string> poses{""};
  if (asks("__OPTIMIZE__ __NO_INLINE__")) poses.emplace_back(kOptimised);
  if (asks("__OPTIMIZE_SIZE__")) poses.push_back(fmt::format("{}{}", kOptimised, kOptimisedForSize));
  if (!asks(kSignsOfGcc)) return poses;
  std::string gcc(kGcc);
  for (const std::string_view name : split(kBuiltinsOfGcc, ' '))
    gcc += fmt::format("#define __gcc_has___builtin_{} 1\n", name);
  for (const std::string& level : std::vector(poses)) poses.push_back(gcc + level);
  return poses;
}

// With their guards defined from the start, the system's headers take no time to read.
std::string macros_of_the_system(const clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  std::string text;
  for (const auto& [name, state] : preprocessor.macros()) {
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
    if (macro == nullptr || macro->isBuiltinMacro() || !sources.isInSystemHeader(macro->getDefinitionLoc())) continue;
    const auto range = clang::CharSourceRange::getTokenRange(macro->getDefinitionLoc(), macro->getDefinitionEndLoc());
    text += fmt::format("#define {}\n", clang::Lexer::getSourceText(range, sources, preprocessor.getLangOpts()).str());
  }
  return text;
}

Line line_at(clang::SourceLocation place, const clang::SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedExpansionLoc(place);
  return {sources.getFileEntryForID(file), sources.getLineNumber(file, offset)};
}

Reading tokens_by_line(clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  Reading reading;
  std::optional<int> depth_in_attribute;
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) {
    if (token.isAnnotation() || sources.isInSystemHeader(sources.getExpansionLoc(token.getLocation()))) continue;
    if (!depth_in_attribute &&
        (token.is(tok::kw___attribute) || (token.is(tok::l_square) && preprocessor.LookAhead(0).is(tok::l_square))))
      depth_in_attribute = 0;
    const std::string word = preprocessor.getSpelling(token);
    if (depth_in_attribute) {
      if (token.isOneOf(tok::l_paren, tok::l_square)) ++*depth_in_attribute;
      if (token.isOneOf(tok::r_paren, tok::r_square) && --*depth_in_attribute == 0) depth_in_attribute.reset();
      if (!is_listed(llvm::StringRef(word).trim('_'), kAttributesThatMatter)) continue;
    }
    if (token.isOneOf(tok::semi, tok::kw_inline, tok::kw_constexpr, tok::kw_consteval, tok::kw___extension__,
                      tok::kw__Noreturn, tok::kw__Nonnull, tok::kw__Nullable, tok::kw__Null_unspecified))
      continue;
    reading[line_at(token.getLocation(), sources)] += word + ' ';
  }
  return reading;
}

// The unit's own files again, after these directives.
Reading read_again(clang::Preprocessor& first, const std::string& directives) {
  clang::IgnoringDiagConsumer nobody;
  clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, new clang::DiagnosticOptions, &nobody,
                                       /*ShouldOwnClient=*/false);
  diagnostics.setSuppressAllDiagnostics(true);
  const clang::SourceManager& original = first.getSourceManager();
  clang::SourceManager sources(diagnostics, first.getFileManager());
  const clang::FileEntryRef main = *original.getFileEntryRefForID(original.getMainFileID());
  sources.overrideFileContents(main, original.getBufferOrFake(original.getMainFileID()));
  sources.setMainFileID(sources.createFileID(main, {}, clang::SrcMgr::C_User));

  const auto options = std::make_shared<clang::HeaderSearchOptions>(first.getHeaderSearchInfo().getHeaderSearchOpts());
  clang::HeaderSearch headers(options, sources, diagnostics, first.getLangOpts(), &first.getTargetInfo());
  clang::ApplyHeaderSearchOptions(headers, *options, first.getLangOpts(), first.getTargetInfo().getTriple());
  const auto manner = std::make_shared<clang::PreprocessorOptions>();
  manner->DisablePragmaDebugCrash = true;
  clang::TrivialModuleLoader no_modules;
  clang::Preprocessor preprocessor(manner, diagnostics, first.getLangOpts(), sources, headers, no_modules);
  preprocessor.Initialize(first.getTargetInfo());
  preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(), first.getLangOpts());
  preprocessor.SetSuppressIncludeNotFoundError(true);
  // They end with the files that -include names.
  std::string predefines = first.getPredefines();
  predefines.insert(std::min(predefines.find("\n#include "), predefines.size()), '\n' + directives);
  preprocessor.setPredefines(std::move(predefines));
  preprocessor.EnterMainSourceFile();
  return tokens_by_line(preprocessor);
}

// The constants, fields and aliases outside it on which the function's code rests.
std::vector<const clang::Decl*> declarations_behind(const clang::FunctionDecl& function) {
  llvm::SetVector<const clang::Decl*> found;
  const auto add_alias = [&](clang::QualType type) {
    for (const clang::TypedefType* alias = nullptr;
         !type.isNull() && (alias = type->getAs<clang::TypedefType>()) != nullptr; type = alias->desugar())
      found.insert(alias->getDecl());
  };
  const auto add = [&](const clang::Stmt& statement) {
    if (const auto* value = dyn_cast<clang::Expr>(&statement)) add_alias(value->getType());
    if (const auto* member = dyn_cast<clang::MemberExpr>(&statement)) found.insert(member->getMemberDecl());
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&statement)) found.insert(name->getDecl());
  };
  walk(function.getBody(), add);
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (const auto* variable = dyn_cast<clang::VarDecl>(found[next])) {
      if (const clang::VarDecl* defined = variable->getDefinition()) found.insert(defined);
      walk(variable->getInit(), add);
    } else if (const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(found[next])) {
      walk(enumerator->getInitExpr(), add);
      // Its value may count on from an earlier one's.
      found.insert(llvm::cast<clang::EnumDecl>(enumerator->getDeclContext()));
    }
  }
  // A callee answers for itself.
  found.remove_if([](const clang::Decl* declaration) { return isa<clang::FunctionDecl>(declaration); });
  return {found.begin(), found.end()};
}

}  // namespace

OtherReadings::OtherReadings(clang::Preprocessor& preprocessor) : sources_(preprocessor.getSourceManager()) {
  const std::vector<std::string> poses = poses_for(sources_);
  if (poses.size() == 1) return;
  const std::string macros = macros_of_the_system(preprocessor);
  for (const std::string& pose : poses) {
    const Reading& reading = readings_.emplace_back(read_again(preprocessor, macros + pose));
    std::vector<std::pair<Line, std::string>> differing;
    std::ranges::set_symmetric_difference(readings_.front(), reading, std::back_inserter(differing));
    for (const auto& [line, tokens] : differing) disputed_.insert(line);
  }
}

std::pair<Line, Line> OtherReadings::lines_of(clang::SourceRange range) const {
  if (range.isInvalid()) return {};
  const Line first = line_at(range.getBegin(), sources_);
  const Line last = line_at(sources_.getExpansionRange(range.getEnd()).getEnd(), sources_);
  return {first, first.first == last.first ? std::max(first, last) : first};
}

std::string OtherReadings::digest_for(const clang::FunctionDecl& function) const {
  if (disputed_.empty()) return "";
  std::vector<const clang::Decl*> declarations = declarations_behind(function);
  llvm::append_range(declarations, function.redecls());
  std::erase_if(declarations, [&](const clang::Decl* declaration) {
    const auto [first, last] = lines_of(declaration->getSourceRange());
    return disputed_.lower_bound(first) == disputed_.upper_bound(last);
  });
  if (declarations.empty()) return "";
  declarations.push_back(&function);
  Digest digest;
  for (const clang::Decl* declaration : declarations) {
    const auto [first, last] = lines_of(declaration->getSourceRange());
    for (const Reading& reading : readings_) {
      std::string text;
      for (const auto& [line, tokens] : llvm::make_range(reading.lower_bound(first), reading.upper_bound(last)))
        text += tokens;
      digest.add(text);
    }
  }
  return digest.hex();
}

}  // namespace equiv::probe
