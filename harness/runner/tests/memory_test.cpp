// The heap, the memory of an input, and who owns the objects in them.
#include <cstring>

#include <gtest/gtest.h>

#include "harness/runner/arena.h"
#include "harness/runner/guard.h"
#include "harness/runner/heap.h"
#include "harness/runner/input_memory.h"

namespace equiv::harness {
namespace {

using domain::ObjectPassing;

class Memories : public ::testing::Test {
 protected:
  Memories() {
    heap.keep();
    arena.clear();
  }
  ~Memories() override { heap.restore(); }

  template <class Body>
  static Outcome outcome_of(const Body& body) {
    Outcome outcome;
    guard::run(body, guard::kAmpleFuel, outcome);
    return outcome;
  }

  static void link(std::byte* from, const std::byte* to) {
    std::memcpy(from, static_cast<const void*>(&to), sizeof to);
  }

  Heap& heap = Heap::instance();
  Arena& arena = Arena::instance();
};

TEST_F(Memories, TheHeapNeverReusesWhatWasFreed) {
  std::byte* first = heap.allocate(24);
  EXPECT_EQ(heap.readable(first + 10), 14);
  heap.release(first);
  EXPECT_NE(heap.allocate(24), first);
  EXPECT_TRUE(heap.is_freed(first + 10));
  EXPECT_EQ(heap.readable(first), 0);
}

TEST_F(Memories, TheHeapEndsACallThatMisusesIt) {
  std::byte* block = heap.allocate(8);
  EXPECT_EQ(outcome_of([&] { heap.release(block + 1); }).fault, Fault::InvalidFree);
  EXPECT_EQ(outcome_of([&] { heap.release(block); }).ending, Ending::Returned);
  EXPECT_EQ(outcome_of([&] { heap.release(block); }).fault, Fault::DoubleFree);
  EXPECT_EQ(outcome_of([&] { heap.allocate(Heap::kCapacity); }).ending, Ending::Exhausted);
}

TEST_F(Memories, TheHeapGoesBackToWhatWasKept) {
  std::byte* kept = heap.allocate_zeroed(1);
  heap.keep();
  std::byte* next = heap.allocate(1);
  *kept = std::byte{1};
  heap.release(kept);
  heap.restore();
  EXPECT_FALSE(heap.is_freed(kept));
  EXPECT_EQ(*kept, std::byte{0});
  EXPECT_EQ(heap.allocate(1), next);
}

TEST_F(Memories, TheHeapFollowsPointersAroundACycle) {
  std::byte* a = heap.allocate_zeroed(8);
  std::byte* b = heap.allocate_zeroed(8);
  std::byte* apart = heap.allocate_zeroed(8);
  link(a, b + 4);
  link(b, a);
  EXPECT_TRUE(heap.leads_to(heap.allocation_around(a), Heap::Sought::Address, b));
  EXPECT_FALSE(heap.leads_to(heap.allocation_around(a), Heap::Sought::Address, apart));
}

TEST_F(Memories, AnOverrunIsAFaultUnlessTheSizeWasGuessed) {
  const std::byte* stated = arena.allocate({.size = 4});
  const std::byte* guessed = arena.allocate({.size = 4, .is_guessed = true});
  EXPECT_EQ(outcome_of([&] { guard::escape_bad_access(stated + 5, /*is_write=*/true); }).fault,
            Fault::WriteOutOfBounds);
  EXPECT_EQ(outcome_of([&] { guard::escape_bad_access(guessed + 5, /*is_write=*/true); }).ending, Ending::Invalid);
}

TEST_F(Memories, OnlyTheBlocksOfThisCallAreItsArguments) {
  const Contract contract;
  const Domains domains(contract);
  InputMemory memory(domains);
  const std::byte* earlier = memory.allocate({.name = "earlier", .size = 4});
  memory.first_block = 1;
  const std::byte* own = memory.allocate({.name = "own", .size = 4});
  EXPECT_EQ(memory.locate(earlier + 1).block, nullptr);
  EXPECT_EQ(memory.locate(earlier + 1).readable, 3);
  EXPECT_EQ(memory.locate(own + 4).block->name, "own");
  EXPECT_EQ(memory.locate(memory.scratch(9)).readable, 9);
}

class Ownership : public Memories {
 protected:
  static Form form_for(ObjectPassing passing) {
    return {.kind = domain::Object{.passing = passing, .is_writable = true}, .name = "T *"};
  }

  // One step, which takes the objects with those labels. `body` may return the object that the call returns.
  bool call(
      const std::vector<std::pair<const Form*, std::uint8_t>>& arguments,
      const std::function<std::byte*()>& body = [] { return nullptr; }) {
    tracker_.begin_step(operation_, ++steps_);
    for (const auto& [form, label] : arguments) tracker_.take(*form, label);
    if (tracker_.is_refused()) return false;
    if (const std::byte* result = body()) tracker_.offer(lent, result);
    tracker_.end_step(/*has_returned=*/true, /*has_succeeded=*/true);
    return true;
  }

  std::byte* make() {
    std::byte* made = nullptr;
    call({}, [&] { return made = heap.allocate_zeroed(8); });
    return made;
  }

  const Form lent = form_for(ObjectPassing::Lent);
  const Form kept = form_for(ObjectPassing::Kept);
  const Form spent = form_for(ObjectPassing::Spent);

 private:
  const Contract contract_{.classes = {{.name = "T"}}};
  const Operation operation_;
  OwnershipTracker tracker_{contract_};
  std::uint8_t steps_ = 0;
};

TEST_F(Ownership, AnObjectIsGoneOnceItIsSpent) {
  make();
  EXPECT_TRUE(call({{&lent, 1}}));
  EXPECT_TRUE(call({{&spent, 1}}));
  EXPECT_FALSE(call({{&lent, 1}}));
}

TEST_F(Ownership, WhatAnotherObjectLeadsToIsOnlyBorrowed) {
  std::byte* parent = make();
  call({{&lent, 1}}, [&] {
    std::byte* child = heap.allocate_zeroed(8);
    link(parent, child);
    return child;
  });
  EXPECT_FALSE(call({{&spent, 2}}));
  EXPECT_TRUE(call({{&lent, 2}}));
  EXPECT_TRUE(call({{&lent, 1}}));
  EXPECT_FALSE(call({{&lent, 2}})) << "its owner may have changed";
}

TEST_F(Ownership, WhatIsGivenAwayIsNotTheCallersToDestroy) {
  make();
  make();
  EXPECT_FALSE(call({{&lent, 1}, {&kept, 1}}));
  EXPECT_TRUE(call({{&lent, 1}, {&kept, 2}}));
  EXPECT_FALSE(call({{&spent, 2}}));
}

TEST_F(Ownership, WhatLeadsToFreedMemoryIsGone) {
  std::byte* first = make();
  link(make(), first);
  call({{&spent, 1}}, [&] {
    heap.release(first);
    return nullptr;
  });
  EXPECT_FALSE(call({{&lent, 2}}));
}

}  // namespace
}  // namespace equiv::harness
