#include "harness/runner/input_memory.h"

#include "harness/runner/arena.h"
#include "harness/runner/guard.h"
#include "harness/runner/heap.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness {
namespace {

constexpr std::uint64_t kMostParts = 1 << 20;

// A callback may be handed a pointer to its caller's variables.
std::uint64_t readable_on_stack(const std::byte* address) {
  constexpr std::uint64_t kLongestRead = 16 << 10;
  const std::uint64_t size = std::min(guard::stack_above(address), kLongestRead);
  const void* forbidden =
      checks_addresses() ? __asan_region_is_poisoned(const_cast<std::byte*>(address), size) : nullptr;
  return forbidden != nullptr ? static_cast<const std::byte*>(forbidden) - address : size;
}

[[noreturn]] void give_up_without_glue() {
  guard::escape({Ending::Invalid, "the driver for one of its types does not compile"});
}

}  // namespace

std::byte* InputMemory::allocate(const Block& block) { return Arena::instance().allocate(block); }

Region InputMemory::locate(const std::byte* address) const {
  if (const Block* block = Arena::instance().find(address)) {
    const bool is_this_calls = block >= Arena::instance().blocks().data() + first_block;
    return {is_this_calls && !is_in_pure_call ? block : nullptr,
            static_cast<std::uint64_t>(block->address + block->size - address)};
  }
  if (Heap::instance().owns(address)) return {.readable = Heap::instance().readable(address)};
  return {.readable = module->readable(address) + (is_in_callback ? readable_on_stack(address) : 0)};
}

std::uint64_t InputMemory::initialised(const std::byte* address, std::uint64_t size) const {
  const std::intptr_t first_unset = checks_initialisation() ? __msan_test_shadow(address, size) : -1;
  return first_unset < 0 ? size : first_unset;
}

void InputMemory::require_readable(const std::byte* address, std::uint64_t size) const {
  guard::require_access(address, size, false);
}

void InputMemory::prepare_to_write(std::byte* address, std::uint64_t size) const {
  guard::require_access(address, size, true);
  mark_initialised(address, size);
}

std::byte* InputMemory::scratch(std::uint64_t size) { return Heap::instance().allocate_zeroed(size); }

void InputMemory::build(FormId form, std::byte* place, void* parts, std::uint64_t count) {
  const Module::Builder builder = module->glue(form).build;
  if (builder == nullptr) give_up_without_glue();
  const guard::Scope inside(guard::Code::Modules);
  builder(place, parts, count);
}

std::uint64_t InputMemory::list(FormId form, const std::byte* place, std::span<const std::byte*> parts) {
  const Module::Lister lister = module->glue(form).list;
  if (lister == nullptr) give_up_without_glue();
  const guard::Scope inside(guard::Code::Modules);
  const std::uint64_t count = lister(place, parts.data(), parts.size());
  if (count > kMostParts && !contract_[form].is<domain::Variant>())
    guard::escape({Ending::Exhausted, "makes too much data to compare"});
  return count;
}

void InputMemory::offer_object(const Form& form, const std::byte* address) {
  if (!is_in_callback) ownership.offer(form, address);
}

void* InputMemory::bind(FormId form, const Value& answers) {
  void* function = dispatcher.bind(form, answers, member_name);
  if (function == nullptr) guard::escape({Ending::Invalid, "the input has too many callbacks"});
  return function;
}

void* InputMemory::open_stream(FormId form, std::string_view contents) {
  return streams.open(form, contract_[form].name, member_name, contents);
}

}  // namespace equiv::harness
