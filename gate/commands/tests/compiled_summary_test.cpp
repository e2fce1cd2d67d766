// A summary is C. This compiles the summaries of generated functions, and runs each beside its function.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/campaign/specimen.h"
#include "core/prover/summary/summary.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

using campaign::Domain;

constexpr std::uint64_t kSpecimens = 60;

// A run that is endless, or leaves its buffer, says nothing.
constexpr const char* kHeader = R"(
#include <limits.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
extern sigjmp_buf out;
extern int trips;
extern uint8_t g;
void emit(int);
#define ORACLE
#define TRIP if (++trips > 3000) siglongjmp(out, 2);
#define UNSET(name) int name = 0x5eed5eed
#define READ(name) (name == 0x5eed5eed ? siglongjmp(out, 2), 0 : name)
#define AT(pointer, start, count) (*((size_t)((pointer) - (start)) < (count) ? (pointer) : (siglongjmp(out, 2), (pointer))))
#define fault(why) siglongjmp(out, 1)
#define add_overflows(a, b) __builtin_add_overflow(a, b, &(__typeof__((a) + (b))){0})
#define sub_overflows(a, b) __builtin_sub_overflow(a, b, &(__typeof__((a) + (b))){0})
#define mul_overflows(a, b) __builtin_mul_overflow(a, b, &(__typeof__((a) + (b))){0})
)";

constexpr const char* kRunner = R"(
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
sigjmp_buf out;
int trips;
uint8_t g, buffer[64];
static uint64_t heard;
void emit(int value) { heard = heard * 31 + value + 1; }
static void trapped(int signal) { siglongjmp(out, signal == SIGFPE ? 3 : 1); }
// 1 for a fault, 2 for a run that says nothing, and else a digest of all that it did.
#define RUN(call) ({ volatile uint64_t digest; trips = 0; heard = 0; g = b; \
  for (int i = 0; i < 64; ++i) buffer[i] = a * i + b * (i & 1); \
  const int how = sigsetjmp(out, 0); \
  if (how == 0) { digest = call; for (int i = 0; i < 64; ++i) emit(buffer[i]); digest = (digest * 77 + heard * 257 + g) | 4; } \
  how ? how : digest; })
#define CHECK(name, ...) for (int n = 0; n < 2000; ++n) { \
  const int a = n < 256 ? n - 128 : rand(), b = rand(); \
  const uint64_t real = RUN(name(__VA_ARGS__)); \
  if (real == 2) continue; \
  ++compared; \
  if (real != RUN(summary_##name(__VA_ARGS__))) { printf("%s differs with %d, %d\n", #name, a, b); break; } }
int main(void) {
  const struct sigaction action = {.sa_handler = trapped, .sa_flags = SA_NODEFER};
  sigaction(SIGILL, &action, 0), sigaction(SIGTRAP, &action, 0), sigaction(SIGFPE, &action, 0);
  long compared = 0;
)";

TEST(Summaries, DoWhatTheirFunctionsDo) {
  campaign::Batch batch;
  const std::uint64_t first = GTEST_FLAG_GET(random_seed) * kSpecimens;  // --gtest_random_seed tries others
  for (std::uint64_t i = 0; i < kSpecimens; ++i) batch.push_back(campaign::own_specimen(first + i));
  const std::string source = campaign::file_of(batch, Side::New);
  const Project project({{"lib.c", source}});
  std::string summaries;
  std::string checks;
  for (const campaign::GeneratedPair& specimen : batch) {
    const Subject subject = project.subject(specimen.name);
    if (subject.has_folded_fault) continue;
    std::string body;
    for (const prover::SummaryLine& line : prover::summarise(subject, {}, Deadline().within(Seconds(60))))
      body += line.text + '\n';
    // A helper that calls itself stays a call, and only its own file can make that.
    if (body.find(specimen.name) != std::string::npos) continue;
    summaries += fmt::format("{};\n{} {{\n{}}}\n", campaign::heading_of(specimen.name, specimen.domain),
                             campaign::heading_of("summary_" + specimen.name, specimen.domain), body);
    const char* arguments =
        specimen.domain == Domain::TwoBytes ? "a, b" : (specimen.domain == Domain::Buffer ? "buffer, b % 12" : "a");
    checks += fmt::format("  CHECK({}, {})\n", specimen.name, arguments);
  }

  const ScratchFolder folder;
  write_files(folder.path(), {{"all.h", kHeader},
                              {"lib.c", source},
                              {"main.c", summaries + kRunner + checks + R"(fprintf(stderr, "%ld", compared); })"}});
  const auto in_folder = [&](Flags words) {
    return run(
        {.arguments = std::move(words), .directory = folder.path(), .deadline = Deadline().within(Seconds(100))});
  };
  Flags checked{toolchain::clang(), "-w", "-include", "all.h", "-c", "lib.c"};
  append(checked, {fault_check_flags({}).front(), "-fsanitize-trap=all"});
  ASSERT_EQ(in_folder(checked).errors, "");
  ASSERT_EQ(
      in_folder({toolchain::clang(), "-w", "-include", "all.h", "-fwrapv", "-fuse-ld=lld", "main.c", "lib.o"}).errors,
      "");
  const ProcessResult compared = in_folder({folder.path() / "a.out"});
  ASSERT_TRUE(compared.succeeded()) << compared.describe();
  EXPECT_EQ(compared.output, "") << source << summaries;
  EXPECT_GT(std::stol(compared.errors), 1000 * kSpecimens);
}

}  // namespace
}  // namespace equiv::testing
