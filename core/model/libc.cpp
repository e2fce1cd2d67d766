#include "core/model/libc.h"

#include <algorithm>
#include <map>

namespace equiv::libc {
namespace {

// One letter for each argument; the last one stands for any further arguments.
//   s  a string, read     S  a string, read and extended     r  a buffer, read     w  a buffer, written
//   o  one value, written     f  freed     n  a size     -  not a pointer, or not followed
const std::map<std::string_view, std::string_view> kArguments{
    {"atof", "s"},          {"atoi", "s"},       {"atol", "s"},        {"atoll", "s"},        {"bcmp", "rrn"},
    {"bsearch", "rrn-"},    {"bzero", "wn"},     {"fprintf", "-s"},    {"fputs", "s-"},       {"free", "f"},
    {"frexp", "-o"},        {"fwrite", "rnn-"},  {"memchr", "r-n"},    {"memcmp", "rrn"},     {"memcpy", "wrn"},
    {"memmove", "wrn"},     {"memset", "w-n"},   {"modf", "-o"},       {"perror", "s"},       {"printf", "s"},
    {"puts", "s"},          {"qsort", "wn-"},    {"realloc", "f-"},    {"snprintf", "wns"},   {"sprintf", "ws"},
    {"sscanf", "ssw"},      {"stpcpy", "ws"},    {"strcasecmp", "ss"}, {"strcat", "Ss"},      {"strchr", "s-"},
    {"strcmp", "ss"},       {"strcpy", "ws"},    {"strcspn", "ss"},    {"strdup", "s"},       {"strlen", "s"},
    {"strncasecmp", "ssn"}, {"strncat", "Ssn"},  {"strncmp", "ssn"},   {"strncpy", "wsn"},    {"strndup", "sn"},
    {"strnlen", "sn"},      {"strpbrk", "ss"},   {"strrchr", "s-"},    {"strspn", "ss"},      {"strstr", "ss"},
    {"strtod", "so"},       {"strtof", "so"},    {"strtol", "so-"},    {"strtoll", "so-"},    {"strtoul", "so-"},
    {"strtoull", "so-"},    {"vfprintf", "-s-"}, {"vprintf", "s-"},    {"vsnprintf", "wns-"}, {"vsprintf", "ws-"},
};

const std::set<std::string_view> kPlain{"__assert_fail",
                                        "__ctype_b_loc",
                                        "__ctype_tolower_loc",
                                        "__ctype_toupper_loc",
                                        "__errno_location",
                                        "__isoc99_sscanf",
                                        "_exit",
                                        "abort",
                                        "abs",
                                        "calloc",
                                        "clock",
                                        "clock_gettime",
                                        "div",
                                        "exit",
                                        "fflush",
                                        "fputc",
                                        "gettimeofday",
                                        "isalnum",
                                        "isalpha",
                                        "iscntrl",
                                        "isdigit",
                                        "isgraph",
                                        "islower",
                                        "isprint",
                                        "ispunct",
                                        "isspace",
                                        "isupper",
                                        "isxdigit",
                                        "labs",
                                        "ldiv",
                                        "llabs",
                                        "malloc",
                                        "putc",
                                        "putchar",
                                        "rand",
                                        "random",
                                        "srand",
                                        "stderr",
                                        "stdout",
                                        "time",
                                        "tolower",
                                        "toupper"};

// Each also has a float version, whose name ends in f.
const std::set<std::string_view> kMaths{
    "acos", "asin",  "atan",   "atan2", "cbrt", "ceil",  "copysign", "cos",   "cosh",    "exp", "exp2",  "expm1",
    "fabs", "floor", "fma",    "fmax",  "fmin", "fmod",  "hypot",    "ldexp", "llround", "log", "log10", "log1p",
    "log2", "lrint", "lround", "pow",   "rint", "round", "sin",      "sinh",  "sqrt",    "tan", "tanh",  "trunc"};

}  // namespace

std::optional<PointerUse> use_of_argument(std::string_view function, std::size_t position) {
  constexpr std::string_view kBuiltin = "__builtin_";
  if (function.starts_with(kBuiltin)) function.remove_prefix(kBuiltin.size());
  const auto known = kArguments.find(function);
  if (known == kArguments.end()) return std::nullopt;
  const char letter = known->second[std::min(position, known->second.size() - 1)];
  const auto among = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  PointerUse use;
  if (among("sSrwo")) use.add(Use::Followed);
  if (among("sSrw")) use.add(Use::Indexed);
  if (among("sS")) use.add(Use::Scanned);
  if (among("Swo")) use.add(Use::Written);
  if (among("sSrw")) use.add(Use::Roams);
  for (std::uint32_t other = 0; other < known->second.size(); ++other) {
    // The size that snprintf takes says nothing of the strings that follow it.
    if (known->second[other] == 'n' && position < other) use.bounded_by.insert(other);
  }
  if (among("f")) use.add(Use::Freed);
  return use;
}

bool is_ordinary(std::string_view symbol) {
  return kArguments.contains(symbol) || kPlain.contains(symbol) || kMaths.contains(symbol) ||
         (symbol.ends_with('f') && kMaths.contains(symbol.substr(0, symbol.size() - 1)));
}

bool are_ordinary(const std::set<std::string>& symbols) { return std::ranges::all_of(symbols, is_ordinary); }

bool may_print(std::string_view symbol) {
  static const std::set<std::string_view> kPrinters{"perror", "printf", "putchar", "puts",
                                                    "stderr", "stdout", "vprintf"};
  return kPrinters.contains(symbol) || !is_ordinary(symbol);
}

}  // namespace equiv::libc
