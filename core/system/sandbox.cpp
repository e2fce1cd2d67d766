#include "core/system/sandbox.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <seccomp.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv {
namespace {

using Profile = Confinement::Profile;

// Debian 12's headers end at Landlock's second version.
constexpr std::uint64_t kFirstVersionRights = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
constexpr std::uint64_t kTruncate = 1ULL << 14;

constexpr std::uint64_t kReadFile = LANDLOCK_ACCESS_FS_READ_FILE;
constexpr std::uint64_t kFileRights =
    kReadFile | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_EXECUTE | kTruncate;
constexpr std::uint64_t kRead = kReadFile | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kRun = kRead | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t kWrite = kRead | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                                 LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                                 LANDLOCK_ACCESS_FS_REMOVE_DIR | kTruncate;
constexpr std::uint64_t kBuild =
    kWrite | kRun | LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_REFER;

// Calls that touch only the process itself, or files that Landlock guards.
constexpr std::string_view kAllowedCalls =
    "access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2 dup3 execve exit exit_group "
    "faccessat faccessat2 fdatasync fstat fstatfs fsync ftruncate futex getcwd getdents64 getegid geteuid getgid "
    "getitimer getpid getppid getrandom getrlimit getrusage gettid gettimeofday getuid lseek lstat madvise "
    "memfd_create mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat open openat personality pipe pipe2 "
    "poll ppoll pread64 pwrite64 read readlink readlinkat readv rename renameat restart_syscall rmdir rseq "
    "rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield set_robust_list set_tid_address setitimer "
    "sigaltstack stat statx sysinfo time times umask uname unlink unlinkat write writev";

// What a build tool needs besides. It has no socket but those of a connected pair.
constexpr std::string_view kBuildCalls =
    "alarm capget close_range copy_file_range epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd "
    "eventfd2 execveat fadvise64 fallocate fchdir flock fork getdents getgroups getpgid getpgrp getpriority getresgid "
    "getresuid getsid getsockname getsockopt link linkat mincore mknod mknodat msync pause preadv pselect6 pwritev "
    "recvfrom recvmsg renameat2 rt_sigpending rt_sigsuspend rt_sigtimedwait select sendfile sendmsg sendto setresgid "
    "setresuid shutdown splice statfs symlink symlinkat timer_create timer_delete timer_settime vfork wait4 waitid";

// These succeed and do nothing. Tools give up if they fail, but they would leave the process group, or reach files
// that Landlock does not guard against them.
constexpr std::string_view kFeignedCalls =
    "chown fchown fchownat futimesat lchown setpgid setsid utime utimensat utimes";

constexpr std::string_view kSystemFolders =
    "/bin /etc /lib /lib32 /lib64 /nix/store /opt /sbin /snap /sys/devices/system/cpu /usr";

long landlock_version() { return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION); }

std::uint64_t guarded_rights() {
  const long version = landlock_version();
  return kFirstVersionRights | (version >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0) | (version >= 3 ? kTruncate : 0);
}

int new_ruleset() {
  const landlock_ruleset_attr attributes{.handled_access_fs = guarded_rights()};
  const long ruleset = syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
  if (ruleset < 0) throw_system_error("cannot make a Landlock ruleset");
  return static_cast<int>(ruleset);
}

