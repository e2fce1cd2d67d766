#include "probe/api/macros.h"

#include <algorithm>

#include <clang/AST/Expr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

constexpr std::size_t kMostArguments = 16;

std::string text_name(const std::string& macro) { return "equiv_text_of_" + macro; }
std::string code_name(const std::string& macro) { return "equiv_code_of_" + macro; }

// Such as "(a1, a2)" for the pattern "a{0}"; nothing for a macro that takes no arguments.
std::string list_of(std::optional<std::size_t> arity, std::string_view pattern) {
  std::vector<std::string> items;
  for (std::size_t i = 1; i <= arity.value_or(0); ++i) items.push_back(fmt::format(fmt::runtime(pattern), i));
  return arity ? '(' + llvm::join(items, ", ") + ')' : "";
}

bool is_named_as_guard(const std::string& name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_listed(words.back(), "h hh hpp hxx included");
}

bool is_include_guard(const std::string& name, const clang::MacroInfo& macro) {
  // Clang knows a guard only if nothing at all lies outside it, and takes a lone default such as CAP 8 for one.
  const auto is_one = [](const clang::Token& token) {
    return token.isLiteral() && token.getLiteralData() != nullptr &&
           std::string_view(token.getLiteralData(), token.getLength()) == "1";
  };
  if (macro.isUsedForHeaderGuard()) return is_named_as_guard(name) || llvm::all_of(macro.tokens(), is_one);
  return macro.tokens_empty() && is_named_as_guard(name);
}

// A name is only a hint, and MAP_PRIVATE is public. So such a macro may go only if the headers use it themselves.
bool is_named_as_helper(const std::string& name) {
  return name.starts_with('_') || name.ends_with('_') || has_word(name, "internal private priv detail impl helper");
}

// Whether it selects what the system's headers declare.
bool is_feature_test(std::string_view name) {
  return (name.starts_with('_') && name.ends_with("_SOURCE")) ||
         is_listed(name, "_FILE_OFFSET_BITS _TIME_BITS NDEBUG _GLIBCXX_* _LIBCPP_* __STDC_* __USE_*");
}

// Whether it names a compiler or a platform.
bool is_predefined(std::string_view name) { return is_listed(name, "_* WIN32 WIN64 WINDOWS linux unix"); }

// Whether it means the same wherever it is put, as `1 + 2` does not; and declares nothing.
bool is_closed_expression(const clang::Stmt& statement) {
  const auto* expression = dyn_cast<clang::Expr>(&statement);
  if (expression == nullptr || expression->containsErrors()) return false;
  return !any_node(expression, llvm::IsaPred<clang::StmtExpr, clang::LambdaExpr>) &&
         !isa<clang::BinaryOperator, clang::AbstractConditionalOperator, clang::CXXOperatorCallExpr,
              clang::CXXRewrittenBinaryOperator>(expression->IgnoreImplicit());
}

class MacroReader {
 public:
  MacroReader(const clang::Preprocessor& preprocessor, const Printer& printer, const Directives& directives,
              const std::set<std::uint32_t>& faulty_lines)
      : preprocessor_(preprocessor), printer_(printer), faulty_lines_(faulty_lines), directives_(directives) {}

  Declaration describe(const std::string& name, const clang::MacroInfo& macro, const std::string& file) const {
    const bool is_in_public_header = printer_.is_in_public_header(macro.getDefinitionLoc());
    const bool is_private = file.empty() || (!is_in_public_header && is_named_as_helper(name));
    Declaration described{.exposure = is_private ? Exposure::Private : Exposure::Public,
                          .name = name,
                          .signature = "macro",
                          .entity = name,
                          .file = file,
                          .line = printer_.line_of(macro.getDefinitionLoc()),
                          .meaning = meaning_of(macro),
                          .is_variadic = macro.isVariadic() || macro.getNumParams() > kMostArguments};
    if (macro.isFunctionLike()) described.arity.emplace(macro.getNumParams());
    described.may_go = !is_feature_test(name) &&
                       (!is_in_public_header || (is_named_as_helper(name) && directives_.expanded.contains(name)));
    if (!file.empty() && described.meaning != name) described.effect = effect_of(name);
    return described;
  }

  void add_options(Api& api) const {
    for (const auto& [name, place] : directives_.options) {
      const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
      if (is_predefined(name) || is_named_as_guard(name) || is_named_as_helper(name) ||
          (macro != nullptr && (is_include_guard(name, *macro) || is_the_systems(macro->getDefinitionLoc()))))
        continue;
      api.push_back({.kind = Kind::Option,
                     .name = "-D" + name,
                     .entity = "-D" + name,
                     .file = printer_.file_of(place),
                     .line = printer_.line_of(place),
                     .meaning = "an option that the header tests"});
    }
  }

  void add_trials(Declaration& macro) const {
    if (const auto* text = trial_called<clang::VarDecl>(text_name(macro.name)); text != nullptr && text->hasInit()) {
      if (const auto* literal = dyn_cast<clang::StringLiteral>(text->getInit()->IgnoreImplicit())) {
        std::vector<std::string_view> words;
        for (const Token& token : tokens_of(literal->getString())) words.push_back(token.text);
        macro.expansion = fmt::to_string(fmt::join(words, " "));
      }
    }
    const auto* function = trial_called<clang::FunctionDecl>(code_name(macro.name));
    const auto* body = function != nullptr ? dyn_cast_or_null<clang::CompoundStmt>(function->getBody()) : nullptr;
    if (body != nullptr && body->size() == 1 && is_closed_expression(*body->body_front())) {
      const auto& expression = *llvm::cast<clang::Expr>(body->body_front());
      const bool is_argument = isa<clang::BinaryOperator>(expression.IgnoreParenImpCasts());
      macro.value = printer_.code(is_argument ? expression : *expression.IgnoreParenImpCasts());
    }
  }

