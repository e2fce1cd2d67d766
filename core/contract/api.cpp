#include "core/contract/api.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/api_verbs.h"
#include "core/contract/call_order.h"
#include "core/contract/conventions.h"
#include "core/contract/facts.h"
#include "core/contract/stated_types.h"
#include "core/model/libc.h"
#include "core/model/readiness.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

// More would spread the fuzzer too thin, and take too long to build.
constexpr std::size_t kMostOperations = 192;

const Function& function_of(const ApiFunction& api_function) { return api_function.subjects->after.function; }

// The struct that a function's first pointer to a writable one leads to.
std::optional<Type> first_writable_struct(const Subject& subject) {
  for (const Parameter& parameter : subject.function.parameters) {
    const Type type = subject.type(parameter.shape);
    if (type->is<layout::Pointer>() && !type->points_to_const() && type.element()->is<layout::Record>())
      return type.element();
  }
  return std::nullopt;
}

std::string first_writable_record(const Subject& subject) {
  const std::optional<Type> record = first_writable_struct(subject);
  return record ? (*record)->name : "";
}

// Empty, unless all that it takes is one struct, by value.
std::string sole_record_of(const Subject& subject) {
  if (subject.function.parameters.size() != 1) return "";
  const Type type = subject.type(subject.function.parameters.front().shape);
  return type->is<layout::Record>() ? type->name : "";
}

bool mentions_record(const Subject& subject, const std::string& name) {
  return std::ranges::any_of(subject.function.parameters, [&](const Parameter& parameter) {
    const Type type = subject.type(parameter.shape);
    return (type->is<layout::Pointer>() ? type.element() : type)->name == name;
  });
}

bool holds_settings(const std::string& record) {
  return has_word(record, "conf config* cfg option* opt opts setting* param* attr* prefs preferences args desc info");
}

bool leaves_the_process(const Both<Subject>& subjects) {
  return std::ranges::any_of(subjects.before.system_symbols, libc::leaves_the_process) ||
         std::ranges::any_of(subjects.after.system_symbols, libc::leaves_the_process);
}

// What a pointer, a reference or a smart pointer leads to; or else the type itself.
Type target_of(const Type& type) {
  if (type->is<layout::Pointer>()) return target_of(type.element());
  return is_smart_pointer(type->family()) ? type.element() : type;
}

// A plain `void *` that may be a handle goes by the prefix of its functions.
bool is_untyped(const Subject& subject, ShapeId shape) { return subject.type(shape)->alias().ends_with('*'); }

bool makes_untyped(const Subject& subject) { return is_untyped(subject, subject.function.result); }

bool takes_untyped(const Subject& subject) {
  return !subject.function.parameters.empty() && is_untyped(subject, subject.function.parameters.front().shape);
}

class Assembler {
 public:
  Assembler(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions, const Rules& rules)
      : subjects_(subjects), rules_(rules) {
    const bool may_leave = leaves_the_process(subjects);
    for (const ApiFunction& api_function : api_functions) {
      const Both<Subject>& pair = *api_function.subjects;
      const bool is_safe = may_leave || !leaves_the_process(pair) || is_stated(pair.after.function);
      if (is_safe && !doubt_about_flags(pair)) api_functions_.push_back(&api_function);
    }
  }

  Contract assemble(StructConstruction structs) && {
    promote_stated_types(rules_, subjects_.after, api_functions_, promotions_);
    leave_out_other_handles();
    promote_contexts();
    find_counted();
    if (structs == StructConstruction::Initialised) promote_initialised();
    find_initialisers();
    while (!pair_all() || find_interfaces()) find_initialisers();
    contract_.arguments = calls_.front().operation.arguments;
    contract_.result = calls_.front().operation.result;
    if (!needs_sequence()) {
      contract_.stubs = calls_.front().stubs;
      return std::move(contract_);
    }

    add_field_operations();
    prefer_stated_calls(rules_, calls_, contract_);
    for (const Call* call : chosen()) {
      contract_.operations.push_back(completed(*call));
      if (!call->operation.accesses_fields()) doubt_if_never_begun(call->operation);
      for (const Contract::Stub& stub : call->stubs) {
        if (std::ranges::count(contract_.stubs, stub.symbol, &Contract::Stub::symbol) == 0)
          contract_.stubs.push_back(stub);
      }
    }
    return std::move(contract_);
  }

 private:
  bool needs_sequence() const {
    const bool has_state = subjects_.before.has_private_state || subjects_.after.has_private_state;
    return subjects_.after.function.kind != Function::Kind::Variable &&
           (has_state || !objects_of(contract_, calls_.front().operation).are_none());
  }

