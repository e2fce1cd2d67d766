// Takes the place of operator new and delete in the whole process. A module and the C++ library free each other's
// memory, so diverting the module's calls alone would not do.
#include <cstdlib>
#include <new>

#include "harness/runner/arena.h"
#include "harness/runner/guard.h"
#include "harness/runner/heap.h"

using namespace equiv::harness;

void* operator new(std::size_t size) {
  if (guard::running == guard::Code::Modules) return Heap::instance().allocate(size);
  void* address = std::malloc(size);
  if (address == nullptr) throw std::bad_alloc();
  return address;
}

void operator delete(void* address) noexcept {
  if (Heap::has_address(address)) return Heap::instance().release(address);
  if (guard::running == guard::Code::Modules && Arena::instance().find(address) != nullptr)
    guard::escape(equiv::Ending::Invalid, "it frees an argument");
  std::free(address);
}

void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void operator delete[](void* address) noexcept { operator delete(address); }
void operator delete(void* address, std::size_t) noexcept { operator delete(address); }
void operator delete[](void* address, std::size_t) noexcept { operator delete(address); }
