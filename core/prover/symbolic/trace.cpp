#include "core/prover/symbolic/trace.h"

#include <fmt/format.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/Support/Regex.h>

#include "core/prover/symbolic/layout.h"
#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

using Kind = Block::Kind;

constexpr std::string_view kSystemFunctions =
    "time clock difftime rand random srand srandom drand48 lrand48 mrand48 srand48 getpid getppid getuid geteuid "
    "getgid sleep usleep sched_yield getchar isatty close fsync _ZNSt6chrono3_V212steady_clock3nowEv "
    "_ZNSt6chrono3_V212system_clock3nowEv";

constexpr std::uint64_t kLargestShown = 4096;
constexpr const char* kHandsOverPointer = "it hands outside code a pointer that has no model";

Term always(const SymbolicState& machine) { return machine.pool().truth(true); }

Term answer(const SymbolicState& machine, const std::string& question, unsigned width) {
  return uninterpreted(question, width, {machine.trace()});
}

// Only a block that both versions have under one number can be named to the outside.
void show(SymbolicState& machine, const Scalar& value, Term when) {
  for (const BlockId id : value.targets()) {
    if (!machine.block(id).is_shared) machine.doubt_if(when & equal(value.block, id), kHandsOverPointer);
  }
  record(machine, "value", concat(concat(value.block, value.unset), value.bits & ~value.unset), when);
}

void show_contents(SymbolicState& machine, BlockId id, llvm::ArrayRef<Field> fields, Term when) {
  for (const Field& field : fields) show(machine, read_bits(machine.contents(id), field.bit_offset, field.width), when);
}

// What was not initialised may stay so. A pointer may be cleared, which is enough to show who relies on its old value.
void havoc(SymbolicState& machine, BlockId id, llvm::ArrayRef<Field> fields, Term name, Term when) {
  for (const auto& [position, field] : llvm::enumerate(fields)) {
    const auto choice = [&](const char* question, unsigned width) {
      return uninterpreted(fmt::format("{}.{}", question, position), width, {machine.trace(), name});
    };
    const Scalar was = read_bits(machine.contents(id), field.bit_offset, field.width);
    Scalar is = Scalar::integer(choice("written", field.width));
    is.unset = ite(choice("skipped", 1), was.unset, is.unset);
    if (field.is_pointer) is = select(choice("skipped", 1), was, Scalar::integer(was.bits.like(0)));
    write_bits(machine.contents_to_write(id), field.bit_offset, select(when, is, was));
  }
}

void show_exposed(SymbolicState& machine) {
  for (const BlockId id : machine.exposed) show_contents(machine, id, machine.block(id).fields, always(machine));
}

// The two versions keep a constant in different blocks, so it goes by its contents.
std::string contents_of_constant(const SymbolicState& machine, BlockId id) {
  std::string bytes;
  for (std::uint64_t offset = 0; offset < machine.blocks()[id].size; ++offset) {
    const Scalar byte = machine.contents(id).read(offset, 1);
    if (!byte.bits.is_constant() || !byte.block.is_zero()) throw Unmodelled{kHandsOverPointer};
    bytes.push_back(static_cast<char>(byte.bits->value.getZExtValue()));
  }
  return bytes;
}

void escape(SymbolicState& machine, BlockId id, Term when) {
  when &= machine.path.condition();
  const auto local = std::ranges::find(machine.escaped, id, &EscapedLocal::block);
  if (local == machine.escaped.end()) return machine.escaped.push_back({id, when, machine.trace()});
  record(machine, "again", local->name, when & local->when);
  *local = {id, local->when | when, ite(local->when, local->name, machine.trace())};
}

// The locals that outside code may reach now, each with the runs in which it may.
std::vector<EscapedLocal> live_escaped(const SymbolicState& machine) {
  std::vector<EscapedLocal> live = machine.escaped;
  for (auto& [block, when, name] : live) when = machine.path.decided(when) & machine.contents(block).is_alive();
  std::erase_if(live, [](const EscapedLocal& local) { return local.when.is_false(); });
  return live;
}

// An exception that passes now loses them.
void show_allocations(SymbolicState& machine) {
  for (BlockId id = 0; id < machine.blocks().size(); ++id) {
    if (machine.block(id).kind == Kind::Heap) record(machine, "lost", always(machine), machine.contents(id).is_alive());
  }
}

