#include "probe/tree/file_scan.h"

#include <gmock/gmock.h>

#include "probe/tree/lexer.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

bool is_only_declared(std::string_view text) {
  const FileScan file_scan(text);
  const FileScan::Word word = FileScan::word_of("f");
  EXPECT_TRUE(file_scan.has(word, FileScan::kAnyRole)) << text;
  return !file_scan.has(word, FileScan::kDefining | FileScan::kUsed);
}

std::string lexed(std::string_view source) {
  std::string texts;
  for (const Token& token : tokens_of(source)) texts += std::string(token.text) + '|';
  return texts;
}

TEST(Lexer, KeepsCommentsAndStringsApart) {
  EXPECT_EQ(lexed("a /* \" */ \"//\\\"\" 0x1f\n'\"' // end"), "a|/* \" */|\"//\\\"\"|0x1f|'\"'|// end|");
  EXPECT_EQ(lexed("a::b>>L\"c\"_s R\"(\")\" 1'000"), "a|:|:|b|>|>|L|\"c\"|_s|R\"(\")\"|1'000|");
  EXPECT_EQ(lexed("\xef\xbb\xbfit's\nx /* open"), "it|'s|x|/* open|");
}

TEST(Lexer, KnowsWhereADirectiveEnds) {
  const std::vector<Token> tokens = tokens_of("#define A \\\r\nb /*\n*/ c // d\re");
  ASSERT_EQ(directive_length(tokens), 8);
  EXPECT_EQ(tokens[4].text, "b");
  EXPECT_EQ(tokens.back().line, 4);
}

TEST(FileScans, TellAPrototypeFromAUse) {
  for (const char* text : {"int f(int);", "API(char *) f(const char *s);", "extern int EXPORT f OF((int));",
                           "extern const int f[];", "extern \"C\" { namespace n { int f(); } }",
                           "/* f(1) */ int f(void); // f", "class C { public: int f() const; };"})
    EXPECT_TRUE(is_only_declared(text)) << text;
}

TEST(FileScans, TakeAnythingElseForAUse) {
  for (const char* text :
       {"static inline int g(void) { return f(1); }", "#define G(x) \\\n  /* a\n */ f(x)", "static int (*p)(int) = f;",
        "WRAP(g, f);", "void g(int x = f());", "f(1);", "n::f(1);", "return f(1);", "if (x) f(1);", "int f;",
        "int g(void) __attribute__((alias(\"f\")));", "using G = W<f>;", "extern W<f> w;", "A::A() : a(f()) {}",
        "a, f, b,", "// c\rint g() { return f(); }", "const char *s = R\"(\n/*)\"; int g() { return f(); }",
        "int g(int x) {\n#if A\n}\n#else\n}\n#endif\nint y, f(x);"})
    EXPECT_FALSE(is_only_declared(text)) << text;
}

TEST(FileScans, FindEveryKindOfInclusion) {
  std::vector<std::string> names;
  for (const Inclusion& inclusion :
       inclusions_in("\xef\xbb\xbf#include \"a b.h\"\r\n/* c */ #  include<b.h>\n#if defined(__has_include) && "
                     "__has_include(<c.h>)\n"
                     "#embed \"d.png\"\n#include_next <e.h>\n// # include the rest\n#include NAME // f"))
    names.push_back(inclusion.name);
  EXPECT_THAT(names, ElementsAre("a b.h", "b.h", "c.h", "d.png", "e.h", ""));
}

TEST(FileScans, FindTheMacroThatAsksForAnImplementation) {
  EXPECT_THAT(implementation_macros_in("#if defined(X_IMPL) && !defined(X_NO_IMPL)\n#endif"), ElementsAre("X_IMPL"));
  EXPECT_THAT(implementation_macros_in("#ifndef LIST_IMPL\n#define LIST_IMPL\n#endif"), IsEmpty());
}

TEST(Spellings, NameTheWordsOfASymbol) {
  const auto words = [](const std::string& symbol) {
    return spelling_of(symbol).scope + ' ' + spelling_of(symbol).word;
  };
  EXPECT_EQ(words("crc32"), " crc32");
  EXPECT_EQ(words("_ZN3net3UrlIcE5parseB5cxx11IiEEiT_"), "Url parse");
  EXPECT_EQ(words("_ZN3net3UrlD2Ev"), "Url Url");
  EXPECT_EQ(words("_ZN3net3UrlltERKS0_"), "Url operator");
  EXPECT_EQ(words("_ZTVN3net3UrlE"), "net Url");
  EXPECT_EQ(words("_Z4pickIiEPFviEv"), " pick");
}

}  // namespace
}  // namespace equiv::probe
