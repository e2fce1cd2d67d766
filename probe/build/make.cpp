// Make prints what it would do, and the compiler's calls are picked out of that.
#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "core/system/memo.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"
#include "probe/build/targets.h"
#include "probe/build/workspace.h"

namespace equiv::probe {
namespace {

// These programs take sources, and some a -c or an -o.
constexpr std::string_view kNotCompilers =
    ": [ awk bison cat clang-format* clang-tidy* cmp cp cppcheck ctags diff echo flex gcov gperf grep gzip install lex "
    "ln m4 mv perl printf python* ragel re2c rm sed sort swig tar test touch wc xxd yacc";

// These programs change no code.
constexpr std::string_view kIdlePrograms =
    ": [ chmod clang-format* clang-tidy* cmp cppcheck ctags diff echo exit export false gmake ldconfig ln ls make "
    "mkdir objdump printf ranlib rm rmdir set size strip test touch true";

constexpr std::string_view kCopiers = "cp cpio ginstall install install-sh rsync tar";

// Most of make's time goes on asking whether each source could be checked out of RCS, or made from a grammar. A rule
// with no recipe cancels the built-in one.
Flags cancel_idle_rules(const Snapshot& files) {
  Flags arguments;
  for (const char* pattern : {"%,v", "RCS/%,v", "RCS/%", "s.%", "SCCS/s.%"})
    arguments.push_back(std::string("--eval=%:: ") + pattern);
  const auto is_grammar = [](const auto& entry) {
    return entry.first.ends_with(".y") || entry.first.ends_with(".l") || entry.first.ends_with(".w");
  };
  if (std::ranges::none_of(files.entries, is_grammar))
    append(arguments, {"--eval=%.c: %.y", "--eval=%.c: %.l", "--eval=%.c: %.w", "--eval=%.c: %.w %.ch"});
  return arguments;
}

// A dry run follows only a $(MAKE), and must hear where that goes.
void expose_recursion(const Workspace& workspace, const Snapshot& files) {
  const llvm::Regex plain_make("^(\t[-@ ]*|\t.*(&&|;|\\() *)g?make( |;|$)");
  for (const auto& [path, entry] : files.entries) {
    if (!path.ends_with("akefile") && !path.ends_with(".mk") && path.find("Makefile.") == std::string::npos) continue;
    const std::string before = workspace.read(workspace.source() / path).value_or("");
    llvm::SmallVector<std::string> lines;
    for (const llvm::StringRef original : llvm::split(before, '\n')) {
      std::string& line =
          lines.emplace_back(original.contains("make") ? plain_make.sub("\\1$(MAKE)\\3", original) : original.str());
      constexpr std::string_view kQuiet = "--no-print-directory";
      const std::size_t quiet = line.find(kQuiet);
      if (quiet != std::string::npos && !mentions(line, "shell") && !mentions(line, "filter"))
        line.erase(quiet, kQuiet.size());
    }
    if (const std::string after = llvm::join(lines, "\n"); after != before) {
      const fs::path file = workspace.source() / path;
      const fs::file_time_type age = fs::last_write_time(file);
      write_file(file, after);
      fs::last_write_time(file, age);
    }
  }
}

// The lines of a text, where one that ends in a backslash goes on.
std::vector<llvm::StringRef> logical_lines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    std::size_t end = text.find('\n');
    while (end != llvm::StringRef::npos && text.take_front(end).ends_with("\\")) end = text.find('\n', end + 1);
    lines.push_back(text.take_front(end));
    text = text.substr(lines.back().size() + 1);
  }
  return lines;
}

class Transcript {
 public:
  Transcript(const Workspace& workspace, const fs::path& folder, llvm::StringRef text) : workspace_(workspace) {
    std::vector<fs::path> directories{folder};
    for (const llvm::StringRef line : logical_lines(text)) {
      const auto [speaker, message] = line.split(": ");
      const std::string quoted = message.split('\'').second.str();
      if (message.starts_with("Entering directory '")) {
        directories.emplace_back(quoted.substr(0, quoted.size() - 1));
      } else if (message.starts_with("Leaving directory '")) {
        if (directories.size() > 1) directories.pop_back();
      } else if (message.starts_with("update target '") || message.starts_with("target '")) {
        target_ = quoted.substr(0, quoted.find('\''));
        if (is_compiler_input(target_) && !fs::exists(directories.back() / target_))
          missing_[directories.back()].push_back(target_);
      } else {
        read_line(line, directories.back());
      }
    }
  }

  bool compiles() const {
    return std::ranges::any_of(calls_, [](const CompilerCall& call) { return !call.sources.empty(); });
  }

  // Whether it compiles something, and every source that is not plainly a test or an example.
  bool covers(const Snapshot& files) const {
    const std::set<std::string> known = sources();
    return compiles() && std::ranges::all_of(files.entries, [&](const auto& entry) {
             const std::string& path = entry.first;
             return known.contains(workspace_.source().native() + '/' + path) || !source_language(path) ||
                    sounds_auxiliary(path);
           });
  }

