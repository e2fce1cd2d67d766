#include "probe/api/directives.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "probe/api/guards.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

// The names in a condition, but for the arguments of such as __has_include().
std::vector<std::string_view> names_in(std::span<const Token> condition) {
  std::vector<std::string_view> names;
  bool is_in_call = false;
  for (auto token = condition.begin(); token != condition.end(); ++token) {
    if (token->text == ")") is_in_call = false;
    if (is_in_call || token->kind != Token::Kind::Word || is_listed(token->text, "defined not and or true false"))
      continue;
    is_in_call = token + 1 != condition.end() && token[1].text == "(";
    if (!is_in_call) names.push_back(token->text);
  }
  return names;
}

// With `defined(X)` as `defined X`.
std::string text_of(std::span<const Token> tokens) {
  std::vector<std::string_view> words;
  for (const Token& token : tokens) {
    const bool ends_test =
        token.text == ")" && words.size() > 2 && words.end()[-2] == "(" && words.end()[-3] == "defined";
    if (ends_test) words.erase(words.end() - 2);
    if (!ends_test && token.text != "\\") words.push_back(token.text);
  }
  return llvm::join(words, " ");
}

// Those that only steer warnings, editors or the optimiser; and those whose effect is described where it shows.
bool is_harmless_pragma(llvm::StringRef text) {
  if (!text.consume_front("GCC ")) text.consume_front("clang ");
  return is_listed(text.split(' ').first,
                   "once region endregion mark message warning diagnostic system_header "
                   "deprecated unroll nounroll loop ivdep pack push_macro pop_macro");
}

class DirectiveReader {
 public:
  void read(const std::string& file, std::string_view text, clang::SourceLocation start) {
    const std::vector<Token> tokens = code_tokens_of(text);
    std::set<std::string_view> tested;
    std::vector<std::string> open;
    const std::string guard = "! defined " + IncludeGuardCheck(text).guard;
    for (const auto& [part, directive] : pieces_of(tokens)) {
      const std::span<const Token> operands = part.subspan(std::min<std::size_t>(2, part.size()));
      if (is_listed(directive, "if ifdef ifndef elif elifdef elifndef else endif")) {
        for (const std::string_view name : names_in(operands)) {
          tested.insert(name);
          found_.options.emplace(name, start.getLocWithOffset(static_cast<int>(name.data() - text.data())));
        }
        follow(directive, text_of(operands), open);
        std::ranges::remove_copy(open, std::back_inserter(found_.conditions[file][part[0].line]), guard);
      } else if (directive == "define" && !operands.empty()) {
        defined_.emplace(operands[0].text);
        if (!tested.contains(operands[0].text)) fixed_.emplace(operands[0].text);
      } else if (!directive.empty() && !is_listed(directive, "include include_next line warning")) {
        note_other(std::string(directive), text_of(operands), file, part[0].line);
      }
      note_expansions(is_listed(directive, "define undef ifndef") && !operands.empty() ? part.subspan(3) : part);
    }
  }

  void note_inclusion(const std::string& file, const Declaration& include) {
    if (std::string condition = found_.condition_of(include); !condition.empty())
      found_.include_conditions[file] = std::move(condition);
  }

  Directives directives() && {
    for (const std::string& name : fixed_) found_.options.erase(name);
    // What becomes of the project's own macros shows among those that are left.
    std::erase_if(found_.others,
                  [&](const Declaration& one) { return one.name == "#undef" && defined_.contains(one.meaning); });
    for (Declaration& one : found_.others) {
      const std::string condition = found_.condition_of(one);
      if (!condition.empty()) one.meaning += " if " + condition;
      // A pragma holds from where it stands, so a second one is another.
      while (!signatures_.insert(one.name + one.meaning + one.signature).second) one.signature += '\'';
      one.signature.insert(0, one.meaning);
      one.entity = one.name + one.signature;
    }
    return std::move(found_);
  }

 private:
  static void follow(std::string_view directive, const std::string& test, std::vector<std::string>& open) {
    const std::string condition = (directive.ends_with("ndef")  ? "! defined "
                                   : directive.ends_with("def") ? "defined "
                                                                : "") +
                                  test;
    if (directive.starts_with("if")) return open.push_back(condition);
    if (open.empty()) return;
    if (directive == "endif") return open.pop_back();
    open.back() = "not (" + open.back() + ')' + (directive == "else" ? "" : " and " + condition);
  }

  void note_other(const std::string& directive, const std::string& text, const std::string& file, std::uint32_t line) {
    if (directive == "pragma" && is_harmless_pragma(text)) return;
    found_.others.push_back({.kind = Kind::Pragma,
                             .name = '#' + directive,
                             .file = file,
                             .line = line,
                             .meaning = directive == "error" ? "stops the build" : text,
                             .may_go = directive == "error"});
  }

  void note_expansions(std::span<const Token> tokens) {
    std::string_view previous;
    for (const Token& token : tokens) {
      if (token.kind == Token::Kind::Word && std::exchange(previous, token.text) != "defined")
        found_.expanded.emplace(token.text);
    }
  }

  Directives found_;
  std::set<std::string> defined_;
  std::set<std::string> fixed_;
  std::set<std::string> signatures_;
};

