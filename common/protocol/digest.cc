#include "common/protocol/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "common/base/result.h"

namespace sadvise::inline protocol {

std::string Digest(const std::vector<std::string>& parts) {
  std::string joined;
  for (const std::string& part : parts) joined.append(part).push_back('\0');
  return Format("{:016x}", XXH3_64bits(joined.data(), joined.size()));
}

}  // namespace sadvise::inline protocol
