// Code that is not compiled here changes with each declaration that it names. This finds the names whose meaning the
// change alters, and for which no verdict speaks.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/changes/analysis.h"
#include "gate/changes/outline.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Whether the function's own verdict speaks for every caller.
bool is_answered_for(const Change& change, const Report& report);

// The lines that every configuration skips; none if no configuration compiles the file.
std::set<std::uint32_t> inactive_lines_of(const Analyses& analyses, Side side, const std::string& path);

class EditedNames {
 public:
  // `files` are those that the change edits and that either version compiles. The report must have its verdicts.
  EditedNames(const Analyses& analyses, const std::vector<Both<std::string>>& files, const Report& report);

  enum class Among { All, External };

  bool is_empty() const { return names_.empty(); }

  // The line on which code from that file first uses one.
  std::optional<std::uint32_t> first_use(const std::string& path, std::span<const Token> code,
                                         Among among = Among::All) const;

  // Of the file's active lines.
  const std::vector<OutlinedDeclaration>& outline(Side side, const std::string& path) const;

  // Adds it, and all the declarations that are made of it.
  void add(const OutlinedDeclaration& declaration, const std::string& path);

 private:
  struct Meaning {
    std::string home;
    bool is_external = false;
    bool is_field = false;

    auto operator<=>(const Meaning&) const = default;
  };

  void add(const std::string& name, const Meaning& meaning);
  bool is_settled(const OutlinedDeclaration& declaration) const;
  bool is_seen_from(const std::string& path, const Meaning& meaning) const;

  const Analyses& analyses_;
  std::set<std::string, std::less<>> settled_;  // the functions that both versions compile, unaffected or answered for
  std::map<std::string, std::set<Meaning>, std::less<>> names_;
  mutable Both<std::map<std::string, std::vector<OutlinedDeclaration>>> outlines_;
  mutable std::map<std::string, probe::Paths> readers_;
};

}  // namespace equiv::gate
