#include "core/system/digest.h"

#include <openssl/sha.h>

#include <array>

#include <llvm/ADT/StringExtras.h>

namespace equiv {

// OpenSSL uses the processor's SHA instructions. Its newer interface would first load its configuration and providers.
std::string digest_of(std::string_view bytes) {
  SHA256_CTX state;
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Init(&state);
  SHA256_Update(&state, bytes.data(), bytes.size());
  SHA256_Final(digest.data(), &state);
  return llvm::toHex(digest, /*LowerCase=*/true);
}

Digest& Digest::add(std::string_view part) {
  parts_.append(std::to_string(part.size())).append(":").append(part);
  return *this;
}

Digest& Digest::add(const std::vector<std::string>& parts) {
  add(std::to_string(parts.size()));
  for (const std::string& part : parts) add(part);
  return *this;
}

}  // namespace equiv
