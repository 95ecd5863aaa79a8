// Reads JSON into any value that SADVISE_JSON allows. It builds no tree, since it also runs while
// Slurm waits for a submission's answer.
//
// A type with a form of its own declares `void ReadJson(JsonReader&, Type&)` beside itself.
#pragma once

#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/base/json_members.h"
#include "common/base/names.h"
#include "common/base/result.h"

namespace sadvise::inline base {

// Its methods throw; Decode, in json_document.h, returns a Result.
class JsonReader {
 public:
  struct SyntaxError : std::runtime_error {
    using runtime_error::runtime_error;
  };
  struct TooDeep : SyntaxError {
    using SyntaxError::SyntaxError;
  };
  struct WrongValue : std::runtime_error {
    using runtime_error::runtime_error;
  };

  explicit JsonReader(std::string_view text);
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;

  // Reads the next value.
  template <typename T>
  void Read(T& value);

  // Refuses the value that was read last, by its path: "/processes/0/pid: FAULT".
  [[noreturn]] void Reject(std::string_view fault) const;

  void Rewind() { next_ = 0; }

 private:
  enum class Kind : std::uint8_t { kNull, kBool, kNumber, kString, kName, kObject, kArray, kEnd };
  struct Token {
    const char* text;
    std::uint32_t size;
    Kind kind;
  };
  struct Tokenizer;

  // The tokens are those of a valid document, so no read runs past them.
  bool Take(Kind kind);
  std::string_view Expect(Kind kind);
  void Skip();

  template <typename Number>
  Number ReadNumber();

  std::string text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

template <typename Number>
Number JsonReader::ReadNumber() {
  const std::string_view digits = Expect(Kind::kNumber);
  if (const auto exact = ParseNumber<Number>(digits)) return *exact;
  // Other programs may write a whole number as 3.0 or 1e9.
  const auto real = ParseNumber<double>(digits);
  using Limits = std::numeric_limits<Number>;
  if (!real || *real <= static_cast<double>(Limits::lowest()) - 1 ||
      *real >= static_cast<double>(Limits::max()) + 1) {
    Reject("the number is out of range");
  }
  return static_cast<Number>(*real);
}

template <typename T>
void JsonReader::Read(T& value) {
  if constexpr (std::same_as<T, bool>) {
    value = Expect(Kind::kBool) == "true";
  } else if constexpr (std::is_arithmetic_v<T>) {
    value = ReadNumber<T>();
  } else if constexpr (std::same_as<T, std::string>) {
    value = Expect(Kind::kString);
  } else if constexpr (NamedEnum<T>) {
    const std::string_view word = Expect(Kind::kString);
    const auto parsed = ParseName<T>(word);
    if (!parsed) Reject(Format("'{}' is not {}", word, ListNames<T>()));
    value = *parsed;
  } else if constexpr (requires { ReadJson(*this, value); }) {
    ReadJson(*this, value);
  } else if constexpr (JsonOptional<T>) {
    value.reset();
    if (!Take(Kind::kNull)) Read(value.emplace());
  } else if constexpr (JsonMap<T>) {
    value.clear();
    Expect(Kind::kObject);
    while (!Take(Kind::kEnd)) Read(value[std::string(Expect(Kind::kName))]);
  } else if constexpr (std::ranges::range<T>) {
    value.clear();
    Expect(Kind::kArray);
    while (!Take(Kind::kEnd)) {
      typename T::value_type item{};
      Read(item);
      value.insert(value.end(), std::move(item));
    }
  } else {
    value = T{};
    Expect(Kind::kObject);
    while (!Take(Kind::kEnd)) {
      const std::string_view given = Expect(Kind::kName);
      const std::size_t start = next_;
      ForEachMember(value, [&](std::string_view name, auto member) {
        if (name == given) this->Read(value.*member);
      });
      if (next_ == start) Skip();
    }
  }
}

}  // namespace sadvise::inline base
