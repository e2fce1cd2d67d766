// Each model, compiled natively, against the real function on every short string over a small alphabet.
#include "core/prover/models/models.h"

#include <climits>
#include <cstring>
#include <functional>

#include <gtest/gtest.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include "core/prover/models/libc.h"

// The extremes of what it may give.
unsigned model_unknown(unsigned, size_t, size_t index, unsigned, unsigned) { return index % 2 == 0 ? 0 : UINT_MAX; }

namespace equiv::prover {
namespace {

constexpr std::size_t kLongest = 3;
constexpr std::size_t kRoom = 2 * kLongest + 2;

std::vector<std::string> short_strings() {
  std::vector<std::string> strings{""};
  for (std::size_t next = 0; strings[next].size() < kLongest; ++next) {
    for (const char letter : {'\0', 'a', 'b', '\xe9'}) strings.push_back(strings[next] + letter);
  }
  for (std::string& text : strings) text.append(1, '\0').resize(kRoom, 'z');
  return strings;
}

struct Arguments {
  char* a;
  char* b;
  std::size_t n;

  // Also with bits that do not fit a char.
  int c() const { return *b + 256 * static_cast<int>(n); }
  long place_of(const void* found) const { return found == nullptr ? -1 : static_cast<const char*>(found) - a; }
};

long sign(int number) { return number < 0 ? -1 : std::min(number, 1); }

struct Modelled {
  std::string name;
  std::function<long(Arguments)> real;
  std::function<long(Arguments)> model;
};

void PrintTo(const Modelled& modelled, std::ostream* out) { *out << modelled.name; }

#define MODELLED(function, reading, ...)                                          \
  {#function, [](Arguments x) -> long { return reading(function(__VA_ARGS__)); }, \
   [](Arguments x) -> long { return reading(model_##function(__VA_ARGS__)); }}

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy)
const std::vector<Modelled> kModels{
    MODELLED(memcpy, x.place_of, x.a, x.b, x.n),
    MODELLED(memmove, x.place_of, x.a + (*x.b & 3), x.a + 1, x.n),
    MODELLED(memset, x.place_of, x.a, x.c(), x.n),
    MODELLED(memcmp, sign, x.a, x.b, x.n),
    MODELLED(memchr, x.place_of, x.a, x.c(), x.n),
    MODELLED(strlen, , x.a),
    MODELLED(strnlen, , x.a, x.n),
    MODELLED(strcmp, sign, x.a, x.b),
    MODELLED(strncmp, sign, x.a, x.b, x.n),
    MODELLED(strchr, x.place_of, x.a, x.c()),
    MODELLED(strrchr, x.place_of, x.a, x.c()),
    MODELLED(strcpy, x.place_of, x.a, x.b),
    MODELLED(strncpy, x.place_of, x.a, x.b, x.n),
    MODELLED(strcat, x.place_of, x.a, x.b),
    MODELLED(strspn, , x.a, x.b),
    MODELLED(strcspn, , x.a, x.b),
    MODELLED(strpbrk, x.place_of, x.a, x.b),
    MODELLED(strstr, x.place_of, x.a, x.b),
    MODELLED(abs, , (*x.a - *x.b) * (INT_MAX / 256)),
    MODELLED(labs, , (*x.a - *x.b) * (LONG_MAX / 256)),
};
// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)

class Models : public ::testing::TestWithParam<Modelled> {};

TEST_P(Models, AgreeWithTheLibrary) {
  const std::vector<std::string> strings = short_strings();
  const auto outcome = [](const std::function<long(Arguments)>& function, std::string a, std::string b, std::size_t n) {
    const long result = function({a.data(), b.data(), n});
    return std::tuple(result, a, b);
  };
  for (const std::string& a : strings) {
    for (const std::string& b : strings) {
      for (std::size_t n = 0; n <= kLongest + 2; ++n) {
        ASSERT_EQ(outcome(GetParam().model, a, b, n), outcome(GetParam().real, a, b, n))
            << ::testing::PrintToString(std::tuple(a, b, n));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Libc, Models, ::testing::ValuesIn(kModels), ::testing::PrintToStringParamName());

TEST(ModelsDeathTest, AnOverlapIsAFault) {
  std::string text = "abcdefgh";
  EXPECT_DEATH(model_memcpy(&text[1], text.data(), 2), "");
  EXPECT_DEATH(model_memcpy(text.data(), &text[1], 2), "");
  EXPECT_DEATH(model_strcpy(text.data(), &text[4]), "");
  EXPECT_DEATH(model_strncpy(text.data(), &text[2], 3), "");
  model_memcpy(text.data(), text.data(), 2);
  model_memcpy(&text[2], text.data(), 2);
  EXPECT_EQ(text, "ababefgh");
}

TEST(ModelOf, CopiesEachModelOnceAndOnlyWhenAsked) {
  llvm::LLVMContext context;
  llvm::Module module("program", context);
  module.setTargetTriple("aarch64-unknown-linux-gnu");
  EXPECT_EQ(model_of("qsort", module), nullptr);
  EXPECT_EQ(model_of("distance", module), nullptr);
  const llvm::Function* first = model_of("strcat", module);
  EXPECT_NE(module.getFunction("model:strlen"), nullptr);
  EXPECT_EQ(module.getFunction("model:strstr"), nullptr);

  for (const Modelled& modelled : kModels) EXPECT_NE(model_of(modelled.name, module), nullptr) << modelled.name;
  EXPECT_EQ(model_of("strcat", module), first);
  EXPECT_FALSE(llvm::verifyModule(module, &llvm::errs()));
  for (const llvm::Function& function : module) {
    EXPECT_EQ(function.isDeclaration(), function.isIntrinsic() || function.getName() == kUnknownOfModels);
  }
}

}  // namespace
}  // namespace equiv::prover
