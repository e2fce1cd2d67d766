// Memory of any size, as a term. A byte array holds one byte for every address; it is a variable, or a call that says
// how it came from other byte arrays.
//
// To a solver those calls are unknown functions, which is enough where both versions make the same accesses in the
// same order. Where they do not, ByteView spells out what each byte is.
#pragma once

#include <map>

#include "core/prover/semantics/bit_value.h"

namespace equiv::prover::lockstep {

inline constexpr unsigned kAddressWidth = 64;
// Nothing lies below or beyond these.
inline constexpr std::int64_t kLowestAddress = 4096;
inline constexpr std::int64_t kHighestAddress = std::int64_t{1} << 62;
// So that nothing that starts below it reaches the highest.
inline constexpr std::int64_t kHighestStart = kHighestAddress / 2;
inline constexpr std::int64_t kRoomForAnyObject = std::int64_t{1} << 44;

// The calls that are about memory.
namespace byte_arrays {
inline constexpr const char* kUniform = "memory.uniform";    // (byte)
inline constexpr const char* kStore = "memory.store";        // (byte array, address, value)
inline constexpr const char* kOverlay = "memory.overlay";    // (byte array, other byte array, address and size)
inline constexpr const char* kShift = "memory.shift";        // (byte array, distance)
inline constexpr const char* kLoad = "memory.load";          // (byte array, address)
inline constexpr const char* kDiffer = "memory.differ";      // (byte array, byte array)
inline constexpr const char* kReadable = "memory.readable";  // (clock, address, size)
inline constexpr const char* kWritable = "memory.writable";
}  // namespace byte_arrays

Term uniform_byte_array(Term byte);
// Whether the byte arrays differ anywhere. It may only be asked to be true, never assumed to be false.
Term byte_arrays_differ(Term a, Term b);

struct Memory {
  Term bytes;
  Term unset;

  static Memory filled(const BitValue& byte) { return {uniform_byte_array(byte.bits), uniform_byte_array(byte.unset)}; }

  BitValue load(Term address, unsigned size) const;
  void store(Term address, const BitValue& value);
  void copy(Term to, const Memory& source, Term from, Term size);
};

enum class AccessKind { Read, Write };

// Whether so many bytes may be accessed at that time. All that is known of it is that it holds byte by byte.
Term is_allowed(AccessKind access, Term clock, Term address, Term size);
// Whether something could lie there. The limit is a power of two.
Term is_plausible(Term address, std::int64_t limit = kHighestAddress);
// Whether one range lies within another.
Term is_within(Term address, Term size, Term start, Term room);

class ByteView {
 public:
  // The term with its operands as they are, and in terms of single bytes if it is about memory.
  Term spelled_out(Term term);

 private:
  Term byte_at(Term byte_array, Term address);
  Term find_byte(Term byte_array, Term address);

  std::map<std::pair<std::uint32_t, std::uint32_t>, Term> bytes_;
  unsigned depth_ = 0;
};

// The term, simplified by what has come to light about its byte arrays since it was made.
Term refolded(Term term);
// The term for a solver that is told nothing about memory.
Term left_opaque(Term term);

// Thrown by a ByteView that has grown too large.
struct TooManyBytes {};

}  // namespace equiv::prover::lockstep
