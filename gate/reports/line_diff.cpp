#include "gate/reports/line_diff.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/model/text.h"

namespace equiv::gate::reports {
namespace {

using Point = Both<std::uint32_t>;  // a position in each text

// The longest run of the points, which ascend in the old text, that ascends in the new one too.
std::vector<Point> longest_ascent(const std::vector<Point>& points) {
  std::vector<std::size_t> tops;  // the last point of the best run of each length
  std::vector<std::size_t> previous(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto top = std::ranges::lower_bound(tops, points[i].after, {}, [&](auto at) { return points[at].after; });
    if (top != tops.begin()) previous[i] = top[-1];
    (top == tops.end() ? tops.emplace_back() : *top) = i;
  }
  std::vector<Point> run(tops.size());
  for (std::size_t i = run.size(), at = tops.empty() ? 0 : tops.back(); i-- > 0; at = previous[at]) run[i] = points[at];
  return run;
}

class Differ {
 public:
  explicit Differ(const Both<std::string_view>& texts)
      : lines_(for_both([&](Side side) { return split(texts[side], '\n'); })) {}

  std::vector<DiffRow> rows() && {
    advance_to(for_both([&](Side side) { return static_cast<std::uint32_t>(lines_[side].size()); }));
    return std::move(rows_);
  }

 private:
  bool agree(Point at) const { return lines_.before[at.before] == lines_.after[at.after]; }
  bool is_short_of(Point end) const { return at_.before < end.before && at_.after < end.after; }

  void take(char sign) {
    DiffRow& row = rows_.emplace_back(DiffRow{sign, {at_.before + 1, at_.after + 1}});
    row.text = lines_[row.side()][at_[row.side()]];
    if (sign != '+') ++at_.before;
    if (sign != '-') ++at_.after;
  }

  void advance_to(const Point end) {
    while (is_short_of(end) && agree(at_)) take(' ');
    Point tail = end;
    while (is_short_of(tail) && agree({tail.before - 1, tail.after - 1})) tail = {tail.before - 1, tail.after - 1};
    const std::vector<Point> matches = longest_ascent(rarest_shared(tail));
    for (const Point match : matches) {
      advance_to(match);
      take(' ');
    }
    if (!matches.empty()) advance_to(tail);
    while (at_.before < tail.before) take('-');
    while (at_.after < tail.after) take('+');
    while (is_short_of(end)) take(' ');
  }

  std::vector<Point> rarest_shared(Point end) const {
    std::unordered_map<std::string_view, Both<std::vector<std::uint32_t>>> places;
    for (const Side side : kSides) {
      for (std::uint32_t i = at_[side]; i < end[side]; ++i) places[lines_[side][i]][side].push_back(i);
    }
    std::erase_if(places, [](const auto& line) { return line.second.before.size() != line.second.after.size(); });
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const auto& [text, found] : places) least = std::min(least, found.before.size());
    std::vector<Point> points;
    for (const auto& [text, found] : places) {
      for (std::size_t i = 0; i < least && found.before.size() == least; ++i)
        points.push_back({found.before[i], found.after[i]});
    }
    std::ranges::sort(points, {}, &Point::before);
    return points;
  }

  Both<std::vector<std::string_view>> lines_;
  Point at_;
  std::vector<DiffRow> rows_;
};

}  // namespace

std::vector<DiffRow> diff_lines(const Both<std::string_view>& texts) { return Differ(texts).rows(); }

std::vector<Hunk> hunks_around(const std::vector<DiffRow>& rows, const std::vector<std::size_t>& positions) {
  constexpr std::size_t kContext = 3;
  constexpr std::size_t kLongestRow = 4000;
  std::vector<Hunk> hunks;
  std::size_t next = 0;
  for (const std::size_t position : positions) {
    const std::size_t first = position - std::min(position, kContext);
    if (hunks.empty() || first > next) hunks.push_back({rows[next = first].line});
    for (; next < std::min(rows.size(), position + kContext + 1); ++next) {
      const std::string_view text = rows[next].text.substr(0, kLongestRow);
      hunks.back().lines.push_back(rows[next].sign + std::string(text.substr(0, text.size() - text.ends_with('\r'))));
    }
  }
  return hunks;
}

}  // namespace equiv::gate::reports