  // Returns false if a struct has turned out to be an object, so that all must be paired again.
  bool pair_all() {
    contract_ = {};
    calls_.clear();
    const std::size_t known = promotions_.records.size();
    try {
      calls_.push_back(pair_call(subjects_, promotions_, rules_, contract_));
    } catch (const NeedsOpaqueStruct& wish) {
      if (!promotions_.records.emplace(wish.record, wish.what()).second) throw;
      return false;
    }
    calls_.front().operation.is_affected = true;
    for (const ApiFunction* api_function : api_functions_) {
      try {
        Call call = pair_call(*api_function->subjects, promotions_, rules_, contract_);
        call.operation.is_affected = api_function->is_affected;
        call.shares_state = api_function->shares_state;
        if (belongs(*api_function) && !is_callers_own(call) && !doubt_about_flags(*call.subjects) &&
            !obstacle_to_linking(*call.subjects, call.stubs))
          calls_.push_back(std::move(call));
      } catch (const NeedsOpaqueStruct& wish) {
        if (!mentions_record(subjects_.after, wish.record)) promotions_.records.emplace(wish.record, wish.what());
      } catch (const ObstacleError& blocked) {
        // The sequences do without it, unless it is the user who can mend it.
        if (blocked.obstacle().reason == Reason::BadRule) throw;
        if (is_stated(function_of(*api_function)))
          refuse_stated_call(rules_, function_of(*api_function), blocked.what());
      }
    }
    return promotions_.records.size() == known;
  }

  // The judged function, and those of the API.
  std::vector<const Subject*> all_subjects() const {
    std::vector<const Subject*> all{&subjects_.after};
    for (const ApiFunction* api_function : api_functions_) all.push_back(&api_function->subjects->after);
    return all;
  }

  // The public ones whose names say so.
  std::vector<const Subject*> those_that(ApiVerb verb) const {
    std::vector<const Subject*> found = all_subjects();
    std::erase_if(found, [&](const Subject* one) { return !one->function.is_public || !says(one->function, verb); });
    return found;
  }

  // One prefix may have two kinds of `void *`: that of zip_create, and that of zip_create_fast. A word tells them
  // apart if only some of the makers have it, and so do several of the functions that take one.
  void leave_out_other_handles() {
    const Subject& judged = subjects_.after;
    if (!makes_untyped(judged) && !takes_untyped(judged)) return;
    std::vector<std::string> makers;
    std::vector<std::string> takers;
    for (const Subject* subject : all_subjects()) {
      if (makes_untyped(*subject) || takes_untyped(*subject))
        (takes_untyped(*subject) ? takers : makers).push_back(subject->function.name);
    }
    for (const std::string& maker : makers) {
      for (const std::string& word : words_of(maker)) {
        const auto has_it = [&](const std::string& name) { return has_word(name, word); };
        if (is_listed(word, "with from to of ex") || std::ranges::all_of(makers, has_it) ||
            std::ranges::count_if(takers, has_it) < 2)
          continue;
        std::erase_if(api_functions_, [&](const ApiFunction* api_function) {
          const Subject& other = api_function->subjects->after;
          return (makes_untyped(other) || takes_untyped(other)) &&
                 leading_word(other.function) == leading_word(judged.function) &&
                 has_it(other.function.name) != has_it(judged.function.name);
        });
      }
    }
  }

  // A struct that is set up, fed and then finished is the library's own, although it holds nothing but numbers.
  void promote_contexts() {
    if (!subjects_.after.function.is_public) return;
    for (const Subject* finisher : those_that(ApiVerb::Finishes)) {
      const std::optional<Type> context = first_writable_struct(*finisher);
      if (!context || holds<layout::Pointer>(*context)) continue;
      const std::string& name = (*context)->name;
      const auto sets_it_up = [&](const Subject* subject) { return first_writable_record(*subject) == name; };
      if (!mentions_record(subjects_.after, name) || std::ranges::none_of(those_that(ApiVerb::Initialises), sets_it_up))
        continue;
      promotions_.records.emplace(name, fmt::format("{} is a context that {} finishes", name, finisher->function.name));
      promotions_.finishers.insert(finisher->function.symbol);
    }
  }

  // A struct that goes by value, and that is copied with no allocation, shares what it points to by a count.
  void find_counted() {
    for (const Subject* copier : those_that(ApiVerb::Copies)) {
      const std::string name = sole_record_of(*copier);
      const auto destroys_it = [&](const Subject* subject) { return sole_record_of(*subject) == name; };
      if (!name.empty() && copier->type(copier->function.result)->name == name && !allocates(*copier) &&
          std::ranges::any_of(those_that(ApiVerb::Destroys), destroys_it))
        promotions_.counted.insert(name);
    }
  }