void grant(const Descriptor& ruleset, const fs::path& path, std::uint64_t rights) {
  const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (place.number() < 0) return;
  if (!fs::is_directory(path)) rights &= kFileRights;
  const landlock_path_beneath_attr rule{.allowed_access = rights & guarded_rights(), .parent_fd = place.number()};
  if (syscall(SYS_landlock_add_rule, ruleset.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    throw_system_error("cannot add " + path.string() + " to the sandbox");
  }
}

// Landlock has no rule that takes a right away, so the way to a hidden folder is granted piece by piece.
void grant_around(const Descriptor& ruleset, const fs::path& folder, const std::vector<fs::path>& hidden) {
  std::error_code absent;
  const fs::path place = fs::canonical(folder, absent);
  if (absent || std::ranges::count(hidden, place) > 0) return;
  const auto lies_below = [&](const fs::path& path) { return path.native().starts_with((place / "").native()); };
  if (std::ranges::none_of(hidden, lies_below)) return grant(ruleset, place, kRun);
  for (const fs::directory_entry& entry : fs::directory_iterator(place, absent)) {
    if (!entry.is_symlink()) grant_around(ruleset, entry, hidden);
  }
}

std::string compile_filter(Profile profile) {
  // Told that a call does not exist, a C library falls back to an older one, as from clone3 to clone.
  const std::uint32_t refusal = profile == Profile::BuildTool ? SCMP_ACT_ERRNO(ENOSYS) : SCMP_ACT_TRAP;
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(refusal), seccomp_release);
  bool sound = filter != nullptr;
  const auto add = [&](std::uint32_t action, std::string_view calls, std::initializer_list<scmp_arg_cmp> conditions) {
    for (const std::string_view call : split(calls, ' ')) {
      const int number = seccomp_syscall_resolve_name(std::string(call).c_str());
      if (number < 0) continue;  // this architecture does without it
      sound = sound && seccomp_rule_add_array(filter.get(), action, number, conditions.size(), conditions.begin()) == 0;
    }
  };
  const auto argument = [](unsigned position, std::uint64_t value) {
    return scmp_arg_cmp{position, SCMP_CMP_EQ, value, 0};
  };
  const auto bits = [](unsigned position, std::uint64_t mask, std::uint64_t value) {
    return scmp_arg_cmp{position, SCMP_CMP_MASKED_EQ, mask, value};
  };
  add(SCMP_ACT_ALLOW, kAllowedCalls, {});
  add(SCMP_ACT_ALLOW, "prlimit64", {argument(0, 0)});
  // F_SETOWN would aim signals at other processes.
  for (const int request : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}) {
    add(SCMP_ACT_ALLOW, "fcntl", {argument(1, request)});
  }
  // The C library and the sanitizers try these, and carry on when refused.
  add(SCMP_ACT_ERRNO(ENOTTY), "ioctl", {argument(1, TCGETS)});
  add(SCMP_ACT_ERRNO(EINVAL), "prctl", {});

  if (profile == Profile::BuildTool) {
    constexpr std::uint64_t kEscapes = CLONE_PARENT | CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                                       CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
    add(SCMP_ACT_ALLOW, kBuildCalls, {});
    add(SCMP_ACT_ALLOW, "clone", {bits(0, kEscapes, 0)});
    // A pair of datagram sockets could still send to any address.
    add(SCMP_ACT_ALLOW, "socketpair", {argument(0, AF_UNIX), bits(1, 0xf, SOCK_STREAM)});
    for (const int request : {F_GETLK, F_SETLK, F_SETLKW}) add(SCMP_ACT_ALLOW, "fcntl", {argument(1, request)});
    for (const int request : {FIOCLEX, FIONCLEX, FIONBIO, FIONREAD})
      add(SCMP_ACT_ALLOW, "ioctl", {argument(1, request)});
    add(SCMP_ACT_NOTIFY, "chmod fchmod fchmodat", {});
    add(SCMP_ACT_ERRNO(0), kFeignedCalls, {});
    add(SCMP_ACT_ERRNO(EPERM), "kill socket tgkill tkill", {});
    add(SCMP_ACT_ERRNO(ENOTSUP),
        "fgetxattr flistxattr fremovexattr fsetxattr getxattr lgetxattr listxattr llistxattr lremovexattr lsetxattr "
        "removexattr setxattr",
        {});
  }

  const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
  if (!sound || seccomp_export_bpf(filter.get(), file.number()) != 0) throw SetupError("cannot build a seccomp filter");
  std::string program(lseek(file.number(), 0, SEEK_END), '\0');
  if (pread(file.number(), program.data(), program.size(), 0) < 0) throw_system_error("cannot read a seccomp filter");
  return program;
}

template <Profile kProfile>
const std::string& system_call_filter() {
  static const std::string filter = compile_filter(kProfile);
  return filter;
}

bool lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  return setrlimit(resource, &limit) == 0;
}

// Root could otherwise raise its limits again.
bool drop_capabilities() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  return syscall(SYS_capset, &header, none.data()) == 0;
}

