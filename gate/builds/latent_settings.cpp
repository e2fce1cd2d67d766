#include "gate/builds/latent_settings.h"

#include <algorithm>
#include <map>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "gate/builds/statements.h"

namespace equiv::gate {
namespace {

bool is_for_a_build_type(const Statement& statement) {
  return statement.variable.starts_with("CMAKE_") && statement.variable.find("_FLAGS_") != std::string::npos;
}

// What Meson hands to users is in no build of the library itself.
bool is_latent(const Statement& statement) {
  return !statement.conditions.empty() || !statement.goal.empty() || is_for_a_build_type(statement) ||
         mentions(statement.text, "declare_dependency");
}

// Whether it can matter which of the two comes first.
bool bears_on(const Statement& other, const Statement& holder) {
  const bool takes_flags =
      is_listed(other.command, "add_library add_executable add_subdirectory include project subdir");
  return (takes_flags && !is_listed(holder.command, "target_* set_*")) || holder.reads(other.variable) ||
         other.reads(holder.variable);
}

// The latent settings of one version.
class Outline {
 public:
  struct Use {
    std::uint32_t line = 0;
    std::set<std::string> earlier;  // the heads of the statements that bear on it
    std::set<std::string> later;
  };

  Outline(std::vector<Statement> statements, const SettingsIn& settings_in) : statements_(std::move(statements)) {
    // By variable: each setting that it may hold, and whether that is latent.
    std::map<std::string, std::map<std::string, bool>> held;
    for (const Statement& statement : statements_) {
      std::map<std::string, bool> own;
      std::string scope;
      for (const std::string& word : statement.words) {
        if (is_listed(word, "PUBLIC PRIVATE INTERFACE")) scope = word;
        // Meson is always read with this switched off.
        if (word == "unity=on") add(statement, word);
        for (const std::string& setting : settings_in(word)) {
          own[setting] = is_latent(statement) || can_vary(word);
          if (own[setting]) add(statement, scope + ' ' + word);
        }
      }
      if (statement.variable.empty()) continue;
      const auto [entry, is_first] = held.try_emplace(statement.variable);
      if (is_first && is_for_a_build_type(statement) && !statement.variable.ends_with("_DEBUG"))
        entry->second["NDEBUG"] = true;
      for (const auto& [setting, was_latent] : entry->second) {
        if (statement.overwrites && !own.contains(setting) && (was_latent || is_latent(statement)))
          add(statement, "drops " + setting);
      }
      entry->second.merge(own);
    }
  }

  const std::map<std::string, Use>& uses() const { return uses_; }

 private:
  // CMake's users cannot override a variable that is plainly set, as Make's can.
  bool can_vary(llvm::StringRef word) const {
    for (llvm::StringRef rest = word; !(rest = rest.split('$').second).empty();) {
      const llvm::StringRef name = rest.drop_front().split('}').first;
      const auto fixes_it = [&](const Statement& one) {
        return one.command == "set" && one.variable == name && !is_latent(one) &&
               one.text.find('$') == std::string::npos && !mentions(one.text, "CACHE");
      };
      if (!name.starts_with("PROJECT_") && llvm::none_of(statements_, fixes_it)) return true;
    }
    return false;
  }

  void add(const Statement& holder, const std::string& what) {
    std::string key = holder.head() + ' ' + what;
    Use use{.line = holder.line};
    for (const Statement& other : statements_) {
      if (&other == &holder) continue;
      if (bears_on(other, holder)) (&other < &holder ? use.earlier : use.later).insert(other.head());
      // A goal hands its variables to its prerequisites, and a branch may decide the value of a condition.
      const bool is_its_rule =
          !holder.goal.empty() && other.variable.empty() && other.text.starts_with(holder.goal + ':');
      const bool decides_it =
          is_latent(other) && !other.variable.empty() && mentions(holder.conditions, other.variable);
      if (is_its_rule || decides_it) key += '\n' + other.conditions + llvm::join(other.words, " ");
    }
    uses_.emplace(std::move(key), std::move(use));
  }

  std::vector<Statement> statements_;
  std::map<std::string, Use> uses_;  // by all that says what each does
};

bool has_been_overtaken(const Outline::Use& use, const Outline::Use& counterpart) {
  return llvm::any_of(use.earlier, [&](const std::string& head) {
    return counterpart.later.contains(head) && !counterpart.earlier.contains(head);
  });
}

}  // namespace

std::optional<std::uint32_t> line_of_changed_latent_setting(const fs::path& build_file,
                                                            const Both<std::string_view>& texts,
                                                            const SettingsIn& settings_in) {
  const auto outlines =
      for_both([&](Side side) { return Outline(statements_of(build_file, texts[side]), settings_in); });
  for (const Side side : {Side::New, Side::Old}) {
    const auto& others = outlines[other(side)].uses();
    for (const auto& [key, use] : outlines[side].uses()) {
      const auto counterpart = others.find(key);
      if (counterpart == others.end() || has_been_overtaken(use, counterpart->second)) return use.line;
    }
  }
  return std::nullopt;
}

}  // namespace equiv::gate
