#include "core/prover/program/escapes.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "core/model/text.h"

namespace equiv::prover {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr std::string_view kOnlyRead =
    "atoi atol bcmp fprintf fputs fwrite memcmp memcpy memmove printf puts snprintf sprintf strcasecmp strcat strcmp "
    "strcpy strcspn strdup strlen strncasecmp strncat strncmp strncpy strndup strnlen strspn write "
    "_ZNSt7__cxx1112basic_string* _ZNKSt7__cxx1112basic_string* _ZSteqIc* _ZStplIc* _ZStlsISt11char_traits*";
constexpr std::string_view kReturnsAPart = "memchr strchr strpbrk strrchr strstr";

class EscapeSearch {
 public:
  explicit EscapeSearch(std::vector<std::string>& escapes) : escapes_(escapes) {}

  void follow(const llvm::Use& use) {
    const auto* instruction = dyn_cast<llvm::Instruction>(use.getUser());
    if (!is_accounted_for(use))
      escapes_.emplace_back(instruction != nullptr ? instruction->getFunction()->getName() : "");
  }

 private:
  void follow_uses(const llvm::Value& address) {
    if (!seen_.insert(&address).second) return;
    for (const llvm::Use& use : address.uses()) follow(use);
  }

  // Whether it only reads, or passes the address to where it is followed further.
  bool is_accounted_for(const llvm::Use& use) {
    const llvm::User* user = use.getUser();
    if (isa<llvm::GEPOperator, llvm::PHINode, llvm::SelectInst>(user)) {
      follow_uses(*user);
      return true;
    }
    const auto* instruction = dyn_cast<llvm::Instruction>(user);
    if (instruction == nullptr) return false;
    if (isa<llvm::LoadInst, llvm::MemTransferInst>(user) || instruction->hasMetadata(llvm::LLVMContext::MD_nosanitize))
      return true;
    if (isa<llvm::ICmpInst>(user))
      return llvm::any_of(user->operand_values(), llvm::IsaPred<llvm::ConstantPointerNull>);
    if (const auto* store = dyn_cast<llvm::StoreInst>(user)) return follow_local(*store->getPointerOperand());
    if (isa<llvm::ReturnInst>(user)) return follow_result(*instruction->getFunction());
    const auto* call = dyn_cast<llvm::CallBase>(user);
    return call != nullptr && call->isArgOperand(&use) && follow_argument(*call, call->getArgOperandNo(&use));
  }

  bool follow_local(const llvm::Value& place) {
    const auto* local = dyn_cast<llvm::AllocaInst>(&place);
    if (local == nullptr || !llvm::isAllocaPromotable(local)) return false;
    for (const llvm::User* user : local->users()) {
      if (isa<llvm::LoadInst>(user)) follow_uses(*user);
    }
    return true;
  }

  bool follow_result(const llvm::Function& function) {
    for (const llvm::Use& use : function.uses()) {
      const auto* call = dyn_cast<llvm::CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) follow_uses(*call);
    }
    return function.hasLocalLinkage() && !function.hasAddressTaken();
  }

  bool follow_argument(const llvm::CallBase& call, unsigned position) {
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr) return false;
    if (is_listed(callee->getName(), kOnlyRead)) return true;
    const bool returns_a_part = is_listed(callee->getName(), kReturnsAPart);
    if (!returns_a_part && (callee->isDeclaration() || callee->isInterposable() || position >= callee->arg_size()))
      return false;
    follow_uses(returns_a_part ? static_cast<const llvm::Value&>(call) : *callee->getArg(position));
    return true;
  }

  std::vector<std::string>& escapes_;
  llvm::SmallPtrSet<const llvm::Value*, 16> seen_;
};

}  // namespace

std::vector<std::string> escapes_of(const llvm::GlobalVariable& constant) {
  std::vector<std::string> escapes;
  for (const llvm::Use& use : constant.uses()) EscapeSearch(escapes).follow(use);
  return escapes;
}

}  // namespace equiv::prover
