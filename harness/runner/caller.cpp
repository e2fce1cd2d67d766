#include "harness/runner/caller.h"

#include <algorithm>
#include <cstring>
#include <iostream>
#include <utility>

#include "harness/protocol/hooks.h"
#include "harness/runner/arena.h"
#include "harness/runner/comparisons.h"
#include "harness/runner/favoured_inputs.h"
#include "harness/runner/heap.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness {
namespace {

// For the driver's own work before a call and after it.
constexpr std::int64_t kFuelForValues = 16 << 20;
constexpr std::int64_t kFuelForRequirement = 1 << 20;

std::vector<std::max_align_t> room_for(std::uint64_t size) {
  return std::vector<std::max_align_t>(size / sizeof(std::max_align_t) + 1);
}

std::byte* bytes_of(std::vector<std::max_align_t>& room) { return reinterpret_cast<std::byte*>(room.data()); }

// Decides what the call will find in a local variable that it does not set.
template <std::size_t kDepth>
[[gnu::noinline]] void fill_stack(std::uint8_t fill) {
  std::array<std::uint8_t, kDepth> below;
  below.fill(fill);
  asm volatile("" : : "r"(below.data()) : "memory");
}

void reset_standard_streams() {
  for (std::ostream* stream : {&std::cout, &std::cerr, &std::clog}) {
    stream->clear();
    stream->flags(std::ios::skipws | std::ios::dec | (stream->flags() & std::ios::unitbuf));
    stream->precision(6);
    stream->width(0);
    stream->fill(' ');
  }
}

bool has_compared_blocks(const Form& form) {
  if (form.rules.is_ignored) return false;
  const auto* pointer = form.get_if<domain::Pointer>();
  return pointer != nullptr ? !pointer->is_spent && pointer->extent != PointerExtent::Handle
                            : form.family() == ContainerFamily::View;
}

// Whether a call with these arguments may print something that does not count.
bool has_unheard_output(const Form& frame) {
  const AppliedRules& rules = frame.rules;
  return !rules.requirements.empty() || rules.ignored_effects.contains(Effect::StandardOutput) ||
         rules.ignored_effects.contains(Effect::StandardError);
}

// The call tells nothing about the function.
void dismiss(Outcome& outcome, Ending ending, const char* why) {
  outcome.ending = ending;
  outcome.fault = Fault::None;
  outcome.detail = why;
}

void forget(const std::set<Effect>& effects, Outcome& outcome) {
  for (const Effect effect : effects) {
    if (effect == Effect::StandardOutput) outcome.standard_output.clear();
    if (effect == Effect::StandardError) outcome.standard_error.clear();
    if (effect == Effect::ErrorNumber) outcome.error_number = 0;
    if (effect == Effect::ExceptionText) outcome.exception.text.reset();
  }
}

}  // namespace

Caller::Caller(const Job& job)
    : job_(job), inputs_(job.contract), operations_(job.contract.operations), input_memory_(inputs_.parts()) {
  const Contract& contract = job.contract;
  if (operations_.empty()) operations_.push_back({.arguments = contract.arguments, .result = contract.result});
  std::uint64_t largest = 0;
  for (const Form& form : contract.forms) {
    contents_.push_back(has_compared_blocks(form) ? std::make_unique<Elements>(form, inputs_.parts()) : nullptr);
    has_guessed_sizes_ |=
        form.points_to(PointerExtent::Guessed) || std::ranges::any_of(form.members(), &domain::Member::may_be_negative);
  }
  for (const Operation& operation : operations_) {
    for (const FormId form : {operation.arguments, operation.result})
      largest = std::max({largest, contract[form].size.before, contract[form].size.after});
  }
  frame_ = plain_result_ = room_for(largest);
  Arena::instance();
  Heap::instance();
  for (const Side side : kSides) {
    if (!job.modules[side].empty()) modules_[side].emplace(job.modules[side], job.exports[side], contract);
  }
  Heap::instance().keep();
}

void Caller::take_over_files() {
  if (job_.may_print) {
    takes_output_each_call_ = !job_.runs_many_inputs() || std::ranges::any_of(job_.contract.forms, has_unheard_output);
    output_.emplace(stdout);
    errors_.emplace(stderr);
  }
  // A replay has a folder of its own.
  if (job_.runs_many_inputs() && job_.names_files) working_folder_.emplace();
}