  // Takes from the run of other goals only the sources that this one lacks.
  void add_new(Transcript other) {
    const std::set<std::string> known = sources();
    for (CompilerCall& call : other.calls_) {
      std::erase_if(call.sources, [&](const CompilerCall::Source& source) { return known.contains(source.path); });
      if (known.empty() || !call.sources.empty()) calls_.push_back(std::move(call));
    }
    for (LinkStep& link : other.links_) {
      if (std::ranges::count(links_, link.outputs, &LinkStep::outputs) == 0) links_.push_back(std::move(link));
    }
    steps_.merge(other.steps_);
    uses_.merge(other.uses_);
    products_.merge(other.products_);
    missing_.merge(other.missing_);
  }

  // The headers and sources that rules would have made, by the folder of their makefile.
  const std::map<fs::path, Flags>& missing() const { return missing_; }

  // The files and folders that are named by the lines which copy something, and which the other lacks.
  std::set<fs::path> copied_beyond(const Transcript& other) const {
    std::set<fs::path> paths;
    for (const auto& [line, named] : copied_) {
      if (!other.copied_.contains(line)) paths.insert(named.begin(), named.end());
    }
    return paths;
  }

  void add_to(BuildAccount& account) && {
    for (CompilerCall& call : calls_) {
      if (call.links) {
        call.role = role_of_link(call);
      } else if (!call.sources.empty()) {
        if (const auto use = uses_.find(call.object_of(call.sources.front().path)); use != uses_.end())
          call.role = use->second;
      }
    }
    account.calls = std::move(calls_);
    account.links = std::move(links_);
    account.steps = std::move(steps_);
    account.products = std::move(products_);
  }

 private:
  std::set<std::string> sources() const {
    std::set<std::string> paths;
    for (const CompilerCall& call : calls_) {
      for (const CompilerCall::Source& source : call.sources) paths.insert(source.path);
    }
    return paths;
  }

  void read_line(llvm::StringRef line, const fs::path& directory) {
    // Only a line with a compiler's options is worth the running of its substitutions.
    const bool may_compile = line.contains(" -c") || line.contains(" -o");
    const Substitute substitute = [&](const std::string& script, const fs::path& place) {
      const auto run = [&] { return workspace_.run({"/bin/sh", "-c", script}, place).output; };
      return may_compile ? memoised(outputs_, {script, place}, run) : "";
    };
    const std::vector<ShellCommand> commands = shell_commands(line, directory, substitute);
    for (const ShellCommand& command : commands) read_command(command);
    const auto is_copier = [](const fs::path& word) { return is_listed(word.filename().native(), kCopiers); };
    if (std::ranges::any_of(commands, [&](const auto& one) { return std::ranges::any_of(one.words, is_copier); }))
      note_copies(line, directory, commands);
  }

  // A list of files may pass through variables and pipes that are not followed, so every word of the line counts.
  void note_copies(llvm::StringRef line, const fs::path& directory, const std::vector<ShellCommand>& commands) {
    std::set<fs::path>& named = copied_[line.str()];
    const auto note = [&](const fs::path& place, const fs::path& word) {
      const bool is_pattern = word.filename().native().find_first_of("*$") != std::string::npos;
      if (kind_of(word) == FileKind::Header) named.insert(resolve(place, is_pattern ? word.parent_path() : word));
    };
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line, words, " \t\n\\;'\"=`()");
    for (const llvm::StringRef word : words) {
      if (!word.contains('$')) note(directory, word.str());
    }
    for (const ShellCommand& command : commands) {
      if (!is_listed(command.program(), kCopiers)) continue;
      for (const std::string& word : command.words) {
        note(command.directory, word);
        if (!word.empty()) named.insert(resolve(command.directory, word));
      }
    }
  }

  void read_command(const ShellCommand& command) {
    const std::string program = command.program();
    if (is_listed(program, kNotCompilers)) return note_step(command);
    if (program == "ar" || program.ends_with("-ar") || program.find("-ar-") != std::string::npos)
      return read_archiving(command);
    CompilerCall call = parse_call(command, workspace_.reader());
    if (is_listed(fs::path(call.compiler).filename().native(), kNotCompilers)) return note_step(command);
    const bool acts_like_one = !call.links || (!call.output.empty() && !is_compiler_input(call.output));
    if (!is_known_compiler(call.compiler) && !acts_like_one) return note_step(command);
    // Such as an assembler.
    if (call.sources.empty() && call.links && call.output.extension() == ".o") note_step(command);
    if (call.links) {
      products_.insert(call.output.filename());
      const Role role = role_of_link(call);
      for (const std::string& input : call.libraries) note_use(input, role);
      if (!call.sources.empty() || !call.libraries.empty()) links_.push_back(link_step_of(call, role));
    }
    calls_.push_back(std::move(call));
  }

  void read_archiving(const ShellCommand& command) {
    const auto archive =
        std::ranges::find_if(command.words, [](const std::string& word) { return word.ends_with(".a"); });
    if (archive == command.words.end()) return;
    const std::string name = fs::path(*archive).filename();
    products_.insert(name);
    LinkStep& link = links_.emplace_back(LinkStep{.outputs = {resolve(command.directory, *archive)},
                                                  .kind = Target::Kind::Library,
                                                  .role = sounds_auxiliary(name) ? Role::Auxiliary : Role::Library});
    for (auto member = archive + 1; member != command.words.end(); ++member)
      note_use(link.inputs.emplace_back(resolve(command.directory, *member)), link.role);
  }

  void note_step(const ShellCommand& command) {
    const std::string program = command.program();
    const bool is_for_no_code = sounds_auxiliary(target_) || is_documentation(target_) ||
                                is_listed(fs::path(target_).extension().native(), ".d .pc") ||
                                is_listed(target_, "check* .depend depend");
    if (!is_for_no_code && !is_listed(program, kIdlePrograms) && !sounds_auxiliary(program))
      steps_.insert(llvm::join(command.words, " "));
  }

  static Role role_of_link(const CompilerCall& call) {
    if (sounds_auxiliary(call.output.filename().native())) return Role::Auxiliary;
    return std::ranges::count(call.flags, "-shared") > 0 || call.output.extension() == ".la" ? Role::Library
                                                                                             : Role::Program;
  }

  void note_use(const fs::path& object, Role role) {
    Role& best = uses_.try_emplace(object, role).first->second;
    best = std::min(best, role, LikeliestShipped());
  }

  const Workspace& workspace_;
  std::vector<CompilerCall> calls_;
  std::vector<LinkStep> links_;
  std::set<std::string> steps_;
  std::string target_;                // whose recipe is being read
  std::map<std::string, Role> uses_;  // of each object file
  std::set<std::string> products_;
  std::map<fs::path, Flags> missing_;
  std::map<std::string, std::set<fs::path>> copied_;                 // by line
  std::map<std::pair<std::string, fs::path>, std::string> outputs_;  // of substitutions
};

