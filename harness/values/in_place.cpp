#include "harness/values/in_place.h"

#include <algorithm>
#include <map>

namespace equiv::harness {
namespace {

constexpr int kNeighbours = 24;
constexpr int kMutationsApart = 8;

// Gives `outer` the changes that were made to its copy. Returns false if the two were changed in different ways.
bool merge(Value& outer, const Value& initial, const Value& copy) {
  if (!differ(copy, initial) || !differ(copy, outer)) return true;
  if (!differ(outer, initial)) {
    outer = copy;
    return true;
  }
  const auto is_alike = [&](const Value& other) {
    return other.state == outer.state && other.bits == outer.bits && other.bytes.size() == outer.bytes.size() &&
           other.items.size() == outer.items.size();
  };
  if (!is_alike(initial) || !is_alike(copy)) return false;
  for (std::size_t i = 0; i < outer.bytes.size(); ++i) {
    if (copy.bytes[i] == initial.bytes[i]) continue;
    if (outer.bytes[i] != initial.bytes[i] && outer.bytes[i] != copy.bytes[i]) return false;
    outer.bytes[i] = copy.bytes[i];
  }
  for (std::size_t i = 0; i < outer.items.size(); ++i) {
    if (!merge(outer.items[i], initial.items[i], copy.items[i])) return false;
  }
  return true;
}

class Check {
 public:
  Check(const InputDomain& inputs, const Value& input, const std::function<Outcome(const Value&)>& run_old)
      : inputs_(inputs), contract_(inputs.contract()), run_old_(run_old) {
    const Form& frame = contract_[contract_.arguments];
    const AliasedArguments aliased(frame, inputs.parts());
    for (std::size_t member = 0; aliased.are_possible() && member < frame.members().size(); ++member) {
      const std::optional<Alias> alias = aliased.alias_of(input.items[kArguments], member);
      if (!alias || frame.members()[member].aliasing == Likelihood::Likely) continue;
      aliases_.push_back(*alias);
      for (const FormId part : contract_.parts_of(frame.members()[alias->outer].form)) ++copies_[part];
    }
  }

  Likelihood run(const Value& input) const {
    if (aliases_.empty()) return Likelihood::Likely;
    if (agrees(input) != true) return Likelihood::Impossible;
    MutationSource entropy(/*seed=*/1);
    Value neighbour = input;
    for (int step = 1; step <= kNeighbours * kMutationsApart; ++step) {
      Value mutant = neighbour;
      inputs_.mutate(mutant, entropy);
      std::vector<Value>& arguments = mutant.items[kArguments].items;
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Value& given = input.items[kArguments].items[i];
        if (is_inner_pointer(arguments[i]) || is_inner_pointer(given)) arguments[i] = given;
      }
      if (inputs_.accepts(mutant)) neighbour = std::move(mutant);
      if (step % kMutationsApart == 0 && agrees(neighbour) == false) return Likelihood::Doubtful;
    }
    return Likelihood::Likely;
  }

 private:
  // Nothing, if a run says nothing.
  std::optional<bool> agrees(const Value& input) const {
    Value apart = input;
    for (const Alias& alias : aliases_) apart.items[kArguments].items[alias.inner].bits = kOnACopy;
    Outcome on_copies = run_old_(apart);
    const Outcome in_place = run_old_(input);
    if (!on_copies.has_ended() || !in_place.has_ended()) return std::nullopt;
    if (on_copies.resumes_caller() && !fold_copies(on_copies.arguments.items)) return false;
    return !compare(on_copies, in_place);
  }

  // Each block has its form in its bits. Those of one form are the outer object's, and then two more sets for each
  // inner pointer.
  bool fold_copies(std::vector<Value>& blocks) const {
    constexpr std::uint64_t kFolded = ~0ULL;
    for (const auto& [form, aliased] : copies_) {
      std::vector<Value*> alike;
      for (Value& block : blocks) {
        if (block.bits == form) alike.push_back(&block);
      }
      const std::size_t own = alike.size() / (1 + 2 * aliased);
      for (std::size_t initial = own; own > 0 && initial + own < alike.size(); ++initial) {
        if (initial / own % 2 == 1 && !merge(*alike[initial % own], *alike[initial], *alike[initial + own]))
          return false;
      }
      for (std::size_t extra = own; extra < alike.size(); ++extra) alike[extra]->bits = kFolded;
    }
    std::erase_if(blocks, [&](const Value& block) { return block.bits == kFolded; });
    return true;
  }

  const InputDomain& inputs_;
  const Contract& contract_;
  const std::function<Outcome(const Value&)>& run_old_;
  std::vector<Alias> aliases_;
  std::map<FormId, std::size_t> copies_;  // how many inner pointers have a copy of the blocks of each form
};

}  // namespace

Likelihood likelihood_in_place(const InputDomain& inputs, const Value& input,
                               const std::function<Outcome(const Value&)>& run_old) {
  if (std::ranges::none_of(input.items[kArguments].items, is_inner_pointer)) return Likelihood::Likely;
  return Check(inputs, input, run_old).run(input);
}

}  // namespace equiv::harness
