#include "gate/emit/source.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/emit/body.h"
#include "gate/io/escapes.h"
#include "probe/tree/file_kinds.h"

namespace equiv::gate::emit {
namespace {

constexpr std::string_view kCheck = R"(#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))
)";

constexpr std::string_view kSanitizers = R"(#ifdef __has_feature
#if !__has_feature(address_sanitizer) && !__has_feature(memory_sanitizer)
#warning "only a sanitizer is sure to show this fault: build as above"
#endif
#endif

/* The test frees nothing. */
{}const char *__asan_default_options(void) {{ return "detect_leaks=0"; }}
)";

std::string_view source_of(TestHelper helper) {
  switch (helper) {
    case TestHelper::File:
      return R"(static FILE *file_of(const char *bytes, size_t size) {
  FILE *file = fdopen((int)syscall(SYS_memfd_create, "test", 0), "w+");
  fwrite(bytes, 1, size, file);
  rewind(file);
  return file;
}

static __inline__ int holds(FILE *file, const char *bytes, size_t size) {
  size_t i = 0;
  rewind(file);
  while (i < size && getc(file) == (unsigned char)bytes[i]) ++i;
  return i == size && getc(file) == EOF;
}
)";
    case TestHelper::Capture:
      return R"(struct capture {
  FILE *stream, *file;
  int saved;
};

static struct capture begin_capture(FILE *stream) {
  struct capture capture = {stream, file_of("", 0), dup(fileno(stream))};
  fflush(stream);
  dup2(fileno(capture.file), fileno(stream));
  return capture;
}

static void end_capture(struct capture capture) {
  fflush(capture.stream);
  dup2(capture.saved, fileno(capture.stream));
}
)";
    case TestHelper::Child:
      return R"(static int status_of(pid_t child) {
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) exit(1);
  return status;
}
)";
    case TestHelper::ExitGuard:
      return R"(/* A call of exit(0) must not pass for success. */
static int may_exit;
static void on_exit_call(void) {
  if (!may_exit) _exit(1);
}
static void forbid_exit(void) { atexit(on_exit_call); }
)";
    case TestHelper::Calls: return "static int calls; /* of callbacks and stubs, so far */\n";
  }
  return {};
}

// The user's text must neither end the comment nor seem to open another.
std::string in_comment(const std::string& text) {
  std::string line = " * ";
  for (const char c : printable(text)) {
    if ((c == '/' && line.ends_with('*')) || (c == '*' && line.ends_with('/'))) line += ' ';
    line += c;
  }
  return (text.empty() ? " *" : line) + '\n';
}

std::string heading_of(const TestSubject& test, const BuildOptions& options) {
  const Witness::Account& account = test.witness.account();
  std::string text = "/*\n" + in_comment(test.subjects.front()->function.signature + ", as it was before a change.");
  text += in_comment("") + in_comment("  input  " + account.input);
  for (const Side side : kSides) text += in_comment(fmt::format("  {}    {}", name_of(side), account.outcomes[side]));
  if (test.witness.kind() == Divergence::FixedFault)
    text += in_comment("") + in_comment("It passes only while the fault is there.");
  text += in_comment("") +
          in_comment("Written by equiv. To build it, in the root of the project, with TEST for this file's path:");
  for (const Flags& command : commands_for(options, test.executor, Side::Old, "TEST", test.name))
    text += in_comment("  " + shell_line(command));
  return text + " */\n";
}

std::string system_includes(const TestWriter& draft) {
  std::set<std::string_view> headers{"errno.h", "math.h", "stdio.h", "stdlib.h", "string.h"};
  if (draft.helpers.contains(TestHelper::File)) headers.insert({"sys/syscall.h", "unistd.h"});
  if (draft.helpers.contains(TestHelper::Child)) headers.insert({"sys/wait.h", "unistd.h"});
  if (draft.helpers.contains(TestHelper::ExitGuard)) headers.insert("unistd.h");
  if (!draft.is_c()) headers.insert({"iostream", "iterator", "sstream", "string", "typeinfo", "utility"});
  std::string text;
  for (const std::string_view header : headers) text += fmt::format("#include <{}>\n", header);
  return draft.is_c() ? text : text + "\n#include <gtest/gtest.h>\n";
}

std::string inclusion_of(const std::string& path) {
  if (path.find('"') != std::string::npos || printable(path) != path) refuse("a file with such a name");
  return fmt::format("#include \"{}\"\n", path);
}

