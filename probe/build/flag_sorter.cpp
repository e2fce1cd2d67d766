#include "probe/build/flag_sorter.h"

#include <algorithm>

#include <clang/Driver/Options.h>
#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "core/model/text.h"
#include "core/system/parallel.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::probe {
namespace {

namespace ids = clang::driver::options;
using llvm::opt::Arg;

// In these lists, -fx stands for -fno-x too.

constexpr std::string_view kMeaningful =
    "-ansi -nostdinc -nostdinc++ -pthread -std=* -trigraphs -undef -faccess-control -faligned-allocation "
    "-faligned-new* -fapprox-func -fasm -fassociative-math -fblocks -fbracket-depth=* -fbuiltin -fbuiltin-* -fchar8_t "
    "-fcheck-new -fcommon -fconstexpr-depth=* -fconstexpr-steps=* -fcoroutines -fcx-limited-range -fcxx-exceptions "
    "-fdeclspec -fdelayed-template-parsing -fdelete-null-pointer-checks -fdenormal-fp-math=* -fdigraphs "
    "-fdollars-in-identifiers -felide-constructors -fexceptions -fexcess-precision=* -ffast-math -ffinite-loops "
    "-ffinite-math-only -ffp-contract=* -ffp-eval-method=* -ffp-exception-behavior=* -ffp-model=* -ffreestanding "
    "-fgnu-keywords -fgnu89-inline -fgnuc-version=* -fhonor-infinities -fhonor-nans -fhosted -flax-vector-conversions* "
    "-fmath-errno -fms-extensions -fopenmp -fopenmp-simd -foperator-names -fpack-struct* -freciprocal-math "
    "-frounding-math -frtti -fshort-enums -fshort-wchar -fsigned-char -fsigned-zeros -fsized-deallocation "
    "-fstrict-aliasing -fstrict-enums -fstrict-flex-arrays=* -fstrict-float-cast-overflow -fstrict-overflow "
    "-fstrict-return -ftemplate-depth* -fthreadsafe-statics -ftrapping-math -ftrapv -ftrigraphs "
    "-ftrivial-auto-var-init=* -funsafe-math-optimizations -funsigned-char -fwrapv -fwritable-strings -march=* -mcpu=* "
    "-mms-bitfields -msse4";

// GCC passes over these in the other language, where Clang may reject them.
constexpr std::string_view kCOnly =
    "-std=c1* -std=c2* -std=c8* -std=c9* -std=gnu1* -std=gnu2* -std=gnu8* -std=gnu9* -std=iso9899* "
    "-fgnu89-inline -fplan9-extensions";
constexpr std::string_view kCxxOnly =
    "-std=c++* -std=gnu++* -nostdinc++ -faccess-control -faligned-new* -fchar8_t -fcheck-new -fconstexpr-* "
    "-fcoroutines -felide-constructors -foperator-names -frtti -fsized-deallocation -fstrict-enums -ftemplate-depth* "
    "-fthreadsafe-statics -stdlib=*";

// They place, tune, harden or watch the code, or say what holds here anyway.
constexpr std::string_view kMeaningless =
    "-### --coverage --param* -Q* -cpp-precomp -integrated-as -no-* -nodefaultlibs -nolibc -nopie -p -pg -pipe -save-* "
    "-shared* -static* -stdlib=libstdc++ -time -v -w -fPIC -fPIE -fpic -fpie -faddrsig -falign-* -fansi-escape-codes "
    "-fasynchronous-unwind-tables -fcaret-* -fcf-protection* -fcolor-* -fconstexpr-backtrace-limit=* -fcoverage-* "
    "-fcrash-* -fcs-profile-* -fdata-sections -fdebug-* -fdiagnostics-* -fdirect-access-external-data -fdwarf* "
    "-feliminate-* -ferror-limit=* -fexec-charset=UTF-8 -fexec-charset=utf-8 -ffat-lto-objects -ffile-* "
    "-ffunction-sections -fident -finline* -finput-charset=UTF-8 -finput-charset=utf-8 -finstrument-* -fintegrated-* "
    "-fjump-tables -fkeep-* -flimit-debug-info -flto* -fmacro-* -fmax-errors=* -fmerge-* -fmessage-length=* "
    "-fmodules-cache-path=* -fomit-frame-pointer -foptimization-record-* -foptimize-sibling-calls "
    "-fpatchable-function-entry=* -fpch-* -fplt -fproc-stat-report* -fprofile* -frandom-seed=* -frecord-* -fsanitize* "
    "-fsave-optimization-record* -fsemantic-interposition -fshow-* -fslp-vectorize -fspell-checking* -fsplit-* "
    "-fstack-* -fstandalone-debug -ftabstop=* -ftemplate-backtrace-limit=* -ftest-coverage -fthinlto-* -ftime-* "
    "-ftls-model=* -funique-* -funroll-loops -funwind-tables -fuse-* -fvectorize -fverbose-asm -fvisibility* "
    "-fwhole-program-vtables -fxray-* -fzero-* -m64 -mbranch-protection=* -mbranches-within-32B-boundaries -mcmodel=* "
    "-mfentry -mfpmath=sse -mfunction-return=* -mharden-sls=* -mindirect-branch* -mlittle-endian "
    "-momit-leaf-frame-pointer -moutline* -mprefer-vector-width=* -mrecord-mcount -mred-zone -mrelax* -mretpoline* "
    "-mspeculative-load-hardening -mstack* -mstrict-align -mtls-* -mtune=* -mvzeroupper "
    "-ftree-vectorize -ftree-slp-vectorize "
    // CMake passes these for every C++20 source. One that does use a module fails to compile without them.
    "-fdeps-* -fmodule-mapper=* -fmodules-ts";

// They bear on the optimiser or the linker, which is where no fingerprint looks.
constexpr std::string_view kUnjudged =
    "-fcommon -ffp-contract=* -fmerge-all-constants -fsemantic-interposition -fstrict-aliasing -ftrapv -fvisibility=*";

// Of the flags that only GCC knows, those for its passes and its messages. Any other may mean anything.
constexpr std::string_view kHarmlessInGcc =
    "-falign-* -fanalyzer* -fbranch-* -fcaller-saves -fconcepts-diagnostics-depth=* -fconserve-stack -fcrossjumping "
    "-fcse-* -fdevirtualize* -fdump-* -fexpensive-optimizations -fgcse* -fgraphite* -finline* -fipa-* -fira-* -fivopts "
    "-floop-* -fopt-info* -fpeel-loops -fpeephole* -fprefetch-* -frename-registers -freorder-* -fsched* "
    "-fstrength-reduce -ftracer -ftrack-macro-expansion* -ftree-* -funit-at-a-time -funroll-* -funswitch-loops "
    "-fvar-tracking* -fvect-* -fweb -mavx256-split-*";

// They change meaning, and Clang rejects or ignores them, or the system's libraries were not built so.
constexpr std::string_view kBeyondClang =
    "-fcall-saved-* -fcall-used-* -fcond-mismatch -fcontracts -fcx-fortran-rules -fgnu-tm "
    "-fnon-call-exceptions -fno-for-scope -fno-signed-bitfields -fplan9-extensions -fplugin* -fshort-double "
    "-fsingle-precision-constant -fsso-struct* -fstrong-eval-order* -funsigned-bitfields -fwide-exec-charset=* "
    "-m96bit-long-double -mno-sse -mno-sse2 -mno-x87 -mno-80387 -mpc32 -mpc64 -mthumb* -mmcu=* -specs* --specs* "
    "-wrapper";

// Instructions that a compiler uses unasked, or behind a macro. Virtual machines hide many others, to no effect.
constexpr std::string_view kInstructionSets =
    "aes amx* avx* bmi* crc f16c fma* gfni lse lzcnt movbe pclmul popcnt sha* sse* ssse3 sve* tbm vaes vpclmulqdq xop";

enum class Treatment { Keep, Remove, Drop, Unkeep };

// Calls visit(option, its words) for each. The option is null if its value is missing.
void for_each_option(const Flags& words, const std::function<void(const Arg*, Flags)>& visit) {
  std::vector<const char*> pointers;
  for (const std::string& word : words) pointers.push_back(word.c_str());
  const llvm::opt::InputArgList list(pointers.data(), pointers.data() + pointers.size());
  for (unsigned next = 0; next < words.size();) {
    const unsigned first = next;
    const std::unique_ptr<Arg> option =
        clang::driver::getDriverOptTable().ParseOneArg(list, next, llvm::opt::Visibility(ids::ClangOption));
    next = std::clamp<std::size_t>(next, first + 1, words.size());
    visit(option.get(), Flags(words.begin() + first, words.begin() + next));
  }
}

// Unwraps what is passed on to the preprocessor, and gives GCC's flags Clang's spelling.
Flags in_plain_words(const Flags& words) {
  constexpr std::string_view kOperationLimit = "-fconstexpr-ops-limit=";
  Flags plain;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    // This is how CMake names a precompiled header to Clang.
    const bool wraps_header = word == "-Xclang" && at + 3 < words.size() && words[at + 2] == "-Xclang" &&
                              is_listed(words[at + 1], "-include -include-pch");
    if (wraps_header) {
      append(plain, {words[at + 1], words[at + 3]});
      at += 3;
    } else if (word.starts_with("-Wp,")) {
      for (const std::string_view part : split(std::string_view(word).substr(4), ',')) plain.emplace_back(part);
    } else if (word.starts_with(kOperationLimit)) {
      plain.push_back("-fconstexpr-steps=" + word.substr(kOperationLimit.size()));
    } else if (word == "-fstrict-flex-arrays") {
      plain.emplace_back("-fstrict-flex-arrays=3");
    } else if (word != "-Xpreprocessor") {
      plain.push_back(word);
    }
  }
  return plain;
}