std::int64_t Caller::run(Side side, const Value& input, std::span<const Value> further, std::int64_t fuel,
                         Trace& trace) {
  begin(side, input);
  if (working_folder_) working_folder_->enter();
  std::int64_t burnt = 0;
  if (!job_.contract.is_sequence()) {
    trace.resize(1);
    burnt = call(0, 0, input.items[kArguments], fuel, trace.front());
  } else {
    burnt = call_each(input.items[kArguments].items, further, fuel, trace);
  }
  if (working_folder_) working_folder_->leave();
  // It takes system calls, so the fuzzer does it just once, and leaves it to the replay to say which step printed.
  if (!takes_output_each_call_) take_output(trace.back());
  return burnt;
}

void Caller::take_output(Outcome& outcome) const {
  if (!output_) return;
  output_->take(outcome.standard_output);
  errors_->take(outcome.standard_error);
}

std::int64_t Caller::call_each(std::span<const Value> steps, std::span<const Value> further, std::int64_t fuel,
                               Trace& trace) {
  trace.resize(steps.size() + further.size());
  std::int64_t burnt = 0;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const Value& step = i < steps.size() ? steps[i] : further[i - steps.size()];
    if (output_) {
      trace[i].standard_output.clear();
      trace[i].standard_error.clear();
    }
    burnt += call(step.bits, label_of(step), arguments_of(step), fuel, trace[i]);
    if (!trace[i].resumes_caller() && trace[i].ending != Ending::Skipped) trace.resize(i + 1);
  }
  return burnt;
}

void Caller::begin(Side side, const Value& input) {
  const Module& module = *modules_[side];
  if (job_.runs_many_inputs()) {
    input_memory_.streams.close_all();
    if (job_.has_mutable_globals) module.restore();
    Heap::instance().restore();
    Arena::instance().clear();
    if (job_.may_print) reset_standard_streams();
  }
  rewind_random_numbers();
  watched_.clear();
  input_memory_.side = side;
  input_memory_.module = &module;
  input_memory_.ownership.begin_input(side, job_.has_mutable_globals ? &module : nullptr);
  input_memory_.dispatcher.begin_input(module, input);
  inputs_.store_globals(input, module.globals(), input_memory_);
  input_memory_.streams.connect_standard_input();
}

std::int64_t Caller::call(std::size_t index, std::uint8_t label, const Value& arguments, std::int64_t fuel,
                          Outcome& outcome) {
  const Operation& operation = operations_[index];
  const bool is_field_access = operation.accesses_fields();
  const guard::Entry entry = input_memory_.module->entry(index);
  const std::size_t first_block = input_memory_.first_block = Arena::instance().blocks().size();
  input_memory_.is_in_callback = false;
  input_memory_.subscripts.clear();
  input_memory_.ownership.begin_step(operation, label);
  input_memory_.dispatcher.record_in(outcome.calls);
  guard::run([&] { lay_out(operation, arguments); }, kFuelForValues, outcome);
  if (outcome.ending != Ending::Returned || input_memory_.ownership.is_refused() ||
      (entry == nullptr && !is_field_access)) {
    dismiss(outcome, outcome.ending == Ending::Returned ? Ending::Skipped : Ending::Invalid,
            "the input is too large, or cannot be made");
    return 0;
  }
  if (!meets_requirements(index, outcome)) return 0;

  if (!job_.runs_many_inputs()) fill_stack<256 << 10>(job_.replay.fill);
  if (job_.sampling) fill_stack<8 << 10>(job_.replay.fill);

  favoured_inputs::is_watching = index == 0 && job_.fuzz && job_.contract.is_sequence();
  if (label == watched_step_) watch_comparisons(label);
  const std::int64_t burnt = guard::run([&] { enter(is_field_access ? nullptr : entry); }, fuel, outcome);
  watch_comparisons(std::nullopt);
  favoured_inputs::is_watching = false;
  if (takes_output_each_call_) take_output(outcome);
  if (job_.may_open_files && outcome.error_number == EACCES)
    dismiss(outcome, Ending::Invalid, "the sandbox refused it a file");
  if (!job_.contract.compares_errno || index != 0) outcome.error_number = 0;
  forget(job_.contract[operation.arguments].rules.ignored_effects, outcome);
  if (!outcome.resumes_caller()) return burnt;

  static Outcome observation;
  guard::run([&] { observe(operation, first_block, outcome); }, kFuelForValues, observation);
  if (observation.ending == Ending::Returned) {
    if (job_.is_main && index == 0 && outcome.ending == Ending::Returned) {
      outcome.ending = Ending::Exited;
      outcome.exit_status = static_cast<int>(outcome.result.bits & 0xff);
    }
    return burnt;
  }
  if (observation.is_clean()) dismiss(observation, Ending::Invalid, "it throws or ends the process");
  outcome.ending = observation.ending;
  outcome.fault = observation.fault;
  outcome.detail = observation.detail;
  outcome.is_in_result = true;
  return burnt;
}

