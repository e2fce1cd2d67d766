// Recovers source types for a summary's terms, which have none, as far as the type layouts and the IR still tell.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/IR/Module.h>

#include "core/model/subject.h"

namespace equiv::prover::summary {

struct Layout;

// How to read a value's bits.
struct ValueSort {
  enum class Kind { Integer, Bool, Float, Pointer, Record, Array, Unknown };

  Kind kind = Kind::Integer;
  std::optional<bool> is_signed;    // nothing if it is not known, or does not matter
  const Layout* element = nullptr;  // of an Array, or of a Pointer if it is known

  bool is_scalar() const { return kind != Kind::Record && kind != Kind::Array && kind != Kind::Unknown; }
};

inline constexpr ValueSort kTruth{ValueSort::Kind::Bool, false};

ValueSort sort_of(const llvm::Type& type);
// Of a variable that can hold such a value.
std::string type_name(const ValueSort& sort, unsigned width);

struct Layout : ValueSort {
  struct Field {
    std::string name;
    std::uint64_t offset = 0;  // in bytes, as the size is
    const Layout* layout = nullptr;
  };

  std::uint64_t size = 0;
  std::string name;
  std::vector<Field> fields;
  bool has_unnamed_parts = false;  // such as bit-fields
};

// Its scalars, each named by its path, such as ".corner[0].x". Nothing if they are not all that it holds.
std::optional<std::vector<Layout::Field>> scalars_of(const Layout& layout);

class Layouts {
 public:
  Layouts(const Subject& subject, const llvm::Module& module) : subject_(subject), module_(module) {}

  const Layout& of(ShapeId id);
  const Layout& of(llvm::Type& type);

 private:
  void add_fields(llvm::StructType& record, Layout& layout);

  const Subject& subject_;
  const llvm::Module& module_;
  std::map<ShapeId, Layout> by_shape_;
  std::map<const llvm::Type*, Layout> by_type_;
};

}  // namespace equiv::prover::summary
