#include "core/contract/api_verbs.h"

#include "core/model/text.h"

namespace equiv::contract {
namespace {

std::string own_name(const Function& function) { return function.name.substr(function.name.rfind(':') + 1); }

std::string_view vocabulary_of(ApiVerb verb, const Function& function) {
  switch (verb) {
    case ApiVerb::Makes: return "new create make alloc clone copy dup duplicate";
    case ApiVerb::Copies: return "copy clone dup ref incref retain";
    case ApiVerb::Initialises: return "init initialise initialize";
    case ApiVerb::SetsUp: return "setup open create new begin start construct parse";
    case ApiVerb::Destroys:
      // With more arguments, list_delete deletes something else than the list.
      return function.parameters.size() > 1
                 ? "destroy final fini deinit close"
                 : "destroy final fini deinit close free delete del release dispose cleanup end finish finalize "
                   "finalise term terminate unref decref uninit teardown shutdown";
    case ApiVerb::Finishes: return "final finish finalize finalise digest";
    case ApiVerb::Removes: return "remove detach unlink erase replace delete";
    case ApiVerb::Presumes: return "top front back pop peek get next value current advance take key";
    case ApiVerb::Exposes:
      return "data begin end cbegin cend buffer buf ptr pointer bytes raw base start cursor peek alloc allocate "
             "reserve";
    case ApiVerb::Looks:
      return "get find lookup first last next previous prev at begin end front back root child parent is has to size "
             "count length len";
  }
  return {};
}

}  // namespace

bool says(const Function& function, ApiVerb verb) {
  const std::string name = own_name(function);
  if (name == "operator->" || name == "operator*") return verb == ApiVerb::Looks || verb == ApiVerb::Presumes;
  if (name.starts_with("operator")) return verb == ApiVerb::Presumes && (name == "operator++" || name == "operator--");
  if (verb == ApiVerb::Looks &&
      has_word(name, "add insert set push pop put append remove erase delete detach replace unlink"))
    return false;
  return has_word(name, vocabulary_of(verb, function));
}

std::string leading_word(const Function& function) {
  const std::vector<std::string> words = words_of(own_name(function));
  return words.empty() ? "" : words.front();
}

}  // namespace equiv::contract
