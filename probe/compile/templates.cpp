#include "probe/compile/templates.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/model/text.h"
#include "probe/compile/test_uses.h"
#include "probe/tree/spelling.h"

namespace equiv::probe {
namespace {

// Of the argument lists that the library and its tests give one template.
constexpr std::size_t kMostTried = 12;
constexpr std::size_t kMostKept = 4;

// A unit that is to be parsed again with requests.
struct Host {
  std::size_t version = 0;
  std::shared_ptr<const UnitIndex> plain;
  std::set<Instantiation> requests;
  std::shared_ptr<const UnitIndex> trial;
  std::shared_ptr<const UnitIndex> settled;

  // Empty if it compiles.
  std::string objection_to(const Instantiation& request) const {
    const auto refusal = trial->refusals.find(request);
    return refusal != trial->refusals.end() ? refusal->second : "";
  }
};

// Functions that are given the same arguments: the members of a class, or overloads that are alike.
struct TemplateFamily {
  struct Presence {
    std::set<std::string> patterns;
    Host* host = nullptr;
  };

  UninstantiatedTemplate model;    // one of the last version's
  std::vector<Presence> versions;  // in their order
  std::vector<const TemplateId*> stated;
  std::vector<TemplateArguments> seen;  // in the library or its tests
  std::vector<Alternatives> guesses;

  bool is_named_by(const TemplateId& id) const {
    return model.path == id.name || ("::" + model.name).ends_with("::" + id.name);
  }

  bool has(const std::string& pattern) const {
    return std::ranges::any_of(versions, [&](const Presence& one) { return one.patterns.contains(pattern); });
  }

  void request(const TemplateArguments& arguments) const {
    for (const Presence& presence : versions) {
      for (const std::string& pattern : presence.patterns) presence.host->requests.insert({pattern, arguments});
    }
  }

  // For each version, how many of its functions compiled with them in the trial.
  std::vector<std::ptrdiff_t> successes(const TemplateArguments& arguments) const {
    std::vector<std::ptrdiff_t> counts;
    for (const Presence& presence : versions) {
      counts.push_back(std::ranges::count_if(presence.patterns, [&](const std::string& pattern) {
        return presence.host->objection_to({pattern, arguments}).empty();
      }));
    }
    return counts;
  }
};

class Planner {
 public:
  Planner(std::vector<LoadedVersion>& versions, Indexer& indexer, std::vector<std::string>& notes)
      : versions_(versions), indexer_(indexer), notes_(notes), made_(versions.size()) {}

  bool run(const std::optional<std::set<std::string>>& patterns) {
    gather_families();
    take_stated(/*is_all_loaded=*/!patterns);
    std::erase_if(families_, [&](const TemplateFamily& family) { return patterns && !is_wanted(family, *patterns); });
    if (families_.empty()) return false;
    std::vector<Instantiation> uses;
    if (patterns) uses = uses_in_tests(*versions_.back().commands, words_of_families(), indexer_);
    take_seen(std::move(uses));
    std::erase_if(families_, [&](const TemplateFamily& family) { return is_complete(family); });
    for (TemplateFamily& family : families_) {
      find_hosts(family);
      request_candidates(family);
    }
    for_each_host([&](Host& host) { host.trial = extend(host); });
    for (auto& [key, host] : hosts_) host.requests.clear();
    for (const TemplateFamily& family : families_) request_chosen(family);
    for_each_host([&](Host& host) { host.settled = settle(host); });
    bool has_grown = false;
    for (const auto& [key, host] : hosts_) {
      if (host.settled == nullptr) continue;
      std::ranges::replace(versions_[host.version].units, host.plain, host.settled);
      has_grown = true;
    }
    return has_grown;
  }

 private:
  // The library's own, by pattern.
  std::map<std::string, const UninstantiatedTemplate*> generics_of(const LoadedVersion& version) const {
    std::map<std::string, const UninstantiatedTemplate*> generics;
    for (const auto& index : version.units) {
      for (const UninstantiatedTemplate& generic : index->generics) {
        if (version.commands->tree().owner_of(generic.file) == Owner::Library)
          generics.emplace(generic.pattern, &generic);
      }
    }
    return generics;
  }

