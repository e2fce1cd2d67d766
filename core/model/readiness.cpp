#include "core/model/readiness.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv {

std::optional<Obstacle> doubt_about_flags(const Both<Subject>& subjects) {
  for (const Side side : {Side::New, Side::Old}) {
    for (const auto& unit : subjects[side].units) {
      if (unit->doubt) return unit->doubt;
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> obstacle_to_linking(const Both<Subject>& subjects, std::span<const Contract::Stub> stubs) {
  for (const Side side : {Side::New, Side::Old}) {
    const Subject& subject = subjects[side];
    for (const std::string& symbol : subject.undefined_symbols) {
      if (std::ranges::count(stubs, symbol, &Contract::Stub::symbol) > 0) continue;
      return Obstacle{
          .reason = Reason::UndefinedSymbol,
          .detail = fmt::format("it needs {}, which no source file that compiles defines", readable_name(symbol)),
          .culprit = {RemedyTarget::Kind::Symbol, {symbol}}};
    }
    if (!subject.ambiguous_symbols.empty()) {
      return Obstacle{Reason::AmbiguousSymbol, fmt::format("it needs {}, which several files define differently",
                                                           readable_name(*subject.ambiguous_symbols.begin()))};
    }
    if (subject.depends_on_line) return Obstacle{Reason::UnsupportedFunction, "it depends on its own line numbers"};
  }
  return std::nullopt;
}

}  // namespace equiv
