#include "core/prover/lockstep/memory.h"

#include "core/prover/lockstep/sums.h"

namespace equiv::prover::lockstep {
namespace {

using namespace byte_arrays;

constexpr std::uint64_t kLongestSpelledRange = 128;
constexpr std::size_t kMostSpelledBytes = 60'000;
constexpr unsigned kLongestHistory = 2000;

unsigned size_of(Term value) { return value.width() / 8; }

// An address as something plus a constant.
std::pair<Term, Term> parts_of(Term address) {
  if (address.is_constant()) return {address.like(0), address};
  return address.is(Op::Add) && address[1].is_constant() ? std::pair(address[0], address[1])
                                                         : std::pair(address, address.like(0));
}

Term distance(Term from, Term to) {
  const auto [from_base, from_offset] = parts_of(from);
  const auto [to_base, to_offset] = parts_of(to);
  return with_sums_in_order(to_base - from_base) + (to_offset - from_offset);
}

Term repeated(Term byte, unsigned times) { return times == 1 ? byte : concat(byte, repeated(byte, times - 1)); }

// Looks back past the stores that are plainly elsewhere.
Term loaded(Term byte_array, Term address, unsigned size) {
  for (; is_call(byte_array, kStore); byte_array = byte_array[0]) {
    const Term gap = distance(byte_array[1], address);
    if (!gap.is_constant()) break;
    const std::int64_t start = gap->value.getSExtValue();
    const std::int64_t stored = size_of(byte_array[2]);
    if (start >= stored || start <= -std::int64_t{size}) continue;
    if (start < 0 || start + size > stored) break;
    return extract(byte_array[2], 8 * start, 8 * size);
  }
  return is_call(byte_array, kUniform) ? repeated(byte_array[0], size)
                                       : uninterpreted(kLoad, 8 * size, {byte_array, address});
}

Term stored(Term byte_array, Term address, Term value) {
  if (is_call(byte_array, kUniform) && value == repeated(byte_array[0], size_of(value))) return byte_array;
  return uninterpreted(kStore, kAddressWidth, {byte_array, address, value});
}

Term copied(Term byte_array, Term to, Term source, Term from, Term size) {
  if (is_call(source, kUniform) && source == byte_array) return byte_array;
  if (!is_call(source, kUniform)) source = uninterpreted(kShift, kAddressWidth, {source, distance(to, from)});
  return uninterpreted(kOverlay, kAddressWidth, {byte_array, source, concat(to, size)});
}

Term is_byte_allowed(const std::string& right, Term clock, Term address) {
  return is_plausible(address) & uninterpreted(right + "_byte", 1, {clock, address});
}

}  // namespace

Term uniform_byte_array(Term byte) { return uninterpreted(kUniform, kAddressWidth, byte); }

Term byte_arrays_differ(Term a, Term b) { return a == b ? a->pool->truth(false) : uninterpreted(kDiffer, 1, {a, b}); }

BitValue Memory::load(Term address, unsigned size) const {
  return {loaded(bytes, address, size), loaded(unset, address, size)};
}

void Memory::store(Term address, const BitValue& value) {
  *this = {stored(bytes, address, value.bits), stored(unset, address, value.unset)};
}

void Memory::copy(Term to, const Memory& source, Term from, Term size) {
  if (size.is_constant() && !size.is_zero() && size->value.ule(8)) {
    store(to, source.load(from, size->value.getZExtValue()));
  } else {
    *this = {copied(bytes, to, source.bytes, from, size), copied(unset, to, source.unset, from, size)};
  }
}

Term is_allowed(AccessKind access, Term clock, Term address, Term size) {
  Term allowed = uninterpreted(kReadable, 1, {clock, address, size});
  if (access == AccessKind::Write) allowed &= uninterpreted(kWritable, 1, {clock, address, size});
  return equal(size, 0) | allowed;
}

Term is_plausible(Term address, std::int64_t limit) {
  const auto bits_from = [&](std::int64_t power) {
    const unsigned low_bit = llvm::Log2_64(power);
    return extract(address, low_bit, kAddressWidth - low_bit);
  };
  return nonzero(bits_from(kLowestAddress)) & equal(bits_from(limit), 0);
}

Term is_within(Term address, Term size, Term start, Term room) {
  return ~unsigned_less(room, size) & ~unsigned_less(room - size, distance(start, address));
}

Term refolded(Term term) {
  if (!term.is(Op::Call)) return term;
  if (is_call(term, kDiffer)) return byte_arrays_differ(term[0], term[1]);
  if (is_call(term, kLoad)) return loaded(term[0], term[1], size_of(term));
  if (is_call(term, kStore)) return stored(term[0], term[1], term[2]);
  const bool changes_nothing = is_call(term, kShift) || (is_call(term, kOverlay) && term[0] == term[1]);
  return changes_nothing && is_call(term[0], kUniform) ? term[0] : term;
}

Term left_opaque(Term term) { return is_call(term, kDiffer) ? ~equal(term[0], term[1]) : term; }

Term ByteView::spelled_out(Term term) {
  const auto nth = [](Term address, std::uint64_t index) { return address + address.like(index); };
  if (is_call(term, kDiffer)) {
    const Term anywhere = term->pool->named("some address", kAddressWidth);
    return term[0] == term[1] ? term.like(0) : ~equal(byte_at(term[0], anywhere), byte_at(term[1], anywhere));
  }
  if (is_call(term, kLoad)) {
    Term value = byte_at(term[0], term[1]);
    for (unsigned index = 1; index < size_of(term); ++index)
      value = concat(byte_at(term[0], nth(term[1], index)), value);
    return value;
  }
  if (!is_call(term, kReadable) && !is_call(term, kWritable)) return term;
  const Term address = term[1];
  const Term size = term[2];
  Term allowed = term & is_plausible(address) & is_plausible(address + size - size.like(1)) &
                 unsigned_less(size, size.like(kHighestAddress));
  if (size.is_constant() && size->value.ule(kLongestSpelledRange)) {
    allowed = term.like(-1);
    for (std::uint64_t index = 0; size->value.ugt(index); ++index)
      allowed &= is_byte_allowed(term->symbol->name, term[0], nth(address, index));
  }
  return allowed;
}

Term ByteView::byte_at(Term byte_array, Term address) {
  const std::pair key(byte_array->id, address->id);
  if (const auto known = bytes_.find(key); known != bytes_.end()) return known->second;
  if (bytes_.size() > kMostSpelledBytes || ++depth_ > kLongestHistory) throw TooManyBytes();
  const Term byte = find_byte(byte_array, address);
  --depth_;
  return bytes_[key] = byte;
}

Term ByteView::find_byte(Term byte_array, Term address) {
  if (byte_array.is(Op::Ite)) {
    const Term then = byte_at(byte_array[1], address);
    return ite(byte_array[0], then, byte_at(byte_array[2], address));
  }
  if (is_call(byte_array, kUniform)) return byte_array[0];
  if (is_call(byte_array, kShift)) return byte_at(byte_array[0], address + byte_array[1]);
  if (is_call(byte_array, kOverlay)) {
    const Term start = extract(byte_array[2], kAddressWidth, kAddressWidth);
    const Term is_over = unsigned_less(distance(start, address), extract(byte_array[2], 0, kAddressWidth));
    if (is_over.is_constant()) return byte_at(byte_array[is_over.is_true() ? 1 : 0], address);
    const Term over = byte_at(byte_array[1], address);
    return ite(is_over, over, byte_at(byte_array[0], address));
  }
  if (!is_call(byte_array, kStore)) return uninterpreted("memory.byte", 8, {byte_array, address});

  const Term value = byte_array[2];
  const auto [gap, offset] = parts_of(distance(byte_array[1], address));
  if (gap.is_zero() && offset->value.ult(size_of(value))) return extract(value, 8 * offset->value.getZExtValue(), 8);
  Term byte = byte_at(byte_array[0], address);
  for (unsigned index = 0; index < size_of(value); ++index)
    byte = ite(equal(gap, gap.like(index) - offset), extract(value, 8 * index, 8), byte);
  return byte;
}

}  // namespace equiv::prover::lockstep
