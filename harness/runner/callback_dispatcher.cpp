#include "harness/runner/callback_dispatcher.h"

#include <algorithm>
#include <cstring>

#include "harness/runner/guard.h"
#include "harness/runner/heap.h"
#include "harness/runner/sanitizers.h"
#include "harness/values/comparator.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kMostCalls = 4096;
constexpr std::int64_t kFuelForCall = 64;

CallbackDispatcher* current = nullptr;

// Which answer a pure function gives depends on its arguments alone. The contract of a replay may number forms anew.
std::size_t choice_for(const Value& call, std::size_t answers) {
  std::string encoded;
  for (const Value& argument : call.items) encode(argument, encoded);
  return std::hash<std::string>()(encoded) % std::max<std::size_t>(answers, 1);
}

// Returns false if the call is no request that the heap can serve, and so has to be recorded like any other.
bool serve(domain::CallbackPurpose service, const CallbackDomain::Request& request, std::byte* result) {
  Heap& heap = Heap::instance();
  const bool takes_block = service == domain::CallbackPurpose::Frees || service == domain::CallbackPurpose::Resizes;
  void* old = takes_block ? request.block : nullptr;
  if (old != nullptr && !heap.owns(old)) {
    if (service == domain::CallbackPurpose::Frees) return false;
    guard::escape({Ending::Invalid, "it resizes memory that equiv's allocator did not give it"});
  }
  if (service != domain::CallbackPurpose::Frees) {
    std::byte* fresh = service == domain::CallbackPurpose::AllocatesZeroed ? heap.allocate_zeroed(request.size)
                                                                           : heap.allocate(request.size);
    if (old != nullptr) std::memcpy(fresh, old, std::min(request.size, heap.readable(old)));
    store_pointer(fresh, result);
    mark_initialised(result, sizeof fresh);
  }
  if (old != nullptr) heap.release(old);
  return true;
}

}  // namespace

CallbackDispatcher::CallbackDispatcher(const Domains& domains, Memory& memory) : domains_(domains), memory_(memory) {
  current = this;
}

void CallbackDispatcher::begin_input(const Module& module, const Value& input) {
  module_ = &module;
  lines_.clear();
  stride_ = 1;
  const std::vector<Contract::Stub>& stubs = domains_.contract().stubs;
  for (std::size_t i = 0; i < stubs.size(); ++i) bind(stubs[i].form, input.items[kStubs].items[i], stubs[i].name);
}

void CallbackDispatcher::record_in(Value& calls) {
  calls.items.clear();
  calls_ = &calls;
  memory_.is_in_pure_call = false;
}

void CallbackDispatcher::note_arguments(const Form& frame, const Value& arguments) {
  const auto fact = std::ranges::find(frame.facts, InputFact::Claim::Strides, &InputFact::claim);
  if (fact == frame.facts.end()) return;
  const InputFact::Operand& size = fact->operands.front();
  stride_ = size.kind == InputFact::Operand::Kind::Member ? arguments.items[size.member].bits
                                                          : static_cast<std::uint64_t>(size.number);
}

void* CallbackDispatcher::bind(FormId form, const Value& answers, std::string_view name) {
  const bool is_closure = domains_.contract()[form].is_closure();
  const std::vector<void*>& trampolines = module_->glue(form).trampolines;
  const auto free = std::ranges::find_if(
      trampolines, [&](const void* one) { return std::ranges::count(lines_, one, &Line::key) == 0; });
  if (!is_closure && free == trampolines.end()) return nullptr;
  Line& line = lines_.emplace_back(Line{.form = form, .name = name, .answers = answers});
  void* key = is_closure ? &line : *free;
  line.key = key;
  return key;
}

void CallbackDispatcher::receive(const void* key, void* const* arguments, std::byte* result) {
  // A static initialiser may call a stub before there is any input; its result stays zero.
  const auto line = std::ranges::find(lines_, key, &Line::key);
  if (line == lines_.end() || calls_ == nullptr) return;
  const guard::Scope outside(guard::Code::Runners);
  guard::burn(kFuelForCall);
  const CallbackDomain& callback = domains_.callback(line->form);
  const Form& form = domains_.contract()[line->form];
  const auto& kind = form.as<domain::Callback>();
  if (kind.is_comparator()) {
    memory_.is_in_callback = memory_.is_in_pure_call = true;
    memory_.records_followed = 0;
    const std::int64_t answer = answer_of_comparator(kind, line->answers.bits, arguments, stride_, domains_, memory_);
    memory_.is_in_callback = memory_.is_in_pure_call = false;
    const std::uint64_t size =
        domains_.contract()[domains_.contract()[form.element()].members().front().form].size.after;
    store_bits(answer, result, size);
    return mark_initialised(result, size);
  }
  if (kind.service != domain::CallbackPurpose::None &&
      serve(kind.service, callback.request_in(arguments, memory_.side), result))
    return;
  if (calls_->items.size() == kMostCalls) guard::escape({Ending::Exhausted, "calls back without end"});
  const int error_number = errno;
  const bool is_pure = form.rules.is_pure;
  memory_.is_in_callback = true;
  memory_.is_in_pure_call = is_pure;
  memory_.records_followed = 0;
  Value& call = calls_->items.emplace_back(Value{.bits = line->form, .bytes = std::string(line->name)});
  callback.record(arguments, memory_, call);
  memory_.is_in_callback = memory_.is_in_pure_call = false;
  const std::size_t turn = is_pure ? choice_for(call, line->answers.items.size()) : line->turn++;
  if (is_pure) calls_->items.pop_back();

  if (kind.never_returns) guard::escape({Ending::Aborted});
  memory_.member_name = line->name;
  callback.answer(line->answers, turn, arguments, result, memory_);
  errno = error_number;
}

}  // namespace equiv::harness

extern "C" {

void __equiv_called(const void* callback, void* const* arguments, void* result) {
  if (equiv::harness::current != nullptr)
    equiv::harness::current->receive(callback, arguments, static_cast<std::byte*>(result));
}

void __equiv_missing() {
  equiv::harness::guard::escape({equiv::Ending::Invalid, "it needs a function that no source file defines"});
}

}  // extern "C"
