#include "probe/api/exposure.h"

#include <utility>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "probe/tree/lexer.h"

namespace equiv::probe::api {

void expose_what_is_mentioned(Api& api, const std::vector<std::vector<std::string>>& reached_by) {
  using Exposure = Declaration::Exposure;
  std::multimap<std::string_view, std::size_t> hidden;
  std::vector<std::size_t> pending;
  for (std::size_t at = 0; at < api.size(); ++at) {
    if (api[at].exposure != Exposure::Private) {
      pending.push_back(at);
    } else {
      for (const std::string& word : reached_by[at]) hidden.emplace(word, at);
    }
  }
  while (!pending.empty()) {
    const Declaration& exposed = api[pending.back()];
    pending.pop_back();
    std::string text = fmt::format("{} {}", exposed.meaning, fmt::join(llvm::make_second_range(exposed.facets), " "));
    for (const Field& field : exposed.fields)
      text += field.is_private ? "" : ' ' + field.type + ' ' + field.initialiser;
    for (const Token& token : tokens_of(text)) {
      const auto [first, end] = hidden.equal_range(token.text);
      for (auto found = first; found != end; ++found) {
        if (std::exchange(api[found->second].exposure, Exposure::Indirect) == Exposure::Private)
          pending.push_back(found->second);
      }
      hidden.erase(first, end);
    }
  }
}

}  // namespace equiv::probe::api
