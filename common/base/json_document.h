// The JSON documents that sadvise stores: a struct, with the members "format" and "version" added.
#pragma once

#include <functional>

#include "common/base/json.h"
#include "common/base/json_reader.h"

namespace sadvise::inline base {

struct DocumentType {
  std::string_view format;
  int version = 1;
};

// Adds "format" and "version" to an object.
Json AsDocument(Json object, DocumentType type);

inline std::string Encode(Json object, DocumentType type) {
  return Dump(AsDocument(std::move(object), type));
}

// Checks the syntax, the nesting and, if given, the `type`, and then calls `read`.
Result<> ReadJsonText(std::string_view text, std::optional<DocumentType> type,
                      const std::string& place, const std::function<void(JsonReader&)>& read);

// `place` starts each message. Without a `type`, the text is a bare value.
template <typename T>
Result<T> Decode(std::string_view text, std::optional<DocumentType> type,
                 const std::string& place) {
  Result<T> value;
  const auto read = ReadJsonText(text, type, place, [&](JsonReader& json) { json.Read(*value); });
  if (!read) value = Pass(read);
  return value;
}

}  // namespace sadvise::inline base
