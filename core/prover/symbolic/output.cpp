// Output goes into the trace a byte at a time, so it does not matter how it was split into calls. A conversion whose
// bytes are not known, such as %d of an input, is one event.
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/semantics/printing.h"
#include "core/prover/symbolic/operations.h"
#include "core/prover/symbolic/trace.h"

namespace equiv::prover {
namespace {

using Arguments = llvm::ArrayRef<Scalar>;

constexpr std::uint64_t kLongestText = 4096;
constexpr unsigned kIntWidth = 32;
constexpr const char* kOddConversion = "it prints with a conversion that has no model";

class Printer {
 public:
  Printer(SymbolicState& machine, const Scalar& stream) : machine_(machine), always_(machine.pool().truth(true)) {
    const Scalar chosen = machine.path.decided(stream);
    if (!chosen.bits.is_zero() || !(equal(chosen.block, kOutputBlock) | equal(chosen.block, kErrorBlock)).is_true()) {
      throw Unmodelled{"it writes to a stream other than stdout and stderr"};
    }
    stream_ = chosen.block;
  }

  void print_text(llvm::StringRef text) {
    for (const char letter : text) put(machine_.pool().constant(8, static_cast<unsigned char>(letter)), always_);
  }
  void flush() { record(machine_, "flush", stream_, always_); }

  // Without a size, up to a terminator.
  void print_bytes(const Scalar& start, std::optional<Term> size) {
    std::uint64_t room = 0;
    for (const BlockId id : start.targets()) room = std::max(room, machine_.block(id).size);
    // A run that is still going after that many has faulted, or been cut off.
    Term goes_on = always_;
    for (std::uint64_t index = 0; index <= room; ++index) {
      if (size) goes_on = unsigned_less(size->like(static_cast<std::int64_t>(index)), *size);
      if (goes_on.is_false()) return;
      if (index > kLongestText) throw Unmodelled{"it prints a very long text"};
      const Term byte = read(start, index, goes_on);
      if (!size) goes_on &= nonzero(byte);
      put(byte, goes_on);
    }
  }

  void print(const PrintModel& printing, Arguments arguments) {
    for (const auto& [text, letter, flags, length, position] : printing.pieces) {
      const Scalar& value = arguments[position];
      if (letter == 0) {
        print_text(text);
      } else if ((letter == 's' || letter == 'c') && !flags.empty()) {
        throw Unmodelled{kOddConversion};
      } else if (letter == 's') {
        if (printing.has_format) machine_.doubt_if(equal(value.block, kNoBlock), "it may print a null string");
        print_bytes(value, std::nullopt);
      } else if (letter == 'c') {
        put(extract(number(value), 0, 8), always_);
      } else if (llvm::StringRef("duoxX").contains(letter)) {
        const Term bits = number(value);
        print_integer(flags, letter, length.starts_with('h') ? extract(bits, 0, kIntWidth >> length.size()) : bits);
      } else {
        record(machine_, fmt::format("print.{}{}", flags, letter), concat(stream_, number(value)), always_);
      }
    }
  }

 private:
  void print_integer(const std::string& flags, char letter, Term bits) {
    bits = extend(bits, 64, /*is_signed=*/letter == 'd');
    if (bits.is_constant() && flags.empty() && (letter == 'd' || letter == 'u')) {
      print_text(llvm::toString(bits->value, 10, /*Signed=*/letter == 'd'));
    } else {
      record(machine_, fmt::format("print.{}{}", flags, letter), concat(stream_, bits), always_);
    }
  }

  Term number(const Scalar& value) {
    machine_.doubt_if(nonzero(value.unset), "it may print an uninitialised value");
    return machine_.path.decided(computed_from(machine_, value, value.bits).bits);
  }

  Term read(const Scalar& pointer, std::uint64_t index, Term when) {
    const Path whole = machine_.path;
    machine_.path.assume(when);
    const Term byte = number(machine_.load(pointer.plus(index), 1));
    machine_.path = whole;
    return byte;
  }

  void put(Term byte, Term when) { record(machine_, "byte", concat(stream_, byte), when); }

  SymbolicState& machine_;
  Term always_;
  Term stream_;
};

}  // namespace

std::optional<SymbolicValue> call_to_print(SymbolicState& machine, const LibraryCall& call) {
  if (!call.site.getType()->isIntegerTy() || call.arguments.size() != call.site.arg_size() || call.arguments.empty())
    return std::nullopt;
  const Scalar standard_output = Scalar::pointer(machine.pool(), kOutputBlock);
  const Term before = machine.trace();
  Term counted = before.like(0);  // what fwrite answers in terms of
  const auto format_at = [&](unsigned position) {
    std::optional<std::string> format = machine.constant_string(call.arguments[position]);
    if (!format) throw Unmodelled{"it prints with a format that is not a constant"};
    return format;
  };
  if (const std::optional<PrintModel> printing = printing_of(call.site, call.name, format_at)) {
    Printer(machine, printing->stream ? call.arguments[*printing->stream] : standard_output)
        .print(*printing, call.arguments);
  } else if (is_listed(call.name, "printf fprintf")) {
    throw Unmodelled{kOddConversion};
  } else if (call.is("fflush", 1)) {
    Printer(machine, call.arguments[0]).flush();
  } else if (call.is("fwrite", 4)) {
    const Term size = call.arguments[1].bits;
    const Term count = call.arguments[2].bits;
    machine.doubt_if(overflows(Op::Mul, size, count, /*is_signed=*/false), "it may write more than there can be");
    const Term total = computed_from(machine, Arguments(call.arguments).slice(1, 2), size * count).bits;
    Printer(machine, call.arguments[3]).print_bytes(call.arguments[0], total);
    counted = count;
  } else {
    return std::nullopt;
  }
  // Output can fail. The two traces determine what was printed, and how that went.
  if (const Term error = machine.error_number(); machine.is_errno_named)
    machine.set_error_number(uninterpreted("errno after output", error.width(), {before, machine.trace(), error}));
  const unsigned width = call.site.getType()->getIntegerBitWidth();
  return SymbolicValue{Scalar::integer(uninterpreted(call.name.str(), width, {before, machine.trace(), counted}))};
}

}  // namespace equiv::prover
