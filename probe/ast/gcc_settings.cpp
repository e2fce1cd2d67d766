#include "probe/ast/gcc_settings.h"

#include <clang/AST/Decl.h>
#include <clang/Basic/Attributes.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/ir/unspecified.h"
#include "core/model/text.h"

namespace equiv::probe {
namespace {

namespace tok = clang::tok;
using clang::SourceLocation;

// These settings change types, which any function may use.
constexpr std::string_view kOfTypes = "scalar_storage_order hardbool";

// Options of `optimize`, without their -f and no-.
constexpr std::string_view kHarmlessOptions =
    "O O0 O1 O2 O3 Og Os Oz 0 1 2 3 g s z align-* crossjumping expensive-optimizations gcse* inline* ipa-* jump-tables "
    "omit-frame-pointer optimize-sibling-calls peel-loops prefetch-loop-arrays reorder-* schedule-* split-* "
    "stack-protector* tree-* unroll-* unswitch-loops vect-cost-model*";
constexpr std::string_view kFloatOptions =
    "Ofast fast associative-math cx-* excess-precision* fast-math finite-math-only float-store fp-contract* "
    "math-errno reciprocal-math rounding-math signaling-nans signed-zeros trapping-math unsafe-math-optimizations";

std::vector<std::string> options_that_matter(llvm::StringRef arguments, bool has_floats) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(arguments, words, " ,()\"\\");
  std::vector<std::string> options;
  for (const llvm::StringRef word : words) {
    llvm::StringRef bare = word;
    if (!bare.consume_front("-f")) bare.consume_front("-");
    bare.consume_front("no-");
    if (!is_listed(bare, kHarmlessOptions) && (has_floats || !is_listed(bare, kFloatOptions)))
      options.emplace_back(word);
  }
  return options;
}

llvm::StringRef without_underscores(llvm::StringRef name) { return name.starts_with("__") ? name.trim('_') : name; }

class Pragma : public clang::PragmaHandler {
 public:
  Pragma(llvm::StringRef name, GccSettings& settings) : PragmaHandler(name), settings_(settings) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& token) override {
    std::string arguments;
    for (preprocessor.Lex(token); !token.isOneOf(tok::eod, tok::eof); preprocessor.Lex(token)) {
      if (!token.isOneOf(tok::l_paren, tok::r_paren)) arguments += preprocessor.getSpelling(token);
    }
    settings_.see_pragma(getName().str(), arguments, introducer.Loc);
  }

 private:
  GccSettings& settings_;
};

}  // namespace

GccSettings& GccSettings::watch(clang::Preprocessor& preprocessor) {
  auto owned = std::make_unique<GccSettings>(preprocessor);
  GccSettings& settings = *owned;
  preprocessor.addPPCallbacks(std::move(owned));
  for (const char* name : {"optimize", "target", "push_options", "pop_options", "reset_options", "ivdep"})
    preprocessor.AddPragmaHandler("GCC", std::make_unique<Pragma>(name, settings).release());
  preprocessor.AddPragmaHandler(std::make_unique<Pragma>("scalar_storage_order", settings).release());
  return settings;
}

void GccSettings::see_pragma(const std::string& name, const std::string& arguments, SourceLocation place) {
  if (name == "push_options") {
    pushed_.push_back(in_force_.size());
  } else if (name == "pop_options" || name == "reset_options") {
    const bool pops = name == "pop_options";
    if (pops && pushed_.empty()) return;
    const std::size_t kept = pops ? pushed_.back() : 0;
    if (pops) pushed_.pop_back();
    for (; in_force_.size() > kept; in_force_.pop_back()) settings_[in_force_.back()].range.setEnd(place);
  } else if (name == "optimize" || name == "target") {
    in_force_.push_back(settings_.size());
    settings_.push_back({name, arguments, {place, {}}});
  } else {
    settings_.push_back({name, arguments, place});
  }
}

void GccSettings::see(const clang::Token& token) {
  if (token.isAnnotation()) return;
  const tok::TokenKind previous = std::exchange(previous_, token.getKind());
  if (declaration_start_.isInvalid()) declaration_start_ = token.getLocation();
  if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) {
    for (const std::size_t position : std::exchange(in_declaration_, {}))
      settings_[position].range = {declaration_start_, token.getLocation()};
    declaration_start_ = {};
    attribute_depth_ = -1;
  } else if (attribute_depth_ < 0) {
    if (token.is(tok::kw___attribute)) attribute_depth_ = 0;
    if (token.is(tok::l_square) && previous == tok::l_square) attribute_depth_ = 2;
  } else if (token.isOneOf(tok::l_paren, tok::l_square)) {
    ++attribute_depth_;
  } else if (token.isOneOf(tok::r_paren, tok::r_square)) {
    if (--attribute_depth_ == 0) attribute_depth_ = -1;
  } else if (attribute_depth_ == 2) {
    const bool is_gnus = previous == tok::l_paren || previous == tok::comma || previous == tok::coloncolon;
    reads_arguments_ = is_gnus && is_ignored_attribute(token);
    if (reads_arguments_) add_to_declaration({without_underscores(token.getIdentifierInfo()->getName()).str()});
  } else if (reads_arguments_ && !in_declaration_.empty()) {
    settings_[in_declaration_.back()].arguments += preprocessor_.getSpelling(token);
  }
}