// The option as one word, or two if it takes a path, under its main name.
Flags spelling_of(const Arg& option, const Flags& words) {
  const std::string name = option.getOption().getPrefixedName().str();
  if (name == "-D" || name == "-U" || name == "-std=") return {name + option.getValue()};
  if (takes_folder(name) || takes_header(name)) {
    const std::string path = option.getValue();
    return {name, path.starts_with('@') ? "./" + path : path};  // or Clang would read more flags from it
  }
  return words.size() == 1 && words[0].starts_with("--") && option.getAlias() && option.getNumValues() == 0
             ? Flags{name}
             : words;
}

// -fx for -fno-x.
std::string positive_of(const std::string& word) {
  return word.starts_with("-fno-") || word.starts_with("-mno-") ? word.substr(0, 2) + word.substr(5) : word;
}

Treatment treatment_of(const Arg& argument, const Flags& spelling, Language language) {
  const llvm::opt::Option& option = argument.getOption();
  const auto is_in = [&](std::initializer_list<ids::ID> groups) {
    return std::ranges::any_of(groups, [&](ids::ID group) { return option.matches(group); });
  };
  const std::string& word = spelling.front();
  const std::string positive = positive_of(word);

  if (is_in({ids::OPT_INPUT})) return word.starts_with('@') ? Treatment::Unkeep : Treatment::Remove;
  if (is_in({ids::OPT_D, ids::OPT_U})) return word.size() > 2 ? Treatment::Keep : Treatment::Remove;
  if (takes_folder(word) || takes_header(word)) return spelling.back() == "-" ? Treatment::Unkeep : Treatment::Keep;
  if (is_listed(word, kBeyondClang)) return Treatment::Unkeep;
  if (is_listed(positive, language == Language::C ? kCxxOnly : kCOnly)) return Treatment::Remove;
  if (is_in({ids::OPT_target})) return is_native_target(argument.getValue()) ? Treatment::Remove : Treatment::Unkeep;
  if (is_in({ids::OPT_Xclang}))
    return is_listed(spelling.back(), "-emit-pch -fno-pch-timestamp -fcolor-diagnostics") ? Treatment::Remove
                                                                                          : Treatment::Unkeep;
  if (is_listed(positive, kMeaningless) || is_listed(word, "-fsigned-bitfields -fno-unsigned-bitfields -ffor-scope"))
    return Treatment::Remove;
  if (is_in({ids::OPT_UNKNOWN, ids::OPT_clang_ignored_f_Group, ids::OPT_clang_ignored_gcc_optimization_f_Group,
             ids::OPT_clang_ignored_m_Group, ids::OPT_clang_ignored_legacy_options_Group}) ||
      (option.hasFlag(ids::Unsupported) && word.starts_with("-f"))) {
    return word.starts_with("-W") ? Treatment::Remove : Treatment::Drop;
  }

  if (spelling.size() == 1 &&
      (is_listed(positive, kMeaningful) || is_in({ids::OPT_O_Group, ids::OPT_m_x86_Features_Group}))) {
    return Treatment::Keep;
  }
  const bool is_about_output =
      option.hasFlag(ids::LinkerInput) || word.starts_with("-W") ||
      is_in({ids::OPT_Action_Group, ids::OPT_DebugInfo_Group, ids::OPT_Diag_Group, ids::OPT_Link_Group,
             ids::OPT_M_Group, ids::OPT_pedantic_Group, ids::OPT_o, ids::OPT_x, ids::OPT_H, ids::OPT_include_pch,
             ids::OPT_Xassembler, ids::OPT__serialize_diags});
  return is_about_output ? Treatment::Remove : Treatment::Unkeep;
}

