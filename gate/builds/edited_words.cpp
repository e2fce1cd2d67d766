#include "gate/builds/edited_words.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "gate/builds/conditions.h"
#include "gate/builds/latent_settings.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/names.h"
#include "probe/build/targets.h"

namespace equiv::gate {
namespace {

std::vector<std::string_view> words_in(std::string_view line) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::SplitString(line, parts, " \t\\[]\"'");
  std::vector<std::string_view> words;
  for (const llvm::StringRef part : parts) {
    if (part.contains("-Wl,") || part.contains("LINKER:")) {
      words.push_back(part.rtrim(",)"));
    } else {
      for (const llvm::StringRef piece : split(part, ',')) words.push_back(piece.rtrim(')'));
    }
  }
  return words;
}

// The V of `V = 1`, `V += 1` and `set(V 1)`.
std::string_view variable_set_by(std::string_view line) {
  const std::vector<Token> tokens = tokens_of(line);
  if (tokens.size() < 3) return {};
  if (tokens[1].text == "(") return is_listed(tokens[0].text, "set SET option OPTION") ? tokens[2].text : "";
  return tokens[1].text == "=" || tokens[2].text == "=" ? tokens[0].text : "";
}

// The flags in a word such as $<$<CONFIG:Release>:-Wl,--wrap=f>, if they bear on meaning.
Flags telling_flags_in(llvm::StringRef word) {
  static const llvm::Regex flag("(^|[:=(])(-Wl,|LINKER:|-[fm][a-z0-9][a-z0-9]|--target=)[^>]*");
  llvm::SmallVector<llvm::StringRef> groups;
  if (!flag.match(word, &groups)) return {};
  word = groups[0].substr(groups[1].size());
  if (word.consume_front("-Wl,") || word.consume_front("LINKER:")) {
    Flags options = probe::telling_link_options(probe::linker_words_in({"-Wl," + word.str()}));
    for (std::string& option : options) option = option.substr(0, option.find('$'));
    return options;
  }
  probe::SortedFlags sorted = probe::sort_flags({word.str()}, Language::Cxx);
  append(sorted.kept, sorted.unkept);
  if (sorted.dropped.empty()) sorted.kept.insert(sorted.kept.end(), sorted.unjudged.begin(), sorted.unjudged.end());
  return sorted.kept;
}

bool shows(const SeenFlags& seen, const std::string& setting) {
  return seen.sources.contains(setting) || std::ranges::any_of(seen.changed, [&](const std::string& flag) {
           return mentions(flag, setting) || mentions(flag, "-D" + setting);
         });
}

}  // namespace

EditedWords::EditedWords(const Codebase& codebase, std::string path) : codebase_(codebase), path_(std::move(path)) {
  std::map<std::string_view, int> surplus;
  for (const Side side : kSides) {
    const std::string& text = codebase.both()[side]->text(path_);
    for (const BuildLine& line : meaningful_lines(path_, text)) {
      for (const std::string_view word : words_in(line.text)) {
        words_.push_back({word, line, side});
        surplus[word] += side == Side::New ? 1 : -1;
      }
    }
    Signs signs = signs_in(path_, text);
    signs_.macros.merge(signs.macros);
    signs_.flags.merge(signs.flags);
  }
  std::ranges::copy_if(words_ | std::views::reverse, std::back_inserter(changed_), [&](const Word& word) {
    return word.side == Side::New ? surplus[word.text] > 0 : surplus[word.text] < 0;
  });
}

bool EditedWords::may_set_flags() const {
  return std::ranges::any_of(changed_, [&](const Word& word) {
    return is_listed(word.text, "-D* -U* -I* -O* -std=* -include") || !settings_of(word).empty() ||
           !telling_flags_in(word.text).empty();
  });
}

