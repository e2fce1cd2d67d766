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
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <seccomp.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/parallel.h"

namespace equiv {
namespace {

using Profile = Confinement::Profile;

// Debian 12's headers end at Landlock's second version.
constexpr std::uint64_t kFirstVersionRights = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
constexpr std::uint64_t kTruncate = 1ULL << 14;
constexpr long kVersionWithMoves = 2;
constexpr long kVersionWithTruncation = 3;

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

// Calls that touch only the process itself, or files that every version of Landlock guards. truncate and openat2 are
// not among them.
constexpr std::string_view kAllowedCalls =
    "access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2 dup3 execve exit exit_group "
    "faccessat faccessat2 fdatasync fstat fstatfs fsync ftruncate futex getcwd getdents64 getegid geteuid getgid "
    "getitimer getpid getppid getrandom getrlimit getrusage gettid gettimeofday getuid lseek lstat madvise "
    "memfd_create mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat personality pipe pipe2 "
    "poll ppoll pread64 pwrite64 read readlink readlinkat readv restart_syscall rmdir rseq "
    "rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield set_robust_list set_tid_address setitimer "
    "sigaltstack stat statx sysinfo time times umask uname unlink unlinkat write writev";

// What a build tool needs besides. It has no socket but those of a connected pair.
constexpr std::string_view kBuildCalls =
    "alarm capget close_range copy_file_range epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd "
    "eventfd2 execveat fadvise64 fallocate fchdir flock fork getdents getgroups getpgid getpgrp getpriority getresgid "
    "getresuid getsid getsockname getsockopt mincore mknod mknodat msync pause preadv pselect6 pwritev "
    "recvfrom recvmsg rt_sigpending rt_sigsuspend rt_sigtimedwait select sendfile sendmsg sendto setresgid "
    "setresuid shutdown splice statfs symlink symlinkat timer_create timer_delete timer_settime vfork wait4 waitid";

// These succeed and do nothing. Tools give up if they fail, but they would leave the process group, or reach files
// that Landlock does not guard against them.
constexpr std::string_view kFeignedCalls =
    "chown fchown fchownat futimesat lchown setpgid setsid utime utimensat utimes";

constexpr std::string_view kSystemFolders =
    "/bin /etc /lib /lib32 /lib64 /nix/store /opt /sbin /snap /sys/devices/system/cpu /usr";

std::uint64_t guarded_rights() {
  const long version = landlock_version();
  return kFirstVersionRights | (version >= kVersionWithMoves ? LANDLOCK_ACCESS_FS_REFER : 0) |
         (version >= kVersionWithTruncation ? kTruncate : 0);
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

std::string compile_filter(Profile profile, long version) {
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
  for (const auto& [call, flags] : {std::pair("open", 1U), std::pair("openat", 2U)}) {
    // Before it guarded truncation, Landlock saw only the access that was asked for, and O_TRUNC needs none.
    for (const int access : {O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE}) {
      const bool is_guarded = version >= kVersionWithTruncation || access == O_WRONLY || access == O_RDWR;
      add(is_guarded ? SCMP_ACT_ALLOW : SCMP_ACT_ERRNO(EACCES), call,
          {bits(flags, O_TRUNC | O_ACCMODE, O_TRUNC | access)});
    }
    add(SCMP_ACT_ALLOW, call, {bits(flags, O_TRUNC, 0)});
  }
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
    add(SCMP_ACT_NOTIFY, SyscallSupervisor::kModeCalls, {});
    add(version >= kVersionWithMoves ? SCMP_ACT_ALLOW : SCMP_ACT_NOTIFY, SyscallSupervisor::kMoveCalls, {});
    add(SCMP_ACT_ERRNO(0), kFeignedCalls, {});
    add(SCMP_ACT_ERRNO(EPERM), "kill socket tgkill tkill", {});
    add(SCMP_ACT_ERRNO(ENOTSUP),
        "fgetxattr flistxattr fremovexattr fsetxattr getxattr lgetxattr listxattr llistxattr lremovexattr lsetxattr "
        "removexattr setxattr",
        {});
  } else {
    add(SCMP_ACT_ALLOW, "rename renameat", {});
  }

  const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
  if (!sound || seccomp_export_bpf(filter.get(), file.number()) != 0) throw SetupError("cannot build a seccomp filter");
  std::string program(lseek(file.number(), 0, SEEK_END), '\0');
  if (pread(file.number(), program.data(), program.size(), 0) < 0) throw_system_error("cannot read a seccomp filter");
  return program;
}

const std::string& system_call_filter(Profile profile, long version) {
  static Once<std::string> filters;
  return filters.get(fmt::format("{} {}", fmt::underlying(profile), version),
                     [&] { return compile_filter(profile, version); });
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

long load(const std::string& filter, unsigned flags) noexcept {
  const sock_fprog program{.len = static_cast<unsigned short>(filter.size() / sizeof(sock_filter)),
                           .filter = reinterpret_cast<sock_filter*>(const_cast<char*>(filter.data()))};
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}

}  // namespace

long landlock_version() {
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  const char* cap = std::getenv("EQUIV_LANDLOCK_ABI");
  long most = version;
  if (cap != nullptr && *cap != '\0' && llvm::StringRef(cap).getAsInteger(10, most))
    throw SetupError("EQUIV_LANDLOCK_ABI must be a whole number");
  return std::min(version, most);
}

std::optional<std::string> missing_sandbox_feature() {
  if (landlock_version() < 1) return "Landlock";
  std::uint32_t action = SECCOMP_RET_TRAP;
  if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) != 0) return "seccomp";
  return std::nullopt;
}

Sandbox::Sandbox(const Confinement& confinement, const fs::path& program)
    : ruleset_(new_ruleset()),
      filter_(system_call_filter(confinement.profile, landlock_version())),
      filter_without_broker_(system_call_filter(confinement.profile, std::max(landlock_version(), kVersionWithMoves))) {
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
  const bool builds = broker_.has_value();
  const bool is_ready = lower_limit(RLIMIT_FSIZE, (builds ? 256 : 64) << 20) &&
                        lower_limit(RLIMIT_NOFILE, builds ? 1024 : 256) && lower_limit(RLIMIT_STACK, 8 << 20) &&
                        lower_limit(RLIMIT_CPU, builds ? 10 * 60 : 24 * 60 * 60) &&
                        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
                        syscall(SYS_landlock_restrict_self, ruleset_.number(), 0) == 0;
  if (!is_ready) return false;
  if (builds) {
    const long listener = load(filter_, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (listener >= 0) return broker_->hand_over(static_cast<int>(listener));
    // A process can have one listener, and some containers have taken it. Without one, chmod fails.
  }
  return load(filter_without_broker_, 0) == 0;
}

}  // namespace equiv