  // The last version's guesses serve all, or a parameter's new name would leave the instantiations without partners.
  void gather_families() {
    const auto latest = generics_of(versions_.back());
    for (const auto& [pattern, generic] : latest) {
      auto family = std::ranges::find_if(families_, [&](const TemplateFamily& one) {
        return one.model.name == generic->name && one.model.guesses == generic->guesses;
      });
      if (family == families_.end())
        family = families_.insert(family, {*generic, std::vector<TemplateFamily::Presence>(versions_.size())});
      family->versions.back().patterns.insert(pattern);
    }
    for (std::size_t i = 0; i + 1 < versions_.size(); ++i) {
      for (const auto& [pattern, generic] : generics_of(versions_[i])) {
        for (TemplateFamily& family : families_) {
          if (latest.contains(pattern) ? family.has(pattern) : family.model.name == generic->name)
            family.versions[i].patterns.insert(pattern);
        }
      }
    }
  }

  void take_stated(bool is_all_loaded) {
    const Tree& tree = versions_.back().commands->tree();
    for (const TemplateId& id : versions_.back().commands->setup().instantiations) {
      bool is_found = false;
      for (TemplateFamily& family : families_) {
        if (!family.is_named_by(id)) continue;
        family.stated.push_back(&id);
        is_found = true;
      }
      const auto may_define_it = [&](const std::string& path) {
        const auto reads_it = [&](const auto& index) { return index->unit.sources.contains(path); };
        return is_code(path) && tree.owner_of(path) == Owner::Library &&
               mentions(tree.text(path), unqualified(id.name)) &&
               std::ranges::none_of(versions_.back().units, reads_it);
      };
      if (!is_found && (is_all_loaded || (!families_.empty() && std::ranges::none_of(tree.files(), may_define_it))))
        notes_.push_back(fmt::format("cannot instantiate {}: no public template is named {}", id.text, id.name));
    }
  }

  // A class is wanted also where an affected function takes one, since only its members can make the argument.
  static bool is_wanted(const TemplateFamily& family, const std::set<std::string>& patterns) {
    return !family.stated.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return family.has(pattern) || mentions(pattern, unqualified(family.model.name));
    });
  }

  std::set<std::string> words_of_families() const {
    std::set<std::string> words;
    for (const TemplateFamily& family : families_) words.insert(unqualified(family.model.name));
    return words;
  }

  void take_seen(std::vector<Instantiation> uses) {
    for (std::size_t i = 0; i < versions_.size(); ++i) {
      for (const auto& index : versions_[i].units) {
        for (const Definition& definition : index->definitions) {
          if (!definition.instantiation.pattern.empty()) made_[i].insert(definition.instantiation);
        }
      }
      uses.insert(uses.begin(), made_[i].begin(), made_[i].end());
    }
    for (TemplateFamily& family : families_) {
      bool is_used = false;
      for (const auto& [pattern, arguments] : uses) {
        if (!family.has(pattern)) continue;
        is_used = true;
        if (can_be_written(arguments) && std::ranges::count(family.seen, arguments) == 0)
          family.seen.push_back(arguments);
      }
      // The engines do best with plain arguments.
      std::ranges::sort(family.seen, {}, [](const TemplateArguments& one) { return std::pair(!is_plain(one), one); });
      family.seen.resize(std::min(family.seen.size(), kMostTried));
      // What is defined in a source has no instantiations but those that are made there.
      const bool is_closed = is_used && kind_of(family.model.file) == FileKind::Source;
      if (family.stated.empty() && !is_closed) family.guesses = family.model.guesses;
    }
  }

  // Whether the versions have all that could be asked for.
  bool is_complete(const TemplateFamily& family) const {
    for (std::size_t i = 0; i < versions_.size(); ++i) {
      for (const std::string& pattern : family.versions[i].patterns) {
        const auto is_made = [&](const TemplateArguments& arguments) {
          return made_[i].contains({pattern, arguments});
        };
        if (!std::ranges::all_of(family.seen, is_made)) return false;
      }
    }
    return family.stated.empty() && family.guesses.empty();
  }