bool needs_missing_instructions(std::string_view ir) {
  static const llvm::StringMap<bool> host = llvm::sys::getHostCPUFeatures();
  const llvm::StringRef features = llvm::StringRef(ir).split(R"("target-features"=")").second.split('"').first;
  return std::ranges::any_of(split(features, ','), [](std::string_view feature) {
    if (!feature.starts_with('+') || !is_listed(feature.substr(1), kInstructionSets)) return false;
    const auto known = host.find(feature.substr(1));
    return known != host.end() && !known->second;
  });
}

// Only Clang knows which values and mixtures it takes, so it is tried on a tiny source.
bool works_here(const Flags& flags, Language language) {
  if (flags.empty()) return true;
  static Once<bool> answers;
  Command command{.arguments = {toolchain::clang(), "-x", language == Language::C ? "c" : "c++", "-S", "-emit-llvm",
                                "-o", "-", "-"},
                  .input = "void f() {}"};
  append(command.arguments, flags);
  return answers.get(fmt::to_string(fmt::join(command.arguments, "\n")), [command] {
    const ProcessResult completion = run(command);
    return completion.succeeded() && !needs_missing_instructions(completion.output);
  });
}

// Those of `flags` that Clang refuses, given the ones before them.
Flags refused_among(const Flags& flags, Language language) {
  if (works_here(flags, language)) return {};
  Flags accepted;
  Flags refused;
  for (const std::string& flag : flags) {
    accepted.push_back(flag);
    if (works_here(accepted, language)) continue;
    accepted.pop_back();
    refused.push_back(flag);
  }
  return refused;
}

