#include "gate/cluster/pairings.h"

#include <fmt/format.h>

#include "gate/cluster/sorting.h"

namespace equiv::gate::cluster {
namespace {

constexpr std::size_t kMostPairings = 24;

struct Slot {
  std::string name;
  std::string spelling;  // of a parameter's type, or of the result's
  std::string type;      // of the value, which for an output is what it points to
  bool is_output = false;
  bool is_result = false;
  bool is_reference = false;
};

using Slots = std::vector<Slot>;

std::string name_of_slot(const Function& function, std::size_t position) {
  if (position == function.parameters.size()) return "result";
  const std::string& name = function.parameters[position].name;
  return name.empty() ? fmt::format("argument{}", position + 1) : name;
}

Slots slots_of(const Submission& submission) {
  const Function& function = submission.function();
  const auto shapes = probe::shapes_of(*submission.entry);
  Slots slots;
  for (const Parameter& parameter : function.parameters) {
    const Type type{shapes, parameter.shape};
    const bool is_output = type->is<layout::Pointer>() && !type->points_to_const() &&
                           !parameter.use.has(Use::Indexed) && !type.element()->is_character() &&
                           type.element()->is<layout::Bool, layout::Integer, layout::Float>();
    slots.push_back({name_of_slot(function, slots.size()), parameter.spelling,
                     (is_output ? type.element() : type)->spelling, is_output, false, type->is_reference()});
  }
  if (const Shape& result = shapes->at(function.result); !result.is<layout::Void>())
    slots.push_back({"result", result.spelling, result.spelling, true, true});
  return slots;
}

// It stops at kMostPairings + 1, which shows that there are too many.
void add_pairings(const Slots& plain, const Slots& rich, Pairing& so_far, std::vector<Pairing>& all) {
  if (so_far.partners.size() == plain.size()) return all.push_back(so_far);
  const Slot& slot = plain[so_far.partners.size()];
  for (std::size_t i = 0; i < rich.size() && all.size() <= kMostPairings; ++i) {
    if (rich[i].type != slot.type || rich[i].is_output != slot.is_output || std::ranges::count(so_far.partners, i) > 0)
      continue;
    so_far.partners.push_back(i);
    add_pairings(plain, rich, so_far, all);
    so_far.partners.pop_back();
  }
}

// Without this, a search among many slots of one type could take for ever to find nothing.
bool fits_in(const Slots& plain, const Slots& rich) {
  return std::ranges::all_of(plain, [&](const Slot& slot) {
    const auto is_alike = [&](const Slot& other) {
      return other.type == slot.type && other.is_output == slot.is_output;
    };
    return std::ranges::count_if(plain, is_alike) <= std::ranges::count_if(rich, is_alike);
  });
}

std::string adapter_name(std::size_t number) { return fmt::format("equiv_paired_{}", number); }

// Both have the plainer function's parameters, and then the other's spare inputs.
Both<std::string> adapters_for(const Pairing& pairing, const Both<Slots>& slots, const Both<const Submission*>& pair,
                               std::size_t number) {
  const Slots& plain = slots[pairing.plainer];
  const Slots& rich = slots[other(pairing.plainer)];
  std::vector<std::string> parameters;
  Both<std::vector<std::string>> arguments;
  const auto pass = [&](Side side, const Slot& slot, const std::string& value) {
    arguments[side].push_back((slot.is_reference ? "*" : "") + value);
  };
  for (const Slot& slot : plain) {
    if (slot.is_result) continue;
    parameters.push_back(fmt::format("__typeof__({}) {}", slot.spelling, slot.name));
    pass(pairing.plainer, slot, slot.name);
  }
  const bool has_result = !plain.empty() && plain.back().is_result;
  const std::string result = has_result ? plain.back().spelling : "void";
  std::string locals = has_result ? result + " equiv_result = {0}; " : "";
  std::string taker;
  for (std::size_t i = 0; i < rich.size(); ++i) {
    const std::size_t partner = std::ranges::find(pairing.partners, i) - pairing.partners.begin();
    std::string value = "free_" + rich[i].name;
    if (partner < plain.size()) {
      value = plain[partner].is_result ? "&equiv_result" : plain[partner].name;
    } else if (rich[i].is_output) {
      locals += fmt::format("{} {} = {{0}}; ", rich[i].type, value);
      value.insert(0, "&");
    } else {
      parameters.push_back(fmt::format("__typeof__({}) {}", rich[i].spelling, value));
    }
    rich[i].is_result ? void(taker = '*' + value + " = ") : pass(other(pairing.plainer), rich[i], value);
  }
  return for_both([&](Side side) {
    const std::string call = fmt::format("{}({});", pair[side]->function().callee, fmt::join(arguments[side], ", "));
    const std::string body = side == pairing.plainer
                                 ? "return " + call
                                 : locals + taker + call + (has_result ? " return equiv_result;" : "");
    return fmt::format("\n{} {}({}) {{ {} }}\n", result, adapter_name(number), fmt::join(parameters, ", "), body);
  });
}

std::optional<PairedFunctions> judge_each(const std::vector<Pairing>& pairings, const Both<const ParsedSource*>& parsed,
                                          const ClusterOptions& request, const Cache& cache) {
  Judge judge(request.settings.engines, cache, {});
  std::vector<FunctionPair> cases;
  for (std::size_t i = 0; i < std::min(pairings.size(), kMostPairings); ++i) {
    cases.push_back(
        judge.open(probe::subjects_of({&parsed.before->program(), &parsed.after->program()},
                                      for_both([&](Side side) { return &parsed[side]->function(adapter_name(i)); })),
                   {}));
  }
  std::optional<PairedFunctions> best;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Stats stats;
    const Verdict verdict = judge.decide(cases[i], stats);
    PairedFunctions paired{pairings[i], relation_from(verdict, stats, request)};
    if (paired.relation.kind == PairRelation::Kind::Equal) return paired;
    if (!best ||
        (best->relation.kind == PairRelation::Kind::Inequal && paired.relation.kind == PairRelation::Kind::Unknown))
      best = paired;
  }
  if (best->relation.kind != PairRelation::Kind::Inequal) return best;
  if (pairings.size() > kMostPairings)
    return PairedFunctions{
        {}, {.detail = fmt::format("they differ under the first {} pairings, and there are more", kMostPairings)}};
  if (pairings.size() > 1)
    best->relation.detail = fmt::format("replayed, as was a witness for each of the {} pairings", pairings.size());
  return best;
}

}  // namespace