// An error in the makefile itself. That a sub-make fails is no news, since what it needs was not really made.
std::optional<std::string_view> first_error(std::string_view errors) {
  for (const llvm::StringRef line : split(errors, '\n')) {
    const bool is_fatal = line.contains(": *** ") && !line.starts_with("make");
    if (is_fatal || line.starts_with("make: *** No rule") || line.starts_with("make: invalid") ||
        line.starts_with("make: unrecognized"))
      return line;
  }
  return std::nullopt;
}

}  // namespace

Build read_make(const Snapshot& files, const ToolRequest& request) {
  const Workspace workspace(BuildSystem::Make, files, request);
  expose_recursion(workspace, files);
  const fs::path file = workspace.source() / build_file_of(BuildSystem::Make, files, request.home).value_or("Makefile");
  return read_makefile(workspace, files, file.parent_path(), request.options);
}

Build read_makefile(const Workspace& workspace, const Snapshot& files, const fs::path& folder, const Flags& options) {
  const auto is_goal = [](const std::string& word) {
    return !word.starts_with('-') && word.find('=') == std::string::npos;
  };
  const Flags idle_rules = cancel_idle_rules(files);
  const auto dry_run = [&](const Flags& goals) {
    // Without -B, which would really remake the makefiles. Nothing in the copy is built yet anyway.
    Flags arguments{workspace.tool(), "--dry-run", "--keep-going", "--print-directory", "--trace"};
    append(arguments, idle_rules);
    append(arguments, options);
    append(arguments, goals);
    return workspace.run(arguments, folder);
  };

  const ProcessResult first = dry_run({});
  Transcript transcript(workspace, folder, first.output);
  for (const Flags& goals :
       {Flags{"all", "lib", "libs", "library", "static", "shared", "build"}, Flags{"test", "tests", "check"}}) {
    if (std::ranges::none_of(options, is_goal) && !transcript.covers(files))
      transcript.add_new(Transcript(workspace, folder, dry_run(goals).output));
  }
  // Without a makefile that it includes, such as one that a configure script writes, its flags are not the real ones.
  const bool lacks_part = first.errors.find("make: Failed to remake makefile") != std::string::npos;
  if (const auto error = first_error(first.errors); error && (lacks_part || !transcript.compiles()))
    workspace.fail(*error);

  for (const auto& [directory, targets] : transcript.missing()) {
    Flags arguments{workspace.tool(), "--keep-going"};
    std::ranges::copy_if(options, std::back_inserter(arguments),
                         [](const std::string& word) { return word.find('=') != std::string::npos; });
    arguments.emplace_back("--");
    append(arguments, targets);
    workspace.attempt(arguments, directory);
  }
  BuildAccount account = workspace.collect_output();
  // After the generated files are collected, since even a dry run may write. One that fails may have shown only some of
  // the headers; it does where a sub-make needs a library of another's, which Automake's second goal does not.
  for (const char* goal : {"install", "install-data"}) {
    const ProcessResult installing = dry_run({goal});
    if (!installing.succeeded()) continue;
    account.installed = Transcript(workspace, folder, installing.output).copied_beyond(transcript);
    break;
  }
  std::move(transcript).add_to(account);
  return assemble(std::move(account), files);
}

}  // namespace equiv::probe
