// Where a call through a pointer may go. By type alone, nearly every method is like every other: all take `ptr`.
//
// Asked to prepare for whole-program devirtualisation, Clang marks each virtual call with its class, and each virtual
// table with the classes that it serves. A call and a table then meet in a slot, such as "_ZTS5Shape+16". Thunks,
// deleting destructors, virtual bases and code from system headers need no rule of their own.
#pragma once

#include <map>
#include <set>
#include <string>

#include "probe/unit/unit_index.h"

namespace llvm {
class Function;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace equiv::probe {

std::string slot_name(std::string_view mangled_class, std::int64_t offset);

std::set<Symbol::IndirectCall> indirect_calls_in(const llvm::Function& function);

// The slots that each function fills; none unless the variable is a virtual table.
std::map<std::string, std::set<std::string>> slots_in(const llvm::GlobalVariable& variable);

// Leaves the module as if Clang had not been asked.
void erase_dispatch_marks(llvm::Module& module);

}  // namespace equiv::probe