 private:
  bool is_the_systems(clang::SourceLocation place) const {
    return preprocessor_.getSourceManager().isInSystemHeader(place);
  }

  std::string effect_of(const std::string& name) const {
    if (is_feature_test(name)) return "selects what the system's headers declare";
    const clang::IdentifierInfo* word = preprocessor_.getIdentifierInfo(name);
    const bool is_builtin = word->getBuiltinID() != 0 && !name.starts_with('_');
    const bool is_taken = is_builtin || word->isKeyword(preprocessor_.getLangOpts()) || is_declared_by_system(word);
    return is_taken ? "hides a name of the system's" : "";
  }

  bool is_declared_by_system(const clang::IdentifierInfo* word) const {
    bool is_taken = false;
    for (const auto* earlier = preprocessor_.getLocalMacroDirectiveHistory(word); earlier != nullptr;
         earlier = earlier->getPrevious())
      is_taken |= is_the_systems(earlier->getLocation());
    const auto look_in = [&](const clang::DeclContext& scope) {
      for (const clang::NamedDecl* found : scope.lookup(word)) is_taken |= is_the_systems(found->getLocation());
    };
    const clang::DeclContext& global = *printer_.ast().getTranslationUnitDecl();
    look_in(global);
    if (const auto* standard = find_in<clang::NamespaceDecl>(global, "std")) look_in(*standard);
    return is_taken;
  }

  template <class Decl>
  const Decl* trial_called(const std::string& name) const {
    const auto* trial = find_in<Decl>(*printer_.ast().getTranslationUnitDecl(), name);
    if (trial == nullptr) return nullptr;
    const unsigned line = preprocessor_.getSourceManager().getPresumedLineNumber(trial->getLocation());
    return faulty_lines_.contains(line) ? nullptr : trial;
  }

  std::string definition_of(const clang::MacroInfo& macro) const {
    std::vector<std::string> words;
    if (macro.isFunctionLike())
      words.push_back(list_of(macro.getNumParams(), "${0}") + (macro.isVariadic() ? "..." : ""));
    for (const clang::Token& token : macro.tokens()) {
      const int position = token.getIdentifierInfo() != nullptr ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
      words.push_back(position >= 0 ? fmt::format("${}", position + 1) : preprocessor_.getSpelling(token));
    }
    return llvm::join(words, " ");
  }

  std::string meaning_of(const clang::MacroInfo& macro) const {
    std::string meaning = definition_of(macro);
    std::vector<const clang::MacroInfo*> reached{&macro};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const clang::Token& token : reached[next]->tokens()) {
        const clang::IdentifierInfo* word = token.getIdentifierInfo();
        const clang::MacroInfo* named = word != nullptr ? preprocessor_.getMacroInfo(word) : nullptr;
        if (named == nullptr || reached[next]->getParameterNum(word) >= 0 || llvm::is_contained(reached, named) ||
            preprocessor_.getSourceManager().getFilename(named->getDefinitionLoc()).starts_with("/"))
          continue;
        reached.push_back(named);
        meaning += fmt::format(", where {} is {}", word->getName().str(), definition_of(*named));
      }
    }
    return meaning;
  }

  const clang::Preprocessor& preprocessor_;
  const Printer& printer_;
  const std::set<std::uint32_t>& faulty_lines_;
  const Directives& directives_;
};

}  // namespace

// Each trial has a line of its own. The texts come first, since code with a stray brace takes what follows with it.
// An argument is itself a macro, to show whether it is expanded before it is quoted or pasted.
std::string trials_of_macros(const DeferredQueries& questions) {
  std::string texts = "#define EQUIV_QUOTED(...) #__VA_ARGS__\n#define EQUIV_TEXT(...) EQUIV_QUOTED(__VA_ARGS__)\n";
  for (std::size_t i = 1; i <= kMostArguments; ++i)
    texts += fmt::format("#define EQUIV_WORD_{0} ${0}\n#define EQUIV_OPERAND_{0} equiv_{0} = equiv_{0}\n", i);
  std::string code;
  for (const auto& [name, arity] : questions.macros) {
    texts +=
        fmt::format("const char* {} = EQUIV_TEXT({}{});\n", text_name(name), name, list_of(arity, "EQUIV_WORD_{0}"));
    code += fmt::format("void {}{} {{ {}{}; }}\n", code_name(name), list_of(arity.value_or(0), "int equiv_{0}"), name,
                        list_of(arity, "EQUIV_OPERAND_{0}"));
  }
  return texts + code;
}

Api read_macros(const clang::Preprocessor& preprocessor, const Printer& printer, const Directives& directives,
                const DeferredQueries& questions, const std::set<std::uint32_t>& faulty_lines) {
  const MacroReader reader(preprocessor, printer, directives, faulty_lines);
  Api macros;
  for (const auto& [word, state] : preprocessor.macros()) {
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(word);
    if (macro == nullptr) continue;
    const std::string name = word->getName().str();
    const std::string file = printer.file_of(macro->getDefinitionLoc());
    // A macro may move from a header to the flags.
    const bool is_flag = preprocessor.getSourceManager().isWrittenInCommandLineFile(macro->getDefinitionLoc());
    if ((file.empty() && !is_flag) || is_include_guard(name, *macro)) continue;
    macros.push_back(reader.describe(name, *macro, file));
    if (questions.macros.contains(name)) reader.add_trials(macros.back());
  }
  reader.add_options(macros);
  std::ranges::sort(macros, {}, &Declaration::name);
  return macros;
}

}  // namespace equiv::probe::api
