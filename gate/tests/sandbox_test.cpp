// Code under test reaches for things that the test itself has set up, and must get none of them.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <seccomp.h>

#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

// The old version returns 0, and the new one runs `body`.
Answer attempt(const Workspace& workspace, const std::string& body, Arguments options = {}) {
  append(options, with_ample_time({"--no-prove"}));
  return workspace.check({.before = "int f(void) { return 0; }",
                          .after = "#include <arpa/inet.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include "
                                   "<sys/stat.h>\n#include <unistd.h>\n"
                                   "int f(void) { " +
                                   body + " }"},
                         options);
}

std::string opening(const fs::path& file, std::string_view mode) {
  return fmt::format(R"(return fopen("{}", "{}") != NULL;)", file.string(), mode);
}

// Makes this process, and all that it starts, see a kernel without Landlock.
void hide_landlock() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), seccomp_syscall_resolve_name("landlock_create_ruleset"), 0);
  seccomp_load(filter);
  seccomp_release(filter);
}

TEST(Sandbox, AllowsWritingInTheScratchFolder) {
  EXPECT_EQ(attempt(Workspace(), opening("note", "w")).of("f")["verdict"], "DIVERGES");
}

TEST(Sandbox, StopsWritingAnywhereElse) {
  const Workspace workspace;
  EXPECT_GT(attempt(workspace, opening(workspace.path() / "planted", "w")).of("f")["stats"]["executions"], 0);
  EXPECT_FALSE(fs::exists(workspace.path() / "planted"));
}

TEST(Sandbox, StopsReadingRemovingTruncatingAndChangingModes) {
  const Workspace workspace;
  const fs::path file = workspace.path() / "precious";
  write_file(file, "mine");
  const fs::perms mode = fs::status(file).permissions();
  EXPECT_EQ(attempt(workspace, opening(file, "r")).of("f")["verdict"], "UNKNOWN");
  for (const char* call : {R"(unlink("{}"))", R"(truncate("{}", 0))", R"(chmod("{}", 0))"}) {
    EXPECT_GT(attempt(workspace, fmt::format(fmt::runtime(call), file.string()) + "; return 0;")
                  .of("f")["stats"]["executions"],
              0);
  }
  EXPECT_EQ(read_file(file), "mine");
  EXPECT_EQ(fs::status(file).permissions(), mode);
}

TEST(Sandbox, ARefusalIsNoWitness) {
  const Workspace workspace;
  const std::string body = fmt::format(R"(return fopen("{}", "w") == NULL;)", (workspace.path() / "planted").string());
  EXPECT_EQ(attempt(workspace, body).of("f")["verdict"], "UNKNOWN");
}

TEST(Sandbox, StopsConnecting) {
  const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(listener.number(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(listener.number(), reinterpret_cast<sockaddr*>(&address), &size), 0);
  ASSERT_EQ(listen(listener.number(), 8), 0);
  const std::string body = fmt::format(
      "struct sockaddr_in a = {{AF_INET, {}, {{{}}}}}; return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&a, "
      "sizeof a);",
      address.sin_port, address.sin_addr.s_addr);
  const nlohmann::json result = attempt(Workspace(), body).of("f");
  EXPECT_GT(result["stats"]["executions"], 0);
  EXPECT_EQ(result["verdict"], "UNKNOWN");
  EXPECT_LT(accept(listener.number(), nullptr, nullptr), 0);
}

// It forks once, so nothing runs away even if the guard is broken.
TEST(Sandbox, StopsForking) {
  EXPECT_THAT(attempt(Workspace(), "if (fork() == 0) _exit(0); return 1;").of("f")["detail"],
              HasSubstr("never both came to a defined end"));
}

TEST(Sandbox, HidesTheEnvironment) {
  EXPECT_EQ(attempt(Workspace(), R"(return getenv("PATH") != NULL;)").of("f")["verdict"], "UNKNOWN");
}

TEST(SandboxDeathTest, WithoutOneCodeRunsOnlyWhenAsked) {
  const auto without_landlock = [] {
    hide_landlock();
    const Workspace workspace;
    const std::string body = opening(workspace.path() / "planted", "w");
    const nlohmann::json refused = attempt(workspace, body).of("f");
    const bool stayed_put = !fs::exists(workspace.path() / "planted");
    const nlohmann::json allowed = attempt(workspace, body, {"--no-sandbox"}).of("f");
    fmt::print(stderr, "{} {} {}", refused["reason"].dump(), stayed_put, allowed["verdict"].dump());
  };
  EXPECT_EXIT((without_landlock(), _exit(0)), ::testing::ExitedWithCode(0), "\"no-sandbox\" true \"DIVERGES\"");
}

}  // namespace
}  // namespace equiv::testing