void Caller::enter(guard::Entry entry) {
  if (entry == nullptr) return;
  const guard::Scope inside(guard::Code::Modules);
  if (job_.contract.thrown.empty()) return entry(bytes_of(frame_), result_);
  // One that was never looked at is left undestroyed, since what it owned may be gone.
  std::construct_at(&thrown_);
  try {
    entry(bytes_of(frame_), result_);
  } catch (...) {
    thrown_ = std::current_exception();
    throw;
  }
}

void Caller::lay_out(const Operation& operation, const Value& arguments) {
  const Contract& contract = job_.contract;
  const Form& frame = contract[operation.arguments];
  const std::size_t first_block = input_memory_.first_block;
  input_memory_.dispatcher.note_arguments(frame, arguments);
  if (has_guessed_sizes_) input_memory_.longest_run = longest_run_in(arguments);
  if (contract.is_sequence()) std::memset(bytes_of(frame_), 0, frame.size[input_memory_.side]);
  result_ = bytes_of(plain_result_);
  if (operation.accesses_fields()) {
    result_ = input_memory_.take_object(contract[frame.members().front().form], arguments.items.front().bits);
    if (result_ != nullptr && operation.kind == Operation::Kind::Set)
      inputs_.parts()[frame.members().back().form].store(arguments.items.back(), result_, input_memory_);
    for (std::size_t i = first_block; i < Arena::instance().blocks().size(); ++i) watched_.push_back(i);
  } else {
    // An object has to outlive the call that returns it.
    const Form& result = contract[operation.result];
    if (contract.is_sequence() && !result.is_number() && !result.is<domain::Hidden, domain::Pointer>())
      result_ = Heap::instance().allocate(result.size[input_memory_.side]);
    inputs_.parts()[operation.arguments].store(arguments, bytes_of(frame_), input_memory_);
  }
  if (!checks_initialisation()) return;
  mark_initialised(frame_.data(), frame_.size() * sizeof(std::max_align_t));
  for (const Block& block : std::span(Arena::instance().blocks()).subspan(first_block))
    mark_initialised(block.address, block.size);
}

bool Caller::meets_requirements(std::size_t index, Outcome& outcome) {
  for (const guard::Entry check : input_memory_.module->requirements(index)) {
    std::byte holds{};
    const auto enter = [&] {
      const guard::Scope inside(guard::Code::Modules);
      check(bytes_of(frame_), &holds);
    };
    guard::run(enter, kFuelForRequirement, outcome);
    // What it prints or calls is not the function's doing.
    take_output(outcome);
    input_memory_.dispatcher.record_in(outcome.calls);
    if (outcome.ending == Ending::Returned && holds != std::byte{}) continue;
    dismiss(outcome, outcome.ending == Ending::Returned ? Ending::Skipped : Ending::Invalid,
            "it breaks a precondition");
    return false;
  }
  return true;
}

