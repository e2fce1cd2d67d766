// Turns Clang's types into Shapes, the type layouts that the engines work from (core/model/shape.h).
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

  const Shape& operator[](ShapeId id) const { return context_.index.shapes[id]; }

  // The same shape, unless it is a plain pointer to void; then one that goes by that name.
  ShapeId with_alias(ShapeId id, const std::string& alias);
  void mark_thrown(clang::QualType type);
  std::vector<layout::Field> fields_of(const clang::RecordDecl& definition, bool only_public = false);

  // Only when all the bodies have been read can it be told which enums are sets of flags.
  void mark_flag_sets() const;

 private:
  Shape describe(clang::QualType type);
  void describe_record(const clang::RecordDecl& record, Shape& shape);
  void describe_class(const clang::CXXRecordDecl& definition, layout::Object& object);
  void describe_union(const clang::RecordDecl& record, Shape& shape);
  void add_pure_methods(const clang::CXXRecordDecl& definition, layout::Object& object);
  void add_bases(const clang::CXXRecordDecl& definition, std::uint64_t offset, layout::Object& object);
  std::string handle_alias(clang::QualType type) const;
  bool is_plain(const clang::RecordDecl& definition) const;
  bool is_hidden_from_callers(const clang::RecordDecl& definition) const;

  const Context& context_;
  int depth_ = 0;  // of the types that are being described
  std::map<const void*, ShapeId> known_;
  std::map<std::pair<ShapeId, std::string>, ShapeId> aliased_;
};

// Completes the shape, and returns true, if the record is one of the C and C++ libraries' types that equiv knows.
bool describe_library_type(const Context& context, const clang::RecordDecl& record, ShapeReader& reader, Shape& shape);

// The period of a duration, and the clock too of a point in time. Empty for any other type.
std::string unit_of(clang::QualType type);

}  // namespace equiv::probe
