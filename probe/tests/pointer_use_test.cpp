#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "core/model/libc.h"
#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

struct Case {
  std::string name;    // of the namespace that holds its source
  std::string source;  // defines f, or a class f with one constructor
  std::string uses;    // of each parameter that has any
};

// "buffer" stands for Followed, Indexed and Roams, and "string" for those and Scanned.
std::string text_of(const PointerUse& use, const std::vector<Parameter>& parameters) {
  std::vector<std::string> words;
  const bool is_buffer = use.has(Use::Followed) && use.has(Use::Indexed) && use.has(Use::Roams);
  const auto say = [&](Use one, const char* word) {
    if (use.has(one)) words.emplace_back(word);
  };
  if (is_buffer) {
    words.emplace_back(use.has(Use::Scanned) ? "string" : "buffer");
  } else {
    say(Use::Followed, "followed");
    say(Use::Indexed, "indexed");
    say(Use::Roams, "roams");
    say(Use::Scanned, "scanned");
  }
  say(Use::Written, "written");
  say(Use::NullTested, "nullable");
  say(Use::Rewound, "rewound");
  say(Use::Recast, "recast");
  say(Use::Freed, "freed");
  say(Use::Escapes, "escapes");
  say(Use::Stored, "stored");
  for (const auto& [other, factor] : use.bounded_by) words.push_back('[' + parameters.at(other).name + ']');
  for (const std::uint32_t other : use.ordered_with) words.push_back('<' + parameters.at(other).name);
  for (const std::uint32_t other : use.equated_with) words.push_back('=' + parameters.at(other).name);
  return fmt::to_string(fmt::join(words, " "));
}

std::string uses_in(const Function& function) {
  std::vector<std::string> uses;
  for (const Parameter& parameter : function.parameters) {
    const std::string text = text_of(parameter.use, function.parameters);
    if (!text.empty()) uses.push_back(parameter.name + ": " + text);
  }
  return fmt::to_string(fmt::join(uses, "; "));
}

constexpr const char* kPrelude = R"(
  #include <algorithm>
  #include <cstdio>
  #include <cstring>
  #include <cwchar>
  #include <memory>
  #include <ostream>
  #include <string>
  #include <vector>
  using Text = const char*;
  using It = std::string::const_iterator;
  struct Slice {
    Slice(Text d, size_t n) : data(d), size(n) {}
    Slice(Text s) : Slice(s, strlen(s)) {}
    Text data;
    size_t size;
  };
)";

// They share one unit, since the standard headers take far longer to parse than all of them.
void expect_uses(const std::vector<Case>& cases) {
  std::string source = kPrelude;
  for (const Case& one : cases) source += fmt::format("namespace {}_ {{ {} }}\n", one.name, one.source);
  const Project project(Files{{"a.cpp", source}});
  ASSERT_EQ(project.program().units().front()->error, "");
  for (const Case& one : cases) {
    const auto& entries = project.program().entries();
    const auto found = std::ranges::find_if(entries, [&](const probe::Node* entry) {
      return entry->readable_name().starts_with(one.name + "_::") && entry->readable_name().ends_with("::f");
    });
    ASSERT_NE(found, entries.end()) << one.name;
    EXPECT_EQ(uses_in(project.program().subject_of(**found).function), one.uses) << one.name;
  }
}

TEST(PointerUses, AreFollowedThroughClasses) {
  expect_uses({
      {"initialiser", "struct f { f(Text p) : kept{p} {} Text kept; };", "p: escapes stored"},
      {"side_by_side", "struct f { f(size_t n, int mode, Text p) : data(p), size(n) {} Text data; size_t size; };",
       "p: escapes stored [n]"},
      {"setter", "struct S { void f(Text p, int n) { data = p; size = n; } int size; Text data; };",
       "p: escapes stored [n]"},
      {"construction", "size_t f(size_t n, Text p) { return Slice(p, n).size; }", "p: escapes stored [n]"},
      {"delegation", "size_t f(Text p) { return Slice(p).size; }", "p: string escapes stored"},
      {"base", "struct B { B(Text s) : n(strlen(s)) {} size_t n; }; struct f : B { f(Text p) : B(p) {} };",
       "p: string"},
      {"member_call", "struct S { int g(Text s, int i) { return s[i]; } int f(int n, Text p) { return g(p, n); } };",
       "p: buffer [n]"},
      {"member_operator",
       "struct S { int operator()(int i, Text s) { return s[i]; } }; "
       "int f(S s, Text p, int n) { return s(n, p); }",
       "p: buffer [n]"},
      {"free_operator",
       "struct S {}; int operator+(S, Text s) { return s ? *s : 0; } int f(Text p) { return S() + p; }",
       "p: followed nullable"},
      {"overridable", "struct S { virtual int g(Text s) { return *s; } }; int f(Text p) { S s; return (&s)->g(p); }",
       "p: followed escapes"},
      {"namesake", "struct S { void free(int* q); }; void f(S s, int* p) { s.free(p); }", "p: escapes"},
      {"upcast", "struct B { int n; }; struct D : B {}; int f(D* p) { return p->n; }", "p: followed"},
      {"deletion", "void f(int* p, int* q) { delete p; delete[] q; }", "p: freed; q: freed"},
      {"release", "struct S { void drop() { delete this; } }; void f(S* p) { p->drop(); }",
       "p: followed written freed"},
      {"callback", "void f(void (*call)(Text, int), Text p, int n) { call(p, n); }", "call: followed; p: escapes"},
      {"tested_field", "struct f { f(Text p) : kept(p) { if (kept) kept++; } Text kept; };", "p: escapes stored"},
  });
}

