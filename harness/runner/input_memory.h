// The memory, objects, callbacks and streams of the input that is being run, as its domains see them.
#pragma once

#include "harness/runner/callback_dispatcher.h"
#include "harness/runner/module.h"
#include "harness/runner/ownership_tracker.h"
#include "harness/runner/streams.h"
#include "harness/values/memory.h"

namespace equiv::harness {

class InputMemory final : public Memory {
 public:
  explicit InputMemory(const Domains& domains)
      : ownership(domains.contract()), dispatcher(domains, *this), contract_(domains.contract()) {}

  std::byte* allocate(const Block& block) override;
  Region locate(const std::byte* address) const override;
  std::uint64_t initialised(const std::byte* address, std::uint64_t size) const override;
  void require_readable(const std::byte* address, std::uint64_t size) const override;
  void prepare_to_write(std::byte* address, std::uint64_t size) const override;
  std::byte* scratch(std::uint64_t size) override;
  void build(FormId form, std::byte* place, void* parts, std::uint64_t count) override;
  std::uint64_t list(FormId form, const std::byte* place, std::span<const std::byte*> parts) override;
  std::byte* take_object(const Form& form, std::uint8_t label) override { return ownership.take(form, label); }
  void offer_object(const Form& form, const std::byte* address) override;
  void* bind(FormId form, const Value& answers) override;
  void* open_stream(FormId form, std::string_view contents) override;

  const Module* module = nullptr;
  std::size_t first_block = 0;  // of the call that is being made
  OwnershipTracker ownership;
  CallbackDispatcher dispatcher;
  Streams streams;

 private:
  const Contract& contract_;
};

}  // namespace equiv::harness