// One byte, with room for a descriptor to ride on it.
struct Envelope {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

struct ModeChange {
  fs::path file;  // as equiv can name it
  mode_t mode = 0;
};

ModeChange mode_change_in(const seccomp_notif& call) {
  const fs::path process = fmt::format("/proc/{}", call.pid);
  const auto opened = [&](std::uint64_t argument) {
    const int number = static_cast<int>(argument);
    return number == AT_FDCWD ? process / "cwd" : process / "fd" / std::to_string(number);
  };
  const auto named = [&](const fs::path& folder, std::uint64_t address) -> fs::path {
    const Descriptor memory(open((process / "mem").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, PATH_MAX + 1> bytes{};
    if (pread(memory.number(), bytes.data(), PATH_MAX, static_cast<off_t>(address)) <= 0) return {};
    constexpr std::string_view kSelf = "/proc/self/";
    const std::string_view name = bytes.data();
    return name.starts_with(kSelf) ? process / name.substr(kSelf.size()) : folder / name;
  };
  const auto& arguments = call.data.args;
  if (call.data.nr == SYS_fchmod) return {opened(arguments[0]), static_cast<mode_t>(arguments[1])};
  if (call.data.nr == SYS_fchmodat)
    return {named(opened(arguments[0]), arguments[1]), static_cast<mode_t>(arguments[2])};
  return {named(process / "cwd", arguments[0]), static_cast<mode_t>(arguments[1])};
}

// Returns 0 or an errno. The file is held open, so that the one which is checked is the one which is changed.
int apply_within(const std::string& folder, const ModeChange& change) {
  const Descriptor file(open(change.file.c_str(), O_PATH | O_CLOEXEC));
  if (file.number() < 0) return errno;
  const fs::path held = fmt::format("/proc/self/fd/{}", file.number());
  std::error_code unreadable;
  if (!fs::read_symlink(held, unreadable).native().starts_with(folder)) return EPERM;
  return chmod(held.c_str(), change.mode & ACCESSPERMS) == 0 ? 0 : errno;
}

}  // namespace

ModeBroker::ModeBroker(const fs::path& writable) : writable_(fs::canonical(writable) / "") {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_system_error("cannot make a channel");
  parent_end_.emplace(ends[0]);
  child_end_.emplace(ends[1]);
}

bool ModeBroker::hand_over(int listener) const noexcept {
  Envelope envelope;
  cmsghdr* header = CMSG_FIRSTHDR(&envelope.message);
  *header = {.cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &listener, sizeof listener);
  return sendmsg(child_end_->number(), &envelope.message, 0) == 1;
}

void ModeBroker::take_over() {
  Envelope envelope;
  if (recvmsg(parent_end_->number(), &envelope.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) != 1) return;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&envelope.message)) {
    int listener = -1;
    std::memcpy(&listener, CMSG_DATA(header), sizeof listener);
    listener_.emplace(listener);
  }
}

void ModeBroker::answer() const {
  seccomp_notif call{};
  if (ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;
  seccomp_notif_resp reply{.id = call.id, .error = -apply_within(writable_, mode_change_in(call))};
  ioctl(descriptor(), SECCOMP_IOCTL_NOTIF_SEND, &reply);
}

std::optional<std::string> missing_sandbox_feature() {
  if (landlock_version() < 1) return "Landlock";
  std::uint32_t action = SECCOMP_RET_TRAP;
  if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) != 0) return "seccomp";
  return std::nullopt;
}

Sandbox::Sandbox(const Confinement& confinement, const fs::path& program)
    : ruleset_(new_ruleset()),
      filter_(confinement.profile == Profile::BuildTool ? system_call_filter<Profile::BuildTool>()
                                                        : system_call_filter<Profile::CodeUnderTest>()) {
  for (const char* libraries : {"/lib", "/lib64", "/usr/lib", "/usr/local/lib"}) grant(ruleset_, libraries, kRun);
  // The sanitizers read their own maps in /proc. Landlock closes other processes' memory and environment there.
  for (const char* path : {"/etc/ld.so.cache", "/proc", "/dev/zero", "/dev/urandom"}) grant(ruleset_, path, kRead);
  grant(ruleset_, "/dev/null", kWrite);
  grant(ruleset_, program, kRun);
  const bool builds = confinement.profile == Profile::BuildTool;
  for (const fs::path& path : confinement.readable) grant(ruleset_, path, builds ? kRun : kRead);
  grant(ruleset_, confinement.writable, builds ? kBuild : kWrite);
  if (!builds) return;

  std::vector<fs::path> hidden;
  std::error_code absent;
  for (const fs::path& path : confinement.hidden) hidden.push_back(fs::canonical(path, absent));
  for (const std::string_view folder : split(kSystemFolders, ' ')) grant_around(ruleset_, folder, hidden);
  broker_.emplace(confinement.writable);
}

bool Sandbox::enter() const noexcept {
  const sock_fprog filter{.len = static_cast<unsigned short>(filter_.size() / sizeof(sock_filter)),
                          .filter = reinterpret_cast<sock_filter*>(const_cast<char*>(filter_.data()))};
  const bool builds = broker_.has_value();
  const bool is_ready = lower_limit(RLIMIT_FSIZE, (builds ? 256 : 64) << 20) &&
                        lower_limit(RLIMIT_NOFILE, builds ? 1024 : 256) && lower_limit(RLIMIT_STACK, 8 << 20) &&
                        lower_limit(RLIMIT_CPU, builds ? 10 * 60 : 24 * 60 * 60) &&
                        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
                        syscall(SYS_landlock_restrict_self, ruleset_.number(), 0) == 0;
  if (!is_ready) return false;
  if (builds) {
    const long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
    if (listener >= 0) return broker_->hand_over(static_cast<int>(listener));
    // A process can have one listener, and some containers have taken it. Without one, chmod fails.
  }
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) == 0;
}

}  // namespace equiv