TEST(PointerUses, AreFollowedThroughCursorsAndIterators) {
  expect_uses({
      {"reference", "int f(Text& it, Text end) { int n = 0; while (it != end) n += *it++; return n; }",
       "it: buffer <end; end: <it"},
      {"reference_lent", "void g(Text& it) { while (*it) ++it; } void f(Text p) { g(p); }", "p: string"},
      {"reference_tested", "int f(Text& it) { return it ? *it : 0; }", "it: followed"},
      {"reference_set", "void f(Text p, Text& out) { out = p; }", "p: stored"},
      {"cursor", "void f(Text* at) { Text p = *at; while (*p) p++; *at = p; }", "at: string written"},
      {"cursor_range", "void f(Text* at, Text end) { while (*at != end) ++*at; }", "at: buffer written <end; end: <at"},
      {"cursor_tested", "int f(Text* at, int n) { return *at ? (*at)[n] : 0; }", "at: buffer"},
      {"cursor_lent", "int g(Text* at) { return at ? strlen(*at) : 0; } int f(Text p) { return g(&p); }", "p: string"},
      {"array_of_strings", "int f(Text* all, int n) { return strlen(all[n]); }", "all: buffer [n]"},
      {"iterators", "int f(It it, It end) { int n = 0; for (; it != end; ++it) n += *it; return n; }",
       "it: buffer <end; end: <it"},
      {"iterator_index", "void f(std::vector<int>::iterator it, int n) { auto copy = it; copy[n] = 1; }",
       "it: buffer written [n]"},
      {"iterator_lent", "int g(It& it, It end) { return it < end ? *it++ : 0; } int f(It a, It b) { return g(a, b); }",
       "a: followed indexed <b; b: <a"},
      {"iterator_equality", "bool f(It a, It b) { return a == b; }", "a: =b; b: =a"},
  });
}

TEST(PointerUses, AreKnownForTheStandardLibraries) {
  expect_uses({
      {"string", "std::string f(Text p) { return p; }", "p: string"},
      {"field", "struct f { f(Text p) : name(p) {} std::string name; };", "p: string"},
      {"operators", "bool f(std::string& s, Text p, Text q) { s += p; return s == q; }", "p: string; q: string"},
      {"counted", "void f(std::string& s, Text p, Text q, size_t n) { s.append(p, n).append(q); }",
       "p: buffer [n]; q: string"},
      {"search", "size_t f(std::string& s, Text p, size_t from) { return s.find(p, from); }", "p: string"},
      {"range", "std::string f(Text p, Text q) { return {p, q}; }", "p: buffer <q; q: <p"},
      {"view", "size_t f(Text p, Text q, size_t n) { return std::string_view(p).find(std::string_view(q, n)); }",
       "p: string; q: buffer [n]"},
      {"kept_view", "struct f { f(Text p) : view(p) {} std::string_view view; };", "p: string escapes stored"},
      {"stream", "void f(std::ostream& out, Text p, Text q, int n, int* r) { out.write(q, n) << p << r; }",
       "p: string; q: buffer [n]"},
      {"pair", "auto f(Text p) { return std::pair<Text, int>(p, 1); }", "p: escapes"},
      {"copy", "void f(const int* p, int n, int* out) { std::copy(p, p + n, out); }",
       "p: buffer [n]; out: buffer written"},
      {"fill", "void f(int* p, int* q) { std::fill(p, q, 0); }", "p: buffer written <q; q: <p"},
      {"distance", "long f(It a, It b) { return std::distance(a, std::find(a, b, 'x')); }", "a: buffer <b; b: <a"},
      {"insertion", "void f(std::vector<int>& v, int* p, int* q) { v.insert(v.end(), p, q); }", "p: buffer <q; q: <p"},
      {"element", "void f(std::vector<int>& v, const int* p) { v.push_back(*p); }", "p: followed"},
      {"kept",
       "void g(std::vector<Text>& v, Text s) { v.push_back(s); } void f(std::vector<Text>& v, Text p) { g(v, p); }",
       "p: escapes stored"},
      {"owned", "void f(int* p) { std::unique_ptr<int> owner(p); }", "p: freed escapes stored"},
      {"file", "void f(FILE* in, char* p, int n) { fgets(p, n, in); }", "in: followed; p: buffer written [n]"},
      {"wide", "size_t f(const wchar_t* p) { return wcslen(p); }", "p: string"},
      {"own_read", "int read(int, int*, int); int f(int* p) { return read(0, p, 1); }", "p: escapes"},
  });
}

TEST(LibraryFunctions, AreOrdinaryOnlyIfTheyOpenNoFileAndKeepNoState) {
  for (const char* name : {"fgets", "fread", "ungetc", "wcslen", "strtold", "__isoc23_strtol", "__isoc99_sscanf"})
    EXPECT_TRUE(libc::is_ordinary(name)) << name;
  for (const char* name : {"fopen", "freopen", "fclose", "strtok", "getenv", "__isoc99_scanf"}) {
    EXPECT_FALSE(libc::is_ordinary(name)) << name;
    EXPECT_TRUE(libc::use_of_argument(name, 0)) << name;
  }
}

}  // namespace
}  // namespace equiv::testing
