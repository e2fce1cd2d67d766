#include "probe/api/directives.h"

#include <clang/Basic/SourceManager.h>

#include "core/model/lexer.h"
#include "core/model/text.h"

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

class DirectiveReader {
 public:
  void read(std::string_view text, clang::SourceLocation start) {
    const std::vector<Token> tokens = tokens_of(text);
    std::set<std::string_view> tested;
    for (std::span<const Token> rest = tokens; !rest.empty();) {
      const std::span<const Token> part = rest.first(rest.front().text == "#" ? directive_length(rest) : 1);
      rest = rest.subspan(part.size());
      const std::string_view directive = part.size() > 2 ? part[1].text : "";
      if (is_listed(directive, "if ifdef ifndef elif elifdef elifndef")) {
        for (const std::string_view name : names_in(part.subspan(2))) {
          tested.insert(name);
          uses_.options.emplace(name, start.getLocWithOffset(static_cast<int>(name.data() - text.data())));
        }
      }
      if (directive == "define" && !tested.contains(part[2].text)) fixed_.emplace(part[2].text);
      note_expansions(is_listed(directive, "define undef ifndef") ? part.subspan(3) : part);
    }
  }

  MacroUses uses() && {
    for (const std::string& name : fixed_) uses_.options.erase(name);
    return std::move(uses_);
  }

 private:
  void note_expansions(std::span<const Token> tokens) {
    std::string_view previous;
    for (const Token& token : tokens) {
      if (token.kind == Token::Kind::Word && std::exchange(previous, token.text) != "defined")
        uses_.expanded.emplace(token.text);
    }
  }

  MacroUses uses_;
  std::set<std::string> fixed_;
};

}  // namespace

MacroUses macro_uses(const Printer& printer) {
  const clang::SourceManager& sources = printer.ast().getSourceManager();
  DirectiveReader reader;
  std::set<std::string> seen;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile()) continue;
    const auto start = clang::SourceLocation::getFromRawEncoding(entry.getOffset());
    if (const std::string file = printer.file_of(start); !file.empty() && seen.insert(file).second)
      reader.read(sources.getBufferData(sources.getFileID(start)), start);
  }
  return std::move(reader).uses();
}

}  // namespace equiv::probe::api