void Caller::observe(const Operation& operation, std::size_t first_block, Outcome& outcome) {
  const Contract& contract = job_.contract;
  input_memory_.holds_uninitialised = false;
  input_memory_.records_followed = 0;
  input_memory_.path.clear();
  const bool has_returned = outcome.ending == Ending::Returned;
  note_length_of_result(operation);
  if (has_returned) {
    inputs_.parts()[operation.result].load(result_, input_memory_, outcome.result);
  } else {
    observe_exception(operation, outcome);
  }
  observe_arguments(first_block, outcome.arguments);
  outcome.globals.items.resize(contract.globals.size());
  for (std::size_t i = 0; i < contract.globals.size(); ++i) {
    inputs_.parts()[contract.globals[i].form].load(input_memory_.module->globals()[i], input_memory_,
                                                   outcome.globals.items[i]);
  }
  if (!contract.classes.empty())
    input_memory_.ownership.end_step(has_returned, has_returned && looks_successful(operation, outcome));
  // Callers read a field only once something has set it.
  if (input_memory_.holds_uninitialised) {
    outcome.ending = operation.kind == Operation::Kind::Get ? Ending::Skipped : Ending::Faulted;
    outcome.fault = Fault::UninitialisedResult;
  }
}

void Caller::observe_exception(const Operation& operation, Outcome& outcome) {
  const Contract& contract = job_.contract;
  outcome.result = {.state = State::Unseen};
  const std::exception_ptr exception = std::exchange(thrown_, nullptr);
  const std::string_view type = outcome.exception.type;
  const auto form =
      std::ranges::find(contract.thrown, type, [&](FormId id) -> std::string_view { return contract[id].name; });
  if (!exception || outcome.exception.number || form == contract.thrown.end() ||
      contract[operation.arguments].rules.ignored_effects.contains(Effect::ExceptionText))
    return;
  outcome.result = {.bits = *form, .items = {Value()}};
  // In the Itanium ABI, an exception_ptr holds nothing but the object's address.
  const auto* object = reinterpret_cast<const std::byte*>(load_bits(&exception, sizeof exception));
  inputs_.parts()[*form].load(object, input_memory_, outcome.result.items.front());
}

void Caller::note_length_of_result(const Operation& operation) {
  const Contract& contract = job_.contract;
  const domain::Pointer& result = or_default(contract[operation.result].get_if<domain::Pointer>());
  input_memory_.stated_length.reset();
  if (result.count == 0 || (result.extent != PointerExtent::Sized && result.extent != PointerExtent::String)) return;
  const domain::Member& length = contract[operation.arguments].members()[result.count - 1];
  const Form& form = contract[length.form];
  const std::byte* place = bytes_of(frame_) + length.bit_offset[input_memory_.side] / 8;
  input_memory_.is_length_exact = !form.is<domain::Pointer>();
  if (!input_memory_.is_length_exact) place = load_pointer(place);
  if (place != nullptr)
    input_memory_.stated_length =
        load_bits(place, (input_memory_.is_length_exact ? form : contract[form.element()]).size[input_memory_.side]);
}

// Each block carries its name and its form, so that an outcome can be printed without its input.
void Caller::observe_arguments(std::size_t first_block, Value& observed) {
  std::size_t count = 0;
  const auto next = [&](FormId form, std::string_view name) -> Value& {
    Value& labelled = count < observed.items.size() ? observed.items[count] : observed.items.emplace_back();
    ++count;
    labelled.bits = form;
    if (!job_.runs_many_inputs()) labelled.bytes = name;
    labelled.items.resize(1);
    return labelled.items.front();
  };
  const std::vector<Block>& blocks = Arena::instance().blocks();
  for (std::size_t i = watched_.empty() ? first_block : 0; i < blocks.size(); ++i) {
    const Block& block = blocks[i];
    if (contents_[block.pointer] && (i >= first_block || std::ranges::count(watched_, i) > 0))
      contents_[block.pointer]->load(block.address, block.count, input_memory_, next(block.pointer, block.name));
  }
  for (const Streams::Stream& stream : input_memory_.streams.all())
    Streams::observe(stream, next(stream.form, stream.name));
  observed.items.resize(count);
}

// Libraries disagree on what zero and positive numbers mean, but not on these.
bool Caller::looks_successful(const Operation& operation, const Outcome& outcome) const {
  const Form& result = job_.contract[operation.result];
  if (result.is<domain::Bool>()) return outcome.result.bits != 0;
  if (result.is<domain::Pointer>()) return outcome.result.state != State::Absent;
  const bool is_number = result.is<domain::Integer, domain::Enum>();
  return !is_number || !result.is_signed() || sign_extend(outcome.result.bits, result.size.after * 8) >= 0;
}

}  // namespace equiv::harness
