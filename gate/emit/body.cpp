#include "gate/emit/body.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "core/model/expression.h"
#include "gate/emit/checks.h"
#include "gate/emit/inputs.h"
#include "harness/values/sequence.h"

namespace equiv::gate::emit {
namespace {

using ObjectPassing = domain::ObjectPassing;
using State = Value::State;

Operation operation_of(const Function& function, const TestWriter& draft) {
  const Contract& contract = draft.domains.contract();
  const bool constructs = function.role == Function::Role::Constructor;
  return {.kind = constructs ? Operation::Kind::Construct
                             : (function.has_receiver() ? Operation::Kind::Method : Operation::Kind::Call),
          .name = constructs ? draft.type_of(contract.result) : function.callee,
          .arguments = contract.arguments,
          .result = contract.result};
}

class BodyWriter {
 public:
  BodyWriter(TestWriter& draft, const Both<Trace>& traces)
      : draft_(draft),
        contract_(draft.domains.contract()),
        traces_(traces),
        outcomes_{traces.before.back(), traces.after.back()} {}

  void set_surroundings(const Value& input) {
    for (std::size_t i = 0; i < contract_.stubs.size(); ++i) {
      const Contract::Stub& stub = contract_.stubs[i];
      draft_.callees.push_back({stub.name, stub.form, stub.name, input.items[kStubs].items[i], /*is_stub=*/true});
    }
    for (std::size_t i = 0; i < contract_.globals.size(); ++i) {
      const Contract::Global& global = contract_.globals[i];
      const Value& value = input.items[kGlobals].items[i];
      if (value.state == State::Absent) continue;
      const std::string text = initialiser_of(draft_, global.form, value, global.name);
      if (global.name == "std::cin") {
        draft_.add(fmt::format("std::cin.rdbuf({}.rdbuf());", text));
      } else if (text.starts_with('{')) {
        const std::string copy = draft_.declare(draft_.type_of(global.form), global.name, text);
        draft_.add(fmt::format("memcpy(&{0}, &{1}, sizeof {1});", global.name, copy));
      } else {
        draft_.add(fmt::format("{} = {};", global.name, text));
      }
    }
  }

  void write_sequence(const std::vector<Value>& steps) {
    const auto destructs = [&](const Value& step) {
      return contract_.operations[step.bits].kind == Operation::Kind::Destruct;
    };
    destroys_by_hand_ = std::ranges::any_of(steps, destructs);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Operation& operation = contract_.operations[steps[i].bits];
      label_ = harness::label_of(steps[i]);
      if (traces_.before[i].ending == Ending::Skipped) continue;
      if (i + 1 == steps.size()) return write_last(operation, harness::arguments_of(steps[i]));
      const std::string call = call_of(operation, harness::arguments_of(steps[i]));
      if (traces_.before[i].ending == Ending::Threw) {
        draft_.add(fmt::format("ASSERT_ANY_THROW(({}));", call));
      } else if (objects_of(contract_, operation).made && !objects_.contains(label_)) {
        keep_object(operation, call);
      } else if (operation.kind != Operation::Kind::Get) {
        draft_.add(call + ';');
      }
    }
  }

  void write_last(const Operation& operation, const Value& arguments) {
    const auto& [before, after] = outcomes_;
    // The blocks of earlier calls may have the same names.
    const std::size_t earlier = draft_.blocks.size();
    const std::string call = call_of(operation, arguments);
    std::ranges::rotate(draft_.blocks, draft_.blocks.begin() + earlier);
    begin_watching();
    if (before.ending == Ending::Returned) expect_return(operation, call);
    if (before.ending == Ending::Threw) expect_throw(call);
    if (!before.resumes_caller()) expect_death(call);
    for (const std::string& check : output_checks_) draft_.check(check);
    if (before.resumes_caller() && after.resumes_caller()) check_memory(draft_, outcomes_);
  }

  void check_variable() { check_memory(draft_, outcomes_); }

 private:
  std::string object_for(const Form& form, const Value& object) {
    const Class& type = contract_.classes[form.as<domain::Object>().class_id];
    if (object.state == State::Absent) return draft_.null();
    if (form.is_made_by_call()) {
      const bool is_blank = form.is_passed(ObjectPassing::Blank);
      const std::string name =
          draft_.declare(is_blank ? type.spelling.substr(0, type.spelling.size() - 2) : type.spelling, next_name(),
                         draft_.is_c() ? "{0}" : "{}");
      objects_[label_] = is_blank ? '&' + name : name;
      return form.name.ends_with('&') ? name : '&' + name;
    }
    if (!objects_.contains(object.bits)) refuse("an object that lies inside another result");
    const std::string& pointer = objects_.at(object.bits);
    const bool wants_pointer = !form.is_by_value().before && !form.name.ends_with('&') &&
                               (draft_.is_c() || form.name.ends_with('*') || form.name == type.spelling);
    if (wants_pointer) return pointer;
    return form.is_passed(ObjectPassing::Spent) && !draft_.is_c() ? "std::move(" + target_of(pointer) + ')'
                                                                  : target_of(pointer);
  }

