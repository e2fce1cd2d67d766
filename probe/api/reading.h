// Parses one header in both versions as a caller would include it: on its own if it can stand alone, else through a
// source. Both versions get the same treatment, so that the treatment is never what differs.
#pragma once

#include "probe/api/api.h"
#include "probe/compile/indexer.h"
#include "probe/compile/repairs.h"

namespace equiv::probe::api {

struct ParsedHeader {
  Both<std::string> paths;  // they differ only where two files are compared on their own
  Both<std::optional<CompileCommand>> commands;
  Both<std::shared_ptr<const UnitIndex>> indexes;
  Both<Api> apis;
  unsigned repairs = kNoRepair;
  bool is_through_source = false;
  bool is_as_gcc = false;

  std::string error(Side side) const { return indexes[side]->error; }
  bool has_failed() const { return !error(Side::Old).empty() || !error(Side::New).empty(); }
  bool has_read(Side side, const std::string& file) const {
    return !has_failed() && (is_through_source ? file == paths[side] : indexes[side]->unit.sources.contains(file));
  }
};

class HeaderReader {
 public:
  // `units` are those that were compiled for the change. They and the indexer must outlive it.
  HeaderReader(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units, Indexer& indexer);

  // The macros that only the other version hands to users. Each version is read without them.
  const Both<std::vector<std::string>>& withheld() const { return withheld_; }

  ParsedHeader read(const Both<std::string>& paths, bool may_use_source) const;

  // As callers in the other language read it, those who compile with GCC, and those who lack the build's private flags.
  std::vector<ParsedHeader> other_views_of(const ParsedHeader& reading) const;

  // From a second parse; nothing if that fails.
  std::optional<Both<Api>> answers_to(const DeferredQueries& questions, const ParsedHeader& reading) const;

 private:
  std::shared_ptr<const UnitIndex> parse(Side side, const CompileCommand& compile_command,
                                         const DeferredQueries& questions, bool is_as_gcc = false) const;
  CompileCommand command_for(Side side, const ParsedHeader& reading, unsigned repairs) const;
  CompileCommand command_of(Side side, const UnitIndex& source) const;
  void read_alone(ParsedHeader& reading) const;
  void read_through_source(ParsedHeader& reading) const;
  Both<Api> apis_in(const Both<std::shared_ptr<const UnitIndex>>& indexes, const ParsedHeader& reading) const;
  void look_up_plain_member(Side side, Declaration& record, const std::string& member) const;

  Both<const CompileCommands*> commands_;
  const Both<UnitIndexes>& units_;
  Indexer& indexer_;
  Both<std::vector<std::string>> withheld_;
};

}  // namespace equiv::probe::api
