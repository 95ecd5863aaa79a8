// JSON for the path of a submission, where building nlohmann's tree took most of the time. It
// writes what SADVISE_JSON reads.
#pragma once

#include <cmath>

#include "common/base/json.h"

#define SADVISE_VISIT_MEMBER(name) visit(#name, &Self::name);

// In place of SADVISE_JSON, which it includes.
#define SADVISE_QUICK_JSON(Type, ...)                                            \
  SADVISE_JSON(Type, __VA_ARGS__)                                                \
  template <std::same_as<Type> Self, typename Visitor>                           \
  void ForEachMember(const Self& /*tag*/, const Visitor& visit) {                \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SADVISE_VISIT_MEMBER, __VA_ARGS__)) \
  }

namespace sadvise::inline base {

template <typename T>
concept JsonOptional = std::same_as<T, std::optional<typename T::value_type>>;

class QuickWriter {
 public:
  enum class Defaults : std::uint8_t { kWritten, kLeftOut };
  explicit QuickWriter(Defaults defaults) : defaults_(defaults) {}

  template <typename T>
  std::string Text(const T& value) && {
    Write(value);
    return std::move(text_);
  }

  template <typename T>
  std::string Document(const T& value, DocumentType type) && {
    text_ = Format(R"({{"format":"{}","version":{},)", type.format, type.version);
    WriteMembers(value);
    return std::move(text_);
  }

 private:
  template <typename T>
  static const T& Plain() {
    static const T plain{};
    return plain;
  }

  template <typename T>
  static bool IsAs(const T& value, const T& plain) {
    if constexpr (JsonOptional<T>) {
      return !value && !plain;
    } else if constexpr (std::ranges::range<T>) {
      return value.empty() && plain.empty();
    } else if constexpr (std::is_class_v<T>) {
      bool same = true;
      ForEachMember(value, [&](const char* /*name*/, auto member) {
        same = same && IsAs(value.*member, plain.*member);
      });
      return same;
    } else {
      return value == plain;
    }
  }

  void Close(char bracket) {
    if (text_.back() == ',') text_.pop_back();
    text_ += bracket;
  }

  void WriteText(std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, is_plain)) {
      text_.append("\"").append(text).append("\"");
    } else {
      text_ += Dump(text);
    }
  }

  template <typename T>
  void WriteMembers(const T& value) {
    ForEachMember(value, [&](std::string_view name, auto member) {
      if (defaults_ == Defaults::kLeftOut && IsAs(value.*member, Plain<T>().*member)) return;
      text_.append("\"").append(name).append("\":");
      Write(value.*member);
      text_ += ',';
    });
    Close('}');
  }

  template <typename T>
  void Write(const T& value) {
    if constexpr (std::same_as<T, std::string>) {
      WriteText(value);
    } else if constexpr (NamedEnum<T>) {
      WriteText(Name(value));
    } else if constexpr (std::same_as<T, bool>) {
      text_ += value ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<T>) {
      std::array<char, 32> digits{};
      std::to_chars(digits.begin(), digits.end(), value);
      text_ += std::isfinite(value) ? digits.data() : "null";
    } else if constexpr (JsonOptional<T>) {
      value ? Write(*value) : void(text_ += "null");
    } else if constexpr (requires { typename T::mapped_type; }) {
      text_ += Dump(value);
    } else if constexpr (std::ranges::range<T>) {
      text_ += '[';
      for (const auto& item : value) {
        Write(item);
        text_ += ',';
      }
      Close(']');
    } else {
      text_ += '{';
      WriteMembers(value);
    }
  }

  Defaults defaults_;
  std::string text_;
};

}  // namespace sadvise::inline base
