// A Contract describes the inputs of a pair of functions, and what is compared afterwards. The fuzzer, the replay and
// the prover all work from it, which is why they can be checked against one another.
//
// Nobody states which inputs are valid, so it describes two sets. A proof covers the possible inputs, which only facts
// narrow. A witness is one of the likely inputs, which names and conventions narrow further.
//
// It is a table of Forms. Where a Shape describes a type in one version, a Form describes a value in both: fields
// and enumerators are paired by name, and each pointer has a meaning. For `int sum(const int *v, size_t n)`:
//
//   arguments = Record{ v: Pointer(Sized) to Integer,  n: Integer, the Length of member 0 }
//
// Where a function works on objects or private state, an input is a sequence of calls, and the contract also lists
// the Operations that may stand in it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/fact.h"
#include "core/model/function.h"
#include "core/model/ruling.h"
#include "core/model/side.h"
#include "core/model/value.h"

namespace equiv {

using FormId = std::uint32_t;
using ClassId = std::uint32_t;

// The longest runs of elements that an input can hold: of integers, in bytes; and of anything else.
inline constexpr std::uint64_t kMostBytesInRun = 40 << 20;
inline constexpr std::uint64_t kMostItemsInRun = 1 << 18;

// Whether callers pass some unusual kind of input. A proof covers it unless it is Impossible.
enum class Likelihood { Impossible, Doubtful, Likely };

struct Form {
  // Hidden is neither filled (it is all zero bits) nor compared: void, or a pointer that the function never follows.
  // Retyped is a number whose type has changed. As an input it is a value of the old type, converted for the new
  // version as C would convert it; in an outcome the two are compared as numbers.
  // Standard is a container or the like, of some Family. An Object is made and compared only by calls.
  // Variadic is a format or a count, its element, with the further arguments, whose kinds are its members.
  enum class Kind {
    Hidden,
    Bool,
    Integer,
    Float,
    Enum,
    Record,
    Array,
    Pointer,
    Retyped,
    Standard,
    Object,
    Callback,
    Stream,
    Variadic,
  };

  // What a Callback does in earnest. How often memory is asked for, or two things are compared, is no behaviour, so
  // such calls are not recorded.
  enum class Service {
    None,
    Allocates,
    AllocatesZeroed,
    Resizes,
    Frees,
    // These are comparators, of the two members that are not Hidden.
    Compares,  // as strcmp does
    Precedes,  // as < does
    Equates,
  };

  // What becomes of an Object.
  enum class Passing {
    Lent,      // an argument that stays the caller's; a result that may or may not be
    Kept,      // an argument that another may come to own, so it has to be the caller's until then
    Held,      // an argument that the first object has to hold already
    Spent,     // an argument that is freed, destroyed or moved from
    Blank,     // zeroed memory, which the call initialises
    Received,  // a pointer to a pointer, which the call sets
    Given,     // a result that is the caller's
    Shared,    // a result or an argument that a smart pointer counts
    Copied,    // an element of a container, which gets a copy of it
  };

  // How much lies behind a pointer.
  enum class Extent {
    One,      // a single element
    Counted,  // exactly `count` elements
    String,   // a C string, and not a byte more
    Sized,    // as many elements as a Length or End member says
    Guessed,  // nobody says: it is given generous room, and running past that is not the function's fault
    Handle,   // only in an outcome: what is behind it is not compared, only whether it is null or an argument
  };

  struct Enumerator {
    std::string name;
    Both<std::uint64_t> value;
    bool only_counts = false;  // it is the number of the others, and no more likely than a value with no name
  };

  struct Member {
    enum class Role {
      Free,
      Length,    // the number of elements of its partner
      End,       // the pointer just past its partner's elements
      MayAlias,  // free, or else equal to its partner, which comes before it
      Added,     // a parameter that only the new version has, and that takes its default
    };

    std::string name;
    FormId form = 0;
    Both<std::uint64_t> bit_offset;
    std::uint32_t bit_width = 0;  // 0 unless it is a bit-field
    Role role = Role::Free;
    std::uint32_t partner = 0;
    Both<std::uint64_t> default_bits;  // of a parameter that a call leaves out
    bool is_as_long = false;           // a Free buffer that has as many elements as its partner
    bool may_be_negative = false;      // a Length, which then says nothing of its partner
    // Of a parameter that is one object with another: see aliases.h. If Doubtful, the old version's runs decide.
    Likelihood aliasing = Likelihood::Doubtful;
    // A contract with either of these is not plain.
    bool may_overlap = false;               // a Free buffer that may share memory with its partner
    std::vector<std::uint32_t> dimensions;  // the members whose product is the number of this buffer's elements
  };

  Kind kind = Kind::Hidden;
  std::string name;
  Both<std::uint64_t> size;  // in bytes
  bool is_signed = false;
  bool is_character = false;
  bool is_flag_set = false;  // any union of the enumerators is valid
  std::vector<Enumerator> enumerators;
  Likelihood unnamed_values = Likelihood::Doubtful;
  std::vector<Member> members;

  FormId element = 0;
  // Of an Array or a Counted pointer; the most that a Sized one's Length can say; the most arguments that a call is
  // tried without, which is none unless a default has changed. For a result, the position of its length, from 1.
  std::uint64_t count = 0;
  Extent extent = Extent::One;
  bool is_extent_guessed = false;  // from names or from the new version, so a proof may not rest on it
  bool is_nullable = false;        // null is likely
  bool is_never_null = false;      // by its type, an attribute or a rule
  bool is_writable = false;
  bool is_output_only = false;  // a field that the function may set but never reads, so it starts null
  bool is_terminated = false;   // a zero follows the elements, which hold none themselves
  Both<bool> is_by_value;       // this version takes the One element itself, and the other a const reference to it

  Both<FormId> types;          // of a Retyped number: each version's own type, paired with itself
  bool is_restricted = false;  // only the values that both of those can hold are likely

  Family family = Family::None;
  // For the driver: the type of a Standard or a std::function; the result and the parameters of a plain Callback; the
  // type of an Interface, and then the qualifiers of each method.
  Both<std::vector<std::string>> spellings;
  bool is_input = false;  // such a thing, or a pointer that is not plain, has to be made and not only looked at
  bool is_spent = false;  // what a pointer leads to may be moved from, and is not compared
  ClassId class_id = 0;
  Passing passing = Passing::Lent;
  bool never_returns = false;  // of a Callback, whose members are its parameters and whose element is its result
  Service service = Service::None;

  Ruling ruling;
  std::vector<Fact> facts;  // about the members of a Record, or each call of a Callback

  bool is_comparator() const { return service >= Service::Compares; }
};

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
bool is_packed(const Form& element);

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