bool GccSettings::is_ignored_attribute(const clang::Token& token) const {
  const clang::IdentifierInfo* name = token.getIdentifierInfo();
  if (name == nullptr || preprocessor_.getSourceManager().isInSystemHeader(token.getLocation())) return false;
  const auto is_known_as = [&](clang::AttributeCommonInfo::Syntax syntax) {
    return clang::hasAttribute(syntax, nullptr, name, preprocessor_.getTargetInfo(), preprocessor_.getLangOpts()) != 0;
  };
  return !is_known_as(clang::AttributeCommonInfo::AS_GNU) && !is_known_as(clang::AttributeCommonInfo::AS_CXX11) &&
         !is_listed(name->getName(), "gnu clang") && !is_harmless_attribute(without_underscores(name->getName()));
}

void GccSettings::add_to_declaration(Setting setting) {
  in_declaration_.push_back(settings_.size());
  settings_.push_back(std::move(setting));
}

void GccSettings::SourceRangeSkipped(clang::SourceRange range, SourceLocation) {
  static const llvm::Regex kDefinition(
      R"(#[[:blank:]]*define[[:blank:]]+([[:alnum:]_]+).*(__attribute|gnu::|GCC ).*(optimize|scalar_storage_order)_*([^)]*))");
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  if (sources.isInSystemHeader(range.getBegin())) return;
  const llvm::StringRef text =
      clang::Lexer::getSourceText(clang::CharSourceRange::getCharRange(range), sources, preprocessor_.getLangOpts());
  if (!text.contains("optimize") && !text.contains("scalar_storage_order")) return;
  const std::string joined = llvm::join(llvm::split(text, "\\\n"), " ");
  for (const llvm::StringRef line : llvm::split(joined, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (kDefinition.match(line, &parts)) macros_[parts[1]] = {parts[3].str(), parts[4].str()};
  }
}

void GccSettings::MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                               const clang::MacroArgs*) {
  if (macros_.empty()) return;
  if (const auto macro = macros_.find(name.getIdentifierInfo()->getName()); macro != macros_.end())
    add_to_declaration(macro->second);
}

bool GccSettings::covers(const Setting& setting, const clang::FunctionDecl& function) const {
  if (is_listed(setting.name, kOfTypes)) return true;
  if (setting.range.getBegin().isInvalid()) return false;
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  const auto is_before = [&](SourceLocation a, SourceLocation b) {
    return a.isValid() && b.isValid() &&
           sources.isBeforeInTranslationUnit(sources.getExpansionLoc(a), sources.getExpansionLoc(b));
  };
  return llvm::any_of(function.redecls(), [&](const clang::FunctionDecl* declared) {
    return !declared->isImplicit() && !is_before(declared->getEndLoc(), setting.range.getBegin()) &&
           !is_before(setting.range.getEnd(), declared->getLocation());
  });
}

void GccSettings::note(const clang::FunctionDecl& function, llvm::Function& code) const {
  std::vector<std::string> words;
  for (const Setting& setting : settings_) {
    if (!covers(setting, function)) continue;
    std::string arguments = setting.arguments;
    if (setting.name == "optimize") {
      arguments = llvm::join(options_that_matter(arguments, ir::computes_with_floats(code)), ",");
      if (arguments.empty()) continue;
    }
    std::string word = fmt::format("{}({})", setting.name, arguments);
    if (words.empty() || words.back() != word) words.push_back(std::move(word));
  }
  if (const std::size_t copies = count_disputed_copies(function))
    words.push_back(fmt::format("copying of returned locals ({})", copies));
  if (const std::size_t lists = count_partial_initialisers(function))
    words.push_back(fmt::format("partial initialisation of unions and padding ({})", lists));
  if (builds_over_old_bytes(function)) words.emplace_back("dropping of stores before a constructor");
  if (!words.empty()) ir::set_gcc_settings(code, llvm::join(words, " "));
  if (!other_readings_) other_readings_.emplace(preprocessor_);
  ir::set_other_readings(code, other_readings_->digest_for(function));
}

}  // namespace equiv::probe
