// A function that the harness supplies: a callback, a std::function, or a stub. As an input it is the list of its
// answers; when they run out, it repeats the last if the value's bits say so, and else gives the simplest.
#pragma once

#include "harness/values/elements.h"

namespace equiv::harness {

class CallbackDomain final : public FormDomain {
 public:
  // What a callback with a CallbackPurpose is asked for.
  struct Request {
    void* block = nullptr;
    std::size_t size = 1;
  };

  using FormDomain::FormDomain;

  bool accepts(const Value& value) const override;
  void mutate(Value& value, MutationSource& entropy) const override;
  void shrink(Value& value, const StillShows& still_shows) const override;
  void store(const Value& value, std::byte* place, Memory& memory) const override;
  void load(const std::byte* place, Memory& memory, Value& value) const override;
  std::string print(const Value& value) const override;
  std::string print_outcome(const Value& value, const Value& other) const override;

  bool has_choices() const;
  // `arguments` has the address of each argument of a call.
  Request request_in(void* const* arguments, Side side) const;
  void record(void* const* arguments, Memory& memory, Value& call) const;
  void answer(const Value& answers, std::size_t turn, void* const* arguments, std::byte* result, Memory& memory) const;
  // The arguments of a recorded call.
  std::string print_call(const Value& call, const Value& other) const;
  // Such as "returns 1, then 0"; empty if there is nothing to say.
  std::string print_answers(const Value& answers) const;

 private:
  std::uint64_t length_among(void* const* arguments, std::size_t position, Side side) const;
  void record_bytes(void* const* arguments, std::size_t position, Memory& memory, Value& value) const;
  void fill_buffer(const std::string& data, std::size_t position, void* const* arguments, std::byte* result,
                   Memory& memory) const;

  const domain::Callback& kind_ = form_.as<domain::Callback>();
  const domain::Record& answer_ = contract()[kind_.element].as<domain::Record>();
};

}  // namespace equiv::harness
