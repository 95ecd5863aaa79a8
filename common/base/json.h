// Writes JSON. A Json is made of any value that SADVISE_JSON allows, or member by member:
//
//   Json document{{"job", 41}, {"verdict", Verdict::kCpu}, {"notes", Json::array()}};
//   document["notes"].push_back("It ran on 2 nodes.");
//   Print(Dump(document, 2));
//
// A type with a form of its own declares `Json JsonOf(const Type&)` beside itself.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "common/base/json_members.h"
#include "common/base/names.h"
#include "common/base/result.h"

namespace sadvise::inline base {

class Json {
 public:
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;
  using Value = std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string,
                             Array, Object>;

  // Whether the members of a struct that still have their default values are written.
  enum class Defaults : std::uint8_t { kWritten, kLeftOut };

  // These are out of line, since they are slow to compile.
  Json();  // null
  Json(std::initializer_list<Member> members);
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  template <typename T>
  // NOLINTNEXTLINE(google-explicit-constructor): so that a document reads like JSON
  Json(const T& value, Defaults defaults = Defaults::kWritten);

  static Json array();
  static Json object();

  // Adds the member if it is absent, and turns null into an object. As with a vector, a reference
  // into an object or an array lasts until the next addition to it.
  Json& operator[](std::string_view name);
  // Turns null into an array.
  void push_back(Json item);
  Json& back() { return std::get<Array>(value_).back(); }

  const Value& value() const { return value_; }

 private:
  void AddMember(std::string_view name, Json value);

  Value value_;
};

struct Json::Member {
  std::string name;
  Json value;
};

// One line or, with an `indent`, one value a line. Members are in alphabetical order. Bytes that
// are not UTF-8 are replaced, and a number that is not finite is null.
std::string Dump(const Json& document, unsigned indent = 0);

// May miss that two lists or optionals with contents are equal.
template <typename T>
bool IsDefault(const T& value, const T& initial) {
  if constexpr (JsonOptional<T>) {
    return !value && !initial;
  } else if constexpr (std::ranges::range<T>) {
    return value.empty() && initial.empty();
  } else if constexpr (requires { JsonOf(value); }) {
    return false;
  } else if constexpr (std::is_class_v<T>) {
    bool same = true;
    ForEachMember(value, [&](std::string_view /*name*/, auto member) {
      same = same && IsDefault(value.*member, initial.*member);
    });
    return same;
  } else {
    return value == initial;
  }
}

template <typename T>
Json::Json(const T& value, [[maybe_unused]] Defaults defaults) : Json() {
  if constexpr (std::same_as<T, Json>) {
    *this = value;
  } else if constexpr (std::same_as<T, std::nullptr_t> || std::same_as<T, bool>) {
    value_.emplace<T>(value);
  } else if constexpr (std::signed_integral<T>) {
    value_.emplace<std::int64_t>(value);
  } else if constexpr (std::unsigned_integral<T>) {
    value_.emplace<std::uint64_t>(value);
  } else if constexpr (std::floating_point<T>) {
    value_.emplace<double>(value);
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    value_.emplace<std::string>(value);
  } else if constexpr (NamedEnum<T>) {
    *this = Name(value);
  } else if constexpr (requires { JsonOf(value); }) {
    *this = JsonOf(value);
  } else if constexpr (JsonOptional<T>) {
    if (value) *this = Json(*value, defaults);
  } else if constexpr (JsonMap<T>) {
    *this = object();
    for (const auto& [name, item] : value) AddMember(name, Json(item, defaults));
  } else if constexpr (std::ranges::range<T>) {
    value_.emplace<Array>().reserve(std::ranges::size(value));
    for (const auto& item : value) push_back(Json(item, defaults));
  } else {
    *this = object();
    static const T initial{};
    ForEachMember(value, [&](std::string_view name, auto member) {
      if (defaults == Defaults::kLeftOut && IsDefault(value.*member, initial.*member)) return;
      this->AddMember(name, Json(value.*member, defaults));
    });
  }
}

}  // namespace sadvise::inline base
