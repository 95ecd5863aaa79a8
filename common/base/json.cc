#include "common/base/json.h"

#include "common/base/files.h"
#include "common/base/text.h"

namespace sadvise::inline base {
namespace {

constexpr int kMaxDepth = 16;

bool NestsTooDeep(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') quoted = !quoted;
    if (!quoted && (letter == '[' || letter == '{')) ++depth;
    if (!quoted && (letter == ']' || letter == '}')) --depth;
  }
  return depth > kMaxDepth;
}

}  // namespace

std::string Dump(const Json& document, int indent) {
  return EscapeUnprintable(document.dump(indent, ' ', false, Json::error_handler_t::replace));
}

Result<Json> ParseDocument(std::string_view text, DocumentType type, const std::string& place) {
  if (NestsTooDeep(text)) {
    return Fail("{}: nested deeper than {} levels; name a file that sadvise wrote", place,
                kMaxDepth);
  }
  try {
    Json document = Json::parse(text);
    if (!document.is_object() || document.value("format", "") != type.format) {
      return Fail("{}: its \"format\" is not {}; name a file that sadvise wrote", place,
                  type.format);
    }
    if (const int version = document.value("version", 0); version < 1 || version > type.version) {
      return Fail("{}: version {}, but this sadvise reads versions 1 to {}; use a newer sadvise",
                  place, version, type.version);
    }
    return document;
  } catch (const Json::exception& error) {
    return Fail("{}: {}; the file is cut short, damaged or not ours", place, error.what());
  } catch (const std::bad_alloc&) {
    return NoMemoryFor(place);
  }
}

}  // namespace sadvise::inline base
