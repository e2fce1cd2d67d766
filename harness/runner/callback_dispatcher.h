// Where the calls of callbacks and stubs arrive. Each is recorded, and gets the answer that the input has for it.
#pragma once

#include <deque>
#include <string_view>

#include "harness/runner/module.h"
#include "harness/values/callback.h"

namespace equiv::harness {

class CallbackDispatcher {
 public:
  // There is one in a process, since the driver's code calls it without a context.
  CallbackDispatcher(const Domains& domains, Memory& memory);
  CallbackDispatcher(const CallbackDispatcher&) = delete;
  CallbackDispatcher& operator=(const CallbackDispatcher&) = delete;

  // Connects the stubs, and nothing else.
  void begin_input(const Module& module, const Value& input);
  // From here on, calls are recorded there.
  void record_in(Value& calls);
  // If the call tells the size of an element, comparators go by it for the rest of the input.
  void note_arguments(const Form& frame, const Value& arguments);

  // A function of the form's type, or for a std::function the key to give it. Null if there are no more.
  void* bind(FormId form, const Value& answers, std::string_view name);

  void receive(const void* key, void* const* arguments, std::byte* result);

 private:
  struct Line {
    const void* key = nullptr;
    FormId form = 0;
    std::string_view name;
    Value answers;
    std::size_t turn = 0;
  };

  const Domains& domains_;
  Memory& memory_;
  const Module* module_ = nullptr;
  std::deque<Line> lines_;
  Value* calls_ = nullptr;
  std::uint64_t stride_ = 1;
};

}  // namespace equiv::harness
