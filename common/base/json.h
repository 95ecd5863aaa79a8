// How our types meet nlohmann's JSON. Heavy: include it from as few files as possible.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"  // GCC 12 is wrong about JSON_DIAGNOSTICS
#include <nlohmann/json.hpp>
#pragma GCC diagnostic pop

#include <optional>
#include <stdexcept>

#include "common/base/names.h"
#include "common/base/result.h"

// Absent members keep their defaults and unknown ones are skipped, so that a format can grow.
#define SADVISE_JSON NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& node, const std::optional<T>& value) {
    node = value ? json(*value) : json(nullptr);
  }
  static void from_json(const json& node, std::optional<T>& value) {
    value = node.is_null() ? std::nullopt : std::optional(node.get<T>());
  }
};

template <sadvise::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json& node, Enum value) { node = sadvise::Name(value); }
  static void from_json(const json& node, Enum& value) {
    const auto word = node.get<std::string>();
    const auto parsed = sadvise::ParseName<Enum>(word);
    if (!parsed) {
      throw std::invalid_argument(
          sadvise::Format("'{}' is not {}", word, sadvise::ListNames<Enum>()));
    }
    value = *parsed;
  }
};

namespace sadvise::inline base {

using Json = nlohmann::json;

// What every stored document starts with.
struct DocumentType {
  std::string_view format;
  int version = 1;
};

// Bytes that are not UTF-8 are replaced. An `indent` of -1 gives one line.
std::string Dump(const Json& document, int indent = -1);

// Checks syntax, nesting, format and version. `place` starts each message.
Result<Json> ParseDocument(std::string_view text, DocumentType type, const std::string& place);

template <typename T>
std::string Encode(const T& value, DocumentType type) {
  Json document = value;
  document["format"] = type.format;
  document["version"] = type.version;
  return Dump(document);
}

template <typename T>
Result<T> Decode(std::string_view text, DocumentType type, const std::string& place) {
  const auto document = ParseDocument(text, type, place);
  if (!document) return Pass(document);
  try {
    return document->get<T>();
  } catch (const std::exception& error) {
    return Fail("{}: {}; the file is damaged: profile the job again", place, error.what());
  }
}

}  // namespace sadvise::inline base
