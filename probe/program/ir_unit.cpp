#include "probe/program/ir_unit.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>

#include "core/model/text.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "probe/build/flag_sorter.h"
#include "probe/program/ir_shapes.h"
#include "probe/unit/ir_checks.h"
#include "probe/unit/symbols.h"

namespace equiv::probe {
namespace {

constexpr Seconds kLongestRead(60);

[[noreturn]] void refuse(const std::string& path, std::string_view why) {
  throw SetupError(fmt::format("{} is not IR that LLVM {} can read (it is malformed, or from a later LLVM): {}", path,
                               toolchain::clang_version(), why));
}

std::unique_ptr<llvm::Module> parse_module(const std::string& bytes, const std::string& path,
                                           llvm::LLVMContext& context) {
  llvm::SMDiagnostic problem;
  auto module = llvm::parseIR(llvm::MemoryBufferRef(bytes, path), problem, context);
  if (!module) refuse(path, problem.getMessage());
  return module;
}

// LLVM's readers end the process on some bad input, so a child meets it first. Returns it as bitcode for this target.
std::string read_in_child(const std::string& bytes, const std::string& path) {
  const ProcessResult completion =
      run({.arguments = {toolchain::clang(), "-x", "ir", "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-w",
                         "-fno-crash-diagnostics", "-fno-caret-diagnostics", "-o", "-", "-"},
           .input = bytes,
           .deadline = Deadline().within(kLongestRead)});
  if (completion.succeeded()) return completion.output;
  llvm::StringRef complaint = llvm::StringRef(completion.errors).split('\n').first;
  const std::string place = complaint.consume_front("<stdin>:") ? "line " : "";
  refuse(path, complaint.empty() ? "its reader " + completion.describe() : place + complaint.str());
}

std::unique_ptr<llvm::Module> load(const std::string& bytes, const std::string& path, llvm::LLVMContext& context) {
  llvm::LLVMContext scratch;
  const auto native = parse_module(read_in_child(bytes, path), path, scratch);
  auto module = parse_module(bytes, path, context);
  llvm::StripDebugInfo(*module);
  std::string flaws;
  llvm::raw_string_ostream out(flaws);
  if (llvm::verifyModule(*module, &out)) refuse(path, llvm::StringRef(flaws).split('\n').first);

  const std::string& triple = module->getTargetTriple();
  const llvm::DataLayout& layout = module->getDataLayout();
  if ((!triple.empty() && !is_native_target(triple)) || layout.isBigEndian() ||
      layout.getPointerSize() != sizeof(void*))
    throw SetupError(fmt::format("{} is IR for {}, and equiv judges only code for this machine, {}", path,
                                 triple.empty() ? "another data layout" : triple, native->getTargetTriple()));
  module->setTargetTriple(native->getTargetTriple());
  module->setDataLayout(native->getDataLayout());
  return module;
}

// Forgets how it was to be compiled and linked, so that it can be built as the other version is.
void prepare(llvm::Module& module) {
  if (llvm::NamedMDNode* flags = module.getModuleFlagsMetadata()) module.eraseNamedMetadata(flags);
  for (llvm::GlobalValue& global : module.global_values()) {
    if (!global.isImplicitDSOLocal()) global.setDSOLocal(false);
  }
  for (llvm::Function& function : module) {
    for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"}) function.removeFnAttr(attribute);
    if (function.isDeclaration()) continue;
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::SanitizeAddress);
    if (function.getReturnType()->isIntegerTy(1) && !function.hasRetAttribute(llvm::Attribute::SExt))
      function.addRetAttr(llvm::Attribute::ZExt);
    make_poison_explicit(function);
  }
}

// Without parameters, or the hash that ends a name of Rust's.
std::string plain_name(const std::string& symbol) {
  llvm::ItaniumPartialDemangler demangler;
  std::string name = llvm::demangle(symbol);
  if (symbol.starts_with("_Z") && !demangler.partialDemangle(symbol.c_str()) && demangler.isFunction()) {
    const std::unique_ptr<char, decltype(&std::free)> own(demangler.getFunctionName(nullptr, nullptr), std::free);
    if (own) name = own.get();
  }
  return llvm::Regex(R"(::h[0-9a-f]{16}$|\[abi:[a-z0-9]+\])").sub("", name);
}

std::string text_of(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream out(text);
  type.print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

class Describer {
 public:
  Describer(const std::string& text, UnitIndex& index) : index_(index) {
    std::uint32_t number = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      ++number;
      const llvm::StringRef name = line.split('@').second.ltrim('"');
      if (line.starts_with("define ") || line.starts_with("@"))
        lines_.emplace(name.substr(0, name.find_first_of("\"( ")), number);
    }
  }

  void add(const llvm::GlobalValue& global) {
    const std::string symbol = global.getName().str();
    if (symbol.empty() || symbol.starts_with("llvm.") || global.isDeclarationForLinker() ||
        global.isDiscardableIfUnused())
      return;
    Function function{.name = plain_name(symbol), .symbol = symbol, .file = index_.unit.path, .is_public = true};
    function.path = function.name;
    function.line = function.last_line = lines_.contains(symbol) ? lines_.at(symbol) : 1;
    if (const auto* code = llvm::dyn_cast_or_null<llvm::Function>(global.getAliaseeObject())) {
      describe(*code, function);
    } else {
      function.kind = Function::Kind::Variable;
      function.signature = text_of(*global.getValueType()) + ' ' + function.name;
      function.result = shape_of(global.isThreadLocal() ? *global.getType() : *global.getValueType(), {});
    }
    index_.definitions.push_back({.function = std::move(function)});
  }

  void add_start_up(llvm::LLVMContext& context) {
    add_start_up_entry(shape_of(*llvm::Type::getVoidTy(context), {}), index_);
  }

 private:
  void describe(const llvm::Function& code, Function& function) {
    const llvm::AttributeList attributes = code.getAttributes();
    std::vector<std::string> types;
    for (const llvm::Argument& argument : code.args()) {
      const llvm::AttributeSet own = attributes.getParamAttrs(argument.getArgNo());
      function.parameters.push_back({.name = argument.getName().str(), .shape = shape_of(*argument.getType(), own)});
      types.push_back(text_of(*argument.getType()));
      // No value outside is an input, and a shape cannot say so.
      if (own.hasAttribute(llvm::Attribute::Range) || own.hasAttribute(llvm::Attribute::NoFPClass))
        index_.shapes.back() = {.name = types.back() + ' ' + own.getAsString()};
    }
    if (code.isVarArg()) types.emplace_back("...");
    function.is_variadic = code.isVarArg();
    function.result = shape_of(*code.getReturnType(), attributes.getRetAttrs());
    function.signature =
        fmt::format("{} {}({})", text_of(*code.getReturnType()), function.name, fmt::join(types, ", "));
  }

  // IR has no signed or unsigned types, but for the way in which a narrow one is passed.
  ShapeId shape_of(llvm::Type& type, llvm::AttributeSet attributes) {
    Shape shape{.name = text_of(type)};
    if (type.isVoidTy()) {
      shape.kind = layout::Void();
    } else if (type.isFloatTy() || type.isDoubleTy()) {
      shape.kind = layout::Float();
    } else if (type.isIntegerTy(1)) {
      shape.kind = layout::Bool();
    } else if (type.isIntegerTy() && llvm::is_contained({8U, 16U, 32U, 64U}, type.getIntegerBitWidth())) {
      shape.kind = layout::Integer{.is_signed = !attributes.hasAttribute(llvm::Attribute::ZExt)};
    }
    if (shape.is_number()) shape.size = llvm::divideCeil(type.getScalarSizeInBits(), 8);
    index_.shapes.push_back(std::move(shape));
    return index_.shapes.size() - 1;
  }

  UnitIndex& index_;
  std::map<std::string, std::uint32_t> lines_;  // by symbol; bitcode has none
};

}  // namespace

bool is_ir(const fs::path& path) { return path.extension() == ".ll" || path.extension() == ".bc"; }

UnitIndex read_ir(const Tree& tree, const std::string& path) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load(tree.text(path), path, context);
  prepare(*module);

  // The flags are for its driver, which is C.
  UnitIndex index{.unit = {.root = tree.root(),
                           .path = path,
                           .label = "source",
                           .flags = {"-x", "c", "-std=c17", "-fno-builtin"},
                           .sources = {{path, tree.digest(path)}}},
                  .inactive_lines = {{path, {}}}};
  Describer describer(tree.text(path), index);
  for (const llvm::GlobalValue& global : module->global_values()) describer.add(global);
  describer.add_start_up(context);
  declare_for_driver(index);
  index_module(*module, /*runs_at_start_up=*/true, index);
  return index;
}

}  // namespace equiv::probe