  // The unit that reads the most files is the likeliest to know the arguments' types, and to serve other families.
  void find_hosts(TemplateFamily& family) {
    std::string label;
    for (std::size_t i = versions_.size(); i-- > 0;) {
      TemplateFamily::Presence& presence = family.versions[i];
      if (presence.patterns.empty()) continue;
      const auto& unit = *std::ranges::max_element(versions_[i].units, {}, [&](const auto& index) {
        const auto known = std::ranges::count_if(index->generics, [&](const UninstantiatedTemplate& generic) {
          return presence.patterns.contains(generic.pattern);
        });
        return std::tuple(known, index->unit.label == label, index->unit.sources.size());
      });
      label = unit->unit.label;
      presence.host = &hosts_.try_emplace({i, unit->unit.path}, Host{i, unit}).first->second;
    }
  }

  static void request_candidates(const TemplateFamily& family) {
    for (const TemplateId* id : family.stated) family.request(id->arguments);
    for (const TemplateArguments& arguments : family.seen) family.request(arguments);
    for (const Alternatives& rivals : family.guesses) {
      for (const TemplateArguments& arguments : rivals) family.request(arguments);
    }
  }

  void request_chosen(const TemplateFamily& family) {
    const auto in_any = [&](const TemplateArguments& arguments) {
      return std::ranges::max(family.successes(arguments));
    };
    const auto in_all = [&](const TemplateArguments& arguments) {
      return std::ranges::min(family.successes(arguments));
    };
    for (const TemplateId* id : family.stated) {
      family.request(id->arguments);
      note_if_refused(*id, family);
    }
    std::size_t kept = 0;
    for (const TemplateArguments& arguments : family.seen) {
      if (in_any(arguments) > 0 && kept++ < kMostKept) family.request(arguments);
    }
    // One that has ceased to compile is kept, so that its lack of a partner shows.
    for (const Alternatives& rivals : family.guesses) {
      family.request(std::ranges::max(rivals, {}, in_any));
      family.request(std::ranges::max(rivals, {}, in_all));
    }
  }

  void note_if_refused(const TemplateId& id, const TemplateFamily& family) {
    const auto grants_it = [&](const TemplateFamily& one) {
      return one.is_named_by(id) && one.successes(id.arguments).back() > 0;
    };
    if (std::ranges::any_of(families_, grants_it)) return;
    const TemplateFamily::Presence& latest = family.versions.back();
    notes_.push_back(fmt::format("cannot instantiate {}: {}", id.text,
                                 latest.host->objection_to({*latest.patterns.begin(), id.arguments})));
  }

  // Null if nothing can be added. Clang reports an error only once, so the trial may have missed one that two requests
  // share. If there are still more, all that have the same arguments are given up.
  std::shared_ptr<const UnitIndex> settle(Host& host) const {
    std::shared_ptr<const UnitIndex> index = host.trial;
    for (const bool is_last : {false, false, true}) {
      std::erase_if(host.requests, [&](const Instantiation& request) {
        return std::ranges::any_of(std::views::keys(index->refusals), [&](const Instantiation& refused) {
          return refused.arguments == request.arguments && (is_last || refused.pattern == request.pattern);
        });
      });
      if (host.requests.empty()) break;
      index = extend(host);
      if (index->error.empty()) return index;
      if (index->refusals.empty()) break;
    }
    return nullptr;
  }

  std::shared_ptr<const UnitIndex> extend(const Host& host) const {
    return indexer_.extend(versions_[host.version].commands->tree(), *host.plain,
                           {host.requests.begin(), host.requests.end()});
  }

  void for_each_host(const std::function<void(Host&)>& work) {
    std::vector<Host*> busy;
    for (auto& [key, host] : hosts_) busy.push_back(&host);
    parallel_for(busy.size(), indexer_.jobs(), [&](std::size_t i) { work(*busy[i]); });
  }

  std::vector<LoadedVersion>& versions_;
  Indexer& indexer_;
  std::vector<std::string>& notes_;
  std::vector<std::set<Instantiation>> made_;  // by each version's own code
  std::vector<TemplateFamily> families_;
  std::map<std::pair<std::size_t, std::string>, Host> hosts_;  // by version and path
};

}  // namespace

bool instantiate_templates(std::vector<LoadedVersion>& versions, const std::optional<std::set<std::string>>& patterns,
                           Indexer& indexer, std::vector<std::string>& notes) {
  return Planner(versions, indexer, notes).run(patterns);
}

}  // namespace equiv::probe