  std::vector<std::string> arguments_of(const Form& frame, const Value& arguments) {
    std::vector<std::string> texts = initialisers_of_members(draft_, frame, arguments);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const domain::Member& member = frame.members()[i];
      const Value& item = arguments.items[arguments.items[i].state == State::Alias ? member.partner : i];
      if (draft_[member.form].is<domain::Object>() && member.role != domain::Member::Role::Added) {
        texts[i] = object_for(draft_[member.form], item);
      } else if (texts[i].starts_with('{') && draft_.is_c()) {
        texts[i] = draft_.declare(draft_.type_of(member.form), member.name, texts[i]);
      }
    }
    std::erase(texts, "");
    return texts;
  }

  std::string call_of(const Operation& operation, const Value& arguments) {
    const Form& frame = draft_[operation.arguments];
    if (operation.kind == Operation::Kind::Set) return assignments_of(frame, arguments);
    const std::vector<std::string> texts = arguments_of(frame, arguments);
    if (!frame.rules.expression.empty()) {
      std::map<std::string, std::string> variables;
      for (std::size_t i = 0; i < texts.size(); ++i) variables[frame.members()[i].name] = texts[i];
      return with_variables(frame.rules.expression, variables);
    }
    if (operation.kind == Operation::Kind::Get) return receiver_of(arguments);
    if (operation.kind == Operation::Kind::Destruct) return member_of(receiver_of(arguments), operation.name + "()");
    const bool is_method = operation.kind == Operation::Kind::Method;
    const std::string call =
        fmt::format("{}({})", operation.name, fmt::join(texts.begin() + (is_method ? 1 : 0), texts.end(), ", "));
    return is_method ? member_of(texts.front(), call) : call;
  }

  std::string receiver_of(const Value& arguments) const {
    if (!objects_.contains(arguments.items.front().bits)) refuse("an object that lies inside another result");
    return target_of(objects_.at(arguments.items.front().bits));
  }

