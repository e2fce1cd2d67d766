// Turns Clang's types into Shapes.
#pragma once

#include <map>

#include "probe/ast/context.h"

namespace equiv::probe {

// The name by which a record is known in Shapes and in the keys of field uses.
std::string record_name(const clang::RecordDecl& record);

class ShapeReader {
 public:
  explicit ShapeReader(const Context& context) : context_(context) {}

  // Adds the shape to the unit's table, with those of its parts, unless it is there already.
  ShapeId shape_of(clang::QualType type);

 private:
  Shape describe(clang::QualType type);
  void describe_record(const clang::RecordDecl& record, Shape& shape);
  bool is_hidden_from_callers(const clang::RecordDecl& definition) const;

  const Context& context_;
  std::map<const void*, ShapeId> known_;
};

}  // namespace equiv::probe
