#include "core/system/sandbox.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <memory>

#include <seccomp.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv {
namespace {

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

// Calls that touch only the process itself, or files that Landlock guards.
constexpr std::string_view kAllowedCalls =
    "access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close dup dup2 dup3 execve exit exit_group "
    "faccessat faccessat2 fdatasync fstat fstatfs fsync ftruncate futex getcwd getdents64 getegid geteuid getgid "
    "getitimer getpid getppid getrandom getrlimit getrusage gettid gettimeofday getuid lseek lstat madvise "
    "memfd_create mkdir mkdirat mmap mprotect mremap munmap nanosleep newfstatat open openat personality pipe pipe2 "
    "poll ppoll pread64 pwrite64 read readlink readlinkat readv rename renameat restart_syscall rmdir rseq "
    "rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield set_robust_list set_tid_address setitimer "
    "sigaltstack stat statx sysinfo time times umask uname unlink unlinkat write writev";

long landlock_version() { return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION); }

std::uint64_t guarded_rights() { return kFirstVersionRights | (landlock_version() >= 3 ? kTruncate : 0); }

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

std::string compile_filter() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_TRAP), seccomp_release);
  bool sound = filter != nullptr;
  const auto add = [&](std::uint32_t action, std::string_view call, std::initializer_list<scmp_arg_cmp> conditions) {
    const int number = seccomp_syscall_resolve_name(std::string(call).c_str());
    if (number < 0) return;  // this architecture does without it
    sound = sound && seccomp_rule_add_array(filter.get(), action, number, conditions.size(), conditions.begin()) == 0;
  };
  const auto argument = [](unsigned position, std::uint64_t value) {
    return scmp_arg_cmp{position, SCMP_CMP_EQ, value, 0};
  };
  for (const std::string_view call : split(kAllowedCalls, ' ')) add(SCMP_ACT_ALLOW, call, {});
  add(SCMP_ACT_ALLOW, "prlimit64", {argument(0, 0)});
  // F_SETOWN would aim signals at other processes.
  for (const int request : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}) {
    add(SCMP_ACT_ALLOW, "fcntl", {argument(1, request)});
  }
  // The C library and the sanitizers try these, and carry on when refused.
  add(SCMP_ACT_ERRNO(ENOTTY), "ioctl", {argument(1, TCGETS)});
  add(SCMP_ACT_ERRNO(EINVAL), "prctl", {});

  const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
  if (!sound || seccomp_export_bpf(filter.get(), file.number()) != 0) throw SetupError("cannot build a seccomp filter");
  std::string program(lseek(file.number(), 0, SEEK_END), '\0');
  if (pread(file.number(), program.data(), program.size(), 0) < 0) throw_system_error("cannot read a seccomp filter");
  return program;
}

const std::string& system_call_filter() {
  static const std::string filter = compile_filter();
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

}  // namespace

std::optional<std::string> missing_sandbox_feature() {
  if (landlock_version() < 1) return "Landlock";
  std::uint32_t action = SECCOMP_RET_TRAP;
  if (syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) != 0) return "seccomp";
  return std::nullopt;
}

Sandbox::Sandbox(const Confinement& confinement, const fs::path& program)
    : ruleset_(new_ruleset()), filter_(system_call_filter()) {
  for (const char* libraries : {"/lib", "/lib64", "/usr/lib", "/usr/local/lib"}) grant(ruleset_, libraries, kRun);
  // The sanitizers read their own maps in /proc. Landlock closes other processes' memory and environment there.
  for (const char* path : {"/etc/ld.so.cache", "/proc", "/dev/zero", "/dev/urandom"}) grant(ruleset_, path, kRead);
  grant(ruleset_, "/dev/null", kWrite);
  grant(ruleset_, program, kRun);
  for (const fs::path& path : confinement.readable) grant(ruleset_, path, kRead);
  grant(ruleset_, confinement.writable, kWrite);
}

bool Sandbox::enter() const noexcept {
  const sock_fprog filter{.len = static_cast<unsigned short>(filter_.size() / sizeof(sock_filter)),
                          .filter = reinterpret_cast<sock_filter*>(const_cast<char*>(filter_.data()))};
  return lower_limit(RLIMIT_FSIZE, 64 << 20) && lower_limit(RLIMIT_NOFILE, 256) && lower_limit(RLIMIT_STACK, 8 << 20) &&
         lower_limit(RLIMIT_CPU, 24 * 60 * 60) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && drop_capabilities() &&
         syscall(SYS_landlock_restrict_self, ruleset_.number(), 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) == 0;
}

}  // namespace equiv
