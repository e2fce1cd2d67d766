#include "probe/ast/other_readings.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>

#include "core/model/text.h"
#include "core/system/digest.h"
#include "probe/ast/dependencies.h"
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

// They warn, harden, or say where and how well to compile.
constexpr std::string_view kHarmlessAttributes =
    "access acquire* alloc_align alloc_size always_inline analyzer_noreturn annotate artificial assert_* availability "
    "capability cf_check cold counted_by deprecated designated_init diagnose_if disable_* error exclusive_* "
    "expected_throw externally_visible fallthrough fd_arg* fentry_* flag_enum flatten format format_arg "
    "function_return guarded_* hot indirect_branch indirect_return leaf lifetimebound likely lock_returned lockable "
    "locks_excluded maybe_unused minsize ms_hook_prologue no_address_safety_analysis no_icf no_instrument_function "
    "no_profile_* no_reorder no_sanitize* no_split_stack no_stack_* no_thread_safety_analysis noclone nodebug "
    "nodirect_extern_access nodiscard noinline noipa nonnull_if_nonzero nonstring noplt noreturn nothrow "
    "null_terminated_string_arg optnone pt_guarded_* reinitializes release_* requires_* retain scoped_lockable "
    "sentinel shared_* stack_protect strict_flex_array strub suppress tainted_args try_acquire_* unavailable "
    "uninitialized unlikely unlock_function unused used visibility warn_* warning";
// GccSettings knows their harmless arguments, and what they bear on.
constexpr std::string_view kSettings = "optimize scalar_storage_order";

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

// For each build that the project's files may tell apart, the directives that set its macros. The first is this one.
std::vector<std::string> preludes_for(const clang::SourceManager& sources) {
  const std::vector<llvm::StringRef> texts = project_texts(sources);
  const auto asks = [&](std::string_view signs) {
    return llvm::any_of(split(signs, ' '), [&](std::string_view sign) {
      return llvm::any_of(texts, [&](llvm::StringRef text) { return text.contains(sign); });
    });
  };
  std::vector<std::string> preludes{""};
  if (asks("__OPTIMIZE__ __NO_INLINE__")) preludes.emplace_back(kOptimised);
  if (asks("__OPTIMIZE_SIZE__")) preludes.push_back(fmt::format("{}{}", kOptimised, kOptimisedForSize));
  if (!asks(kSignsOfGcc)) return preludes;
  std::string gcc(kGcc);
  for (const std::string_view name : split(kBuiltinsOfGcc, ' '))
    gcc += fmt::format("#define __gcc_has___builtin_{} 1\n", name);
  for (const std::string& level : std::vector(preludes)) preludes.push_back(gcc + level);
  return preludes;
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

// Follows `#pragma pack`, which bears on each record that is defined after it.
class Packing : public clang::PragmaHandler {
 public:
  Packing() : PragmaHandler("pack") {}

  const std::string& alignment() const { return alignment_; }

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer, clang::Token& token) override {
    std::vector<std::string> words;  // push or pop, and then a label
    std::string number;
    for (preprocessor.Lex(token); !token.isOneOf(tok::eod, tok::eof); preprocessor.Lex(token)) {
      if (token.is(tok::numeric_constant)) number = preprocessor.getSpelling(token);
      if (token.is(tok::identifier)) words.push_back(preprocessor.getSpelling(token));
    }
    const std::string label = words.size() > 1 ? words[1] : "";
    if (llvm::is_contained(words, "push")) pushed_.emplace_back(label, alignment_);
    for (bool pops = llvm::is_contained(words, "pop"); pops && !pushed_.empty(); pushed_.pop_back()) {
      alignment_ = pushed_.back().second;
      pops = !label.empty() && pushed_.back().first != label;
    }
    if (words.empty() || !number.empty()) alignment_ = number;
  }

 private:
  std::string alignment_;                                    // empty if it is the natural one
  std::vector<std::pair<std::string, std::string>> pushed_;  // a label and an alignment
};

// Reads the rest of `__attribute__((...))` or `[[...]]`, and gives those in it that matter, with their arguments.
std::string read_attributes(clang::Preprocessor& preprocessor, clang::Token token) {
  std::string text;
  int depth = token.is(tok::l_square) ? 1 : 0;
  bool matters = false;
  do {
    preprocessor.Lex(token);
    const std::string word = preprocessor.getSpelling(token);
    if (token.isOneOf(tok::l_paren, tok::l_square)) {
      ++depth;
    } else if (token.isOneOf(tok::r_paren, tok::r_square)) {
      --depth;
    } else if (depth == 2) {
      const llvm::StringRef name = llvm::StringRef(word).trim('_');
      matters = token.getIdentifierInfo() != nullptr && !is_listed(name, "gnu clang Clang") &&
                !is_listed(name, kSettings) && !is_harmless_attribute(name);
      if (matters) text += name.str() + ' ';
    } else if (matters) {
      text += word + ' ';
    }
  } while (depth > 0 && token.isNot(tok::eof));
  return text;
}