// A type that needs no declaration but the standard library's.
bool is_built_in(const Type& type) {
  if (type->is<layout::Pointer>()) return is_built_in(type.element());
  const bool is_known = type->is_opaque() ? is_listed(type->name, "FILE std::basic_string<char>")
                                          : type->is<layout::Void, layout::Bool, layout::Integer, layout::Float>();
  return is_known || (type->is<layout::Function>() &&
                      std::ranges::all_of(type->parts(), [&](ShapeId part) { return is_built_in(type.part(part)); }));
}

bool has_prototype(const Subject& subject) {
  const Function& function = subject.function;
  const auto is_plain = [&](const Parameter& parameter) {
    return is_built_in(subject.type(parameter.shape)) && parameter.default_value.empty();
  };
  return function.kind == Function::Kind::Free && function.is_public && !function.is_instantiation &&
         probe::kind_of(function.file) == probe::FileKind::Source && is_built_in(subject.type(function.result)) &&
         std::ranges::all_of(function.parameters, is_plain);
}

std::string prototype_of(const Subject& subject) {
  const Function& function = subject.function;
  std::vector<std::string> types;
  for (const Parameter& parameter : function.parameters) types.push_back(subject.type(parameter.shape)->spelling);
  const std::size_t scope_end = function.name.rfind("::");
  const std::string name = function.name.substr(function.name.rfind(':') + 1);
  const bool has_c_linkage = subject.units.front()->language == Language::Cxx && function.symbol == name;
  const std::string text = fmt::format("{}{}({});", has_c_linkage ? "extern \"C\" " : "",
                                       declaration(subject.type(function.result)->spelling, name),
                                       types.empty() ? "void" : fmt::format("{}", fmt::join(types, ", ")));
  return scope_end == std::string::npos
             ? text + '\n'
             : fmt::format("namespace {} {{ {} }}\n", function.name.substr(0, scope_end), text);
}

std::string project_includes(const TestSubject& test, const BuildOptions& options) {
  const auto paths = for_both([&](Side side) { return test.executor.link_plan(side).whole.units.front()->path; });
  std::string text;
  if (options.includes_source) {
    text = paths.same() ? inclusion_of(paths.before) : fmt::format("#include {}\n", kSourceMacro);
    if (test.subjects.front()->suppliers->contains("main"))
      text = "#define main main_of_program\n" + text + "#undef main\n";
  }
  for (const Subject* subject : test.subjects) {
    const bool is_included = options.includes_source && subject->units.front()->path == paths.before;
    if (is_included || subject->function.header.empty()) continue;
    if (const std::string line = inclusion_of(subject->function.header); text.find(line) == std::string::npos)
      text += line;
  }
  return text;
}

std::string prototypes(const TestSubject& test, const BuildOptions& options) {
  std::string text;
  for (const Subject* subject : test.subjects) {
    const bool is_included = options.includes_source && subject->units.front() == test.subjects.front()->units.front();
    if (!is_included && subject->function.header.empty() && has_prototype(*subject)) text += prototype_of(*subject);
  }
  return text;
}

std::string joined(const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

bool can_link(const TestSubject& test) {
  return std::ranges::all_of(test.subjects, [](const Subject* subject) {
    return (subject->function.is_public && !subject->function.header.empty()) || has_prototype(*subject);
  });
}

std::string source_of(const TestSubject& test, const BuildOptions& options) {
  TestWriter draft(test.executor.inputs().parts(), test.subjects);
  const std::string callees =
      joined(write_body(draft, test.subjects.front()->function, test.witness.input(), test.traces));
  const bool needs_posix = draft.is_c() && draft.helpers.contains(TestHelper::File);
  // The project's code comes first, as it does where it is compiled by itself.
  std::vector<std::string> parts{heading_of(test, options), needs_posix ? "#define _DEFAULT_SOURCE 1\n" : "",
                                 project_includes(test, options), system_includes(draft), prototypes(test, options)};
  if (options.fault) parts.push_back(fmt::format(kSanitizers, draft.is_c() ? "" : "extern \"C\" "));
  if (draft.is_c()) parts.emplace_back(kCheck);
  for (const TestHelper helper : draft.helpers) parts.emplace_back(source_of(helper));
  parts.push_back(callees + (draft.is_c()
                                 ? fmt::format("int main(void) {{\n{}  return 0;\n}}\n", joined(draft.lines))
                                 : fmt::format("TEST(Witness, {}) {{\n{}}}\n", test.name, joined(draft.lines))));
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "\n"));
}

}  // namespace equiv::gate::emit
