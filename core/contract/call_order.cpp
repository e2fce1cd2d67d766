#include "core/contract/call_order.h"

#include <strings.h>

#include <algorithm>
#include <span>

#include "core/contract/conventions.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

using Claim = InputFact::Claim;
using Operand = InputFact::Operand;
using Operands = std::vector<Operand>;

constexpr std::pair<const char*, const char*> kOppositeRoles[] = {
    {"read reader", "write writer"},
    {"encode encoder enc", "decode decoder dec"},
    {"compress compressor deflate", "decompress decompressor uncompress inflate"},
    {"encrypt encryptor", "decrypt decryptor"},
    {"client", "server"}};

Operand call_of(const std::string& name) { return {.kind = Operand::Kind::Call, .name = name}; }

Operands calls_among(std::span<const std::string> words, std::string_view own) {
  Operands calls;
  for (const std::string& word : words) {
    if ((word.ends_with("()") || word.find('_') != std::string::npos) && !own.ends_with(word.substr(0, word.find('('))))
      calls.push_back(call_of(word));
  }
  return calls;
}

// "Must not be called after close()", "do not call before init()", "no other method may be called after this".
std::vector<InputFact> ban_in(const Sentence& sentence, std::string_view function) {
  const std::vector<std::string>& words = sentence.words;
  const auto order = std::ranges::find_if(
      words, [](const std::string& word) { return is_listed(word, "after afterwards once before until"); });
  if (order == words.end() || !sentence.has("must may can call") || sentence.has("need necessary")) return {};
  Operands others = calls_among({order, words.end()}, function);
  const bool is_after = !is_listed(*order, "before until");
  others.resize(std::min<std::size_t>(others.size(), 1));
  if (!others.empty())
    return {{.claim = is_after ? Claim::Precedes : Claim::Follows, .operands = others, .quote = sentence.text}};
  if (!sentence.has("this it afterwards")) return {};
  return {{.claim = is_after ? Claim::Ends : Claim::Leads,
           .operands = calls_among({words.begin(), order}, function),
           .quote = sentence.text}};
}

// "This is used after the caller calls x_reserve()" describes an order, although it demands none.
std::vector<InputFact> usage_in(const Sentence& sentence, std::string_view function) {
  const std::vector<std::string>& words = sentence.words;
  const auto after = std::ranges::find(words, "after");
  const auto is_verb = [](const std::string& word) { return is_listed(word, "use used called intended meant"); };
  if (std::none_of(words.begin(), after, is_verb) || sentence.has("can may even also if or") ||
      !calls_among({words.begin(), after}, function).empty())
    return {};
  const Operands earlier = calls_among({after, words.end()}, function);
  if (earlier.empty()) return {};
  return {{.claim = Claim::Follows, .operands = {earlier.front()}, .quote = sentence.text}};
}

// The operations that a Leads or an Ends is about: those that it names, or else the others on its object.
void tell_others(const Operation& teller, const InputFact& fact, Contract& contract) {
  const Objects own = objects_of(contract, teller);
  for (const Operation& operation : contract.operations) {
    const Objects objects = objects_of(contract, operation);
    const bool is_named = std::ranges::any_of(
        fact.operands, [&](const Operand& call) { return operation_named(call, contract) == &operation; });
    const bool is_beside = own.taken.empty() ? !own.made : std::ranges::count(objects.taken, own.taken.front()) > 0;
    if (operation.name == teller.name || operation.name.empty() || !(fact.operands.empty() ? is_beside : is_named) ||
        (fact.claim == Claim::Ends && operation.kind == Operation::Kind::Destruct))
      continue;
    contract.forms[operation.arguments].facts.push_back({fact.claim == Claim::Leads ? Claim::Follows : Claim::Precedes,
                                                         {call_of(teller.name)},
                                                         fact.source,
                                                         fact.quote});
  }
}

InputFact not_after(const Operation& closer, Operands openers) {
  openers.insert(openers.begin(), call_of(closer.name));
  return {Claim::Precedes, std::move(openers), InputFact::Source::Name, closer.name};
}

