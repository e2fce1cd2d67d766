#include "harness/runner/switchboard.h"

#include <algorithm>

#include "harness/runner/guard.h"

namespace equiv::harness {
namespace {

constexpr std::size_t kMostCalls = 4096;
constexpr std::int64_t kFuelForCall = 64;

Switchboard* current = nullptr;

}  // namespace

Switchboard::Switchboard(const Domains& domains, Memory& memory) : domains_(domains), memory_(memory) {
  current = this;
}

void Switchboard::begin_input(const Module& module, const Value& input) {
  module_ = &module;
  lines_.clear();
  const std::vector<Contract::Stub>& stubs = domains_.contract().stubs;
  for (std::size_t i = 0; i < stubs.size(); ++i) bind(stubs[i].form, input.items[kStubs].items[i], stubs[i].name);
}

void Switchboard::record_in(Value& calls) {
  calls.items.clear();
  calls_ = &calls;
}

void* Switchboard::bind(FormId form, const Value& answers, std::string_view name) {
  const bool is_closure = domains_.contract()[form].family == Family::Callable;
  const std::vector<void*>& trampolines = module_->glue(form).trampolines;
  const auto free = std::ranges::find_if(
      trampolines, [&](const void* one) { return std::ranges::count(lines_, one, &Line::key) == 0; });
  if (!is_closure && free == trampolines.end()) return nullptr;
  Line& line = lines_.emplace_back(Line{.form = form, .name = name, .answers = answers});
  void* key = is_closure ? &line : *free;
  line.key = key;
  return key;
}

void Switchboard::receive(const void* key, void* const* arguments, std::byte* result) {
  // A static initialiser may call a stub before there is any input; its result stays zero.
  const auto line = std::ranges::find(lines_, key, &Line::key);
  if (line == lines_.end() || calls_ == nullptr) return;
  const guard::Scope outside(guard::Code::Runners);
  guard::burn(kFuelForCall);
  if (calls_->items.size() == kMostCalls) guard::escape(Ending::Exhausted, "calls back without end");
  const CallbackDomain& callback = domains_.callback(line->form);
  const int error_number = errno;
  memory_.is_in_callback = true;
  memory_.records_followed = 0;
  callback.record(arguments, memory_,
                  calls_->items.emplace_back(Value{.bits = line->form, .bytes = std::string(line->name)}));
  memory_.is_in_callback = false;

  if (domains_.contract()[line->form].never_returns) guard::escape(Ending::Aborted, "");
  callback.answer(line->answers, line->turn++, arguments, result, memory_);
  errno = error_number;
}

}  // namespace equiv::harness

extern "C" {

void __equiv_called(const void* callback, void* const* arguments, void* result) {
  if (equiv::harness::current != nullptr)
    equiv::harness::current->receive(callback, arguments, static_cast<std::byte*>(result));
}

void __equiv_missing() {
  equiv::harness::guard::escape(equiv::Ending::Invalid, "it needs a function that no source file defines");
}

}  // extern "C"
