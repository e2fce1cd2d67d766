// A format or a count, together with the further arguments that it speaks of. Each item is one such argument: its
// bits choose a conversion, its bytes are the text before that, and its one item is its value.
//
// The driver passes the same number of words and of doubles to every variadic function. The two kinds travel in
// separate registers, so the function finds each that it asks for, in order.
#include <algorithm>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

class VariadicDomain final : public Domain {
 public:
  VariadicDomain(const domain::Variadic& kind, const Domains& domains) : kind_(kind), domains_(domains) {}

  bool accepts(const Value& value) const override {
    return value.state == State::Present && value.items.size() <= kVariadicSlots && is_literal(value.bytes) &&
           std::ranges::all_of(value.items, [&](const Value& piece) {
             return piece.bits < kind_.members.size() && piece.items.size() == 1 && is_literal(piece.bytes) &&
                    domain_of(piece).accepts(piece.items.front());
           });
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    std::vector<Value>& pieces = value.items;
    if (pieces.size() < kVariadicSlots && entropy.one_in(pieces.empty() ? 2 : 6)) {
      Value& piece = pieces.emplace_back(Value{.bits = entropy.below(kind_.members.size())});
      piece.items = {domain_of(piece).simplest()};
    } else if (!pieces.empty() && entropy.one_in(8)) {
      pieces.erase(pieces.begin() + entropy.below(pieces.size()));
    }
    Value& chosen = pieces.empty() || entropy.one_in(8) ? value : pieces[entropy.below(pieces.size())];
    if (&chosen != &value && (!is_format() || !entropy.one_in(3)))
      return domain_of(chosen).mutate(chosen.items.front(), entropy);
    if (!is_format()) return;
    entropy.stir(chosen.bytes, kLongestLiteral);
    std::erase_if(chosen.bytes, [](char c) { return c == '%' || c == '\0'; });
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    drop_items(value, still_shows);
    shrink_literal(value.bytes, still_shows);
    for (Value& piece : value.items) {
      shrink_literal(piece.bytes, still_shows);
      domain_of(piece).shrink(piece.items.front(), still_shows);
    }
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    domains_[kind_.element].store(named_argument(value), place, memory);
    std::byte* words = place + kFrameAlignment;
    std::byte* doubles = words + kVariadicSlots * sizeof(double);
    std::fill_n(words, 2 * kVariadicSlots * sizeof(double), std::byte{0});
    for (const Value& piece : value.items) {
      std::byte*& slot = domains_.contract()[kind_.members[piece.bits].form].is<domain::Float>() ? doubles : words;
      domain_of(piece).store(piece.items.front(), slot, memory);
      slot += sizeof(double);
    }
  }

  std::string print(const Value& value) const override {
    std::string text = domains_[kind_.element].print(named_argument(value));
    for (const Value& piece : value.items) text += ", " + domain_of(piece).print(piece.items.front());
    return text;
  }

 private:
  static constexpr std::size_t kLongestLiteral = 2048;

  static bool is_literal(const std::string& text) {
    return text.find_first_of(std::string_view("%\0", 2)) == std::string::npos;
  }

  static void shrink_literal(std::string& text, const StillShows& still_shows) {
    for (std::size_t cut = text.size(); cut > 0; cut /= 2) {
      while (cut <= text.size() && try_instead(text, text.substr(cut), still_shows)) {
      }
    }
    try_instead(text, std::string(text.size(), 'a'), still_shows);
  }

  bool is_format() const { return domains_.contract()[kind_.element].is<domain::Pointer>(); }
  const Domain& domain_of(const Value& piece) const { return domains_[kind_.members[piece.bits].form]; }

  Value named_argument(const Value& value) const {
    if (!is_format()) return {.bits = value.items.size()};
    Value format;
    for (const Value& piece : value.items) format.bytes += piece.bytes + kind_.members[piece.bits].name;
    format.bytes += value.bytes;
    return format;
  }

  const domain::Variadic& kind_;
  const Domains& domains_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Variadic& kind, FormId, const Domains& domains) {
  return std::make_unique<VariadicDomain>(kind, domains);
}

}  // namespace equiv::harness