// One such as init_hooks sets up only a part, which callers may do without.
void order_phases(Contract& contract) {
  using enum Operation::Phase;
  Operands openers;
  for (const Operation& operation : contract.operations) {
    if (operation.phase == Opens && is_listed(words_of(operation.name).back(), "init*"))
      openers.push_back(call_of(operation.name));
  }
  if (openers.empty()) return;
  for (const Operation& operation : contract.operations) {
    if (operation.phase != During || !objects_of(contract, operation).are_none()) continue;
    std::vector<InputFact>& facts = contract.forms[operation.arguments].facts;
    facts.push_back({Claim::Follows, openers, InputFact::Source::Name, openers.front().name});
    for (const Operation& closer : contract.operations) {
      if (closer.phase == Closes) facts.push_back(not_after(closer, openers));
    }
  }
}

// The words of a name before its first one in the list. Empty if there is none such.
std::vector<std::string> stem_before(const std::string& name, std::string_view list) {
  std::vector<std::string> words = words_of(name);
  const auto verb = std::ranges::find_if(words, [&](const std::string& word) { return is_listed(word, list); });
  words.erase(verb != words.end() ? verb : words.begin(), words.end());
  return words;
}

// A stream's frame_update and frame_end come after its frame_begin.
void order_updates(Contract& contract) {
  for (const Operation& update : contract.operations) {
    const std::vector<std::string> stem = stem_before(update.name, "update");
    const std::vector<ClassId> taken = objects_of(contract, update).taken;
    if (stem.empty() || taken.empty()) continue;
    Operands openers;
    for (const Operation& opener : contract.operations) {
      if (stem_before(opener.name, "begin") == stem &&
          std::ranges::count(objects_of(contract, opener).taken, taken.front()) > 0)
        openers.push_back(call_of(opener.name));
    }
    // The begin and the end of a container give places in it.
    const auto ends_it = [&](const Operation& closer) {
      return stem_before(closer.name, "end finish final") == stem && !objects_of(contract, closer).made &&
             !contract[closer.result].is<domain::Pointer>();
    };
    if (openers.empty() || std::ranges::none_of(contract.operations, ends_it)) continue;
    // One of the family that takes more than an update does is taken to do all three at once.
    const auto does_all = [&](const Operation& other) {
      const std::vector<std::string> words = words_of(other.name);
      return std::ranges::mismatch(stem, words).in1 == stem.end() && !has_word(other.name, "begin update") &&
             contract[other.arguments].members().size() > contract[update.arguments].members().size();
    };
    std::vector<InputFact> facts{{Claim::Follows, openers, InputFact::Source::Name, openers.front().name}};
    for (const Operation& closer : contract.operations) {
      if (ends_it(closer) || does_all(closer)) facts.push_back(not_after(closer, openers));
    }
    for (const Operation& operation : contract.operations) {
      if (&operation == &update || ends_it(operation))
        std::ranges::copy(facts, std::back_inserter(contract.forms[operation.arguments].facts));
    }
  }
}

// Between x_get_buffer and x_parse_buffer, the caller fills the buffer that it got. No sequence does.
void doubt_unfilled_buffers(Contract& contract) {
  const auto has_pointer = [&](const domain::Member& member) { return contract[member.form].is<domain::Pointer>(); };
  for (const Operation& user : contract.operations) {
    const std::vector<std::string> stem = stem_before(user.name, "parse commit submit");
    Form& frame = contract.forms[user.arguments];
    if (stem.empty() || !has_word(user.name, "buffer") || objects_of(contract, user).taken.empty() ||
        std::ranges::any_of(frame.members(), has_pointer))
      continue;
    const auto lender = std::ranges::find_if(contract.operations, [&](const Operation& other) {
      return stem_before(other.name, "get reserve") == stem && has_word(other.name, "buffer");
    });
    if (lender != contract.operations.end())
      frame.facts.push_back({Claim::Trusted, {member_of(frame, 0)}, InputFact::Source::Name, lender->name});
  }
}

