#include "core/contract/verbs.h"

#include "core/model/text.h"

namespace equiv::contract {
namespace {

std::string own_name(const Function& function) { return function.name.substr(function.name.rfind(':') + 1); }

std::string_view vocabulary_of(Verb verb, const Function& function) {
  switch (verb) {
    case Verb::Makes: return "new create make alloc clone copy dup duplicate";
    case Verb::Copies: return "copy clone dup ref incref retain";
    case Verb::Initialises: return "init initialise initialize";
    case Verb::SetsUp: return "setup open create new begin start construct parse";
    case Verb::Destroys:
      // With more arguments, list_delete deletes something else than the list.
      return function.parameters.size() > 1
                 ? "destroy final fini deinit close"
                 : "destroy final fini deinit close free delete del release dispose cleanup end finish finalize "
                   "finalise term terminate unref decref uninit teardown shutdown";
    case Verb::Finishes: return "final finish finalize finalise digest";
    case Verb::Removes: return "remove detach unlink erase replace delete";
    case Verb::Presumes: return "top front back pop peek get next value current advance take key";
    case Verb::Exposes:
      return "data begin end cbegin cend buffer buf ptr pointer bytes raw base start cursor peek alloc allocate "
             "reserve";
    case Verb::Looks:
      return "get find lookup first last next previous prev at begin end front back root child parent is has to size "
             "count length len";
  }
  return {};
}

}  // namespace

bool says(const Function& function, Verb verb) {
  const std::string name = own_name(function);
  if (name == "operator->" || name == "operator*") return verb == Verb::Looks || verb == Verb::Presumes;
  if (name.starts_with("operator")) return verb == Verb::Presumes && (name == "operator++" || name == "operator--");
  if (verb == Verb::Looks &&
      has_word(name, "add insert set push pop put append remove erase delete detach replace unlink"))
    return false;
  return has_word(name, vocabulary_of(verb, function));
}

std::string leading_word(const Function& function) {
  const std::vector<std::string> words = words_of(own_name(function));
  return words.empty() ? "" : words.front();
}

}  // namespace equiv::contract
