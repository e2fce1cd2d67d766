#include "core/system/syscall_supervisor.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include <fmt/format.h>

namespace equiv {
namespace {

// One byte, with room for a descriptor to ride on it.
struct Envelope {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

// The files that a call's arguments stand for, as equiv can name them.
class Caller {
 public:
  explicit Caller(const seccomp_notif& call) : process_(fmt::format("/proc/{}", call.pid)) {}

  fs::path opened(std::uint64_t descriptor) const {
    const int number = static_cast<int>(descriptor);
    return number == AT_FDCWD ? process_ / "cwd" : process_ / "fd" / std::to_string(number);
  }

  fs::path named(std::uint64_t address, std::uint64_t folder = AT_FDCWD) const {
    const Descriptor memory(open((process_ / "mem").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, PATH_MAX + 1> bytes{};
    if (pread(memory.number(), bytes.data(), PATH_MAX, static_cast<off_t>(address)) <= 0 || bytes[0] == '\0') return {};
    constexpr std::string_view kSelf = "/proc/self/";
    const std::string_view name = bytes.data();
    return name.starts_with(kSelf) ? process_ / name.substr(kSelf.size()) : opened(folder) / name;
  }

 private:
  fs::path process_;
};

// A file is held open, so that the one which is checked is the one which is changed.
class HeldFile {
 public:
  explicit HeldFile(const fs::path& file) : file_(open(file.c_str(), O_PATH | O_CLOEXEC)) {}

  int number() const { return file_.number(); }
  fs::path path() const { return fmt::format("/proc/self/fd/{}", number()); }
  bool is_within(const std::string& folder) const {
    std::error_code unreadable;
    return (fs::read_symlink(path(), unreadable) / "").native().starts_with(folder);
  }

 private:
  Descriptor file_;
};

struct ModeChange {
  fs::path file;
  std::uint64_t mode = 0;
};

ModeChange mode_change_in(const seccomp_notif& call) {
  const Caller caller(call);
  const auto& arguments = call.data.args;
  if (call.data.nr == SYS_fchmod) return {caller.opened(arguments[0]), arguments[1]};
  if (call.data.nr == SYS_fchmodat) return {caller.named(arguments[1], arguments[0]), arguments[2]};
  return {caller.named(arguments[0]), arguments[1]};
}

seccomp_notif_resp apply_within(const std::string& folder, const ModeChange& change) {
  const HeldFile file(change.file);
  if (file.number() < 0) return {.error = -errno};
  if (!file.is_within(folder)) return {.error = -EPERM};
  return {.error = chmod(file.path().c_str(), change.mode & ACCESSPERMS) == 0 ? 0 : -errno};
}

struct Move {
  fs::path from;
  fs::path to;
  bool is_link = false;
  std::uint64_t flags = 0;
};

std::optional<Move> move_in(const seccomp_notif& call) {
  const Caller caller(call);
  const auto& arguments = call.data.args;
  const int number = call.data.nr;
#ifdef SYS_rename
  if (number == SYS_rename || number == SYS_link)
    return Move{caller.named(arguments[0]), caller.named(arguments[1]), number == SYS_link};
#endif
  if (number != SYS_renameat && number != SYS_renameat2 && number != SYS_linkat) return std::nullopt;
  return Move{caller.named(arguments[1], arguments[0]), caller.named(arguments[3], arguments[2]), number == SYS_linkat,
              number == SYS_renameat ? 0 : static_cast<unsigned>(arguments[4])};
}

seccomp_notif_resp apply_within(const std::string& folder, const Move& move) {
  const auto without_slash = [](const fs::path& path) { return path.has_filename() ? path : path.parent_path(); };
  const fs::path from = without_slash(move.from);
  const fs::path to = without_slash(move.to);
  const HeldFile source(from.parent_path());
  const HeldFile target(to.parent_path());
  // Any flag of linkat would let it reach a file outside. What is not made here goes on to Landlock.
  const std::uint64_t safe_flags = move.is_link ? 0 : RENAME_NOREPLACE | RENAME_EXCHANGE;
  if (!source.is_within(folder) || !target.is_within(folder) || (move.flags & ~safe_flags) != 0)
    return {.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  const fs::path old_name = from.filename();
  const fs::path new_name = to.filename();
  const int result = move.is_link
                         ? linkat(source.number(), old_name.c_str(), target.number(), new_name.c_str(), 0)
                         : renameat2(source.number(), old_name.c_str(), target.number(), new_name.c_str(), move.flags);
  return {.error = result == 0 ? 0 : -errno};
}

}  // namespace

SyscallSupervisor::SyscallSupervisor(const fs::path& writable) : writable_(fs::canonical(writable) / "") {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_system_error("cannot make a channel");
  parent_end_.emplace(ends[0]);
  child_end_.emplace(ends[1]);
}

bool SyscallSupervisor::hand_over(int listener) const noexcept {
  Envelope envelope;
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  *header = {.cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &listener, sizeof listener);
  return sendmsg(child_end_->number(), &envelope.message, 0) == 1;
}

void SyscallSupervisor::take_over() {
  Envelope envelope;
  if (recvmsg(parent_end_->number(), &envelope.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) != 1) return;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message)) {
    int listener = -1;
    std::memcpy(&listener, CMSG_DATA(header), sizeof listener);
    listener_.emplace(listener);
  }
}

void SyscallSupervisor::answer() const {
  seccomp_notif call{};
  if (ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;
  const std::optional<Move> move = move_in(call);
  seccomp_notif_resp reply = move ? apply_within(writable_, *move) : apply_within(writable_, mode_change_in(call));
  reply.id = call.id;
  ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

}  // namespace equiv
