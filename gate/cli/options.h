// The options of a command, declared without CLI11's header, which takes a quarter of a minute to compile.
//
//   options.value("--seed", seed, "Seeds the fuzzer").shown_as("N");
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/system/deadline.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's own name
class App;
class Option;
}  // namespace CLI

namespace equiv::gate {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option shown_as(const std::string& placeholder);
  Option one_of(const std::vector<std::string>& choices);
  Option between(std::uint64_t least, std::uint64_t most);
  Option required();
  Option needs(const std::string& other);
  Option at_most(int count);
  Option one_at_a_time();  // of a list: each mention takes one value
  Option separated_by_commas();
  Option existing_path();
  Option existing_file();
  Option existing_folder();

 private:
  CLI::Option* option_;
};

// What is bound to an option must outlive the parse. A name without dashes is a positional argument.
class Options {
 public:
  explicit Options(CLI::App& command) : command_(command) {}

  void footer(const std::string& text);
  Option flag(const std::string& names, bool& target, const std::string& help);
  Option flag(const std::string& names, const std::function<void()>& set, const std::string& help);
  Option seconds(const std::string& names, const std::function<void(Seconds)>& set, const std::string& help);
  Option text(const std::string& names, const std::function<void(const std::string&)>& set, const std::string& help);

  // For the types that options.cpp lists.
  template <class Target>
  Option value(const std::string& names, Target& target, const std::string& help);

 private:
  CLI::App& command_;
};

}  // namespace equiv::gate
