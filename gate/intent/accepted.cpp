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

AcceptanceDigest stamp_of(const Setting& table) {
  AcceptanceDigest stamp;
  table.read_table({{"code", into(stamp.code, &Setting::string)}, {"sources", into(stamp.sources, &Setting::string)}});
  return stamp;
}

Acceptance entry_of(const Setting& table) {
  if (table.node.as_table()->is_inline()) table.fail("write each entry under [[accepted]]");
  Acceptance entry;
  const auto text = [](std::string& target) { return into(target, &Setting::string); };
  table.read_table({{"function", text(entry.function)},
                    {"signature", text(entry.signature)},
                    {"file", text(entry.file)},
                    {"reason", text(entry.reason)},
                    {"example", text(entry.example)},
                    {"old", into(entry.stamps.before, stamp_of)},
                    {"new", into(entry.stamps.after, stamp_of)}});
  if (entry.function.empty()) table.fail("an entry needs a 'function'");
  if (trimmed(entry.reason).empty()) table.fail("an entry needs a 'reason'");
  for (const Side side : kSides) {
    if (entry.stamps[side].code.empty() || entry.stamps[side].sources.empty())
      table.fail(fmt::format("an entry needs '{}', as equiv accept writes it", name_of(side)));
  }
  return entry;
}

// Returns each entry by the first of its lines, which is that of the comments above it.
std::map<std::size_t, Acceptance> entries_of(const Setting& setting, const std::vector<std::string>& lines) {
  std::map<std::size_t, Acceptance> entries;
  std::size_t taken = 0;  // lines that hold earlier values, where a # starts no comment
  for (const Setting& table : setting.tables()) {
    std::size_t start = table.node.source().begin.line - 1;
    while (start > taken && trimmed(lines.at(start - 1)).starts_with('#')) --start;
    entries[start] = entry_of(table);
    for (const auto& [key, value] : *table.node.as_table())
      taken = std::max<std::size_t>(taken, value.source().end.line);
  }
  return entries;
}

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
  const toml::table table = toml::parse(text);
  const SettingsFile source{label};
  const Setting whole{source, "", table};
  const toml::node* version = table.get("version");
  if (version == nullptr && !table.empty())
    whole.fail(fmt::format("the file must open with: version = {}", kAcceptedFormat));
  if (version != nullptr) Setting{source, "version", *version}.require_format(kAcceptedFormat);
  const std::vector<std::string> lines = lines_of(text);
  std::map<std::size_t, Acceptance> entries;
  whole.read_table({{"version", [](const Setting&) {}},
                    {"accepted", [&](const Setting& list) { entries = entries_of(list, lines); }}});
  AcceptedFile file;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (entries.contains(i)) file.entries.push_back(entries.at(i));
    (file.entries.empty() ? file.preamble : file.entries.back().text) += lines[i];
  }
  if (version == nullptr) file.preamble += fmt::format("\nversion = {}\n", kAcceptedFormat);
  return file;
} catch (const toml::parse_error& error) {
  const bool is_in_conflict = text.find("\n<<<<<<< ") != std::string_view::npos;
  SettingsFile{label}.fail(error.source(),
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
