#include "gate/git/versions.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "gate/git/history.h"
#include "gate/git/listing.h"
#include "gate/git/working_tree.h"
#include "probe/tree/gitmodules.h"

namespace equiv::gate::git {
namespace {

Listing list(const Source& source, const Revision& revision) {
  switch (revision.kind) {
    case Revision::Kind::Commit: return list_tree(source, revision.id);
    case Revision::Kind::Index: return list_entries(source, source.repository.ask(&Backend::staged));
    case Revision::Kind::WorkingTree: return list_working_tree(source);
  }
  return {};
}

// The name under which git keeps a submodule's objects, which stays the same when it moves.
std::string name_of_submodule(const Source& source, const Snapshot& files, const std::string& path) try {
  const auto names = probe::submodule_names(files.read(source.prefix + ".gitmodules"));
  return names.contains(path) ? names.at(path) : path;
} catch (const SetupError&) {
  return path;
}

bool has(const Repository& repository, const Revision& revision) {
  if (revision.kind == Revision::Kind::WorkingTree) return !repository.checkout().empty();
  return repository.look_up(revision.id).has_value();
}

// Where one version of a submodule is to be read from.
struct Place {
  Revision revision;
  std::optional<Repository> repository;
  bool is_readable = false;
};

Place place_of(const Source& outer, const Revision& outer_revision, const Listing& listing, const std::string& path) {
  Place place{.revision = {.id = listing.submodules.at(path)}, .repository = outer.repository.submodule_at(path)};
  std::error_code absent;
  if (outer_revision.kind == Revision::Kind::WorkingTree &&
      fs::exists(outer.repository.checkout() / path / ".git", absent))
    place.revision = outer_revision;
  place.is_readable = place.repository && has(*place.repository, place.revision);
  if (place.is_readable) return place;
  if (auto stored = outer.repository.stored_submodule(name_of_submodule(outer, listing.files, path))) {
    place.is_readable = has(*stored, place.revision);
    if (place.is_readable || !place.repository) place.repository = std::move(stored);
  }
  return place;
}

std::string how_to_get(const Both<std::optional<Place>>& places, const std::string& path) {
  std::vector<MissingRevision> absences;
  const Repository* repository = nullptr;
  for (const Side side : kSides) {
    const std::optional<Place>& place = places[side];
    if (!place || place->is_readable) continue;
    if (!place->repository || place->revision.kind != Revision::Kind::Commit)
      return fmt::format("the submodule {} is not checked out; run: git submodule update --init --recursive", path);
    repository = &*place->repository;
    absences.push_back({fmt::format("the submodule {} lacks the commit {}", path, place->revision.id),
                        default_remote(*repository),
                        {place->revision.id}});
  }
  return advice_on(*repository, absences);
}

// One repository of the project, in one version.
struct Part {
  Source source;
  Revision revision;
};

Versions assemble(const Both<std::optional<Part>>& parts);

// `outer` is the repository that holds the submodule, and `listings` are its files.
void add_submodule(const Both<std::optional<Part>>& outer, Both<Listing>& listings, const std::string& path,
                   std::vector<UnreadSubmodule>& unread) {
  const std::string full_path = (outer.before ? outer.before : outer.after)->source.prefix + path;
  const auto places = for_both([&](Side side) -> std::optional<Place> {
    if (!listings[side].submodules.contains(path)) return std::nullopt;
    return place_of(outer[side]->source, outer[side]->revision, listings[side], path);
  });
  if (std::ranges::any_of(kSides, [&](Side side) { return places[side] && !places[side]->is_readable; })) {
    for (const Side side : kSides) prune(full_path, listings[side].files);
    if (!places.before || !places.after || places.before->revision != places.after->revision)
      unread.push_back({full_path, how_to_get(places, full_path)});
    return;
  }
  Versions inner = assemble(for_both([&](Side side) -> std::optional<Part> {
    if (!places[side]) return std::nullopt;
    return Part{{*places[side]->repository, full_path + '/'}, places[side]->revision};
  }));
  for (const Side side : kSides) graft(std::move(inner.files[side]), listings[side].files);
  unread.insert(unread.end(), inner.unread.begin(), inner.unread.end());
}

// A version that does not have the repository has no part.
Versions assemble(const Both<std::optional<Part>>& parts) {
  Both<Listing> listings;
  const bool are_same = parts.before && parts.after && parts.before->revision == parts.after->revision;
  parallel_for(are_same ? 1 : kSides.size(), kSides.size(), [&](std::size_t i) {
    if (const std::optional<Part>& part = parts[kSides[i]]) listings[kSides[i]] = list(part->source, part->revision);
  });
  if (are_same) listings.after = listings.before;

  std::set<std::string> paths;
  for (const Side side : kSides) {
    for (const auto& [path, commit] : listings[side].submodules) paths.insert(path);
  }
  std::vector<UnreadSubmodule> unread;
  for (const std::string& path : paths) add_submodule(parts, listings, path, unread);
  return {for_both([&](Side side) { return std::move(listings[side].files); }), std::move(unread)};
}

}  // namespace

Versions versions_of(const Repository& repository, const Both<Revision>& revisions) {
  const Source source{repository};
  return assemble(for_both([&](Side side) { return std::optional<Part>({source, revisions[side]}); }));
}

}  // namespace equiv::gate::git
