// Reads the types of SADVISE_QUICK_JSON without building a tree. It names no fault, so it is only
// for what sadvise itself wrote.
#pragma once

#include <rapidjson/reader.h>

#include "common/base/quick_json.h"

namespace sadvise::inline base {

class QuickReader : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, QuickReader> {
 public:
  explicit QuickReader(std::string_view text) : text_(text) {}

  template <typename T>
  std::optional<T> Whole() && {
    rapidjson::InsituStringStream stream(text_.data());
    // RapidJSON's own numbers are not exact.
    constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
    T value;
    if (rapidjson::Reader().Parse<kFlags>(stream, *this).IsError() || !Read(value)) {
      return std::nullopt;
    }
    return value;
  }

  // For RapidJSON, which passes keys and numbers on as strings.
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  bool Null() { return Add('0'); }
  bool Bool(bool value) { return Add(value ? 't' : 'f'); }
  bool String(const char* text, unsigned size, bool /*copy*/) { return Add('"', {text, size}); }
  bool StartObject() { return Add('{'); }
  bool StartArray() { return Add('['); }
  bool EndObject(unsigned /*members*/) { return Add(')'); }
  bool EndArray(unsigned /*items*/) { return Add(')'); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  struct Token {
    char kind;
    std::string_view text;
  };

  bool Add(char kind, std::string_view text = {}) {
    tokens_.push_back({kind, text});
    return true;
  }

  // The tokens are those of a valid document, so no read runs past them.
  bool Take(char kind) {
    const bool found = tokens_[next_].kind == kind;
    next_ += found ? 1 : 0;
    return found;
  }

  void Skip() {
    if (!Take('{') && !Take('[')) {
      ++next_;
      return;
    }
    while (!Take(')')) Skip();
  }

  template <typename T>
  bool ReadMembers(T& value) {
    bool valid = Take('{');
    while (valid && !Take(')')) {
      const std::string_view given = tokens_[next_++].text;
      const std::size_t start = next_;
      ForEachMember(value, [&](std::string_view name, auto member) {
        if (name == given) valid = this->Read(value.*member);
      });
      if (next_ == start) Skip();
    }
    return valid;
  }

  template <typename T>
  bool Read(T& value) {
    const std::string_view text = tokens_[next_].text;
    const auto store = [&](const auto& parsed) {
      if (parsed) value = *parsed;
      return parsed && Take('"');
    };
    if constexpr (std::same_as<T, std::string>) {
      return store(std::optional(text));
    } else if constexpr (NamedEnum<T>) {
      return store(ParseName<T>(text));
    } else if constexpr (std::same_as<T, bool>) {
      value = Take('t');
      return value || Take('f');
    } else if constexpr (std::is_arithmetic_v<T>) {
      return store(ParseNumber<T>(text));
    } else if constexpr (JsonOptional<T>) {
      return Take('0') || Read(value.emplace());
    } else if constexpr (std::ranges::range<T>) {
      bool valid = Take('[');
      while (valid && !Take(')')) valid = Read(value.emplace_back());
      return valid;
    } else {
      return ReadMembers(value);
    }
  }

  std::string text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace sadvise::inline base