void show_pointer(SymbolicState& machine, const Scalar& pointer) {
  for (const BlockId id : pointer.targets()) {
    const Block& block = machine.block(id);
    const Term is_here = equal(pointer.block, id);
    if (block.is_shared) {
      record(machine, fmt::format("shared.{}", id), pointer.bits, is_here);
    } else if (block.kind == Kind::Constant) {
      if (block.has_identity) record(machine, "named." + block.symbol, pointer.bits, is_here);
      record(machine, "constant." + contents_of_constant(machine, id), pointer.bits, is_here);
    } else if ((block.kind == Kind::Local || block.kind == Kind::Exception) && block.size <= kLargestShown) {
      machine.doubt_if(is_here & ~machine.contents(id).is_alive(), kHandsOverPointer);
      record(machine, fmt::format("local.{}", block.size), pointer.bits, is_here);
      escape(machine, id, is_here);
    } else {
      machine.doubt_if(is_here, kHandsOverPointer);
    }
  }
}

void show_arguments(SymbolicState& machine, const llvm::CallBase& call, llvm::ArrayRef<SymbolicValue> arguments) {
  for (const auto& [position, argument] : llvm::enumerate(arguments)) {
    const llvm::Type& type = *call.getArgOperand(position)->getType();
    const bool is_signed = call.paramHasAttr(position, llvm::Attribute::SExt);
    record(machine, fmt::format("type.{}", is_signed), machine.pool().constant(8, type.getTypeID()), always(machine));
    for (const Scalar& part : argument)
      type.isPointerTy() ? show_pointer(machine, part) : show(machine, part, always(machine));
  }
  for (const auto& [id, when, name] : live_escaped(machine)) {
    record(machine, "loan", name, when);
    show_contents(machine, id, words_of_block(machine.block(id).size), when);
  }
}

// A string is not exposed, but whoever is handed one may free it.
void release_strings(SymbolicState& machine, llvm::ArrayRef<SymbolicValue> arguments) {
  for (const Scalar& argument : flattened(arguments)) {
    for (const BlockId id : argument.targets()) {
      if (machine.block(id).kind != Kind::Input || llvm::is_contained(machine.exposed, id)) continue;
      machine.contents_to_write(id).die_if(equal(argument.block, id) & answer(machine, fmt::format("freed.{}", id), 1));
    }
  }
}

SymbolicValue result_of(const SymbolicState& machine, const llvm::CallBase& call) {
  SymbolicValue result;
  for (const ScalarField& leaf : leaves_of(*call.getType(), call.getDataLayout())) {
    const auto question = fmt::format("result.{}.{}", static_cast<int>(call.getType()->getTypeID()), leaf.offset);
    result.push_back(Scalar::integer(answer(machine, question, leaf.width)));
  }
  return result;
}

void note_call(SymbolicState& machine, const std::string& name) {
  record(machine, "call." + name, always(machine), always(machine));
}

bool constructs_standard_exception(llvm::StringRef name) {
  static const llvm::Regex pattern(
      "^_ZNSt[0-9]+(invalid_argument|out_of_range|(logic|domain|length|runtime|range|overflow|underflow)_error)"
      "C1EPKc$");
  return pattern.match(name);
}

// Its text stands for all of it.
void construct_exception(SymbolicState& machine, llvm::StringRef name, const Scalar& object, const Scalar& text) {
  const std::vector<BlockId> targets = object.targets();
  if (targets.size() != 1 || machine.block(targets[0]).kind != Kind::Exception) {
    throw Unmodelled{"it makes an exception other than to throw it at once"};
  }
  for (const BlockId id : text.targets()) {
    if (machine.block(id).kind != Kind::Constant) throw Unmodelled{"it throws an exception whose text varies"};
    record(machine, name.str() + contents_of_constant(machine, id), text.bits, equal(text.block, id));
  }
}

}  // namespace

void record(SymbolicState& machine, const std::string& event, Term value, Term when) {
  machine.set_trace(
      ite(when, uninterpreted(event, machine.trace().width(), {machine.trace(), value}), machine.trace()));
}

