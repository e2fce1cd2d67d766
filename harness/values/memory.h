// The memory of one call, as a Domain sees it when it lays out an input or reads an outcome.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/contract.h"

namespace equiv::harness {

using PointerExtent = domain::PointerExtent;
using ObjectPassing = domain::ObjectPassing;
using Role = domain::Member::Role;
using State = Value::State;

// A step of a sequence has a label from 1 to this.
inline constexpr std::uint8_t kLastLabel = 255;

// The elements behind one pointer of the input.
struct Block {
  std::string_view name;
  FormId pointer = 0;
  std::uint64_t count = 0;
  std::uint64_t size = 0;  // in bytes
  bool is_guessed = false;
  std::byte* address = nullptr;
};

// Which element of an array or a container is being laid out.
struct Subscript {
  std::string_view run;  // the name of the member that holds the elements
  std::uint64_t index = 0;
};

// The name of the block behind a member that lies in those elements: "v[1]", or "people[1].name".
std::string name_within(std::span<const Subscript> subscripts, std::string_view member);

// What a pointer in an outcome leads to.
struct Region {
  const Block* block = nullptr;  // if it points into this call's arguments, or just past their end
  std::uint64_t readable = 0;    // how many bytes are known to be there
};

class Memory {
 public:
  virtual ~Memory() = default;

  // Finds room for the block; the block's own address is ignored.
  virtual std::byte* allocate(const Block& block) = 0;
  virtual Region locate(const std::byte* address) const = 0;
  // How many of the first `size` bytes are initialised, as far as this build can tell.
  virtual std::uint64_t initialised(const std::byte* address, std::uint64_t size) const = 0;

  // Each ends the call with a fault unless the bytes are there.
  virtual void require_readable(const std::byte* address, std::uint64_t size) const = 0;
  virtual void prepare_to_write(std::byte* address, std::uint64_t size) const = 0;

  // Zeroed room that lasts as long as the input, and is no part of the outcome.
  virtual std::byte* scratch(std::uint64_t size) = 0;
  // These two run the driver's code for a container or the like: see harness/modules/glue.h.
  virtual void build(FormId form, std::byte* place, void* parts, std::uint64_t count) = 0;
  virtual std::uint64_t list(FormId form, const std::byte* place, std::span<const std::byte*> parts) = 0;

  // Null if the object is not there to be used so, and then the step is left out.
  virtual std::byte* take_object(const Form& form, std::uint8_t label) = 0;
  virtual void offer_object(const Form& form, const std::byte* address) = 0;
  // A function that records its calls, and answers as the value says.
  virtual void* bind(FormId form, const Value& answers) = 0;
  virtual void* open_stream(FormId form, std::string_view contents) = 0;

  // Notes whether the outcome holds something that was never set.
  void require_initialised(const std::byte* address, std::uint64_t size) {
    holds_uninitialised = holds_uninitialised || initialised(address, size) < size;
  }

  // For the block of the member that is being stored. A pointer in an outcome is known by the name of its block, so
  // the pointers in one array must not share one.
  std::string_view block_name() {
    return subscripts.empty() ? member_name : *names_.insert(name_within(subscripts, member_name)).first;
  }

  Side side = Side::Old;
  std::uint64_t longest_run = 0;      // in the input; a guessed size grows with it
  std::string_view member_name;       // of the member that is being stored
  std::vector<Subscript> subscripts;  // of the elements that it lies in, the outermost first
  bool is_size_unstated = false;      // the buffer that is being stored goes with a negative length
  // Of a returned array. One that the caller asked for counts only if the allocation is just so long.
  std::optional<std::uint64_t> stated_length;
  bool is_length_exact = false;
  bool holds_uninitialised = false;
  bool is_in_callback = false;
  bool is_in_pure_call = false;        // what a pointer leads to counts, and not which argument it is
  std::vector<const std::byte*> path;  // the records that pointers have led through to get here
  std::uint64_t records_followed = 0;

 private:
  std::set<std::string> names_;  // blocks only refer to theirs
};

}  // namespace equiv::harness