std::optional<std::uint32_t> EditedWords::unheeded_line(const SeenFlags& seen) const {
  const auto is_unheeded = [&](const std::string& setting) { return matters(setting) && !shows(seen, setting); };
  const auto is_unseen = [&](const std::string& flag) {
    return std::ranges::none_of(seen.all, [&](const std::string& one) { return one.starts_with(flag); });
  };
  for (const Word& word : changed_) {
    if (std::ranges::any_of(settings_of(word), is_unheeded) ||
        (!probe::sounds_auxiliary(word.line.text) && std::ranges::any_of(telling_flags_in(word.text), is_unseen)))
      return word.line.number;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> EditedWords::reconditioned_line(const SeenFlags& seen) const {
  const auto text_of = [&](Side side) -> const std::string& { return codebase_.both()[side]->text(path_); };
  if (is_template(path_)) {
    const std::set<std::string> kept = optional_macros_in(text_of(Side::New));
    for (const std::string& macro : optional_macros_in(text_of(Side::Old))) {
      if (!kept.contains(macro) && matters(macro)) return line_with(macro);
    }
    return std::nullopt;
  }
  // For each macro, flag or source: its line under each of the conditions.
  std::map<std::string, Both<std::map<std::string, std::uint32_t>>> uses;
  for (const Side side : kSides) {
    for (const auto& [line, conditions] : conditional_lines(path_, text_of(side))) {
      if (probe::sounds_auxiliary(line.text)) continue;
      for (const std::string_view word : words_in(line.text)) {
        for (const std::string& source : sources_in(word)) uses[source][side].emplace(conditions, line.number);
        for (const std::string& setting : settings_of({word, line, side})) {
          if (matters(setting)) uses[setting][side].emplace(conditions, line.number);
        }
      }
    }
  }
  for (const auto& [name, lines] : uses) {
    // What is new, or gone, is news only in a branch.
    const bool is_in_both = !lines.before.empty() && !lines.after.empty();
    for (const Side side : {Side::New, Side::Old}) {
      for (const auto& [conditions, line] : lines[side]) {
        if (!lines[other(side)].contains(conditions) && (is_in_both || !conditions.empty()) && !shows(seen, name))
          return line;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::uint32_t> EditedWords::latent_line(const SeenFlags& seen) const {
  if (is_template(path_)) return std::nullopt;
  const auto texts = for_both([&](Side side) { return std::string_view(codebase_.both()[side]->text(path_)); });
  return line_of_changed_latent_setting(path_, texts, [&](std::string_view word) {
    std::set<std::string> settings = named_in(word);
    for (std::string& flag : telling_flags_in(word)) settings.insert(std::move(flag));
    std::erase_if(settings, [&](const std::string& setting) { return !matters(setting) || shows(seen, setting); });
    return settings;
  });
}

std::optional<std::uint32_t> EditedWords::fetching_line() const {
  static const llvm::Regex fetches(
      "(^|[^[:alnum:]_])(curl |wget |(git|svn|hg) (.* )?(clone|checkout|fetch) |conan install|vcpkg install)");
  std::set<std::string_view> lines;  // that fetch, or that set a variable of one that counts
  for (std::size_t count = -1; std::exchange(count, lines.size()) != lines.size();) {
    const char* last = nullptr;
    for (const Word& word : words_) {
      const std::string_view line = word.line.text;
      if (std::exchange(last, line.data()) == line.data() || probe::sounds_auxiliary(line)) continue;
      const auto reads_it = [&](std::string_view user) { return mentions(user, variable_set_by(line)); };
      if (fetches.match(line) || std::ranges::any_of(lines, reads_it)) lines.insert(line);
    }
  }
  const auto found = std::ranges::find_if(changed_, [&](const Word& word) { return lines.contains(word.line.text); });
  return found != changed_.end() ? std::optional(found->line.number) : std::nullopt;
}

std::optional<std::uint32_t> EditedWords::line_with(std::string_view text) const {
  const auto found =
      std::ranges::find_if(changed_, [&](const Word& word) { return word.text.find(text) != std::string_view::npos; });
  return found != changed_.end() ? std::optional(found->line.number) : std::nullopt;
}

std::set<std::string> EditedWords::named_in(std::string_view text) const {
  std::set<std::string> settings;
  for (const std::string& macro : signs_.macros) {
    if (mentions(text, macro) || mentions(text, "-D" + macro)) settings.insert(macro);
  }
  std::ranges::copy_if(signs_.flags, std::inserter(settings, settings.end()),
                       [&](const std::string& flag) { return mentions(text, flag); });
  return settings;
}

// The macros and flags that the word sets, itself or as the value of a variable.
std::set<std::string> EditedWords::settings_of(const Word& word) const {
  std::set<std::string> settings = named_in(word.text);
  const std::string_view variable = variable_set_by(word.line.text);
  for (const Word& user : words_) {
    const std::size_t value = user.text.find('$');
    if (value != std::string_view::npos && mentions(user.text.substr(value), variable))
      settings.merge(named_in(user.text.substr(0, value)));
  }
  return settings;
}

// The name of the library's source that the word stands for, if there is one. A makefile names its object.
std::set<std::string> EditedWords::sources_in(std::string_view word) const {
  const fs::path named = fs::path(word.substr(word.find_last_of("(=:") + 1)).filename();
  if (probe::kind_of(named) != probe::FileKind::Source && named.extension() != ".o") return {};
  std::set<std::string> names;
  const probe::Tree& tree = *codebase_.both().after;
  for (const std::string& path : tree.files()) {
    if (path.find(named.stem().native()) == std::string::npos || fs::path(path).stem() != named.stem()) continue;
    if (probe::kind_of(path) == probe::FileKind::Source && tree.owner_of(path) == probe::Owner::Library)
      names.insert(fs::path(path).filename());
  }
  return names;
}

bool EditedWords::matters(const std::string& setting) const {
  return setting.starts_with('-') || setting == "NDEBUG" ||
         std::ranges::any_of(codebase_.concordance().files_with(setting), [&](const std::string& path) {
           return codebase_.both().after->owner_of(path) == probe::Owner::Library;
         });
}

}  // namespace equiv::gate
