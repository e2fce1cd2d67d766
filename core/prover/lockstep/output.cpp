#include "core/prover/lockstep/output.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include "core/prover/passes/passes.h"
#include "core/prover/program/checks.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::StringRef;
using llvm::Value;

constexpr llvm::StringLiteral kPrinterPrefix = "printing ";
constexpr std::size_t kMostPieces = 512;

struct Piece {
  std::string conversion;
  Value* value = nullptr;
};

using Pieces = std::vector<Piece>;

StringRef standard_stream(const Value& stream) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&stream);
  const auto* global = load == nullptr ? nullptr : llvm::dyn_cast<llvm::GlobalVariable>(load->getPointerOperand());
  const bool is_standard =
      global != nullptr && global->isDeclaration() && (global->getName() == "stdout" || global->getName() == "stderr");
  return is_standard ? global->getName() : "";
}

// getConstantStringInfo() also takes an array that has no terminator.
std::optional<StringRef> constant_text(const Value& pointer) {
  StringRef bytes;
  if (!llvm::getConstantStringInfo(&pointer, bytes, /*TrimAtNul=*/false) || !bytes.contains('\0')) return std::nullopt;
  return bytes.split('\0').first;
}

class Reader {
 public:
  explicit Reader(llvm::CallInst& call) : call_(call) {}

  // The stream that the call prints to; empty if it is not one that can be spelled out.
  StringRef read() {
    const StringRef name = call_.getCalledFunction()->getName();
    const std::size_t count = call_.arg_size();
    if (name == "printf" && count >= 1) return add_format(0) ? "stdout" : "";
    if (name == "fprintf" && count >= 2) return add_format(1) ? take_stream(0) : "";
    if (name == "putchar" && count == 1) return add("%c", argument(0)) ? "stdout" : "";
    if (name == "puts" && count == 1) return add("%s", argument(0)) && add_text("\n") ? "stdout" : "";
    if (count != 2 || (name != "fputs" && name != "fputc" && name != "putc")) return "";
    return add(name == "fputs" ? "%s" : "%c", argument(0)) ? take_stream(1) : "";
  }

  // Code in between may point stdout elsewhere, so it matters when it was read.
  Value& stream() const {
    if (stream_ != nullptr) return *stream_;
    llvm::IRBuilder<> builder(&call_);
    return *builder.CreateLoad(builder.getPtrTy(), call_.getModule()->getOrInsertGlobal("stdout", builder.getPtrTy()));
  }

  Pieces pieces;

 private:
  StringRef take_stream(unsigned position) {
    stream_ = &argument(position);
    return standard_stream(*stream_);
  }

  Value& argument(unsigned position) const { return *call_.getArgOperand(position); }

  bool add_text(StringRef text) {
    llvm::Type* integer = llvm::Type::getInt32Ty(call_.getContext());
    for (const unsigned char byte : text) pieces.push_back({"%c", llvm::ConstantInt::get(integer, byte)});
    return pieces.size() <= kMostPieces;
  }

  bool add(std::string conversion, Value& value) {
    if (conversion == "%s" && !value.getType()->isPointerTy()) return false;
    if (conversion == "%c" && !value.getType()->isIntegerTy(32)) return false;
    if (const auto text = conversion == "%s" ? constant_text(value) : std::nullopt) return add_text(*text);
    if (conversion.back() == 'i') conversion.back() = 'd';
    pieces.push_back({std::move(conversion), &value});
    return true;
  }

  bool add_format(unsigned position) {
    const llvm::Regex conversion(R"(^%[-+ #0]*[0-9]*(\.[0-9]*)?((hh|h|ll|l|j|z|t)?[diouxX]|l?[aAeEfFgG]|[cs]))");
    const std::optional<StringRef> format = constant_text(argument(position));
    if (!format) return false;
    for (StringRef rest = *format; !rest.empty();) {
      llvm::SmallVector<StringRef> match;
      if (rest.front() != '%' || rest.starts_with("%%")) {
        if (!add_text(rest.take_front())) return false;
        rest = rest.drop_front(rest.front() == '%' ? 2 : 1);
      } else if (conversion.match(rest, &match) && position + 1 < call_.arg_size() &&
                 add(match.front().str(), argument(position + 1))) {
        ++position;
        rest = rest.drop_front(match.front().size());
      } else {
        return false;
      }
    }
    return position + 1 == call_.arg_size();
  }

  llvm::CallInst& call_;
  Value* stream_ = nullptr;
};

void print_before(llvm::CallInst& call, StringRef name, Value& stream, const Piece& piece) {
  llvm::IRBuilder<> builder(&call);
  Value* value = piece.conversion == "%c" ? builder.CreateTrunc(piece.value, builder.getInt8Ty()) : piece.value;
  const llvm::FunctionCallee printer =
      call.getModule()->getOrInsertFunction((kPrinterPrefix + piece.conversion + " to " + name).str(),
                                            llvm::FunctionType::get(builder.getVoidTy(), /*isVarArg=*/true));
  llvm::CallInst& print = *builder.CreateCall(printer, {value, &stream});
  print.setDoesNotThrow();
  for (const unsigned position : {0, 1}) print.addParamAttr(position, llvm::Attribute::NoUndef);
}

// glibc's printf writes "(null)" where puts and fputs crash.
void require_string(llvm::CallInst& call) {
  Value& text = *call.getArgOperand(0);
  if (!llvm::is_contained({"puts", "fputs"}, call.getCalledFunction()->getName()) || constant_text(text)) return;
  llvm::IRBuilder<> builder(&call);
  Value& is_given = *builder.CreateIsNotNull(&text);
  if (auto* test = llvm::dyn_cast<llvm::Instruction>(&is_given)) test->setNoSanitizeMetadata();
  passes::mark_check(is_given, *builder.getInt8(Check::kNullPointer), call);
}

}  // namespace

void spell_out_output(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration() || !call->use_empty() || call->hasByValArgument()) continue;
    Reader reader(*call);
    const StringRef name = reader.read();
    if (name.empty()) continue;
    require_string(*call);
    Value& stream = reader.stream();
    for (const Piece& piece : reader.pieces) print_before(*call, name, stream, piece);
    call->eraseFromParent();
  }
}

bool is_printer(const llvm::GlobalValue& global) { return global.getName().starts_with(kPrinterPrefix); }

}  // namespace equiv::prover::lockstep
