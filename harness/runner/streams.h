// The FILEs and iostreams of one input, all in memory.
#pragma once

#include <cstdio>
#include <deque>
#include <ios>
#include <string>
#include <string_view>

#include "core/model/contract.h"

namespace equiv::harness {

class Streams {
 public:
  struct Stream {
    FormId form = 0;
    std::string_view name;
    std::ios* iostream = nullptr;
    std::FILE* file = nullptr;  // null once it is closed
    std::string contents;       // of a FILE
    std::size_t position = 0;
  };

  // `type` is the name of the stream's type. Returns the address to pass.
  void* open(FormId form, std::string_view type, std::string_view name, std::string_view contents);
  void close_all();

  // A stream whose address has been put there becomes stdin or std::cin when it is connected.
  static std::byte* place_of_standard_input();
  void connect_standard_input();

  const std::deque<Stream>& all() const { return streams_; }
  // See values/stream.h for what the value holds.
  static void observe(const Stream& stream, Value& value);

 private:
  std::deque<Stream> streams_;
};

}  // namespace equiv::harness
