// Memory is a set of blocks, one for each variable and each thing that an argument points to. A pointer is a block
// and an offset, so there are no addresses, and nothing can be proved that depends on one.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/prover/semantics/bit_value.h"

namespace equiv::prover {

using BlockId = std::uint32_t;

inline constexpr BlockId kNoBlock = 0;      // of an integer, and of the null pointer
inline constexpr BlockId kHiddenBlock = 1;  // of a pointer about which the contract says nothing
inline constexpr BlockId kTornBlock = 2;    // of bytes that are only part of a pointer
inline constexpr BlockId kOutputBlock = 3;  // what stdout points to
inline constexpr BlockId kErrorBlock = 4;   // and stderr
inline constexpr BlockId kTraceBlock = 5;   // holds the trace and the count of allocations, which differ by path
inline constexpr BlockId kErrorNumberBlock = 6;

inline constexpr unsigned kPointerBytes = 8;
inline constexpr std::uint64_t kLargestBlock = 64 << 10;
inline constexpr std::uint64_t kAddressSpace = 1ULL << 47;  // in bytes; no object is larger

// An integer or a pointer.
struct Scalar {
  Term bits;   // of a pointer, its offset
  Term unset;  // a mask of the bits that are uninitialised
  Term block;  // a choice among constants

  static Scalar integer(Term bits);
  static Scalar pointer(TermPool& pool, BlockId block, std::uint64_t offset = 0);
  static Scalar uninitialised(TermPool& pool, unsigned width);
  static Scalar integer(const BitValue& word);

  BitValue word() const { return {bits, unset}; }
  Scalar plus(std::uint64_t bytes) const { return {bits + bits.like(static_cast<std::int64_t>(bytes)), unset, block}; }
  // Zero-extended or truncated.
  Scalar resized(unsigned width) const;
  // Every block that it may point into.
  std::vector<BlockId> targets() const;
  bool operator==(const Scalar&) const = default;
};

Scalar select(Term condition, const Scalar& then, const Scalar& otherwise);

// What one block holds. Values stay whole until they are read or overwritten in part, which keeps terms word-sized.
class BlockContents {
 public:
  explicit BlockContents(Term is_alive) : is_alive_(is_alive) {}

  // False before a local's lifetime starts and after it ends.
  Term is_alive() const { return is_alive_; }
  void die_if(Term condition) { is_alive_ &= ~condition; }

  Scalar read(std::uint64_t offset, unsigned bytes) const;
  void write(std::uint64_t offset, Scalar value);

  static BlockContents merge(Term condition, BlockContents then, BlockContents otherwise);

 private:
  void split_at(std::uint64_t offset);

  Term is_alive_;
  std::map<std::uint64_t, Scalar> cells_;  // by offset; what lies between them is uninitialised
};

// Calls visit(offset, bytes) for consecutive pieces of at most a word.
template <class Visit>
void for_each_word(std::uint64_t size, Visit visit) {
  for (std::uint64_t offset = 0; offset < size; offset += kPointerBytes) {
    visit(offset, static_cast<unsigned>(std::min<std::uint64_t>(kPointerBytes, size - offset)));
  }
}

// One value in a block. What lies between them is padding.
struct Field {
  std::uint64_t bit_offset = 0;
  unsigned width = 0;
  bool is_pointer = false;
};

// For a block whose layout is not known.
std::vector<Field> words_of_block(std::uint64_t size);

struct Block {
  enum class Kind {
    Nothing,  // kNoBlock
    Unknown,  // nothing may be done with a pointer to it but copy it
    Opaque,   // it has an address, but its contents have no model
    Function,
    Constant,
    Global,
    Input,  // an argument points to it
    Local,
    Heap,
    Callback,
    Exception,  // that is about to be thrown
  };

  enum class Allocator { Malloc, New, NewArray };

  Kind kind = Kind::Unknown;
  std::string name;    // of an Opaque or Unknown one, with the reason: "t, which is too large"
  std::string symbol;  // of a global, with its file if it is private: statics in two files may have one name
  std::uint64_t size = 0;
  std::uint64_t row_size = 0;  // of a Constant that is an array of arrays
  bool has_identity = false;   // of a constant: an equal one will not do in its place
  // Its size, if that varies. Then `size` is only how much of it is followed, and a run that goes further is cut off.
  Term extent;
  std::shared_ptr<BlockContents> initial;
  llvm::Function* function = nullptr;
  bool is_nullable = false;          // the contract lets the pointer to this Input be null instead,
  std::optional<BlockId> may_equal;  // or point to that one
  bool has_length = false;           // the extent of this Input is what equiv takes another input to say
  Term is_used;                      // of an Input that is only taken not to be null: the inputs that access it
  Term is_written;                   // of an Input: the inputs that have written to it so far,
  Term is_read_first;                // and those that read it before that
  Term is_handed_empty;  // of an Input that is only taken not to be null: the inputs that give it to memcpy or its kin
  bool is_addressable = false;  // callers can have a pointer to it
  bool is_shared = false;       // it has the same id in both versions
  std::vector<Field> fields;    // of an Input or a Global, in the same order in both versions
  // Of an Input whose size nobody states: the inputs on which an access ends at each offset.
  std::optional<std::map<std::uint64_t, Term>> reach;
  Allocator allocator = Allocator::Malloc;
};

}  // namespace equiv::prover