std::string Pairing::in_words(const Both<const Function*>& functions) const {
  const Function& rich = *functions[other(plainer)];
  std::vector<std::string> pairs;
  std::vector<std::string> spare;
  for (std::size_t i = 0; i < partners.size(); ++i) {
    Both<std::string> names;
    names[plainer] = name_of_slot(*functions[plainer], i);
    names[other(plainer)] = name_of_slot(rich, partners[i]);
    pairs.push_back(names.before + " = " + names.after);
  }
  for (std::size_t i = 0; i < rich.parameters.size() && !partners.empty(); ++i) {
    if (std::ranges::count(partners, i) == 0) spare.push_back(name_of_slot(rich, i));
  }
  return fmt::format("{}{}{}", fmt::join(pairs, ", "), spare.empty() ? "" : "; free: ", fmt::join(spare, ", "));
}

std::optional<PairedFunctions> try_pairings(const Both<const Submission*>& pair, const ClusterOptions& request,
                                            const Flags& flags, const Cache& cache) try {
  const Both<Slots> slots = for_both([&](Side side) { return slots_of(*pair[side]); });
  Pairing start{slots.before.size() <= slots.after.size() ? Side::Old : Side::New};
  const auto is_free = [&](Side side) { return pair[side]->function().kind == Function::Kind::Free; };
  if (!std::ranges::all_of(kSides, is_free) || !fits_in(slots[start.plainer], slots[other(start.plainer)]))
    return std::nullopt;
  std::vector<Pairing> pairings;
  add_pairings(slots[start.plainer], slots[other(start.plainer)], start, pairings);
  if (pairings.size() == 1 && std::ranges::equal(slots.before, slots.after, {}, &Slot::spelling, &Slot::spelling))
    return std::nullopt;

  Both<std::string> texts{pair.before->text, pair.after->text};
  for (std::size_t i = 0; i < std::min(pairings.size(), kMostPairings); ++i) {
    const Both<std::string> adapters = adapters_for(pairings[i], slots, pair, i);
    for (const Side side : kSides) texts[side] += adapters[side];
  }
  // An indexer that outlived these two would go on handing out units in their scratch folders.
  probe::Indexer indexer(flags, cache, 1);
  const ParsedSource first(pair.before->file, texts.before, indexer);
  const ParsedSource second(pair.after->file, texts.after, indexer);
  return judge_each(pairings, {&first, &second}, request, cache);
} catch (const ObstacleError& blocked) {
  return PairedFunctions{{}, {.detail = std::string("their arguments could not be paired: ") + blocked.what()}};
}

}  // namespace equiv::gate::cluster