// One type may be the handle of both a reader and a writer, as in archive_read_new and archive_write_new. A function
// that is named for one role does not take the handle of a maker that is named for the other.
void keep_roles_apart(const char* role, const char* opposite, Contract& contract) {
  const auto makers_for = [&](ClassId id, const char* wanted, const char* unwanted) {
    Operands makers;
    for (const Operation& operation : contract.operations) {
      if (!has_word(operation.name, wanted) || has_word(operation.name, unwanted)) continue;
      const Objects objects = objects_of(contract, operation);
      if (objects.made == id && std::ranges::count(objects.taken, id) == 0) makers.push_back(call_of(operation.name));
    }
    return makers;
  };
  for (const Operation& user : contract.operations) {
    if (user.kind != Operation::Kind::Call || !has_word(user.name, role) || has_word(user.name, opposite)) continue;
    const std::vector<domain::Member>& members = contract[user.arguments].members();
    const auto* handle = members.empty() ? nullptr : contract[members.front().form].get_if<domain::Object>();
    if (handle == nullptr || contract[members.front().form].is_made_by_call()) continue;
    // A call that reads a file into a document is the maker of no role, and so is one that decodes it.
    const auto opens = [](const Operand& maker) { return has_word(maker.name, "new create alloc open init*"); };
    if (std::ranges::none_of(makers_for(handle->class_id, role, opposite), opens)) continue;
    for (const Operand& maker : makers_for(handle->class_id, opposite, role)) {
      if (opens(maker))
        contract.forms[user.arguments].facts.push_back({Claim::Precedes, {maker}, InputFact::Source::Name, user.name});
    }
  }
}

}  // namespace

// "Must be called first", "call x_open before this", "must be called after open()", "must be called last".
std::vector<InputFact> call_order_in(const Sentence& sentence, std::string_view function) {
  const std::vector<std::string>& words = sentence.words;
  // A sequence has one thread, and need not do what is asked of programs with several.
  if (sentence.has("multithread* threaded threads")) return {};
  if (sentence.has("not never no"))
    return sentence.has("call called calls used") && !sentence.has("if") ? ban_in(sentence, function)
                                                                         : std::vector<InputFact>();
  const auto verb = words.front() == "call" ? words.begin() : std::ranges::find(words, "called");
  if (verb == words.end() || sentence.has("if or") || (verb != words.begin() && !sentence.has("must requires only")))
    return usage_in(sentence, function);
  const auto order = std::find_if(
      verb, words.end(), [](const std::string& word) { return is_listed(word, "first before prior after last"); });
  if (order == words.end() && !sentence.has("been")) return {};
  if (order != words.end() && *order == "last") return {{.claim = Claim::Ends, .quote = sentence.text}};
  const bool is_after = order != words.end() && *order == "after";
  const Operands later = calls_among({order, words.end()}, function);
  if (const Operands earlier = is_after ? later : calls_among({words.begin(), order}, function); !earlier.empty())
    return {{.claim = Claim::Follows, .operands = {earlier.front()}, .quote = sentence.text}};
  if (is_after || order == words.end()) return {};
  // "Must be called on the child first" orders objects, and not functions.
  const bool is_plainly_first = *order == "first" && std::none_of(verb, order, [](const std::string& word) {
    return is_listed(word, "on for with");
  });
  const bool leads_all = is_plainly_first || sentence.has("anything other using use");
  if (later.empty() && !leads_all) return {};
  return {{.claim = Claim::Leads, .operands = later, .quote = sentence.text}};
}

bool begins(const std::string& opener, const std::string& user) {
  const std::vector<std::string> stem = stem_before(user, "update end finish final");
  return !stem.empty() && user.find("::") == std::string::npos && stem_before(opener, "begin") == stem;
}

// Comments are read in lower case, but for a name with brackets.
const Operation* operation_named(const Operand& call, const Contract& contract) {
  const auto bare = [](const std::string& name) { return name.substr(name.rfind(':') + 1); };
  const std::string wanted = bare(call.name.substr(0, call.name.find('(')));
  const auto found = std::ranges::find_if(contract.operations, [&](const Operation& operation) {
    return strcasecmp(bare(operation.name).c_str(), wanted.c_str()) == 0;
  });
  return found != contract.operations.end() ? &*found : nullptr;
}

void order_calls(Contract& contract) {
  for (const Operation& operation : contract.operations) {
    for (const InputFact& fact : std::vector(contract[operation.arguments].facts)) {
      if (fact.claim == Claim::Leads || fact.claim == Claim::Ends) tell_others(operation, fact, contract);
    }
  }
  for (Form& form : contract.forms)
    std::erase_if(form.facts,
                  [](const InputFact& fact) { return fact.claim == Claim::Leads || fact.claim == Claim::Ends; });
  order_phases(contract);
  order_updates(contract);
  doubt_unfilled_buffers(contract);
  for (const auto& [one, other] : kOppositeRoles) {
    keep_roles_apart(one, other, contract);
    keep_roles_apart(other, one, contract);
  }
}

}  // namespace equiv::contract
