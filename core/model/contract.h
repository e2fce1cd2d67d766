// A Contract describes the inputs of a pair of functions, and what is compared afterwards. The fuzzer, the replay and
// the prover all work from it, which is why they can be checked against one another.
//
// Nobody states which inputs are valid, so it describes two sets. A proof covers the possible inputs, which only facts
// narrow. A witness is one of the likely inputs, which names and conventions narrow further.
//
// It is a table of value domains (form.h). Where a function works on objects or private state, an input is a sequence
// of calls, and the contract also lists the Operations that may stand in it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/form.h"
#include "core/model/function.h"
#include "core/model/side.h"
#include "core/model/value.h"

namespace equiv {

// The longest runs of elements that an input can hold: of integers, in bytes; and of anything else.
inline constexpr std::uint64_t kMostBytesInRun = 40 << 20;
inline constexpr std::uint64_t kMostItemsInRun = 1 << 18;

// A type whose values only the library's own calls make.
struct Class {
  struct Base {
    ClassId id = 0;
    Both<std::uint64_t> offset;
  };

  std::string name;
  std::string spelling;  // of a variable that holds a pointer to one
  Both<std::uint64_t> size;
  std::vector<Base> bases;
};

struct Operation {
  enum class Kind {
    Call,
    Method,  // its first argument is its object
    Construct,
    Destruct,
    Set,  // the caller assigns to fields: its arguments are the object, and a Record that lies over it
    Get,  // the caller reads them: its result is such a Record
  };

  // Of a function that takes no object, in the life of the library as a whole.
  enum class Phase { During, Opens, Closes };

  Kind kind = Kind::Call;
  std::string name;  // as a caller writes it
  Both<std::string> symbol;
  FormId arguments = 0;
  FormId result = 0;
  bool is_observer = false;  // it takes one object and nothing else, and only looks
  bool only_looks = false;   // it changes no object, const or not
  bool is_affected = false;
  bool trusts_caller = false;  // to give an index in range, or to ask only for an element that is there
  Phase phase = Phase::During;
  std::vector<ClassId> destroys;  // objects of these that the caller has merely borrowed are gone afterwards

  bool accesses_fields() const { return kind == Kind::Set || kind == Kind::Get; }
};

// An input is a Value of two or three items: the arguments, the globals, and what the stubs return if there are any.
// In a sequence, the place of the arguments is taken by a list of steps. The bits of a step are its operation, its one
// byte is its label, and its one item is its arguments.
inline constexpr std::size_t kArguments = 0;
inline constexpr std::size_t kGlobals = 1;
inline constexpr std::size_t kStubs = 2;

struct Contract {
  struct Global {
    std::string name;
    std::string symbol;  // empty for stdin and std::cin
    FormId form = 0;
    bool is_input = true;  // false for a constant, or a variable whose initial value is what is judged
  };

  // Stands in for a function that is defined nowhere, and records its calls.
  struct Stub {
    std::string name;
    std::string symbol;
    FormId form = 0;  // a Callback
  };

  std::vector<Form> forms;
  FormId arguments = 0;  // a Record with a member for each parameter, laid out by frame_offsets()
  FormId result = 0;
  std::vector<Global> globals;  // those public globals that hold no pointer
  bool compares_errno = false;
  std::vector<Stub> stubs;
  std::vector<FormId> thrown;  // what is compared of an exception, beyond its text; each is named for its type
  std::vector<Class> classes;
  std::vector<Operation> operations;  // the first is the judged function; none, if an input is a single call

  const Form& operator[](FormId id) const { return forms.at(id); }
  bool is_sequence() const { return !operations.empty(); }
  // The form itself, unless it is Retyped.
  const Form& type_in(const Form& form, Side side) const;
  // Where the base lies in an object of the class; nothing unless it is that class or one of its bases.
  std::optional<Both<std::uint64_t>> base_offset(ClassId derived, ClassId base) const;
  // The form and all that it leads to, each once.
  std::vector<FormId> parts_of(FormId form) const;
};

// The classes that an operation deals in.
struct Objects {
  std::vector<ClassId> taken;
  std::vector<ClassId> needed;  // those of them that it cannot do without
  std::optional<ClassId> made;

  bool are_none() const { return taken.empty() && !made; }
};

Objects objects_of(const Contract& contract, const Operation& operation);

// Whether the judged function takes and returns nothing but C's own kinds of data.
bool is_plain(const Contract& contract);

// The same contract, without the forms that nothing in it leads to.
Contract without_unused_forms(Contract contract);

// The same contract, with its doubtful numbers taken for likely ones, so that an input with one can be run.
Contract with_doubtful_inputs(Contract contract);

// The rules that shaped it, each once; or only those that a proof works under.
std::vector<std::string> rules_in(const Contract& contract, bool only_of_proofs = false);

// Whether a run of such elements is kept in Value::bytes.
inline bool is_packed(const Form& element) { return element.is<domain::Integer>(); }

// The low `bits` bits set.
constexpr std::uint64_t low_mask(std::uint64_t bits) { return bits >= 64 ? ~0ULL : (1ULL << bits) - 1; }

constexpr std::int64_t sign_extend(std::uint64_t value, std::uint64_t bits) {
  const std::uint64_t sign = 1ULL << (bits - 1);
  return static_cast<std::int64_t>(((value & low_mask(bits)) ^ sign) - sign);
}

// After the arguments of a variadic function, a frame has that many words, and then that many doubles.
inline constexpr std::size_t kVariadicSlots = 4;
inline constexpr std::uint64_t kFrameAlignment = 16;

// Where each argument lies, in bytes, in the frame through which a driver receives them; one more entry gives its size.
std::vector<std::uint64_t> frame_offsets(const Function& function, const ShapeTable& shapes);

}  // namespace equiv