  // Its fields are the library's to set if a comment says so, or if some function besides its initialiser changes them.
  // A struct of settings is only given its defaults.
  void promote_initialised() {
    const Subject& judged = subjects_.after;
    if (!judged.function.is_public || keeps_preconditions(judged.function, rules_) == false) return;
    for (const Shape& shape : *subjects_.before.shapes) {
      if (shape.is_called_private() && mentions_record(judged, shape.name))
        promotions_.records.emplace(shape.name, "a comment calls the fields of " + shape.name + " private");
    }
    for (const Subject* initialiser : those_that(ApiVerb::Initialises)) {
      const std::optional<Type> record = first_writable_struct(*initialiser);
      if (!record || (*record)->home().empty() || initialiser == &judged) continue;
      const std::string& name = (*record)->name;
      const auto changes_it = [&](const Subject* subject) {
        return first_writable_record(*subject) == name && !says(subject->function, ApiVerb::Initialises);
      };
      if (std::ranges::none_of(all_subjects(), changes_it) || !mentions_record(judged, name) || holds_settings(name))
        continue;
      if (promotions_.records.emplace(name, initialiser->function.name + " initialises " + name).second)
        promotions_.readable.insert(name);
    }
  }

  void find_initialisers() {
    for (const auto& [record, evidence] : promotions_.records) {
      for (const ApiVerb verb : {ApiVerb::Initialises, ApiVerb::SetsUp}) {
        for (const Subject* subject : those_that(verb)) {
          if (first_writable_record(*subject) != record) continue;
          promotions_.initialisers.insert(subject->function.symbol);
          families_[record].insert(leading_word(subject->function));
        }
        if (families_.contains(record)) break;
      }
    }
  }

  // An abstract class of which no call makes one is for callers to implement. Returns whether it found another.
  bool find_interfaces() {
    const auto is_made = [&](ClassId id) {
      return std::ranges::any_of(calls_, [&](const Call& call) {
        const std::optional<ClassId> made = objects_of(contract_, call.operation).made;
        return made && contract_.base_offset(*made, id);
      });
    };
    const std::size_t known = promotions_.interfaces.size();
    for (const Call& call : calls_) {
      for (const Parameter& parameter : call.subjects->after.function.parameters) {
        const Type target = target_of(call.subjects->after.type(parameter.shape));
        if (or_default(target->get_if<layout::Object>()).pure_methods.empty()) continue;
        const auto found = std::ranges::find(contract_.classes, target->name, &Class::name);
        if (found != contract_.classes.end() && !is_made(found - contract_.classes.begin()))
          promotions_.interfaces.insert(target->name);
      }
    }
    return promotions_.interfaces.size() > known;
  }

  // Whether it is a method of such a class.
  bool is_callers_own(const Call& call) const {
    return call.subjects->after.function.has_receiver() &&
           contract_[contract_[call.operation.arguments].members().front().form].is<domain::Interface>();
  }

  // One struct may serve two sets of functions, each with an initialiser of its own, which do not mix.
  bool belongs(const ApiFunction& api_function) const {
    const auto family = families_.find(first_writable_record(api_function.subjects->after));
    const std::string own = leading_word(subjects_.after.function);
    const std::string theirs = leading_word(function_of(api_function));
    return family == families_.end() || own == theirs || !family->second.contains(own) ||
           !family->second.contains(theirs);
  }

  void add_field_operations() {
    std::set<std::string> seen;
    for (std::size_t i = 0, count = calls_.size(); i < count; ++i) {
      const Both<Subject>& pair = *calls_[i].subjects;
      FormBuilder forms(pair, promotions_, contract_);
      const auto add = [&](ShapeId before, ShapeId after) {
        const Both<std::optional<Type>> object{forms.object_in(pair.before.type(before)),
                                               forms.object_in(pair.after.type(after))};
        if (!object.before || !object.after || !seen.insert((*object.after)->name).second) return;
        for (Operation& operation : forms.field_operations({*object.before, *object.after})) {
          operation.symbol = {pair.before.function.symbol, pair.after.function.symbol};
          calls_.push_back({.subjects = &pair, .operation = std::move(operation)});
        }
      };
      add(pair.before.function.result, pair.after.function.result);
      for (std::size_t k = 0; k < pair.before.function.parameters.size(); ++k)
        add(pair.before.function.parameters[k].shape, pair.after.function.parameters[k].shape);
    }
  }

  bool is_related(ClassId a, const std::set<ClassId>& classes) const {
    return std::ranges::any_of(classes,
                               [&](ClassId b) { return contract_.base_offset(a, b) || contract_.base_offset(b, a); });
  }

