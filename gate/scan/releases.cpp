#include "gate/scan/releases.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <regex>

#include "core/model/text.h"

namespace equiv::gate::scan {
namespace {

constexpr std::size_t kLongestTag = 200;

std::vector<std::uint64_t> numbers_in(std::string text) {
  std::ranges::replace(text, '_', '.');
  std::vector<std::uint64_t> numbers;
  for (const std::string_view number : split(text, '.')) numbers.push_back(std::stoull(std::string(number)));
  return numbers;
}

}  // namespace

std::vector<Release> releases_of(const git::Repository& repository, const std::string& glob) {
  static const std::regex kReleaseTag(R"((|[A-Za-z]+?|.*?[-_/])[vV]?(\d{1,18}(?:[._]\d{1,18})*))");
  std::map<std::string, std::map<std::vector<std::uint64_t>, Release>> series;  // by what precedes the version
  for (const auto& [tag, commit] : repository.ask(&git::Backend::tags)) {
    std::smatch parts;
    if (tag.size() > kLongestTag || fnmatch(glob.c_str(), tag.c_str(), 0) != 0 ||
        !std::regex_match(tag, parts, kReleaseTag))
      continue;
    const std::vector<std::uint64_t> version = numbers_in(parts[2]);
    series[parts[1]].try_emplace(version, Release{tag, commit, version});
  }
  if (series.empty()) return {};
  const auto weight_of = [](const auto& one) {
    const auto has_dots = [](const auto& release) { return release.first.size() > 1; };
    return std::pair(std::ranges::count_if(one.second, has_dots), one.second.size());
  };
  const auto longest = std::ranges::max_element(series, {}, weight_of);
  std::vector<Release> releases;
  for (auto& [version, release] : longest->second) releases.push_back(std::move(release));
  return releases;
}

bool is_patch(const Both<Release>& releases) {
  const auto& [was, is] = releases;
  return was.version.size() >= 2 && is.version.size() >= 3 &&
         std::equal(was.version.begin(), was.version.begin() + 2, is.version.begin());
}

}  // namespace equiv::gate::scan
