#include "core/contract/conventions.h"

#include <algorithm>

#include "core/model/layout.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

// The functions of one entry give the same values in a run, and those of different entries need not.
constexpr std::string_view kRandomSources[] = {"rand random",
                                               "drand48",
                                               "lrand48",
                                               "mrand48",
                                               "arc4random",
                                               "arc4random_uniform",
                                               "rand_r",
                                               "arc4random_buf getrandom getentropy",
                                               "_ZNSt13random_device9_M_getvalEv"};
constexpr std::string_view kClocks[] = {"time gettimeofday clock_gettime timespec_get ftime _ZNSt6chrono3_V2*", "clock",
                                        "times", "getrusage"};

std::set<std::string_view> sources_in(const Subject& subject, std::span<const std::string_view> sources) {
  std::set<std::string_view> used;
  for (const std::string_view source : sources) {
    if (std::ranges::any_of(subject.system_symbols, [&](const std::string& name) { return is_listed(name, source); }))
      used.insert(source);
  }
  return used;
}

class Conventions {
 public:
  Conventions(const Both<Subject>& subjects, FormId frame, Contract& contract)
      : subjects_(subjects),
        function_(subjects.before.function),
        name_(function_.name.substr(function_.name.rfind(':') + 1)),
        frame_(contract.forms[frame]),
        contract_(contract) {}

  void add_all() && {
    for (std::size_t i = 0; i < parameter_count(); ++i) add_those_of_parameter(i);
    for (std::size_t i = 0; i < parameter_count(); ++i) add_placement(i);
    add_trust();
    add_stride();
    for (const domain::Member& member : frame_.members()) {
      for (const FormId part : contract_.parts_of(member.form)) {
        if (contract_[part].is_comparator() &&
            contract_[part].as<domain::Callback>().service != domain::CallbackPurpose::Equates)
          add_order(member.name, contract_.forms[part]);
      }
    }
    add_swap_of(kRandomSources);
    add_swap_of(kClocks);
  }

 private:
  const Form& form_of(std::size_t position) const { return contract_[frame_.members()[position].form]; }
  std::size_t parameter_count() const { return std::min(function_.parameters.size(), frame_.members().size()); }
  bool claims(Claim claim) const { return std::ranges::count(frame_.facts, claim, &InputFact::claim) > 0; }

  void add(Claim claim, std::vector<Operand> operands, const std::string& name) {
    frame_.facts.push_back({claim, std::move(operands), Source::Name, name});
  }

  bool has_comparator() const {
    return std::ranges::any_of(frame_.members(),
                               [&](const domain::Member& one) { return contract_[one.form].is_comparator(); });
  }

  bool is_stable() const {
    const auto calls_it_stable = [](const Comment& comment) {
      return has_word(comment.text, "stable") && !has_word(comment.text, "not");
    };
    return has_word(name_, "stable") || std::ranges::any_of(function_.comments, calls_it_stable);
  }

  bool holds_pointers(std::size_t position) const {
    const Form& form = form_of(position);
    const Form& run = form.points_to(PointerExtent::One) ? contract_[form.element()] : form;
    return run.run() && run.run()->varies_in_length() && contract_[run.element()].is<domain::Pointer>();
  }

  // A buffer or a container that is only read.
  bool is_data(std::size_t position) const {
    const Form& form = form_of(position);
    if (!form.is<domain::Pointer>()) return form.is_standard();
    if (form.is_writable() && function_.parameters[position].use.has(Use::Written)) return false;
    return form.points_to(PointerExtent::One) ? contract_[form.element()].is_standard()
                                              : !form.points_to(PointerExtent::Handle);
  }

  void add_those_of_parameter(std::size_t position) {
    const Parameter& parameter = function_.parameters[position];
    const Operand member = member_of(frame_, position);
    const std::vector<std::string> words = words_of(parameter.name);
    if (!words.empty() && words.front() == "sorted" && subjects_.before.type(parameter.shape)->points_to_const() &&
        !claims(Claim::Descending))
      add(Claim::Ascending, {member}, parameter.name);

    // Untyped memory that the function takes for its own state, and that the old version never expects to be absent.
    if (form_of(position).is_nullable() && has_word(parameter.name, "state workspace") &&
        parameter.use.has(Use::Recast) && !parameter.use.has(Use::NullTested) &&
        is_byte_pointer(subjects_.before.type(parameter.shape)))
      add(Claim::NotNull, {member}, parameter.name);

    const bool searches = has_word(name_, "bsearch binsearch bisect* binary bound search") && !has_word(name_, "sort");
    if (searches && has_comparator() && is_data(position) && !has_word(parameter.name, "key needle target")) {
      // Which of several equal elements it finds is not said. In bytes, there is no telling where each begins.
      if (!claims(Claim::Descending)) add(Claim::Ascending, {member}, name_);
      add(form_of(position).points_to(PointerExtent::Guessed) ? Claim::Unread : Claim::Total, {member}, name_);
    }

    // Where a sort leaves two pointers that its comparator calls equal is not said either.
    const auto is_sort = [](const std::string& word) { return word.ends_with("sort"); };
    if (std::ranges::any_of(words_of(name_), is_sort) && has_comparator() && !is_stable() && holds_pointers(position))
      add(Claim::Total, {member}, name_);

    const auto prints = [](const std::string& symbol) { return symbol.find("printf") != std::string::npos; };
    if (has_word(parameter.name, "fmt format") &&
        or_default(form_of(position).get_if<domain::Pointer>()).is_terminated && !function_.is_variadic &&
        !subjects_.before.literals.integers.contains('%') &&
        std::ranges::any_of(subjects_.before.system_symbols, prints))
      add(Claim::Unread, {member}, parameter.name);

    // The fields of a struct are not varied one by one.
    for (const FormId part : contract_.parts_of(frame_.members()[position].form)) {
      for (const InputFact& fact : contract_[part].facts) {
        if (fact.claim == Claim::Unread) frame_.facts.push_back({Claim::Unread, {member}, fact.source, fact.quote});
      }
    }
  }

