// Callers keep to more than types and code demand: to what a comment says, to the ranges of a standard struct, to the
// conventions of a callback. An InputFact is one such thing, with its source. For `/* n must be > 0. */ int max_of(v,
// n)`:
//
//   0 < n   (comment: "n must be > 0")
//
// Facts narrow only the likely inputs, so a difference on an input that breaks one is doubtful. The prover never reads
// them: what a proof may assume, from rules, types and analysis, is in the Form itself.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace equiv {

struct InputFact {
  // A Rule is any of the others that equiv.toml has confirmed.
  enum class Source { Comment, Name, Standard, Assertion, Rule };

  enum class Claim {
    Less,
    AtMost,
    Unequal,
    MultipleOf,
    PowerOfTwo,
    Finite,
    Ascending,
    Descending,
    NotNull,
    Apart,      // it shares no memory with another argument
    Follows,    // a call of one of its operands has come before
    Leads,      // it comes before every other call; in a finished contract, those have a Follows instead
    Precedes,   // no call of its first operand has come before, unless one of the others has come since
    Ends,       // it comes after every other call; in a finished contract, those have a Precedes instead
    Passes,     // the old version fails no assertion, and the input is not one that ends the program in both
    Unread,     // a precondition on its operands, in words that equiv cannot read
    Trusted,    // neither version faults, and its operands hold well-formed data
    Arbitrary,  // callers take one random number, or one clock's reading, for as good as another
    Total,      // of a comparator: it calls no two different values equal
    Strides,    // its operand is the size of what a comparator's `void *` leads to, and is not zero
  };

  struct Operand {
    enum class Kind {
      Number,
      Member,  // of the fact's Form: a parameter or a field. A buffer or a container counts as its length.
      Result,  // of a callback
      Call,    // an operation, by its name. It counts as what it returns for the first argument.
    };

    Kind kind = Kind::Number;
    double number = 0;
    std::uint32_t member = 0;
    std::string name;
  };

  Claim claim = Claim::Unread;
  std::vector<Operand> operands;
  Source source = Source::Comment;
  std::string quote;  // the sentence, the name or the struct that it comes from
};

// Whether it compares two numbers; or says anything else about the value of a number.
bool is_comparison(InputFact::Claim claim);
bool is_about_numbers(InputFact::Claim claim);

// Such as "0 < n".
std::string claim_of(const InputFact& fact);

// Such as `the old version's comment says "n must be > 0"`.
std::string source_of(const InputFact& fact);

}  // namespace equiv
