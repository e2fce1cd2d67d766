#include "core/model/libc.h"

#include <algorithm>
#include <map>

#include "core/model/text.h"

namespace equiv::libc {
namespace {

// One letter for each argument; the last one stands for any further arguments.
//   s  a string, read     S  a string, read and extended     r  a buffer, read     w  a buffer, written
//   o  one value, written     h  a stream or a struct     f  freed     n  a size
//   m  a number that is multiplied by another     -  not a pointer, or not followed
using Arguments = std::map<std::string_view, std::string_view>;

const Arguments kArguments{
    {"atof", "s"},          {"atoi", "s"},        {"atol", "s"},         {"atoll", "s"},       {"bcmp", "rrn"},
    {"bsearch", "rrm-"},    {"bzero", "wn"},      {"clearerr", "h"},     {"feof", "h"},        {"ferror", "h"},
    {"fflush", "h"},        {"fgetc", "h"},       {"fgets", "wnh"},      {"fprintf", "hs"},    {"fputc", "-h"},
    {"fputs", "sh"},        {"fread", "wmmh"},    {"free", "f"},         {"frexp", "-o"},      {"frexpf", "-o"},
    {"frexpl", "-o"},       {"fscanf", "hsw"},    {"fseek", "h-"},       {"fseeko", "h-"},     {"ftell", "h"},
    {"ftello", "h"},        {"fwrite", "rmmh"},   {"getc", "h"},         {"memccpy", "wr-n"},  {"memchr", "r-n"},
    {"memcmp", "rrn"},      {"memcpy", "wrn"},    {"memmove", "wrn"},    {"mempcpy", "wrn"},   {"memrchr", "r-n"},
    {"memset", "w-n"},      {"modf", "-o"},       {"modff", "-o"},       {"modfl", "-o"},      {"perror", "s"},
    {"printf", "s"},        {"putc", "-h"},       {"puts", "s"},         {"qsort", "wm-"},     {"realloc", "f-"},
    {"rewind", "h"},        {"snprintf", "wns"},  {"sprintf", "ws"},     {"sscanf", "ssw"},    {"stpcpy", "ws"},
    {"strcasecmp", "ss"},   {"strcasestr", "ss"}, {"strcat", "Ss"},      {"strchr", "s-"},     {"strchrnul", "s-"},
    {"strcmp", "ss"},       {"strcpy", "ws"},     {"strcspn", "ss"},     {"strdup", "s"},      {"strlen", "s"},
    {"strncasecmp", "ssn"}, {"strncat", "Ssn"},   {"strncmp", "ssn"},    {"strncpy", "wsn"},   {"strndup", "sn"},
    {"strnlen", "sn"},      {"strpbrk", "ss"},    {"strrchr", "s-"},     {"strspn", "ss"},     {"strstr", "ss"},
    {"strtod", "so"},       {"strtof", "so"},     {"strtoimax", "so-"},  {"strtol", "so-"},    {"strtold", "so"},
    {"strtoll", "so-"},     {"strtoul", "so-"},   {"strtoull", "so-"},   {"strtoumax", "so-"}, {"ungetc", "-h"},
    {"vfprintf", "hs-"},    {"vprintf", "s-"},    {"vsnprintf", "wns-"}, {"vsprintf", "ws-"},  {"vsscanf", "ss-"},
    {"wcscat", "Ss"},       {"wcschr", "s-"},     {"wcscmp", "ss"},      {"wcscpy", "ws"},     {"wcscspn", "ss"},
    {"wcslen", "s"},        {"wcsncat", "Ssn"},   {"wcsncmp", "ssn"},    {"wcsncpy", "wsn"},   {"wcsnlen", "sn"},
    {"wcspbrk", "ss"},      {"wcsrchr", "s-"},    {"wcsspn", "ss"},      {"wcsstr", "ss"},     {"wcstod", "so"},
    {"wcstof", "so"},       {"wcstol", "so-"},    {"wcstold", "so"},     {"wcstoll", "so-"},   {"wcstoul", "so-"},
    {"wcstoull", "so-"},    {"wmemchr", "r-n"},   {"wmemcmp", "rrn"},    {"wmemcpy", "wrn"},   {"wmemmove", "wrn"},
    {"wmemset", "w-n"},
};

// These are not ordinary: each reaches files, keeps a state of its own, or writes unseen by MemorySanitizer.
const Arguments kOtherArguments{
    {"asprintf", "os"},  {"fclose", "f"},      {"fdopen", "-s"},     {"fileno", "h"},       {"fopen", "ss"},
    {"freopen", "ssh"},  {"getdelim", "oo-h"}, {"getenv", "s"},      {"getline", "ooh"},    {"mbstowcs", "ws-"},
    {"read", "-wn"},     {"remove", "s"},      {"rename", "ss"},     {"scanf", "sw"},       {"stpncpy", "wsn"},
    {"strcoll", "ss"},   {"strftime", "wnsh"}, {"strlcat", "Ssn"},   {"strlcpy", "wsn"},    {"strtok", "Ss"},
    {"strtok_r", "Sso"}, {"swprintf", "wns"},  {"vasprintf", "os-"}, {"vswprintf", "wns-"}, {"wcsdup", "s"},
    {"wcstok", "Sso"},   {"wcstombs", "ws-"},  {"write", "-rn"},
};

constexpr std::string_view kPlain =
    "__assert_fail __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __errno_location _exit abort abs calloc clock "
    "clock_gettime div exit gettimeofday isalnum isalpha iscntrl isdigit isgraph islower isprint ispunct isspace "
    "isupper isxdigit labs ldiv llabs malloc putchar rand random srand stderr stdout time timespec_get tolower toupper";

// Each also has a float version, whose name ends in f.
constexpr std::string_view kMaths =
    "acos asin atan atan2 cbrt ceil copysign cos cosh exp exp2 expm1 fabs floor fma fmax fmin fmod hypot ldexp llround "
    "log log10 log1p log2 lrint lround pow rint round sin sinh sqrt tan tanh trunc";

// The compiler and the library's headers have other names for the same functions.
std::string_view plain_name(std::string_view function) {
  for (const std::string_view prefix : {"__builtin_", "__isoc99_", "__isoc23_"}) {
    if (function.starts_with(prefix)) return function.substr(prefix.size());
  }
  return function;
}

}  // namespace

std::optional<PointerUse> use_of_argument(std::string_view function, std::size_t position) {
  const Arguments& table = kArguments.contains(plain_name(function)) ? kArguments : kOtherArguments;
  const auto known = table.find(plain_name(function));
  if (known == table.end()) return std::nullopt;
  const char letter = known->second[std::min(position, known->second.size() - 1)];
  const auto among = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  PointerUse use;
  if (among("sSrwoh")) use.add(Use::Followed);
  if (among("sSrw")) use.add(Use::Indexed);
  if (among("sS")) use.add(Use::Scanned);
  if (among("Swo")) use.add(Use::Written);
  if (among("sSrw")) use.add(Use::Roams);
  // The size that snprintf takes says nothing of the strings that follow it.
  for (std::size_t other = position + 1; other < known->second.size(); ++other) {
    if (known->second[other] == 'n') use.bounded_by[other] = 1;
    if (known->second[other] == 'm') use.bounded_by[other] = kUnknownFactor;
  }
  if (among("sS") && use.bounded_by.empty()) use.add(Use::Measured);
  if (among("f")) use.add(Use::Freed);
  return use;
}

bool is_ordinary(std::string_view symbol) {
  return kArguments.contains(plain_name(symbol)) || is_listed(symbol, kPlain) || is_listed(symbol, kMaths) ||
         (symbol.ends_with('f') && is_listed(symbol.substr(0, symbol.size() - 1), kMaths));
}

bool are_ordinary(const std::set<std::string>& symbols) { return std::ranges::all_of(symbols, is_ordinary); }

MathError math_error_of(std::string_view function) {
  const auto is_among = [&](std::string_view names) {
    const bool has_suffix = function.ends_with('f') || function.ends_with('l');
    return is_listed(function, names) || (has_suffix && is_listed(function.substr(0, function.size() - 1), names));
  };
  if (is_among("acos acosh asin cos fmod ilogb remainder sin sincos sqrt tan")) return MathError::Domain;
  if (is_among("atan2 cosh erfc exp exp10 exp2 expm1 fdim hypot j0 j1 jn ldexp lgamma nextafter scalbn sinh"))
    return MathError::Range;
  return is_among("atanh log log10 log1p log2 pow tgamma y0 y1 yn") ? MathError::Either : MathError::None;
}

bool reports_through_errno(std::string_view symbol) {
  return math_error_of(symbol) != MathError::None ||
         is_listed(plain_name(symbol),
                   "strtod strtof strtoimax strtol strtold strtoll strtoul strtoull strtoumax wcstod wcstof wcstol "
                   "wcstold wcstoll wcstoul wcstoull");
}

bool may_print(std::string_view symbol) {
  return is_listed(symbol, "perror printf putchar puts stderr stdout vprintf") || !is_ordinary(symbol);
}

bool names_files(std::string_view symbol) {
  return is_listed(symbol,
                   "fopen fopen64 freopen open open64 openat creat opendir mkdir mkstemp remove unlink rename "
                   "_ZNSt13basic_filebuf* _ZNSt14basic_ifstream* _ZNSt14basic_ofstream* _ZNSt10filesystem*");
}

bool leaves_the_process(std::string_view symbol) {
  return names_files(symbol) ||
         is_listed(symbol,
                   "fdopen tmpfile read write close fork exec* system popen socket kill dlopen pthread_create "
                   "_ZNSt6thread*");
}

}  // namespace equiv::libc