  std::string assignments_of(const Form& frame, const Value& arguments) {
    const Form& fields = draft_[frame.members().back().form];
    std::vector<std::string> texts = initialisers_of_members(draft_, fields, arguments.items.back());
    for (std::size_t i = 0; i < texts.size(); ++i)
      texts[i] = fmt::format("{} = {}", member_of(receiver_of(arguments), fields.members()[i].name), texts[i]);
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  std::string next_name() const { return harness::variable_for(objects_.size() + 1); }
  std::string inferred_type() const { return draft_.is_c() ? "__auto_type" : "auto &&"; }

  void keep_object(const Operation& operation, const std::string& call) {
    const Form& result = draft_[operation.result];
    const bool is_value = result.is<domain::Object>() && result.is_by_value().before;
    // One whose destructor is called by hand must not be destroyed again.
    const std::string name =
        draft_.declare(inferred_type(), next_name(), is_value && destroys_by_hand_ ? "*new auto(" + call + ')' : call);
    if (result.is<domain::Object>()) objects_[label_] = is_value || result.name.ends_with('&') ? '&' + name : name;
    if (holds_at_most_one(result.family())) objects_[label_] = "&*" + name;
  }

  void begin_watching() {
    const auto& [before, after] = outcomes_;
    const auto capture = [&](const std::string& stream, const std::string& was, const std::string& is) {
      if (!before.is_clean() || !after.is_clean() || was == is) return;
      draft_.helpers.insert({TestHelper::File, TestHelper::Capture});
      const std::string name = draft_.declare("struct capture", stream + "_capture", "begin_capture(" + stream + ')');
      releases_.push_back("end_capture(" + name + ");");
      output_checks_.push_back(fmt::format("holds({}.file, {}, {})", name, string_literal(was), was.size()));
    };
    if (before.resumes_caller() && after.ending == Ending::Exited) {
      draft_.helpers.insert(TestHelper::ExitGuard);
      draft_.add("forbid_exit();");
      releases_.emplace_back("may_exit = 1;");
    }
    capture("stdout", before.standard_output, after.standard_output);
    capture("stderr", before.standard_error, after.standard_error);
    if (watches_errno()) draft_.add("errno = 0;");
  }

  bool watches_errno() const {
    return outcomes_.before.resumes_caller() && outcomes_.after.resumes_caller() &&
           outcomes_.before.error_number != outcomes_.after.error_number;
  }

  void end_watching() {
    const std::string error = watches_errno() ? draft_.declare("const int", "error", "errno") : "";
    for (const std::string& release : releases_) draft_.add(release);
    const int number = outcomes_.before.error_number;
    const char* name = number != 0 ? strerrorname_np(number) : nullptr;
    if (watches_errno()) draft_.check_equal(error, name != nullptr ? name : std::to_string(number));
  }

  void expect_return(const Operation& operation, const std::string& call) {
    const auto& [before, after] = outcomes_;
    std::string result = call;
    if (draft_[operation.result].is<domain::Hidden>()) {
      draft_.add(call + ';');
    } else if (operation.kind != Operation::Kind::Get) {
      result = draft_.declare(inferred_type(), "result", call);
    }
    end_watching();
    check_value(draft_, result, operation.result, before.result,
                after.ending == Ending::Returned ? &after.result : nullptr);
  }

  void expect_throw(const std::string& call) {
    const auto& [before, after] = outcomes_;
    const auto& [type, text, number] = before.exception;
    const std::string thrown = draft_.fresh("thrown");
    draft_.open("try {");
    draft_.add(call + ';');
    for (const std::string& release : releases_) draft_.add(release);
    draft_.add(R"(FAIL() << "the old version throws";)");
    draft_.close(fmt::format("}} catch ({} const &{}) {{", type, thrown));
    end_watching();
    draft_.check(fmt::format("typeid({}) == typeid({})", thrown, type));
    if (text) {
      const bool is_text = type == "std::string" || type == "char const*";
      draft_.check_equal(fmt::format("std::string({}{})", thrown, is_text ? "" : ".what()"), string_literal(*text));
    } else if (number) {
      draft_.check_equal(thrown, *number);
    }
    if (before.result.state == State::Present && !before.result.items.empty()) {
      const bool is_alike = after.ending == Ending::Threw && after.result.bits == before.result.bits;
      check_value(draft_, thrown, before.result.bits, before.result.items.front(),
                  is_alike ? after.result.items.data() : nullptr);
    }
    draft_.close();
  }

  void expect_death(const std::string& call) {
    const Outcome& before = outcomes_.before;
    draft_.helpers.insert(TestHelper::Child);
    draft_.add("fflush(NULL);");
    const std::string child = draft_.declare("const pid_t", "child", "fork()");
    draft_.open(fmt::format("if ({} == 0) {{", child));
    draft_.add(draft_.is_c() ? call + ';' : fmt::format("try {{ {}; }} catch (...) {{}}", call));
    draft_.add(before.ending == Ending::Exited && before.exit_status == 0 ? "_exit(1);" : "_exit(0);");
    draft_.close();
    const std::string status = draft_.declare("const int", "status", "status_of(" + child + ')');
    end_watching();
    if (before.ending == Ending::Exited) {
      draft_.check(fmt::format("WIFEXITED({0}) && WEXITSTATUS({0}) == {1}", status, before.exit_status));
    } else {
      draft_.check(before.ending == Ending::Aborted ? "WIFSIGNALED(" + status + ')' : status + " != 0");
    }
  }

  TestWriter& draft_;
  const Contract& contract_;
  const Both<Trace>& traces_;
  const Both<Outcome> outcomes_;
  std::map<std::uint64_t, std::string> objects_;  // a pointer to each, by its label
  std::uint64_t label_ = 0;                       // of the step that is being written
  bool destroys_by_hand_ = false;
  std::vector<std::string> releases_;  // what has to follow the last call at once
  std::vector<std::string> output_checks_;
};

}  // namespace

std::vector<std::string> write_body(TestWriter& draft, const Function& judged, const Value& input,
                                    const Both<Trace>& traces) {
  BodyWriter writer(draft, traces);
  writer.set_surroundings(input);
  if (judged.kind == Function::Kind::Variable) {
    writer.check_variable();
  } else if (draft.domains.contract().is_sequence()) {
    writer.write_sequence(input.items[kArguments].items);
  } else {
    writer.write_last(operation_of(judged, draft), input.items[kArguments]);
  }
  if (draft.callees.empty()) return {};
  std::vector<Value> calls;
  for (const Outcome& outcome : traces.before)
    calls.insert(calls.end(), outcome.calls.items.begin(), outcome.calls.items.end());
  draft.helpers.insert(TestHelper::Calls);
  if (traces.before.back().resumes_caller()) draft.check_equal("calls", std::to_string(calls.size()));
  return define_callees(draft, calls);
}

}  // namespace equiv::gate::emit
