// SHA-256, as lower-case hex.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace equiv {

// The digest that sha256sum prints.
std::string digest_of(std::string_view bytes);

// The digest of a list of strings, in which their boundaries count.
class Digest {
 public:
  Digest& add(std::string_view part);
  Digest& add(const std::vector<std::string>& parts);
  std::string hex() const { return digest_of(parts_); }

 private:
  std::string parts_;
};

}  // namespace equiv
