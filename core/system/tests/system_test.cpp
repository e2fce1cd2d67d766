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
  const ProcessResult completion = run(command);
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
  EXPECT_EQ(run(command).how, ProcessResult::How::TimedOut);
}

TEST(Process, IsKilledPastItsMemoryLimit) {
  // The shell's own limit holds if ours does not.
  Command command = shell("ulimit -v 400000; exec tail /dev/zero");
  command.memory_limit = 16 << 20;
  EXPECT_EQ(run(command).how, ProcessResult::How::OutOfMemory);
}

TEST(Process, LeavesNoChildBehind) {
  const std::string child = std::to_string(std::stoi(run(shell("sleep 60 & echo $!")).output));
  const auto is_gone = [&] { return !fs::exists("/proc/" + child + "/exe"); };
  for (int wait = 0; wait < 1000 && !is_gone(); ++wait) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_TRUE(is_gone());
}

Command build_tool(const ScratchFolder& folder, const std::string& script) {
  Command command = shell(script);
  command.directory = folder.path();
  command.confinement = {.writable = folder.path(), .profile = Confinement::Profile::BuildTool};
  command.forks = true;
  command.deadline = Deadline().within(Seconds(60));
  return command;
}

TEST(BuildTool, MayMakeAndRunProgramsInItsFolder) {
  const ScratchFolder folder;
  const ProcessResult completion =
      run(build_tool(folder, "mkdir a b; echo 'echo ran' > a/x; chmod +x a/x; mv a/x b; b/x"));
  EXPECT_EQ(completion.output + completion.errors, "ran\n");
}

TEST(BuildTool, CannotChangeTheModeOrAgeOfAFileOutside) {
  const ScratchFolder folder;
  const ScratchFolder outside;
  const fs::path file = outside.path() / "file";
  write_file(file, "");
  const auto state = [&] { return std::pair(fs::status(file).permissions(), fs::last_write_time(file)); };
  const auto before = state();
  const ProcessResult completion =
      run(build_tool(folder, "f=" + file.string() + "; ln -s $f link; chmod 777 $f link; touch -c -d @0 $f"));
  EXPECT_THAT(completion.errors, testing::HasSubstr("Operation not permitted"));
  EXPECT_TRUE(state() == before);
}

TEST(BuildTool, CannotSignalOutsidersOrLeaveItsGroup) {
  const ScratchFolder folder;
  EXPECT_THAT(run(build_tool(folder, "kill -0 $PPID")).errors, testing::HasSubstr("Operation not permitted"));
  EXPECT_TRUE(run(build_tool(folder, "test $(setsid cut -d' ' -f5 /proc/self/stat) = $$")).succeeded());
}

TEST(BuildTool, CannotReadAHiddenPartOfTheSystem) {
  const ScratchFolder folder;
  Command command = build_tool(folder, "ls /usr/include");
  EXPECT_TRUE(run(command).succeeded());
  command.confinement->hidden = {"/usr/include"};
  EXPECT_THAT(run(command).errors, testing::HasSubstr("Permission denied"));
}

TEST(BuildTool, IsKilledWhenItsProcessesTogetherPassTheLimit) {
  const ScratchFolder folder;
  Command command = build_tool(folder, "for i in 1 2 3 4 5 6 7 8; do sleep 30 & done; wait");
  command.memory_limit = 32 << 20;
  EXPECT_EQ(run(command).how, ProcessResult::How::OutOfMemory);
}

TEST(BuildTool, IsKilledWhenItsFilesTogetherPassTheLimit) {
  const ScratchFolder folder;
  Command command = build_tool(folder, "for i in 1 2 3 4; do head -c 400000 /dev/urandom > $i; done; sleep 30");
  command.disk_limit = 1 << 20;
  EXPECT_EQ(run(command).how, ProcessResult::How::OutOfDisk);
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

TEST(Cache, DropsWhatWasUsedLongestAgo) {
  setenv("EQUIV_CACHE_LIMIT", "1", 1);
  const ScratchFolder folder;
  const Cache cache(folder.path());
  const std::string bytes(400 << 10, 'x');
  for (const char* key : {"used", "idle"}) cache.put(key, bytes);
  // A fast machine does all this within one tick of the files' clock.
  for (const auto& entry : fs::recursive_directory_iterator(folder.path()))
    fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
  EXPECT_TRUE(cache.get("used"));
  cache.put("new", bytes);
  EXPECT_TRUE(cache.get("used") && cache.get("new"));
  EXPECT_FALSE(cache.get("idle"));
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