// GCC fuses a multiplication and an addition where the processor can, but not in ISO C.
bool forgoes_fma(const Flags& kept) {
  return is_listed(last_of(kept, "-std=* -ansi"), "-std=c* -std=iso* -ansi") &&
         last_of(kept, "-ffp-contract=*").empty() && !last_of(kept, "-mfma* -mavx512* -march=*").empty();
}

}  // namespace

SortedFlags sort_flags(const Flags& words, Language language) {
  SortedFlags sorted;
  std::vector<Flags> wanted;
  for_each_option(in_plain_words(words), [&](const Arg* option, const Flags& own) {
    if (option == nullptr) return append(sorted.unkept, own);
    Flags spelling = spelling_of(*option, own);
    const Treatment treatment = treatment_of(*option, spelling, language);
    const std::string positive = positive_of(spelling.front());
    if ((treatment == Treatment::Drop ? !is_listed(positive, kHarmlessInGcc) : is_listed(positive, kUnjudged)) ||
        !macros_that_show(spelling.front()).empty())
      sorted.unjudged.insert(spelling.front());
    switch (treatment) {
      case Treatment::Keep:
        if (spelling.size() == 1) std::erase(wanted, spelling);  // the last of equal flags is the one that counts
        wanted.push_back(std::move(spelling));
        break;
      case Treatment::Remove: break;
      case Treatment::Drop: sorted.dropped.insert(fmt::to_string(fmt::join(own, " "))); break;
      case Treatment::Unkeep: append(sorted.unkept, own); break;
    }
  });
  Flags doubtful;
  for (const Flags& option : wanted) {
    if (option.size() == 1 && !is_listed(option[0], "-D* -U* -O0 -O1 -O2 -O3 -Os -pthread")) append(doubtful, option);
  }
  const Flags refused = refused_among(doubtful, language);
  for (const Flags& option : wanted)
    append(std::ranges::count(refused, option[0]) > 0 ? sorted.unkept : sorted.kept, option);
  if (language == Language::C && forgoes_fma(sorted.kept)) sorted.unjudged.insert("-ffp-contract=off");
  return sorted;
}

