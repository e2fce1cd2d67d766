// What can be told of a file without compiling it: what it includes, and where each word stands. It is a thousand
// times cheaper than a parse, and decides which files are worth one.
//
// It reads inactive branches too, and knows no macros. Whatever it cannot make out counts as a use, so it may send a
// file to the compiler in vain, but never keeps one away.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace equiv::probe {

struct Inclusion {
  std::string name;  // empty if a macro gives it
  bool is_quoted = false;
};

// Of #include, #embed and __has_include.
std::vector<Inclusion> inclusions_in(std::string_view text);

class FileScan {
 public:
  enum Role : std::uint8_t {
    kDeclared = 1,  // the name in a prototype, or in an extern declaration
    kDefining = 2,  // anywhere else outside bodies: the head of a function, a global, a type
    kUsed = 4,      // in a body, an initialiser or a directive
    kExported = 8,  // beside one of the first two: the name of a function or global that is not static
    kAnyRole = kDeclared | kDefining | kUsed | kExported,
  };
  using Word = std::uint64_t;  // a hash, so two words may be taken for one

  static Word word_of(std::string_view text);

  explicit FileScan(std::string_view text);

  bool has(Word word, unsigned roles) const;
  std::vector<Word> words(unsigned roles) const;
  // Whether it may join two words into a third.
  bool pastes() const { return pastes_; }

 private:
  std::vector<std::uint64_t> entries_;  // sorted; each is a word with its roles in the low bits
  bool pastes_ = false;
};

// Those that a single-header library asks for before it gives its definitions, such as STB_IMAGE_IMPLEMENTATION.
std::vector<std::string> implementation_macros_in(std::string_view text);

}  // namespace equiv::probe