class GccMacros : public clang::PPCallbacks {
 public:
  explicit GccMacros(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void FileChanged(clang::SourceLocation place, FileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID /*previous*/) override {
    if (clangs_.empty() && !preprocessor_.isMacroDefined("__GNUC__")) return;
    if (std::exchange(is_as_gcc_, !clang::SrcMgr::isSystem(kind)) == !clang::SrcMgr::isSystem(kind)) return;
    for (const auto& [name, value] : kMacros) {
      clang::IdentifierInfo* word = preprocessor_.getIdentifierInfo(name);
      clang::MacroInfo* clangs = clangs_.try_emplace(word, preprocessor_.getMacroInfo(word)).first->second;
      if (clang::MacroInfo* macro = is_as_gcc_ ? number(value) : clangs) {
        preprocessor_.appendDefMacroDirective(word, macro, place);
      } else {
        preprocessor_.appendMacroDirective(
            word, new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(place));
      }
    }
  }

 private:
  static constexpr std::pair<const char*, const char*> kMacros[] = {{"__GNUC__", "14"},      {"__GNUC_MINOR__", "2"},
                                                                    {"__clang__", ""},       {"__clang_major__", ""},
                                                                    {"__clang_minor__", ""}, {"__llvm__", ""}};

  // Null for no digits.
  clang::MacroInfo* number(llvm::StringRef digits) const {
    if (digits.empty()) return nullptr;
    clang::Token token;
    token.startToken();
    token.setKind(clang::tok::numeric_constant);
    preprocessor_.CreateString(digits, token);
    clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(token.getLocation());
    macro->setTokens(token, preprocessor_.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(token.getLocation());
    return macro;
  }

  clang::Preprocessor& preprocessor_;
  std::map<clang::IdentifierInfo*, clang::MacroInfo*> clangs_;
  bool is_as_gcc_ = false;
};

}  // namespace

std::string Directives::condition_of(const Declaration& declaration) const {
  std::vector<std::string> open;
  const auto file = conditions.find(declaration.file);
  if (file != conditions.end() && file->second.begin()->first <= declaration.line)
    open = std::prev(file->second.upper_bound(declaration.line))->second;
  if (const auto outer = include_conditions.find(declaration.file); outer != include_conditions.end())
    open.insert(open.begin(), outer->second);
  std::erase(open, "! defined " + declaration.name);  // that is an Option
  return llvm::join(open, " and ");
}

// A member's is left out where it is that of its class.
void Directives::add_conditions(Api& api) const {
  std::map<std::string, std::string> by_name;
  for (Declaration& declaration : api) {
    if (declaration.kind == Kind::Option) continue;
    const std::string condition = by_name[declaration.name] = condition_of(declaration);
    const auto [owner, member] = llvm::StringRef(declaration.name).rsplit("::");
    declaration.note(!condition.empty() && (member.empty() || by_name[owner.str()] != condition), kCondition,
                     condition);
  }
}

Declaration packing_after(const clang::Sema& sema, const Printer& printer) {
  const auto& packing = sema.AlignPackStack;
  const unsigned bytes = packing.CurrentValue.IsPackSet() ? packing.CurrentValue.getPackNumber() : 0;
  return {
      .kind = Kind::Pragma,
      .name = "pack",
      .signature = "pragma",
      .file = printer.file_of(packing.CurrentPragmaLocation),
      .line = printer.line_of(packing.CurrentPragmaLocation),
      .meaning = bytes == 0 ? "not in force after the header" : "pack(" + std::to_string(bytes) + ") stays in force"};
}

Directives read_directives(const Printer& printer) {
  const clang::SourceManager& sources = printer.ast().getSourceManager();
  DirectiveReader reader;
  std::set<std::string> seen;
  std::map<std::string, Declaration> includes;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile()) continue;
    const auto start = clang::SourceLocation::getFromRawEncoding(entry.getOffset());
    const clang::SourceLocation place = entry.getFile().getIncludeLoc();
    const std::string includer = place.isValid() ? printer.file_of(place) : "";
    const std::uint32_t line = includer.empty() ? 0 : printer.line_of(place);
    if (const std::string file = printer.file_of(start); !file.empty()) {
      if (!seen.insert(file).second) continue;
      reader.note_inclusion(file, {.file = includer, .line = line});
      reader.read(file, sources.getBufferData(sources.getFileID(start)), start);
    } else if (const llvm::StringRef path = sources.getFilename(start); path.starts_with("/")) {
      const std::string name = '<' + path.rsplit('/').second.str() + '>';
      includes.try_emplace(path.str(), Declaration{.kind = Kind::Include,
                                                   .exposure = includer.empty() ? Exposure::Private : Exposure::Public,
                                                   .name = name,
                                                   .signature = path.str(),
                                                   .entity = name,
                                                   .file = includer,
                                                   .line = line,
                                                   .meaning = "included"});
    }
  }
  Directives found = std::move(reader).directives();
  for (Declaration& include : llvm::make_second_range(includes)) {
    const std::string condition = found.condition_of(include);
    include.note(!condition.empty(), kCondition, condition);
    found.others.push_back(std::move(include));
  }
  return found;
}

void use_gcc_macros(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<GccMacros>(preprocessor));
}

}  // namespace equiv::probe::api
