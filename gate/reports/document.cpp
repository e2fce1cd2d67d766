#include "gate/reports/document.h"

#include <algorithm>
#include <tuple>

namespace equiv::gate::reports {

std::string_view name_of(Entry::Verdict verdict) {
  if (verdict == Entry::Verdict::Diverges) return "DIVERGES";
  return verdict == Entry::Verdict::Equivalent ? "EQUIVALENT" : "UNKNOWN";
}

const Entry* Document::find(std::size_t id) const {
  const auto found = std::ranges::lower_bound(entries, id, {}, &Entry::id);
  return found != entries.end() && found->id == id ? &*found : nullptr;
}

std::vector<const Entry*> Document::in_reading_order() const {
  std::vector<const Entry*> ordered;
  for (const Entry& entry : entries) ordered.push_back(&entry);
  std::ranges::sort(ordered, {}, [](const Entry* entry) {
    const Named& function = entry->function;
    return std::tuple(entry->verdict, !function.is_public, std::string_view(function.file),
                      entry->is_file() ? 0 : function.line, entry->id);
  });
  return ordered;
}

void Document::mark_harmless() {
  const auto is_proved = [&](std::size_t id) { return find(id) != nullptr && find(id)->is_proved_for_all_inputs(); };
  for (Entry& entry : entries) {
    if (!entry.public_callers.empty()) entry.is_harmless = std::ranges::all_of(entry.public_callers, is_proved);
  }
}

void Document::drop_shown_declarations() {
  for (const Entry& entry : entries) {
    if (entry.verdict != Entry::Verdict::Diverges || entry.difference.kind == "fixed-fault" ||
        !entry.function.is_public || entry.ignored)
      continue;
    const std::string& cause = entry.cause_chain.empty() ? entry.function.name : entry.cause_chain.back();
    std::erase_if(changed, [&](const ChangedDeclaration& declaration) {
      return declaration.name == cause || (entry.cause_kind == "type" && declaration.name.starts_with(cause + "::"));
    });
  }
}

std::size_t count(const std::vector<const Entry*>& entries, Entry::Verdict verdict) {
  return std::ranges::count(entries, verdict, &Entry::verdict);
}

}  // namespace equiv::gate::reports