  // In `struct stream *init_stream(void *buffer, size_t size)`, the bytes become the object's private state, and
  // callers take their number from the version that they link to.
  void add_placement(std::size_t position) {
    const Type result = subjects_.before.type(function_.result);
    const Type memory = subjects_.before.type(function_.parameters[position].shape);
    if (!result->is<layout::Pointer>() ||
        std::ranges::count(contract_.classes, result.element()->name, &Class::name) == 0 || !is_byte_pointer(memory) ||
        memory->points_to_const() || !form_of(position).is<domain::Pointer>())
      return;
    // Text that is parsed in place is the caller's.
    if (!memory.element()->is<layout::Void>() && !function_.parameters[position].use.has(Use::Recast)) return;
    auto& bytes = contract_.forms[frame_.members()[position].form].as<domain::Pointer>();
    if (bytes.extent == PointerExtent::Handle || !function_.parameters[position].use.has(Use::Written)) return;
    bytes.is_spent = true;
    add(Claim::Unread, {member_of(frame_, position)}, name_);
  }

  // What a function makes of malformed bytes is no more its behaviour than what it does with a bad index.
  void add_trust() {
    if (has_word(name_, "unsafe unchecked nocheck trusted")) add(Claim::Trusted, {}, name_);
    for (InputFact& fact : frame_.facts) {
      if (fact.claim != Claim::Trusted || !has_word(fact.quote, "unsafe trust* malformed corrupt* valid* invalid"))
        continue;
      for (std::size_t i = 0; i < parameter_count(); ++i) {
        if (is_data(i) && form_of(i).run() && contract_[form_of(i).element()].size.before == 1)
          fact.operands.push_back(member_of(frame_, i));
      }
    }
  }

  // The last size of (base, count, size, compare), one that a container is made with, or that of the array's type.
  void add_stride() {
    std::optional<Operand> stride;
    for (std::size_t i = 0; i < frame_.members().size(); ++i) {
      const domain::Member& member = frame_.members()[i];
      const Form& form = form_of(i);
      if (form.is<domain::Integer>() && member.role == Role::Free &&
          has_word(member.name, "size sz width stride es esize elsize elemsize") &&
          (has_comparator() || has_word(member.name, "el* item* member*"))) {
        stride = member_of(frame_, i);
      } else if (!stride && has_comparator() && form.points_to(PointerExtent::Sized)) {
        stride = Operand{.number = static_cast<double>(contract_[form.element()].size.before)};
      }
    }
    if (stride) add(Claim::Strides, {*stride}, name_);
    if (!has_comparator() || (stride && stride->kind == Operand::Kind::Member)) return;
    // Nothing tells how many of the bytes behind a `void *` make one element, so no comparator of equiv's is their
    // order.
    for (std::size_t i = 0; i < parameter_count(); ++i) {
      const Type type = subjects_.before.type(function_.parameters[i].shape);
      const bool is_run = form_of(i).run() && form_of(i).run()->varies_in_length();
      if (is_run && type->is<layout::Pointer>() && type.element()->is<layout::Void>() &&
          (!stride || stride->number <= 1))
        add(Claim::Unread, {member_of(frame_, i)}, name_);
    }
  }

  void add_order(const std::string& name, Form& comparator) const {
    if (is_stable()) std::erase_if(comparator.facts, [](const InputFact& fact) { return fact.claim == Claim::Total; });
    for (const InputFact& fact : frame_.facts) {
      if (fact.claim != Claim::Ascending && fact.claim != Claim::Descending) continue;
      comparator.facts.push_back(fact);
      comparator.facts.back().operands = {
          {.kind = Operand::Kind::Result, .name = "by " + name + ", " + fact.operands[0].name}};
    }
  }

  void add_swap_of(std::span<const std::string_view> sources) {
    const auto used = for_both([&](Side side) { return sources_in(subjects_[side], sources); });
    if (!used.before.empty() && !used.after.empty() && !used.same())
      frame_.facts.push_back({.claim = Claim::Arbitrary, .source = Source::Standard});
  }

  const Both<Subject>& subjects_;
  const Function& function_;
  const std::string name_;
  Form& frame_;
  Contract& contract_;
};

}  // namespace

void add_conventions(const Both<Subject>& subjects, FormId frame, Contract& contract) {
  Conventions(subjects, frame, contract).add_all();
}

Operand member_of(const Form& form, std::size_t position) {
  return {.kind = Operand::Kind::Member,
          .member = static_cast<std::uint32_t>(position),
          .name = form.members()[position].name};
}

}  // namespace equiv::contract