SymbolicValue call_outside(SymbolicState& machine, const llvm::CallBase& call, const std::string& name,
                           llvm::ArrayRef<SymbolicValue> arguments) {
  if (call.hasFnAttr(llvm::Attribute::ReturnsTwice)) throw Unmodelled{"it calls a function that returns twice"};
  machine.assume("callbacks and functions that are defined nowhere answer both versions alike, and change no string");
  note_call(machine, name);
  show_arguments(machine, call, arguments);
  show_exposed(machine);
  if (!call.doesNotThrow()) show_allocations(machine);
  machine.note_outside_call();
  for (const auto& [position, id] : llvm::enumerate(machine.exposed))
    havoc(machine, id, machine.block(id).fields, machine.trace().like(position), always(machine));
  for (const auto& [id, when, local] : live_escaped(machine))
    havoc(machine, id, words_of_block(machine.block(id).size), local, when);
  release_strings(machine, arguments);
  const SymbolicValue result = result_of(machine, call);
  if (call.doesNotReturn()) machine.abort();
  return result;
}

std::optional<SymbolicValue> call_system(SymbolicState& machine, const LibraryCall& call) {
  if (!is_listed(call.name, kSystemFunctions)) return std::nullopt;
  machine.assume("clocks, random sources and the system answer both versions alike");
  note_call(machine, call.name.str());
  for (const auto& [argument, operand] : llvm::zip(call.arguments, call.site.args())) {
    const Term is_address = operand->getType()->isPointerTy() ? nonzero(argument.bits) : always(machine).like(0);
    machine.doubt_if(is_address | nonzero(argument.block), fmt::format("it hands {} a pointer", call.name.str()));
    record(machine, "value", argument.bits, always(machine));
  }
  const Term error = machine.error_number();
  machine.set_error_number(uninterpreted("errno", error.width(), {machine.trace(), error}));
  SymbolicValue result = result_of(machine, call.site);
  if (is_listed(call.name, "rand random lrand48") && result.size() == 1)
    result[0].bits &= result[0].bits.like(INT32_MAX);
  return result;
}

void throw_bad_alloc_if(SymbolicState& machine, Term fails) {
  const Path whole = machine.path;
  machine.path.assume(fails);
  note_call(machine, "bad_alloc");
  show_exposed(machine);
  show_allocations(machine);
  machine.abort();
  machine.path = whole;
  machine.path.assume(~fails);
}

bool throws(llvm::StringRef name) {
  static const llvm::Regex pattern("^(__cxa_throw|_ZSt[0-9]+__throw_[a-z_]+(v|PKc))$");
  return pattern.match(name);
}

std::optional<SymbolicValue> call_to_throw(SymbolicState& machine, const LibraryCall& call) {
  if (call.is("__cxa_allocate_exception", 1) && call.arguments[0].bits.is_constant()) {
    const std::uint64_t size = call.arguments[0].bits->value.getZExtValue();
    return SymbolicValue{Scalar::pointer(
        machine.pool(), machine.add_block({.kind = Kind::Exception, .name = "an exception", .size = size}))};
  }
  if (constructs_standard_exception(call.name) && call.arguments.size() == 2) {
    construct_exception(machine, call.name, call.arguments[0], call.arguments[1]);
    return SymbolicValue();
  }
  if (!throws(call.name)) return std::nullopt;
  note_call(machine, call.name.str());
  if (call.name == "__cxa_throw") {
    const auto* type = llvm::dyn_cast<llvm::GlobalVariable>(call.site.getArgOperand(1));
    if (type == nullptr || !type->isDeclaration()) throw Unmodelled{"it throws an exception of a type of its own"};
    note_call(machine, type->getName().str());
  }
  show_arguments(machine, call.site, call.name == "__cxa_throw" ? call.values.take_front() : call.values);
  for (BlockId id = 0; id < machine.blocks().size(); ++id) {
    if (machine.block(id).kind != Kind::Heap) continue;
    machine.doubt_if(machine.contents(id).is_alive(), "it may throw while it holds memory");
  }
  // The caller goes on to see its memory as it is now.
  show_exposed(machine);
  machine.abort();
  return SymbolicValue();
}

}  // namespace equiv::prover
