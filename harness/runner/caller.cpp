#include "harness/runner/caller.h"

#include <algorithm>
#include <cstring>

#include "harness/runner/arena.h"
#include "harness/runner/heap.h"
#include "harness/runner/hooks.h"
#include "harness/runner/sanitizers.h"

namespace equiv::harness {
namespace {

std::vector<std::max_align_t> room_for(std::uint64_t size) {
  return std::vector<std::max_align_t>(size / sizeof(std::max_align_t) + 1);
}

std::byte* bytes_of(std::vector<std::max_align_t>& room) { return reinterpret_cast<std::byte*>(room.data()); }

// Decides what the call will find in a local variable that it does not set.
[[gnu::noinline]] void fill_stack(std::uint8_t fill) {
  std::array<std::uint8_t, 256 << 10> below;
  below.fill(fill);
  asm volatile("" : : "r"(below.data()) : "memory");
}

}  // namespace

Caller::Caller(const Job& job) : job_(job), inputs_(job.contract) {
  const Contract& contract = job.contract;
  for (const Form& form : contract.forms) {
    contents_.push_back(form.kind == Form::Kind::Pointer ? std::make_unique<Elements>(form, inputs_.parts()) : nullptr);
  }
  for (const Side version : kSides) {
    if (!job.modules[version].empty()) modules_[version].emplace(job.modules[version], contract.globals.size());
    frames_[version] = room_for(contract[contract.arguments].size[version]);
  }
  result_ = room_for(std::max(contract[contract.result].size.before, contract[contract.result].size.after));
  Arena::instance();
  Heap::instance().keep();
}

void Caller::take_over_streams() {
  if (!job_.may_print) return;
  output_.emplace(stdout);
  errors_.emplace(stderr);
}

std::int64_t Caller::call(Side version, const Value& input, std::int64_t fuel, Outcome& outcome) {
  side = version;
  try {
    lay_out(input);
  } catch (const InputTooLarge&) {
    outcome.ending = Ending::Invalid;
    outcome.detail = "the input is too large";
    return 0;
  }
  if (!job_.hunt) fill_stack(job_.replay.fill);
  const std::int64_t burnt =
      guard::call(modules_[side]->entry(), bytes_of(frames_[side]), bytes_of(result_), fuel, outcome);
  if (output_) {
    output_->take(outcome.standard_output);
    errors_->take(outcome.standard_error);
  }
  if (job_.may_open_files && outcome.error_number == EACCES) {
    outcome.ending = Ending::Invalid;
    outcome.detail = "the sandbox refused it a file";
  }
  if (outcome.resumes_caller()) observe(outcome);
  return burnt;
}

void Caller::lay_out(const Value& input) {
  if (job_.hunt) {
    if (job_.has_mutable_globals) modules_[side]->restore();
    Heap::instance().restore();
    Arena::instance().clear();
  }
  rewind_random_numbers();
  inputs_.store(input, bytes_of(frames_[side]), modules_[side]->globals(), *this);
  if (!checks_initialisation()) return;
  mark_initialised(frames_[side].data(), frames_[side].size() * sizeof(std::max_align_t));
  for (const Block& block : Arena::instance().blocks()) mark_initialised(block.address, block.size);
}

void Caller::observe(Outcome& outcome) {
  const Contract& contract = job_.contract;
  holds_uninitialised = false;
  records_followed = 0;
  if (outcome.ending == Ending::Returned)
    inputs_.parts()[contract.result].load(bytes_of(result_), *this, outcome.result);

  // Each block carries its name and its form, so that an outcome can be printed without its input.
  const std::vector<Block>& blocks = Arena::instance().blocks();
  outcome.arguments.items.resize(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    Value& labelled = outcome.arguments.items[i];
    labelled.bits = blocks[i].pointer;
    if (!job_.hunt) labelled.bytes = blocks[i].name;
    labelled.items.resize(1);
    contents_[blocks[i].pointer]->load(blocks[i].address, blocks[i].count, *this, labelled.items.front());
  }

  outcome.globals.items.resize(contract.globals.size());
  for (std::size_t i = 0; i < contract.globals.size(); ++i) {
    inputs_.parts()[contract.globals[i].form].load(modules_[side]->globals()[i], *this, outcome.globals.items[i]);
  }
  if (!contract.compares_errno) outcome.error_number = 0;
  if (holds_uninitialised) {
    outcome.ending = Ending::Faulted;
    outcome.detail = "an uninitialised value reaches the caller";
  }
}

std::byte* Caller::allocate(const Block& block) { return Arena::instance().allocate(block); }

Region Caller::locate(const std::byte* address) const {
  if (const Block* block = Arena::instance().find(address)) return {.block = block};
  return {.readable =
              Heap::instance().owns(address) ? Heap::instance().readable(address) : modules_[side]->readable(address)};
}

std::uint64_t Caller::initialised(const std::byte* address, std::uint64_t size) const {
  const std::intptr_t first_unset = checks_initialisation() ? __msan_test_shadow(address, size) : -1;
  return first_unset < 0 ? size : first_unset;
}

}  // namespace equiv::harness
