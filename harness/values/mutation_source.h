// What mutations draw on: random numbers, the dictionary, and the comparisons that the fuzzer has seen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/value.h"

namespace equiv::harness {

// Values that the source suggests. In each list, those that the change touched come first.
struct Dictionary {
  template <class T>
  struct List {
    std::vector<T> entries;
    std::size_t touched = 0;
  };

  List<std::uint64_t> integers;  // sign-extended
  List<std::uint64_t> reals;     // the bits of doubles
  List<std::string> strings;
  List<std::string> samples;  // whole inputs, from tests
};

inline const Dictionary kNoWords;

// Two numbers that the code under test compared, and found unequal.
struct Comparison {
  std::uint64_t seen = 0;
  std::uint64_t wanted = 0;
  std::uint8_t size = 0;  // in bytes
  bool is_wanted_constant = false;
  std::uint8_t step = 0;  // the label of the call that made it
};

class MutationSource {
 public:
  // Has the shape of LLVMFuzzerMutate, which knows what recent comparisons wanted.
  using ByteMutator = std::size_t (*)(std::uint8_t* data, std::size_t size, std::size_t max_size);

  explicit MutationSource(std::uint64_t seed, const Dictionary& dictionary = kNoWords,
                          ByteMutator byte_mutator = nullptr)
      : state_(seed), dictionary_(dictionary), byte_mutator_(byte_mutator) {}

  std::uint64_t bits();
  // From 0 to bound - 1; 0 if the bound is.
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(static_cast<unsigned __int128>(bits()) * bound >> 64);
  }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  // Each length in bits, up to `width`, is as likely as any other.
  std::uint64_t of_any_magnitude(unsigned width) { return bits() >> (63 - below(width)); }

  // Null if the dictionary has none.
  const std::uint64_t* known_integer() { return draw(dictionary_.integers); }
  const std::uint64_t* known_real() { return draw(dictionary_.reals); }
  const std::string* known_string() { return draw(dictionary_.strings); }

  const std::string* known_sample() { return draw(dictionary_.samples); }

  // Lets the fuzzer change the bytes, and their number up to `most`. Without a fuzzer it flips a bit.
  void stir(std::string& bytes, std::size_t most);
  void stir(std::uint64_t& number, std::size_t width_in_bytes);

  // A number, or a run of bytes, from elsewhere in the sequence; null if chance lands on none. One call looks up what
  // another has stored only if their keys are equal.
  const Value* peer();
  const Value* sequence = nullptr;

  // If there is one, the input that is being mutated failed it, and the mutation should try to pass it.
  std::optional<Comparison> goal;
  // Unless it is 0, the run that is mutated should take just so many elements. One that does so sets it to 0.
  std::uint64_t length = 0;
  // Unless it is null, the text that is mutated should become this. One that does so sets it to null.
  const std::string* sample = nullptr;

 private:
  template <class T>
  const T* draw(const Dictionary::List<T>& list) {
    if (list.entries.empty()) return nullptr;
    return &list.entries[below(list.touched > 0 && one_in(2) ? list.touched : list.entries.size())];
  }

  std::uint64_t state_;
  const Dictionary& dictionary_;
  ByteMutator byte_mutator_;
};

}  // namespace equiv::harness