Reading tokens_by_line(clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  auto handler = std::make_unique<Packing>();
  const Packing& packing = *handler;
  preprocessor.AddPragmaHandler(handler.release());
  Reading reading;
  std::string attributes;  // since the last token
  Line previous;
  bool is_in_record_head = false;
  bool ends_record = false;        // the last token does
  llvm::SmallVector<bool> braces;  // for each that is open, whether it may be a record's
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) {
    if (token.isAnnotation() || sources.isInSystemHeader(sources.getExpansionLoc(token.getLocation()))) continue;
    const Line line = line_at(token.getLocation(), sources);
    if (token.is(tok::kw___attribute) || (token.is(tok::l_square) && preprocessor.LookAhead(0).is(tok::l_square))) {
      attributes += read_attributes(preprocessor, token);
      continue;
    }
    // An attribute may stand on a line of its own, before or after its declaration.
    if (!attributes.empty()) {
      const bool trails = line != previous && (token.isOneOf(tok::semi, tok::comma, tok::equal) || ends_record);
      if (trails) reading[previous] += attributes;
      reading[line] += std::exchange(attributes, "");
    }
    previous = line;
    ends_record = token.is(tok::r_brace) && !braces.empty() && braces.pop_back_val();
    if (token.is(tok::l_brace)) {
      braces.push_back(is_in_record_head);
      if (is_in_record_head && !packing.alignment().empty())
        reading[line] += fmt::format("pack({}) ", packing.alignment());
    }
    if (token.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_class, tok::kw_enum)) is_in_record_head = true;
    if (token.isOneOf(tok::semi, tok::l_brace)) is_in_record_head = false;
    if (token.isOneOf(tok::semi, tok::kw_inline, tok::kw_constexpr, tok::kw_consteval, tok::kw___extension__,
                      tok::kw__Noreturn, tok::kw__Nonnull, tok::kw__Nullable, tok::kw__Null_unspecified))
      continue;
    reading[line] += preprocessor.getSpelling(token) + ' ';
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

// Its source; of a class, without the bodies of its functions.
std::vector<clang::SourceRange> source_of(const clang::Decl& declaration) {
  const auto* record = dyn_cast<clang::CXXRecordDecl>(&declaration);
  if (record == nullptr) return {declaration.getSourceRange()};
  if (const clang::CXXRecordDecl* pattern = record->getTemplateInstantiationPattern()) record = pattern;
  std::vector<clang::SourceRange> parts{record->getSourceRange()};
  for (const clang::Decl* member : record->decls()) {
    const clang::FunctionDecl* method = member->getAsFunction();
    if (method == nullptr || method->isImplicit() || method->isDefaulted() || !method->doesThisDeclarationHaveABody() ||
        method->getBody() == nullptr)
      continue;
    parts.back().setEnd(method->getBody()->getBeginLoc());
    parts.emplace_back(method->getBody()->getEndLoc(), record->getEndLoc());
  }
  return parts;
}

}  // namespace

bool is_harmless_attribute(std::string_view name) { return is_listed(name, kHarmlessAttributes); }

OtherReadings::OtherReadings(clang::Preprocessor& preprocessor) : sources_(preprocessor.getSourceManager()) {
  const std::vector<std::string> preludes = preludes_for(sources_);
  if (preludes.size() == 1) return;
  const std::string macros = macros_of_the_system(preprocessor);
  for (const std::string& prelude : preludes) {
    const Reading& reading = readings_.emplace_back(read_again(preprocessor, macros + prelude));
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
  std::vector<std::pair<Line, Line>> parts;
  for (const clang::Decl* declaration : declarations) {
    for (const clang::SourceRange range : source_of(*declaration)) {
      const auto [first, last] = lines_of(range);
      if (disputed_.lower_bound(first) != disputed_.upper_bound(last)) parts.emplace_back(first, last);
    }
  }
  if (parts.empty()) return "";
  parts.push_back(lines_of(function.getSourceRange()));
  Digest digest;
  for (const auto& [first, last] : parts) {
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
