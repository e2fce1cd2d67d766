#include "gate/io/escapes.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

// XML refuses a surrogate, an overlong form, U+FFFE and U+FFFF, which do a terminal no harm.
bool starts_with_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const llvm::UTF8*>(text.data());
  return llvm::isLegalUTF8Sequence(bytes, bytes + text.size()) != 0 && !text.starts_with("\xef\xbf\xbe") &&
         !text.starts_with("\xef\xbf\xbf");
}

}  // namespace

std::string replacing(std::string_view text, const std::map<char, std::string_view>& replacements) {
  std::string out;
  for (const char& c : text) out += replacements.contains(c) ? replacements.at(c) : std::string_view(&c, 1);
  return out;
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && static_cast<unsigned char>(text[at]) >> 6 == 2) --at;
  return at;
}

std::string shown(std::string_view text, std::size_t longest) {
  const std::string harmless = printable(text.substr(0, character_start(text, longest)));
  std::string out;
  for (std::string_view rest = harmless; !rest.empty();) {
    const auto lead = static_cast<llvm::UTF8>(rest.front());
    const bool is_whole = starts_with_character(rest);
    const std::size_t length = is_whole ? llvm::getNumBytesForUTF8(lead) : 1;
    out += is_whole ? std::string(rest.substr(0, length)) : fmt::format("\\x{:02x}", lead);
    rest.remove_prefix(length);
  }
  return text.size() > longest ? out + "..." : out;
}

std::string as_markup(std::string_view text) {
  return replacing(shown(text, text.size()), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

std::string without_tabs(std::string_view line) { return replacing(line, {{'\t', "    "}}); }

std::string shell_line(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    line += !word.empty() && std::ranges::all_of(word, is_plain) ? word
                                                                 : '\'' + replacing(word, {{'\'', R"('\'')"}}) + '\'';
  }
  return line;
}

std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (const std::string& cell : cells) {
    row += fmt::format(R"({}"{}{}")", row.empty() ? "" : ",", trimmed(cell).find_first_of("=+-@") == 0 ? "'" : "",
                       replacing(printable(cell), {{'"', R"("")"}}));
  }
  return row + '\n';
}

}  // namespace equiv::gate
