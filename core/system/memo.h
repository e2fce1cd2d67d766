// An answer that costs much to find is kept in a map. This is for one thread; parallel.h has Once, for several.
#pragma once

namespace equiv {

// `compute` runs only if `known` lacks the key, and may itself ask for other keys.
template <class Map>
const typename Map::mapped_type& memoised(Map& known, const typename Map::key_type& key, const auto& compute) {
  const auto found = known.find(key);
  return found != known.end() ? found->second : known.emplace(key, compute()).first->second;
}

}  // namespace equiv
