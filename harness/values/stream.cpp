// A FILE or an iostream, in memory. An input is what it holds at first. An outcome is what it holds afterwards, with
// its position and its state.
#include "harness/values/stream.h"

#include <fmt/format.h>

#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

class StreamDomain final : public FormDomain {
 public:
  using FormDomain::FormDomain;

  bool accepts(const Value& value) const override {
    return value.state == State::Absent ? form_.is_nullable()
                                        : value.state == State::Present && contents_.accepts(value);
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    value.state = State::Present;
    contents_.mutate(value, entropy);
    if (form_.is_nullable() && entropy.one_in(24)) value = {.state = State::Absent};
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    if (!try_instead(value, Value(), still_shows)) contents_.shrink(value, still_shows);
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    const void* stream = value.state == State::Present ? memory.open_stream(id_, value.bytes) : nullptr;
    store_pointer(stream, place);
  }

  std::string print(const Value& value) const override {
    if (value.state != State::Present) return "NULL";
    return value.bytes.empty() ? "<an empty stream>" : "<a stream of " + contents_.print(value) + '>';
  }

  std::string print_outcome(const Value& value, const Value& other) const override {
    if (value.state != State::Present || other.state != State::Present) return "a stream";
    const Value text{.bytes = value.bytes};
    if (value.bytes != other.bytes) return "a stream of " + contents_.print_outcome(text, {.bytes = other.bytes});
    const Value& state = value.items.at(0);
    const auto words_if = [&](std::uint64_t flag, const char* words) { return (state.bits & flag) != 0 ? words : ""; };
    std::string words =
        fmt::format("a stream at position {}{}{}{}", value.bits, words_if(stream_state::kAtEnd, ", at its end"),
                    words_if(stream_state::kFailed, ", failed"), words_if(stream_state::kClosed, ", closed"));
    if (state.items.empty()) return words;
    return fmt::format("{}, with flags {:#x}, precision {} and fill {:#x}", words, state.items.at(0).bits,
                       static_cast<std::int64_t>(state.items.at(1).bits), state.items.at(2).bits);
  }

 private:
  Elements contents_{contract()[form_.element()], domains_};
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Stream&, FormId id, const Domains& domains) {
  return std::make_unique<StreamDomain>(id, domains);
}

}  // namespace equiv::harness
