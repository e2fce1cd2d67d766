// Writes the two versions side by side from the grammar, and then may mutate one token of the new.
#include <array>
#include <map>
#include <regex>

#include <fmt/format.h>

#include "bench/campaign/grammar.h"
#include "bench/campaign/specimen.h"

namespace equiv::campaign {
namespace {

using Text = Both<std::string>;

constexpr std::array kTypes{"uint8_t", "int8_t", "uint16_t", "int16_t", "int", "int", "unsigned", "int64_t"};
constexpr std::array kConstants{0, 1, 2, 3, 7, 8, 10, 31, 100, 127, 128, 255, 256, 1000, 32767, 2147483647};

Text alike(const std::string& text) { return {text, text}; }

Text& operator+=(Text& text, const Text& more) {
  for (const Side side : kSides) text[side] += more[side];
  return text;
}

// What can be named at some place.
struct Scope {
  std::vector<std::string> inputs;  // these never change
  std::vector<std::string> readable;
  std::vector<std::string> settable;
  int depth = 0;
};

class Generator {
 public:
  Generator(std::string name, RandomSource& dice)
      : name_(std::move(name)), dice_(dice), rarity_of_rewrites_(2 + dice.below(6)) {}

  Text function(Domain domain) {
    Scope scope{.inputs = {domain == Domain::Buffer ? "n" : "a"}};
    if (domain == Domain::TwoBytes) scope.inputs.emplace_back("b");
    scope.readable = scope.inputs;
    Text text = alike(fmt::format("{} {{\n  uint8_t t[8] = {{3, 1, 4, 1, 5, 9, 2, 6}};\n", heading_of(name_, domain)));
    for (const char* variable : {"v", "w"}) {
      text += alike(fmt::format("  {} {} = {};\n", dice_.among(kTypes), variable, dice_.among(scope.inputs)));
      scope.settable.emplace_back(variable);
    }
    if (domain == Domain::ByteAndGlobal) scope.settable.emplace_back("g");
    scope.readable.insert(scope.readable.end(), scope.settable.begin(), scope.settable.end());
    if (domain == Domain::Buffer) text += on_its_line(expand(dice_.among(kBufferLoops), scope));
    for (std::size_t count = 1 + dice_.below(3); count > 0; --count) text += on_its_line(statement(scope));
    text += alike("  return (uint32_t)v^((uint64_t)(uint16_t)w<<32)^((uint64_t)(t[1]^t[2]^t[3]^t[6])<<48);\n}");
    if ((text.before + text.after).find(name_ + "_h") == std::string::npos) return text;
    Text helper = expand(dice_.among(kHelpers), {.inputs = {"y"}, .readable = {"x", "y"}, .depth = 1});
    return (helper += alike("\n")) += text;
  }

 private:
  static Text on_its_line(const Text& code) {
    return for_both([&](Side side) { return "  " + code[side] + '\n'; });
  }

  Text statement(const Scope& scope) {
    constexpr std::size_t kSimplest = 3;
    return expand(kStatements[dice_.below(scope.depth < 2 ? kStatements.size() : kSimplest)], scope);
  }

  Text expression(const Scope& scope) {
    if (scope.depth > 2 || dice_.one_in(2))
      return alike(dice_.one_in(5) ? std::to_string(dice_.among(kConstants)) : dice_.among(scope.readable));
    const Production& production = dice_.among(kExpressions);
    // A helper has no array, and calls no helper.
    const bool is_at_hand =
        !scope.settable.empty() || !(production.front().starts_with("t[") || production.front().starts_with("$H"));
    return is_at_hand ? expand(production, scope) : expression(scope);
  }

  Text fill(char slot, const Scope& scope, const Scope& inner) {
    switch (slot) {
      case 'S':
      case 'T': return statement(inner);
      case 'V':
      case 'W': return alike(dice_.among(scope.settable));
      case 'Y': return alike(dice_.among(kTypes));
      case 'K': return alike(std::to_string(dice_.among(kConstants)));
      case 'N': return alike(fmt::format("((int){}&{})", dice_.among(scope.inputs), dice_.one_in(6) ? 63 : 7));
      case 'H': return alike(name_);
      default: return expression(scope);
    }
  }

  Text expand(const Production& production, Scope scope) {
    ++scope.depth;
    Scope inner = scope;
    std::map<char, Text> slots;
    for (const char slot : {'i', 'j', 'q'}) {
      slots[slot] = alike(fmt::format("{}{}", slot, ++names_));
      if (slot != 'q' && production.front().find(std::string{'$', slot}) != std::string::npos)
        inner.readable.push_back(slots[slot].before);
    }
    const std::string_view first = dice_.among(production);
    const Both<std::string_view> ways{first, dice_.one_in(rarity_of_rewrites_) ? dice_.among(production) : first};
    return for_both([&](Side side) {
      std::string text;
      for (const char* next = ways[side].begin(); next != ways[side].end(); ++next) {
        if (*next != '$') {
          text += *next;
          continue;
        }
        if (!slots.contains(*++next)) slots[*next] = fill(*next, scope, inner);
        text += slots[*next][side];
      }
      return text;
    });
  }

  std::string name_;
  RandomSource& dice_;
  std::size_t rarity_of_rewrites_;
  int names_ = 0;
};

void mutate(std::string& source, RandomSource& dice) {
  static const std::regex token(R"( (<=?|>=?|==|!=|&&|\|\||[-+&|^]=?) (?!\(?t\b)| (\d+)(?=[ ;)\]]))");
  static const std::map<std::string, std::string> kin{
      {"<", "<="}, {"<=", "<"}, {">", ">="},  {">=", ">"},  {"==", ">="}, {"!=", "<"}, {"&&", "||"}, {"||", "&&"},
      {"+", "-"},  {"-", "+"},  {"+=", "-="}, {"-=", "+="}, {"&", "|"},   {"|", "^"},  {"^", "|"},   {"^=", "|="}};
  const std::vector<std::smatch> places(std::sregex_iterator(source.begin(), source.end(), token), {});
  if (places.empty()) return;
  const std::smatch& place = dice.among(places);
  const int part = place[1].matched ? 1 : 2;
  const std::string other =
      part == 1 ? kin.at(place[1]) : std::to_string(std::stoll(place[2]) ^ (1LL << dice.below(2)));
  source.replace(place.position(part), place.length(part), other);
}

}  // namespace

GeneratedPair own_specimen(std::uint64_t seed) {
  constexpr std::array kDomains{Domain::Byte, Domain::TwoBytes,      Domain::TwoBytes,
                                Domain::Word, Domain::ByteAndGlobal, Domain::Buffer};
  RandomSource dice(seed);
  GeneratedPair specimen{.name = fmt::format("own{}", seed), .domain = dice.among(kDomains)};
  do {
    specimen.source = Generator(specimen.name, dice).function(specimen.domain);
    if (dice.one_in(3)) mutate(specimen.source.after, dice);
  } while (specimen.source.same());
  return specimen;
}

}  // namespace equiv::campaign
