#include "harness/runner/streams.h"

#include <stdio_ext.h>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <utility>

#include "harness/runner/guard.h"
#include "harness/values/stream.h"

namespace equiv::harness {
namespace {

using Stream = Streams::Stream;

constexpr std::size_t kLargestFile = 1 << 20;

std::FILE* const kRealStdin = stdin;
std::streambuf* const kRealCin = std::cin.rdbuf();
void* standard_input = nullptr;

ssize_t read_file(void* cookie, char* buffer, std::size_t size) {
  Stream& stream = *static_cast<Stream*>(cookie);
  const std::size_t count =
      stream.position < stream.contents.size() ? stream.contents.copy(buffer, size, stream.position) : 0;
  stream.position += count;
  return static_cast<ssize_t>(count);
}

ssize_t write_file(void* cookie, const char* buffer, std::size_t size) {
  Stream& stream = *static_cast<Stream*>(cookie);
  if (stream.position + size > kLargestFile) {
    guard::escape_soon({Ending::Exhausted, "writes without end"});
    return 0;
  }
  const guard::Scope outside(guard::Code::Runners);
  stream.contents.resize(std::max(stream.contents.size(), stream.position + size));
  std::copy_n(buffer, size, &stream.contents[stream.position]);
  stream.position += size;
  return static_cast<ssize_t>(size);
}

int seek_file(void* cookie, off64_t* offset, int whence) {
  Stream& stream = *static_cast<Stream*>(cookie);
  const std::size_t base = whence == SEEK_SET ? 0 : (whence == SEEK_CUR ? stream.position : stream.contents.size());
  const auto position = static_cast<off64_t>(base + *offset);
  if (position < 0) return -1;
  stream.position = *offset = position;
  return 0;
}

int close_file(void* cookie) {
  static_cast<Stream*>(cookie)->file = nullptr;
  return 0;
}

// It lies in the module's heap, which is emptied without running destructors.
template <class Made, class Passed>
void* open_iostream(Stream& stream, std::string_view contents) {
  const guard::Scope inside(guard::Code::Modules);
  auto* made = new Made(std::string(contents));
  made->rdbuf()->pubseekoff(0, std::ios::end, std::ios::out);
  stream.iostream = made;
  return static_cast<Passed*>(made);
}

}  // namespace

void* Streams::open(FormId form, std::string_view type, std::string_view name, std::string_view contents) {
  Stream& stream = streams_.emplace_back(Stream{.form = form, .name = name});
  if (type.starts_with("std::basic_istringstream"))
    return open_iostream<std::istringstream, std::istringstream>(stream, contents);
  if (type.starts_with("std::basic_istream")) return open_iostream<std::istringstream, std::istream>(stream, contents);
  if (type.starts_with("std::basic_ostringstream"))
    return open_iostream<std::ostringstream, std::ostringstream>(stream, contents);
  if (type.starts_with("std::basic_ostream")) return open_iostream<std::ostringstream, std::ostream>(stream, contents);
  if (type.starts_with("std::basic_iostream")) return open_iostream<std::stringstream, std::iostream>(stream, contents);
  if (type != "FILE") return open_iostream<std::stringstream, std::stringstream>(stream, contents);
  stream.contents = contents;
  return stream.file = fopencookie(&stream, "r+", {read_file, write_file, seek_file, close_file});
}

std::byte* Streams::place_of_standard_input() { return reinterpret_cast<std::byte*>(&standard_input); }

void Streams::connect_standard_input() {
  if (std::exchange(standard_input, nullptr) == nullptr) return;
  if (streams_.back().file != nullptr) stdin = streams_.back().file;
  if (streams_.back().iostream != nullptr) std::cin.rdbuf(streams_.back().iostream->rdbuf());
}

void Streams::close_all() {
  stdin = kRealStdin;
  std::cin.rdbuf(kRealCin);
  for (const Stream& stream : streams_) {
    if (stream.file != nullptr) std::fclose(stream.file);
  }
  streams_.clear();
}

void Streams::observe(const Stream& stream, Value& value) {
  const auto flags_for = [](bool is_at_end, bool has_failed) {
    return (is_at_end ? stream_state::kAtEnd : 0) | (has_failed ? stream_state::kFailed : 0);
  };
  Value state;
  if (const std::ios* iostream = stream.iostream) {
    auto* buffer = dynamic_cast<std::stringbuf*>(iostream->rdbuf());
    const std::streamoff position =
        buffer != nullptr ? std::streamoff(buffer->pubseekoff(0, std::ios::cur, std::ios::in)) : 0;
    value = {.bits = static_cast<std::uint64_t>(std::max<std::streamoff>(position, 0)),
             .bytes = buffer != nullptr ? buffer->str() : ""};
    state.bits = flags_for(iostream->eof(), iostream->fail());
    const std::ios fresh(nullptr);
    if (iostream->flags() != fresh.flags() || iostream->precision() != fresh.precision() || iostream->fill() != ' ') {
      state.items = {{.bits = static_cast<unsigned>(iostream->flags())},
                     {.bits = static_cast<std::uint64_t>(iostream->precision())},
                     {.bits = static_cast<unsigned char>(iostream->fill())}};
    }
  } else if (stream.file != nullptr) {
    state.bits = flags_for(std::feof(stream.file) != 0, std::ferror(stream.file) != 0);
    const long position = std::ftell(stream.file);
    if (__fwriting(stream.file) != 0) std::fflush(stream.file);
    value = {.bits = static_cast<std::uint64_t>(position), .bytes = stream.contents};
  } else {
    state.bits = stream_state::kClosed;
    value = {.bytes = stream.contents};
  }
  value.items = {std::move(state)};
}

}  // namespace equiv::harness
