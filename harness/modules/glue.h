// The fixed part of every driver. It is compiled after the project's own code, as C or as any C++ from C++98 on, so
// it includes nothing and leans on the extensions that Clang allows in all of them. See driver.h for the rest.
#ifndef EQUIV_GLUE_H
#define EQUIV_GLUE_H

// NOLINTBEGIN: its names must not meet the project's, and it must be C and old C++ too.
#ifdef __cplusplus
#define EQUIV_LINKAGE extern "C"
#else
#define EQUIV_LINKAGE
#endif

// A driver's own accesses are sound, and checking them would only cost time. MemorySanitizer must see its copies.
// It keeps its coverage counter: the optimiser may fold a call away, and libFuzzer crashes on a module with none.
#define EQUIV_EXPORT EQUIV_LINKAGE __attribute__((visibility("default"), no_sanitize("address", "undefined")))
#define EQUIV_CHECKED_EXPORT EQUIV_LINKAGE __attribute__((visibility("default")))

// The runner defines both. The first records a call of a callback or a stub, and sets its result.
EQUIV_LINKAGE void __equiv_called(const void* equiv_callback, void* const* equiv_arguments, void* equiv_result);
EQUIV_LINKAGE void __equiv_missing(void);

// The linker puts it in the place of a function that a call might have needed, and that no file defines.
EQUIV_EXPORT __attribute__((weak)) void equiv_missing(void) { __equiv_missing(); }

#ifdef __cplusplus
namespace equiv_glue {

typedef __SIZE_TYPE__ Size;

struct Place {
  void* address;
};

template <class T>
T&& moved(T& value) {
  return static_cast<T&&>(value);
}

inline Place at(void* address) {
  Place place = {address};
  return place;
}

}  // namespace equiv_glue

inline void* operator new(equiv_glue::Size, equiv_glue::Place place) { return place.address; }
inline void operator delete(void*, equiv_glue::Place) {}

namespace equiv_glue {

// Each build_ function makes a T at `place` from parts that the runner has made. Each list_ function says where the
// parts of a T lie, as far as there is room, and returns how many there are.

template <class T>
void build_view(void* place, void* parts, Size count) {
  ::new (at(place)) T(static_cast<typename T::value_type*>(parts), count);
}

template <class T>
void build_from_range(void* place, void* parts, Size count) {
  typename T::value_type* first = static_cast<typename T::value_type*>(parts);
  ::new (at(place)) T(first, first + count);
}

template <class T>
void build_by_moving(void* place, void* parts, Size count) {
  T* container = ::new (at(place)) T();
  for (Size i = 0; i < count; ++i)
    container->insert(container->end(), moved(static_cast<typename T::value_type*>(parts)[i]));
}

// Here and in the next two, each part is a pointer to an object. It is null in a step that will be left out.
template <class T>
void build_from_copies(void* place, void* parts, Size count) {
  T* container = ::new (at(place)) T();
  for (Size i = 0; i < count; ++i) {
    if (const typename T::value_type* part = static_cast<typename T::value_type**>(parts)[i])
      container->insert(container->end(), *part);
  }
}

// To insert, a vector would have to be able to assign its elements too.
template <class T>
void build_by_appending_copies(void* place, void* parts, Size count) {
  T* container = ::new (at(place)) T();
  for (Size i = 0; i < count; ++i) {
    if (const typename T::value_type* part = static_cast<typename T::value_type**>(parts)[i])
      container->push_back(*part);
  }
}

template <class T>
void build_optional_of_copy(void* place, void* parts, Size count) {
  T* optional = ::new (at(place)) T();
  if (const typename T::value_type* part = count > 0 ? *static_cast<typename T::value_type**>(parts) : 0)
    optional->emplace(*part);
}

template <class T>
void build_optional(void* place, void* parts, Size count) {
  T* optional = ::new (at(place)) T();
  if (count > 0) optional->emplace(moved(*static_cast<typename T::value_type*>(parts)));
}

template <class T>
void build_pointer(void* place, void* parts, Size) {
  typedef typename T::element_type Element;
  ::new (at(place)) T(new Element(moved(*static_cast<Element*>(parts))));
}

template <class T>
void build_owner_of_object(void* place, void* parts, Size) {
  ::new (at(place)) T(*static_cast<typename T::element_type**>(parts));
}

inline void leave_alone(const void*) {}

// The object may have an owner already.
template <class T>
void build_sharer_of_object(void* place, void* parts, Size) {
  ::new (at(place)) T(*static_cast<typename T::element_type**>(parts), leave_alone);
}

template <class T>
Size list_whole(const void* place, const void** parts, Size) {
  const T& run = *static_cast<const T*>(place);
  parts[0] = run.size() > 0 ? &*run.begin() : 0;
  return run.size();
}

template <class T>
const void* address_of(const T& part) {
  return __builtin_addressof(part);
}

// The parts of a vector<bool> have no addresses of their own.
inline const void* address_of(bool part) {
  static const bool values[] = {false, true};
  return &values[part];
}

template <class T>
Size list_each(const void* place, const void** parts, Size room) {
  const T& run = *static_cast<const T*>(place);
  Size count = 0;
  for (__decltype(run.begin()) part = run.begin(); part != run.end(); ++part, ++count) {
    if (count < room) parts[count] = equiv_glue::address_of(*part);
  }
  return count;
}

template <class T>
Size list_target(const void* place, const void** parts, Size) {
  const T& holder = *static_cast<const T*>(place);
  if (holder) parts[0] = __builtin_addressof(*holder);
  return holder ? 1 : 0;
}

// The one part is the pointer, as it is for any other object.
template <class T>
Size list_object(const void* place, const void** parts, Size) {
  static const void* pointer;
  pointer = static_cast<const T*>(place)->get();
  parts[0] = &pointer;
  return pointer != 0 ? 1 : 0;
}

template <class Result>
struct Answer {
  static Result of(const void* callback, void* const* arguments) {
    __attribute__((aligned(16))) char result[sizeof(Result)] = {};
    __equiv_called(callback, arguments, result);
    return moved(*reinterpret_cast<Result*>(result));
  }
};

template <class Result>
struct Answer<Result&> {
  static Result& of(const void* callback, void* const* arguments) { return *Answer<Result*>::of(callback, arguments); }
};

template <>
struct Answer<void> {
  static void of(const void* callback, void* const* arguments) { __equiv_called(callback, arguments, 0); }
};

template <class Callable>
struct Recorder;

template <template <class> class Wrapper, class Result, class... Parameters>
struct Recorder<Wrapper<Result(Parameters...)> > {
  const void* callback;

  Result operator()(Parameters... parameters) const {
    void* arguments[] = {(void*)__builtin_addressof(parameters)..., 0};
    return Answer<Result>::of(callback, arguments);
  }
};

template <class Subclass, class Interface>
void build_subclass(void* place, void* keys) {
  Subclass* made = new Subclass();
  made->equiv_keys = static_cast<const void* const*>(keys);
  *static_cast<Interface**>(place) = made;
}

template <class T>
void build_callable(void* place, void* callback, Size) {
  const Recorder<T> recorder = {callback};
  ::new (at(place)) T(recorder);
}

}  // namespace equiv_glue
#endif
// NOLINTEND

#endif
