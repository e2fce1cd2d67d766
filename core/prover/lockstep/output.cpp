// spell_out_output(), which library.h declares.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "core/prover/lockstep/library.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"
#include "core/prover/semantics/printing.h"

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

// getConstantStringInfo() also takes an array that has no terminator.
std::optional<std::string> constant_text(const Value& pointer) {
  StringRef bytes;
  if (!llvm::getConstantStringInfo(&pointer, bytes, /*TrimAtNul=*/false) || !bytes.contains('\0')) return std::nullopt;
  return bytes.split('\0').first.str();
}

// With a piece for each byte that is known.
std::vector<Piece> pieces_of(const PrintModel& printing, const llvm::CallInst& call) {
  std::vector<Piece> pieces;
  for (const PrintModel::Piece& piece : printing.pieces) {
    Value* value = piece.letter != 0 ? call.getArgOperand(piece.argument) : nullptr;
    std::optional<std::string> text = piece.text;
    if (value != nullptr) text = piece.conversion() == "%s" ? constant_text(*value) : std::nullopt;
    if (!text) pieces.push_back({piece.conversion(), value});
    for (const unsigned char byte : text.value_or(""))
      pieces.push_back({"%c", llvm::ConstantInt::get(llvm::Type::getInt32Ty(call.getContext()), byte)});
  }
  return pieces;
}

Value& current_stdout(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  return *builder.CreateLoad(builder.getPtrTy(), call.getModule()->getOrInsertGlobal("stdout", builder.getPtrTy()));
}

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

void require_string(llvm::CallInst& call) {
  Value& text = *call.getArgOperand(0);
  if (!text.getType()->isPointerTy() || constant_text(text)) return;
  llvm::IRBuilder<> builder(&call);
  Value& is_given = *builder.CreateIsNotNull(&text);
  if (auto* test = llvm::dyn_cast<llvm::Instruction>(&is_given)) test->setNoSanitizeMetadata();
  passes::mark_check(is_given, *builder.getInt8(SanitizerCheck::kNullPointer), call);
}

}  // namespace

void spell_out_output(llvm::Function& function) {
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    if (!calls_library(*call) || !call->use_empty() || call->hasByValArgument()) continue;
    const auto text_at = [&](unsigned position) { return constant_text(*call->getArgOperand(position)); };
    const std::optional<PrintModel> printing = printing_of(*call, callee_of(*call)->getName(), text_at);
    if (!printing) continue;
    const StringRef name = printing->stream ? standard_stream(*call->getArgOperand(*printing->stream)) : "stdout";
    const std::vector<Piece> pieces = pieces_of(*printing, *call);
    if (name.empty() || pieces.size() > kMostPieces) continue;
    if (!printing->has_format) require_string(*call);
    // Code in between may point stdout elsewhere, so it matters when it was read.
    Value& stream = printing->stream ? *call->getArgOperand(*printing->stream) : current_stdout(*call);
    for (const Piece& piece : pieces) print_before(*call, name, stream, piece);
    call->eraseFromParent();
  }
}

bool is_printer(const llvm::GlobalValue& global) { return global.getName().starts_with(kPrinterPrefix); }

}  // namespace equiv::prover::lockstep
