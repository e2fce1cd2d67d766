// Changes that leave no mark on the library's own code. None may pass the gate, and each has a harmless twin that must.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

struct Hidden {
  std::string name;
  std::string header;  // with an @ for the part that is edited
  std::string was;
  std::string broken;
  std::string harmless;
  std::string function;
  std::string verdict;
};

const Hidden kHidden[] = {
    {"unit_of_a_result", "#include <chrono>\nusing Wait = std::chrono::@;\ninline Wait f() { return Wait(5); }",
     "seconds", "milliseconds", "duration<long>", "f", "UNKNOWN"},
    {"unit_of_a_callback",
     "#include <chrono>\nusing Wait = std::chrono::@;\ninline void f(void (*g)(Wait)) { g(Wait(5)); }", "seconds",
     "milliseconds", "duration<long>", "f", "UNKNOWN"},
    {"unit_of_an_objects_field",
     "#include <chrono>\nusing Wait = std::chrono::@;\nclass Job { int id; public: Wait wait; void f() { wait = "
     "Wait(5); } };",
     "seconds", "milliseconds", "duration<long>", "Job::f", "UNKNOWN"},
    {"number_passed_as_an_enum", "enum Event { @ };\ninline void f(void (*g)(Event)) { g(Event(1)); }", "Open, Close",
     "None, Open, Close", "Open, Close, None", "f", "DIVERGES"},
    {"enum_used_as_an_index", "enum Mode { @ };\nMode mode();\ninline char f() { return \"rw?\"[mode()]; }",
     "Read, Write", "None, Read, Write", "Read, Write, None", "f", "DIVERGES"},
    {"override_that_is_lost",
     "struct Shape { virtual ~Shape() = default; virtual int sides() @ { return 0; } };\n"
     "struct Square : Shape { int sides() { return 4; } };",
     "", "const", "/**/", "Square", "UNKNOWN"},
    {"base_that_is_skipped",
     "struct Base { virtual int f() { return 1; } };\nstruct Mid : Base { int f() override { return 2; } };\n"
     "struct Leaf : @ {};",
     "Mid", "Base", "public Mid", "Leaf", "UNKNOWN"},
    {"override_that_only_callers_reach",
     "struct Shape { virtual int sides() = 0; };\nstruct Square : Shape { int sides() override { return @; } };\n"
     "inline int f(Shape& shape) { return shape.sides(); }",
     "4", "5", "2 + 2", "f", "DIVERGES"},
    {"default_of_a_pure_function", "struct Sink { virtual void put(int width = @) = 0; };", "1", "2", "2 - 1", "Sink",
     "UNKNOWN"},
    {"lambda_in_a_header", "constexpr auto f = [](char c) { return c == @; };", "9", "32", "9 /* tab */", "f",
     "UNKNOWN"},
    {"name_for_a_function",
     "inline int up(int x) { return x | 1; }\ninline int down(int x) { return x & ~1; }\nconstexpr auto f = @;", "up",
     "down", " up", "f", "UNKNOWN"},
    {"defaulted_comparison", "struct Key { int id; @ bool operator==(const Key&) const = default; };", "", "int hits;",
     "static const int most = 1;", "Key::operator==", "UNKNOWN"},
};

class HiddenChanges : public History, public ::testing::WithParamInterface<Hidden> {
 protected:
  Answer with(const std::string& part) {
    const auto header = [](const std::string& text) {
      return std::string(GetParam().header).replace(GetParam().header.find('@'), 1, text) + '\n';
    };
    return between({{"include/a.h", header(GetParam().was)}, {"a.cpp", "#include \"include/a.h\"\n"}},
                   {{"include/a.h", header(part)}}, {"--", "-std=c++20"});
  }
};

TEST_P(HiddenChanges, AreListed) {
  EXPECT_EQ(with(GetParam().broken).of(GetParam().function)["verdict"], GetParam().verdict);
}

TEST_P(HiddenChanges, HaveTwinsThatPass) {
  const Answer answer = with(GetParam().harmless);
  EXPECT_EQ(answer.status, 0) << answer.output;
}

INSTANTIATE_TEST_SUITE_P(, HiddenChanges, ::testing::ValuesIn(kHidden), [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace equiv::testing
