#include "common/base/json.h"

#include <algorithm>
#include <cmath>

#include "common/base/rapidjson.h"
#include "common/base/text.h"

namespace sadvise::inline base {
namespace {

struct StringStream {
  using Ch = char;
  void Put(char letter) { text += letter; }
  void Flush() {}
  std::string text;
};

// Visits a Json::Value.
template <typename Writer>
struct ValueWriter {
  Writer& out;

  void operator()(std::nullptr_t) { out.Null(); }
  void operator()(bool value) { out.Bool(value); }
  void operator()(std::int64_t value) { out.Int64(value); }
  void operator()(std::uint64_t value) { out.Uint64(value); }
  void operator()(const std::string& text) {
    out.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
  }

  // The fewest digits that read back as the same double.
  void operator()(double value) {
    if (!std::isfinite(value)) return (*this)(nullptr);
    std::string digits = Format("{}", value);
    if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
    out.RawValue(digits.data(), digits.size(), rapidjson::kNumberType);
  }

  void operator()(const Json::Array& items) {
    out.StartArray();
    for (const Json& item : items) std::visit(*this, item.value());
    out.EndArray();
  }

  void operator()(const Json::Object& members) {
    std::vector<const Json::Member*> order;
    order.reserve(members.size());
    for (const Json::Member& member : members) order.push_back(&member);
    std::ranges::sort(order, {}, &Json::Member::name);
    out.StartObject();
    for (const Json::Member* member : order) {
      (*this)(member->name);
      std::visit(*this, member->value.value());
    }
    out.EndObject();
  }
};

}  // namespace

Json::Json() = default;
Json::Json(std::initializer_list<Member> members) : value_(Object(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::array() {
  Json json;
  json.value_.emplace<Array>();
  return json;
}

Json Json::object() {
  Json json;
  json.value_.emplace<Object>();
  return json;
}

Json& Json::operator[](std::string_view name) {
  if (std::holds_alternative<std::nullptr_t>(value_)) value_.emplace<Object>();
  auto& members = std::get<Object>(value_);
  const auto found = std::ranges::find(members, name, &Member::name);
  if (found != members.end()) return found->value;
  AddMember(name, Json());
  return members.back().value;
}

void Json::push_back(Json item) {
  if (std::holds_alternative<std::nullptr_t>(value_)) value_.emplace<Array>();
  std::get<Array>(value_).push_back(std::move(item));
}

void Json::AddMember(std::string_view name, Json value) {
  std::get<Object>(value_).push_back({std::string(name), std::move(value)});
}

std::string Dump(const Json& document, unsigned indent) {
  StringStream stream;
  if (indent == 0) {
    rapidjson::Writer<StringStream, Utf8, Utf8, ThrowingAllocator> writer(stream);
    std::visit(ValueWriter<decltype(writer)>{writer}, document.value());
  } else {
    rapidjson::PrettyWriter<StringStream, Utf8, Utf8, ThrowingAllocator> writer(stream);
    writer.SetIndent(' ', indent);
    std::visit(ValueWriter<decltype(writer)>{writer}, document.value());
  }
  return EscapeUnprintable(std::move(stream.text));
}

}  // namespace sadvise::inline base
