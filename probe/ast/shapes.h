// Turns Clang's types into Shapes.
#pragma once

#include <map>

#include "probe/ast/context.h"

namespace equiv::probe {

// The name by which a record or an enum is known in the keys of its members.
std::string tag_name(const clang::TagDecl& tag);

class ShapeReader {
 public:
  explicit ShapeReader(const Context& context) : context_(context) {}

  // Adds the shape to the unit's table, with those of its parts, unless it is there already.
  ShapeId shape_of(clang::QualType type);

  // Only when all the bodies have been read can it be told which enums are sets of flags.
  void mark_flag_sets() const;

 private:
  Shape describe(clang::QualType type);
  void describe_record(const clang::RecordDecl& record, Shape& shape);
  bool is_hidden_from_callers(const clang::RecordDecl& definition) const;

  const Context& context_;
  std::map<const void*, ShapeId> known_;
};

}  // namespace equiv::probe