  // The calls whose objects can all be made, each maker before those that need it.
  std::vector<const Call*> feasible(const std::vector<Objects>& objects) const {
    std::vector<const Call*> found;
    std::set<ClassId> made;
    const auto is_made = [&](ClassId needed) {
      return std::ranges::any_of(made, [&](ClassId have) { return contract_.base_offset(have, needed).has_value(); });
    };
    for (std::size_t known = ~0UL; known != found.size();) {
      known = found.size();
      for (std::size_t i = 0; i < calls_.size(); ++i) {
        if (std::ranges::count(found, &calls_[i]) > 0 || !std::ranges::all_of(objects[i].needed, is_made)) continue;
        found.push_back(&calls_[i]);
        if (objects[i].made) made.insert(*objects[i].made);
      }
    }
    // A fuzzer with nothing but null for its object would find nothing, and say that it had looked.
    const Objects& judged = objects.front();
    for (const ClassId id :
         judged.needed.empty() && !judged.taken.empty() ? std::vector{judged.taken.front()} : judged.needed) {
      if (!is_made(id)) refuse_class(contract_.classes[id].name);
    }
    return found;
  }

  [[noreturn]] void refuse_class(const std::string& name) const {
    const auto evidence = promotions_.records.find(name);
    const std::string lack = fmt::format("no public function that equiv can call makes a {}", name);
    throw ObstacleError(Reason::NeedsObject,
                        evidence == promotions_.records.end() ? lack : evidence->second + "; and " + lack,
                        fmt::format("[[type]]\nname = {}\nmake = \"...\"", toml_string(name)));
  }

  // The judged function, then rings of calls around it: on its own objects, then on those that these need.
  std::vector<const Call*> chosen() const {
    std::vector<Objects> objects;
    for (const Call& call : calls_) objects.push_back(objects_of(contract_, call.operation));
    std::vector<const Call*> rest = feasible(objects);
    std::vector<const Call*> chosen{&calls_.front()};
    std::erase(rest, chosen.front());
    std::set<ClassId> classes;
    const auto objects_in = [&](const Call* call) -> const Objects& { return objects[call - calls_.data()]; };
    for (std::size_t ring = 0; ring < chosen.size();) {
      for (; ring < chosen.size(); ++ring) {
        classes.insert(objects_in(chosen[ring]).taken.begin(), objects_in(chosen[ring]).taken.end());
        if (const auto made = objects_in(chosen[ring]).made) classes.insert(*made);
      }
      std::erase_if(rest, [&](const Call* call) {
        const auto& [taken, needed, made] = objects_in(call);
        const bool makes = made && is_related(*made, classes);
        const bool uses =
            call->shares_state || std::ranges::any_of(taken, [&](ClassId id) { return is_related(id, classes); });
        const bool is_wanted = (makes && needed.empty()) || ((makes || uses) && chosen.size() < kMostOperations);
        if (is_wanted) chosen.push_back(call);
        return is_wanted;
      });
    }
    return chosen;
  }

  // No sequence is valid that needs a call which the versions cannot both be given, as when its signature has changed.
  void doubt_if_never_begun(const Operation& operation) {
    const auto begins_it = [&](const std::string& name) { return begins(name, operation.name); };
    const auto opener =
        std::ranges::find_if(api_functions_, begins_it, [](const ApiFunction* one) { return function_of(*one).name; });
    if (opener == api_functions_.end() || objects_of(contract_, operation).taken.empty() ||
        std::ranges::any_of(calls_, begins_it, [](const Call& call) { return call.operation.name; }))
      return;
    Form& frame = contract_.forms[operation.arguments];
    frame.facts.push_back({Claim::Trusted, {member_of(frame, 0)}, Source::Name, function_of(**opener).name});
  }

  Operation completed(const Call& call) const {
    Operation operation = call.operation;
    if (operation.accesses_fields()) return operation;
    std::set<ClassId> destroyed;
    for (ClassId id = 0; id < contract_.classes.size(); ++id) {
      const std::string name = contract_.classes[id].name.substr(0, contract_.classes[id].name.find('<'));
      if (call.subjects->before.destroyed.contains(name) || call.subjects->after.destroyed.contains(name))
        destroyed.insert(id);
    }
    for (ClassId id = 0; id < contract_.classes.size() && !operation.only_looks; ++id) {
      if (is_related(id, destroyed)) operation.destroys.push_back(id);
    }
    return operation;
  }

  const Both<Subject>& subjects_;
  const Rules& rules_;
  std::vector<const ApiFunction*> api_functions_;
  OpaqueStructs promotions_;
  std::map<std::string, std::set<std::string>> families_;  // the leading words of each struct's initialisers
  Contract contract_;
  std::vector<Call> calls_;  // the judged function's comes first
};

}  // namespace

Contract assemble_api(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions, const Rules& rules,
                      StructConstruction structs) {
  return Assembler(subjects, api_functions, rules).assemble(structs);
}

}  // namespace equiv::contract