std::vector<Flags> group_options(const Flags& words) {
  std::vector<Flags> groups;
  for_each_option(words, [&](const Arg*, Flags own) { groups.push_back(std::move(own)); });
  return groups;
}

std::string last_of(const Flags& flags, std::string_view list) {
  const auto last = std::find_if(flags.rbegin(), flags.rend(), [&](const auto& flag) { return is_listed(flag, list); });
  return last != flags.rend() ? *last : "";
}

bool takes_folder(std::string_view option) { return is_listed(option, "-I -isystem -iquote -idirafter"); }
bool takes_header(std::string_view option) { return option == "-include" || option == "-imacros"; }

bool is_position_independent(const Flags& words) {
  return is_listed(last_of(words, "-fPIC -fpic -fPIE -fpie -fno-PIC -fno-pic -fno-PIE -fno-pie"), "-fPIC -fpic");
}

std::string_view macros_that_show(std::string_view flag) {
  static constexpr std::pair<std::string_view, std::string_view> kMacros[] = {
      {"-fcf-protection*", "__CET__"},
      {"-finline", "__NO_INLINE__"},
      {"-fPIE -fpie", "__PIC__ __pic__ __PIE__ __pie__"},
      {"-fsanitize=*", "__SANITIZE_ADDRESS__ __SANITIZE_THREAD__ address_sanitizer memory_sanitizer thread_sanitizer"},
      {"-fstack-protector*", "__SSP__ __SSP_ALL__ __SSP_STRONG__"},
  };
  const std::string positive = positive_of(std::string(flag));
  const auto* row = std::ranges::find_if(kMacros, [&](const auto& one) { return is_listed(positive, one.first); });
  return row != std::end(kMacros) ? row->second : "";
}

bool is_native_target(std::string_view triple) {
  const llvm::Triple target(llvm::Triple::normalize(triple));
  return target.getArch() == llvm::Triple(llvm::sys::getProcessTriple()).getArch() && target.isOSLinux() &&
         !target.isAndroid() && !target.isX32();
}

}  // namespace equiv::probe
