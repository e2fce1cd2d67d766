// A test while it is being written: its lines, its names, and the few things in which C and GoogleTest differ.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/model/subject.h"
#include "harness/values/domain.h"

namespace equiv::gate::emit {

// Fixed code that a test has only if it needs it.
enum class TestHelper { File, Capture, Child, ExitGuard, Calls };

// Ends the draft. `what` completes "equiv cannot write one for ...".
[[noreturn]] void refuse(const std::string& what);

// Such as "char *name" or "int v[3]".
std::string declaration(const std::string& type, const std::string& declarator);

// What a pointer leads to, and a member of that.
std::string target_of(const std::string& pointer);
std::string member_of(const std::string& object, const std::string& member);

// Safe from trigraphs too.
std::string string_literal(std::string_view bytes);

class TestWriter {
 public:
  // Memory or a stream that the last call is given, under the name by which its outcome knows it.
  struct Block {
    std::string name;
    FormId form = 0;
    std::string pointer;
  };

  // A callback or a stub, with what it answers.
  struct Callee {
    std::string name;
    FormId form = 0;
    std::string function;
    Value answers;
    bool is_stub = false;
  };

  // `subjects` are the old versions of all that is called. All must outlive it.
  TestWriter(const harness::Domains& parts, std::vector<const Subject*> subjects);

  bool is_c() const { return subjects_.front()->units.front()->language == Language::C; }
  const Form& operator[](FormId form) const { return domains.contract()[form]; }
  std::string type_of(FormId form) const;
  std::string null() const { return is_c() ? "NULL" : "nullptr"; }

  // A name like the hint that nothing else has.
  std::string fresh(const std::string& hint);
  // Returns the variable's name. `extent` is such as "[3]".
  std::string declare(const std::string& type, const std::string& hint, const std::string& initialiser,
                      const std::string& extent = "");

  void add(const std::string& line) { lines.push_back(std::string(2 * depth, ' ') + line); }
  void open(const std::string& line);
  void close(const std::string& line = "}");
  void check(const std::string& condition);
  void check_equal(const std::string& actual, const std::string& expected);

  const harness::Domains& domains;
  std::vector<std::string> lines;
  int depth = 1;
  bool is_in_callee = false;
  std::set<TestHelper> helpers;
  std::vector<Block> blocks;
  std::vector<Callee> callees;

 private:
  std::vector<const Subject*> subjects_;
  std::set<std::string> names_;
};

}  // namespace equiv::gate::emit
