#include "core/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

#include <fmt/format.h>

#include "core/system/resource_usage.h"
#include "core/system/worker.h"

namespace equiv {
namespace {

constexpr int kWatchMilliseconds = 10;
constexpr Seconds kUsageCheckInterval{0.05};
constexpr off_t kLongestOutput = 64 << 20;

std::atomic<std::uint64_t> lost = 0;

// A standard stream of the child. Unlike a pipe it cannot fill up, so nobody needs to drain it meanwhile.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes = {}) : file_(memfd_create("equiv", MFD_CLOEXEC)) {
    if (pwrite(number(), bytes.data(), bytes.size(), 0) != std::ssize(bytes))
      throw_system_error("cannot make a stream");
  }

  int number() const { return file_.number(); }

  std::string contents() const {
    std::string bytes(std::clamp<off_t>(lseek(number(), 0, SEEK_END), 0, kLongestOutput), '\0');
    bytes.resize(std::max<ssize_t>(pread(number(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

 private:
  Descriptor file_;
};

std::vector<char*> as_c_array(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start(const Command& command, const std::array<int, 3>& streams, const std::optional<Sandbox>& sandbox) {
  // The child borrows this memory until it has started, so all that it needs is made first.
  const std::vector<char*> arguments = as_c_array(command.arguments);
  const std::vector<char*> environment = as_c_array(command.environment);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot make a pipe");
  const Descriptor failures(ends[0]);

  // To copy the page tables of a process that holds Clang would cost more than most children do.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    const rlimit no_core{0, 0};
    bool ready = setsid() >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && setrlimit(RLIMIT_CORE, &no_core) == 0;
    for (int stream = 0; stream < 3; ++stream) ready = ready && dup2(streams[stream], stream) >= 0;
    // A kernel too old for this has no Landlock either, so nothing sandboxed depends on it there.
    close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
    ready = ready && (command.directory.empty() || chdir(command.directory.c_str()) == 0);
    if (ready && (!sandbox || sandbox->enter())) execve(arguments.front(), arguments.data(), environment.data());
    const int cause = errno;
    _exit(write(ends[1], &cause, sizeof cause) < 0 ? 126 : 127);
  }
  int cause = errno;
  close(ends[1]);
  if (child > 0 && read(failures.number(), &cause, sizeof cause) <= 0) return child;
  if (child > 0) waitpid(child, nullptr, 0);
  ++lost;
  errno = cause;
  throw_system_error("cannot start " + command.arguments.front());
}

bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Seconds processor_time(pid_t child) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(child, &clock) == 0) clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

// Waits for the child to end, or to break a limit, which is then returned.
std::optional<ProcessResult::How> watch(pid_t child, const Command& command, const SyscallSupervisor* broker) {
  const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
  Deadline next_usage_check = Deadline().within(kUsageCheckInterval);
  while (!has_ended(child)) {
    if (command.deadline.passed()) return ProcessResult::How::TimedOut;
    if (command.processor_limit && processor_time(child) > *command.processor_limit)
      return ProcessResult::How::TimedOut;
    if (resident_bytes(child) > command.memory_limit) return ProcessResult::How::OutOfMemory;
    if (next_usage_check.passed()) {
      const Stopwatch counting;
      if (command.forks && resident_bytes_of_group(child) > command.memory_limit)
        return ProcessResult::How::OutOfMemory;
      if (command.confinement && stores_more_than(command.disk_limit, child, command.confinement->writable))
        return ProcessResult::How::OutOfDisk;
      // A large folder takes long to count.
      next_usage_check = Deadline().within(kUsageCheckInterval + 10 * counting.elapsed());
    }
    std::array<pollfd, 2> events{{{handle.number(), POLLIN, 0}, {broker ? broker->descriptor() : -1, POLLIN, 0}}};
    poll(events.data(), events.size(), kWatchMilliseconds);
    if (broker && (events[1].revents & POLLIN) != 0) broker->answer();
  }
  return std::nullopt;
}

}  // namespace

std::string ProcessResult::describe() const {
  switch (how) {
    case How::Exited: return fmt::format("exited with status {}", code);
    case How::Signalled: return fmt::format("was killed by signal {}", code);
    case How::TimedOut: return "ran out of time";
    case How::OutOfMemory: return "ran out of memory";
    case How::OutOfDisk: return "filled the room that it has for files";
  }
  return {};
}

std::uint64_t children_lost() { return lost; }

ProcessResult run(const Command& command) {
  const std::array<MemoryFile, 3> streams{MemoryFile(command.input), MemoryFile(), MemoryFile()};
  std::optional<Sandbox> sandbox;
  if (command.confinement) sandbox.emplace(*command.confinement, command.arguments.front());
  const pid_t child = start(command, {streams[0].number(), streams[1].number(), streams[2].number()}, sandbox);
  SyscallSupervisor* broker = sandbox ? sandbox->broker() : nullptr;
  if (broker) broker->take_over();
  const std::optional<ProcessResult::How> broken_limit = watch(child, command, broker);
  // The child is not yet reaped, so its id cannot have passed to a stranger's group.
  kill(-child, SIGKILL);
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) throw_system_error("cannot wait for a child process");
  const bool exited = WIFEXITED(status);
  if (!exited && !broken_limit) ++lost;
  return {.how = broken_limit.value_or(exited ? ProcessResult::How::Exited : ProcessResult::How::Signalled),
          .code = exited ? WEXITSTATUS(status) : WTERMSIG(status),
          .output = streams[1].contents(),
          .errors = streams[2].contents()};
}

Worker::Worker(const fs::path& program, std::uint64_t memory_limit) : memory_limit_(memory_limit) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_system_error("cannot make a socket");
  socket_.emplace(ends[0]);
  const Descriptor theirs(ends[1]);
  const MemoryFile errors;
  child_ = start({.arguments = {program}}, {theirs.number(), theirs.number(), errors.number()}, std::nullopt);
}

Worker::~Worker() {
  kill(-child_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(child_, nullptr, 0));
}

ProcessResult Worker::ask(std::string request, const Deadline& deadline) {
  request.push_back('\0');
  std::string_view unsent = request;
  std::string reply;
  std::array<char, 1 << 16> bytes{};
  while (!reply.ends_with('\0')) {
    if (deadline.passed()) return {.how = ProcessResult::How::TimedOut};
    pollfd event{socket_->number(), static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0};
    if (poll(&event, 1, kWatchMilliseconds) <= 0) {
      if (resident_bytes(child_) > memory_limit_) return {.how = ProcessResult::How::OutOfMemory};
    } else if (event.revents == POLLOUT) {
      unsent.remove_prefix(
          std::max<ssize_t>(send(event.fd, unsent.data(), unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL), 0));
    } else if (const ssize_t count = recv(event.fd, bytes.data(), bytes.size(), MSG_DONTWAIT);
               count > 0 && unsent.empty() && std::ssize(reply) < kLongestOutput) {
      reply.append(bytes.data(), count);
    } else {
      ++lost;
      return {.how = ProcessResult::How::Signalled, .code = SIGKILL};
    }
  }
  reply.pop_back();
  return {.how = ProcessResult::How::Exited, .output = std::move(reply)};
}

}  // namespace equiv
