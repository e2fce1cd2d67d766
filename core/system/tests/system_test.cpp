#include <atomic>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "core/model/obstacle.h"
#include "core/system/cache.h"
#include "core/system/digest.h"
#include "core/system/parallel.h"
#include "core/system/process.h"

namespace equiv {
namespace {

Command shell(const std::string& script) { return {.arguments = {"/bin/sh", "-c", script}}; }

TEST(Process, GetsItsInputAndGivesItsOutput) {
  Command command = shell("cat; echo oops >&2; exit 3");
  command.input = "hello";
  const Completion completion = run(command);
  EXPECT_EQ(completion.output, "hello");
  EXPECT_EQ(completion.errors, "oops\n");
  EXPECT_EQ(completion.describe(), "exited with status 3");
}

TEST(Process, SeesNoneOfOurEnvironment) {
  setenv("EQUIV_TEST_SECRET", "hunter2", 1);
  EXPECT_EQ(run({.arguments = {"/usr/bin/env"}}).output, "");
}

TEST(Process, ThatCannotStartIsASetupError) { EXPECT_THROW(run({.arguments = {"/no/such/program"}}), SetupError); }

TEST(Process, IsKilledAtItsDeadline) {
  Command command = shell("sleep 60");
  command.deadline = Deadline().within(Seconds(0.05));
  EXPECT_EQ(run(command).how, Completion::How::TimedOut);
}

TEST(Process, IsKilledPastItsMemoryLimit) {
  // The shell's own limit holds if ours does not.
  Command command = shell("ulimit -v 400000; exec tail /dev/zero");
  command.memory_limit = 16 << 20;
  EXPECT_EQ(run(command).how, Completion::How::OutOfMemory);
}

TEST(Process, LeavesNoChildBehind) {
  const std::string child = std::to_string(std::stoi(run(shell("sleep 60 & echo $!")).output));
  const auto is_gone = [&] { return !fs::exists("/proc/" + child + "/exe"); };
  for (int wait = 0; wait < 1000 && !is_gone(); ++wait) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_TRUE(is_gone());
}

TEST(Digest, IsSha256AndKeepsPartsApart) {
  EXPECT_EQ(digest_of("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_NE(Digest().add("ab").add("c").hex(), Digest().add("a").add("bc").hex());
}

TEST(Cache, TakesADamagedEntryForAMiss) {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  EXPECT_EQ(cache.get("key"), std::nullopt);
  cache.put("key", "some bytes");
  EXPECT_EQ(cache.get("key"), "some bytes");
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    if (entry.is_regular_file()) fs::resize_file(entry.path(), entry.file_size() - 1);
  }
  EXPECT_EQ(cache.get("key"), std::nullopt);
}

TEST(Parallel, RunsWorkSideBySideAndComputesASharedValueOnce) {
  Once<int> once;
  std::atomic<int> computed = 0;
  std::atomic<int> arrived = 0;
  parallel_for(2, 2, [&](std::size_t) {
    for (++arrived; arrived < 2;) std::this_thread::yield();
    EXPECT_EQ(once.get("key", [&] { return ++computed; }), 1);
  });
  EXPECT_EQ(computed, 1);
}

TEST(Parallel, PassesOnAnException) {
  EXPECT_THROW(parallel_for(4, 2, [](std::size_t) { throw SetupError("no"); }), SetupError);
}

}  // namespace
}  // namespace equiv
