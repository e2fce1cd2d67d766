#include "gate/intent/accepted.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/settings/config_reader.h"

namespace equiv::gate::intent {
namespace {

constexpr std::string_view kHeading =
    "# Changes of behaviour that are intended, as recorded by `equiv accept`. Review them with the code.\n"
    "# An entry holds for one old and one new version of a function. A later edit is judged afresh.\n";

// Each with its line end.
std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

class Parser : private ConfigReader {
 public:
  Parser(std::string_view text, const std::string& label) : ConfigReader(label), lines_(lines_of(text)) {}

  AcceptedFile parse(const toml::table& table) && {
    const toml::node* version = table.get("version");
    if (version == nullptr && !table.empty())
      fail(table.source(), fmt::format("the file must open with: version = {}", kAcceptedFormat));
    if (version != nullptr) require_format(*version, kAcceptedFormat);
    read_table(table, "",
               {{"version", [](const toml::node&) {}}, {"accepted", [this](const toml::node& node) { read(node); }}});
    share_out_lines();
    if (version == nullptr) file_.preamble += fmt::format("\nversion = {}\n", kAcceptedFormat);
    return std::move(file_);
  }

 private:
  void read(const toml::node& entries) {
    std::size_t taken = 0;  // lines that hold earlier values, where a # starts no comment
    for (const toml::node& table : tables_of(entries, "accepted")) {
      if (table.as_table()->is_inline()) fail(table.source(), "write each entry under [[accepted]]");
      file_.entries.push_back(entry_of(table));
      std::size_t start = table.source().begin.line - 1;
      while (start > taken && trimmed(lines_.at(start - 1)).starts_with('#')) --start;
      starts_.push_back(start);
      for (const auto& [key, value] : *table.as_table()) taken = std::max<std::size_t>(taken, value.source().end.line);
    }
  }

  Acceptance entry_of(const toml::node& table) const {
    Acceptance entry;
    read_table(table, "accepted",
               {text_key("function", entry.function), text_key("signature", entry.signature),
                text_key("file", entry.file), text_key("reason", entry.reason), text_key("example", entry.example),
                stamp_key("old", entry.stamps.before), stamp_key("new", entry.stamps.after)});
    if (entry.function.empty()) fail(table.source(), "an entry needs a 'function'");
    if (trimmed(entry.reason).empty()) fail(table.source(), "an entry needs a 'reason'");
    for (const Side side : kSides) {
      if (entry.stamps[side].code.empty() || entry.stamps[side].sources.empty())
        fail(table.source(), fmt::format("an entry needs '{}', as equiv accept writes it", name_of(side)));
    }
    return entry;
  }

  Keys::value_type text_key(std::string_view key, std::string& target) const {
    return {key, [this, key, &target](const toml::node& node) { target = string_of(node, key); }};
  }

  Keys::value_type stamp_key(std::string_view key, Stamp& stamp) const {
    return {key, [this, key, &stamp](const toml::node& node) {
              read_table(node, key, {text_key("code", stamp.code), text_key("sources", stamp.sources)});
            }};
  }

  void share_out_lines() {
    std::string* owner = &file_.preamble;
    for (std::size_t line = 0, next = 0; line < lines_.size(); ++line) {
      if (next < starts_.size() && line == starts_[next]) owner = &file_.entries[next++].text;
      *owner += lines_[line];
    }
  }

  std::vector<std::string> lines_;
  std::vector<std::size_t> starts_;  // of each entry, among the lines
  AcceptedFile file_;
};

std::string in_quotes(const std::string& text) {
  const toml::value<std::string> value(text);
  std::ostringstream out;
  out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string text_of(const Acceptance& entry) {
  std::string text =
      fmt::format("[[accepted]]\nfunction = {}\nsignature = {}\nfile = {}\nreason = {}\n", in_quotes(entry.function),
                  in_quotes(entry.signature), in_quotes(entry.file), in_quotes(entry.reason));
  if (!entry.example.empty()) text += fmt::format("example = {}\n", in_quotes(entry.example));
  for (const Side side : kSides) {
    const auto& [code, sources] = entry.stamps[side];
    text += fmt::format("{} = {{ code = \"{}\", sources = \"{}\" }}\n", name_of(side), code, sources);
  }
  return text;
}

}  // namespace

bool AcceptedFile::has(const Acceptance& entry) const {
  return std::ranges::count(entries, entry.stamps, &Acceptance::stamps) > 0;
}

AcceptedFile parse_accepted(std::string_view text, const std::string& label) try {
  return Parser(text, label).parse(toml::parse(text));
} catch (const toml::parse_error& error) {
  const bool is_in_conflict = text.find("\n<<<<<<< ") != std::string_view::npos;
  ConfigReader(label).fail(error.source(),
                           is_in_conflict ? "a merge conflict is left; keep each side's entries whole, or take one "
                                            "side's and run equiv accept again"
                                          : error.description());
}

std::string text_of(AcceptedFile file) {
  std::ranges::stable_sort(file.entries, {},
                           [](const Acceptance& entry) { return std::tie(entry.file, entry.function); });
  const std::string_view line_end = file.preamble.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  std::string text;
  const auto add_paragraph = [&](std::string_view paragraph) {
    if (!text.empty()) text += line_end;
    for (const std::string& line : lines_of(trimmed(paragraph)))
      text.append(line, 0, line.find_last_not_of("\r\n") + 1).append(line_end);
  };
  add_paragraph(file.preamble.empty() ? fmt::format("{}version = {}", kHeading, kAcceptedFormat) : file.preamble);
  for (const Acceptance& entry : file.entries) add_paragraph(entry.text.empty() ? text_of(entry) : entry.text);
  return text;
}

}  // namespace equiv::gate::intent
