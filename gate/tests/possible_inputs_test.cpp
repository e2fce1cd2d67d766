// A proof covers every input that a caller could pass, and a witness is one that a caller is likely to. Each case is an
// edit that shows only on some unusual input, or its harmless twin.
#include "gate/tests/input_table.h"

namespace equiv::testing {
namespace {

class PossibleInputs : public ::testing::TestWithParam<InputCase> {};

TEST_P(PossibleInputs, Verdict) { expect_verdict(GetParam(), 400'000); }

// clang-format off
const std::string kPair = "struct pair { unsigned x, y; };\n";
const std::string kSwapped = kPair + "void f(struct pair *out, const struct pair *in) { "
    "[-unsigned x = in->x; out->x = in->y; out->y = x;-]{+out->x = in->y; out->y = in->x;+} }";
const std::string kReordered = kPair + "void f(struct pair *out, const struct pair *in) { "
    "[-out->x = in->y; out->y = in->x + in->y;-]{+out->y = in->x + in->y; out->x = in->y;+} }";

const std::vector<InputCase> kAliases{
    {"TemporaryDropped", kDiverges, kSwapped, "in = out"},
    {"TemporaryAdded", kProved, kPair + "void f(struct pair *out, const struct pair *in) { "
     "[-out->x = in->y; out->y = in->x;-]{+unsigned x = in->x; out->x = in->y; out->y = x;+} }"},
    {"SharingIsNotNeeded", kDiverges, "int f(const char *in, char *out, int in_size, int out_size) { "
     "if (in_size < 2 || out_size < 2 || in[0] != 'k') return 0; out[0] = 1; return [-1-]{+2+}; }", "out = \""},
    {"RuledOut", kProved, kSwapped, "", "aliasing = false"},
    {"Restrict", kProved, kPair + "void f(struct pair *restrict out, const struct pair *in) { "
     "[-unsigned x = in->x; out->x = in->y; out->y = x;-]{+out->x = in->y; out->y = in->x;+} }"},
    {"RestrictAdded", kUnproved, "void f(int *{+restrict +}out, const int *in) { out[0] = in[0] {++ 0+}; }"},
    {"RightOnlyByChance", kDoubtful, kReordered, "in = out"},
    {"RuledIn", kDiverges, kReordered, "in = out", "aliasing = true"},
    {"SameOrderOfAccesses", kProved, kPair + "void f(struct pair *out, const struct pair *in) { "
     "out->x = in->y [-* 2-]{+<< 1+}; out->y = in->x; }"},
    {"ThreeInOne", kDiverges, "void f(unsigned *out, const unsigned *a, const unsigned *b) { "
     "[-*out = *a + *b;-]{+*out = *a; *out += *b;+} }", "b = out"},
    {"Field", kDiverges, kPair + "void f(const struct pair *in, unsigned *sum, unsigned char *odd) { "
     "[-*odd = in->x & 1; *sum = in->x + in->y;-]{+*sum = in->x + in->y; *odd = in->x & 1;+} }", "sum = &in->x"},
    {"Element", kDiverges, "void f(unsigned *v, size_t n, [-unsigned-]{+const unsigned &+} k) { "
     "for (size_t i = 0; i < n; i++) v[i] += k; }", "k = v[", "", "lib.cpp"},
    {"ValueToReference", kProved, kPair + "unsigned f(pair &p, [-unsigned-]{+const unsigned &+} k) { "
     "return p.x += k; }", "", "", "lib.cpp"},
    {"Buffers", kDiverges, "void f(unsigned *out, const unsigned *in, size_t n) { for (size_t i = 0; i < n; i++) { "
     "[-out[i] = in[i] + (in[i] >> 1);-]{+out[i] = in[i] >> 1; out[i] += in[i];+} } }", "out"},
    {"Containers", kDiverges, "#include <string>\nvoid f(std::string &to, const std::string &from) { "
     "[-to = from + '-' + from;-]{+to = from; to += '-'; to += from;+} }", "from = to", "", "lib.cpp"},
};

const std::string kColour = "enum colour { RED, GREEN, BLUE };\n";
const std::string kWarm = kColour + "int f(enum colour c) { return [-c != BLUE-]{+c == RED || c == GREEN+}; }";

const std::vector<InputCase> kEnums{
    {"DefaultDropped", kDiverges, kColour + "int f(enum colour c) { "
     "[-switch (c) { case RED: case GREEN: return 1; case BLUE: return 2; default: return -1; }-]"
     "{+return c == BLUE ? 2 : 1;+} }", "c = 3"},
    {"DefaultInACallee", kDiverges, kColour + "static int weight(enum colour c) { "
     "switch (c) { case RED: case GREEN: return 1; case BLUE: return 2; default: return [--1-]{+0+}; } }\n"
     "int f(enum colour c) { return weight(c); }", "c = 3"},
    {"UsedAsANumber", kDiverges, "enum class id : unsigned { none, root };\n"
     "bool f(id who) { return static_cast<unsigned>(who) < [-1000-]{+500+}; }", "who = 500", "", "lib.cpp"},
    {"NeverHandled", kDoubtful, kWarm, "c = 3"},
    {"RuledOut", kProved, kWarm, "", "unnamed-enums = false"},
    {"RuledIn", kDiverges, kWarm, "c = 3", "unnamed-enums = true"},
    {"OldVersionFaults", kProved, "enum level { LOW, HIGH, LEVEL_COUNT };\nint f(enum level l) { "
     "[-static const int w[] = {1, 2}; return w[l];-]{+return l == LOW ? 1 : 2;+} }"},
};

const std::vector<InputCase> kLengths{
    {"NegativeMadeUnsigned", kDiverges, "int f(const char *p, [-int-]{+size_t+} len) { "
     "return len [-<=-]{+==+} 0 ? -1 : p[0]; }", "len = -1"},
    {"NegativeNoLongerRefused", kDiverges, "int f(const char *p, int len) { return len [-<=-]{+==+} 0 ? -1 : p[0]; }",
     "len = -1"},
    {"NegativeNeverTested", kDoubtful, "int f(const char *p, [-int-]{+size_t+} len) { return len < 2 ? -1 : p[1]; }",
     "len = -1"},
    {"NegativeRuledOut", kProved, "int f(const char *p, [-int-]{+size_t+} len) { return len < 2 ? -1 : p[1]; }", "",
     "ranges = { len = [0, inf] }"},
    {"OverflowInACheck", kDoubtful, "int f(const char *p, size_t n) { if ([-n > 60-]{+n + 4 > 64+}) return -1; "
     "return n > 60 ? -2 : n ? p[n - 1] : 0; }", "n = -1"},
    {"OverflowInACheckBeforeALoop", kUnproved, "unsigned f(const unsigned *p, size_t n) { "
     "if ([-n > 1u << 30-]{+n + 4 > (1u << 30) + 4+}) return 0; "
     "unsigned s = 1; for (size_t i = 0; i < n; i++) s += p[i]; return s; }"},
    {"RangeIsNotCutShort", kUnproved, "unsigned f(const unsigned long *p, size_t n) { unsigned s = 0; "
     "for (size_t i = 0; i < n; i++) s += p[i] != 0; return s {++ (n * n == 1ul << 54)+}; }", "",
     "ranges = { n = [0, inf] }"},
    // Nothing but its name says that count is the length of p.
    {"OnlyNamedAsOne", kUnproved, "int f(const unsigned char *p, size_t count) { if (count < 4) return 0; "
     "{+const int last = p[3];+} return p[0] ? [-p[3]-]{+last+} : 1; }"},
    {"CrossedRange", kUnproved, "unsigned f(const unsigned char *at, const unsigned char *end) { unsigned s = 0; "
     "while (at [-<-]{+!=+} end) s += *at++; return s; }"},
    {"NullThatIsNotUsed", kUnproved, kPair + "unsigned f(const struct pair *p, int wanted) { "
     "{+const unsigned x = p->x;+} return wanted ? [-p->x-]{+x+} : 0; }"},
    {"NullThatIsAlwaysUsed", kProved, kPair + "unsigned f(const struct pair *p, int wanted) { "
     "{+const unsigned x = p->x;+} return p->y + (wanted ? [-p->x-]{+x+} : 0); }"},
};

const std::vector<InputCase> kLongInputs{
    {"LimitOfBytes", kDiverges, "int f(const unsigned char *p, size_t n) { if (n > [-65535-]{+32767+}) return -1; "
     "int s = 0; while (n--) s ^= *p++; return s; }", "n = 32768"},
    {"LimitOfAMebibyte", kDiverges, "int f(const char *s) { size_t n = 0; while (s[n]) n++; "
     "return n [->-]{+>=+} 1 << 20; }", " x 1048576"},
    {"LimitOfElements", kDiverges, "double f(const double *v, size_t n) { if (n > [-10000-]{+1000+}) return -1; "
     "double s = 0; for (size_t i = 0; i < n; i++) s += v[i]; return s; }", "n = 1001"},
    {"LimitOfAContainer", kDiverges, "#include <vector>\nbool f(const std::vector<int> &v) { "
     "return v.size() <= [-100000-]{+50000+}; }", " x 50001", "", "lib.cpp"},
};
// clang-format on

constexpr auto kName = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Aliases, PossibleInputs, ::testing::ValuesIn(kAliases), kName);
INSTANTIATE_TEST_SUITE_P(Enums, PossibleInputs, ::testing::ValuesIn(kEnums), kName);
INSTANTIATE_TEST_SUITE_P(Lengths, PossibleInputs, ::testing::ValuesIn(kLengths), kName);
INSTANTIATE_TEST_SUITE_P(LongInputs, PossibleInputs, ::testing::ValuesIn(kLongInputs), kName);

}  // namespace
}  // namespace equiv::testing
