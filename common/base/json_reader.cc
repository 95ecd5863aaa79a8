#include "common/base/json_reader.h"

#include "common/base/rapidjson.h"

namespace sadvise::inline base {
namespace {

constexpr int kMaxDepth = 16;

}  // namespace

// What RapidJSON calls for each piece of the text.
struct JsonReader::Tokenizer : rapidjson::BaseReaderHandler<Utf8, Tokenizer> {
  std::vector<Token>& tokens;
  int depth = 0;

  bool Add(Kind kind, std::string_view text = {}) {
    tokens.push_back({text.data(), static_cast<std::uint32_t>(text.size()), kind});
    if (kind == Kind::kObject || kind == Kind::kArray) ++depth;
    if (kind == Kind::kEnd) --depth;
    return depth <= kMaxDepth;
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
  bool Null() { return Add(Kind::kNull); }
  bool Bool(bool value) { return Add(Kind::kBool, value ? "true" : "false"); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return Add(Kind::kNumber, {text, size});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return Add(Kind::kString, {text, size});
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    return Add(Kind::kName, {text, size});
  }
  bool StartObject() { return Add(Kind::kObject); }
  bool StartArray() { return Add(Kind::kArray); }
  bool EndObject(unsigned /*members*/) { return Add(Kind::kEnd); }
  bool EndArray(unsigned /*items*/) { return Add(Kind::kEnd); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

JsonReader::JsonReader(std::string_view text) {
  text_.reserve(text.size() + kJsonPaddingBytes);
  text_.append(text).append(kJsonPaddingBytes, '\0');
  // Numbers stay text, since RapidJSON's own doubles are not exact.
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseValidateEncodingFlag;
  rapidjson::InsituStringStream stream(text_.data());
  Tokenizer tokenizer{{}, tokens_};
  const rapidjson::ParseResult parsed = JsonParser().Parse<kFlags>(stream, tokenizer);
  if (tokenizer.depth > kMaxDepth) throw TooDeep(Format("nested deeper than {} levels", kMaxDepth));
  if (!parsed.IsError()) return;
  std::string fault = Lowercase(rapidjson::GetParseError_En(parsed.Code()));
  if (fault.ends_with('.')) fault.pop_back();
  throw SyntaxError(Format("not valid JSON at byte {}: {}", parsed.Offset() + 1, fault));
}

bool JsonReader::Take(Kind kind) {
  if (tokens_[next_].kind != kind) return false;
  ++next_;
  return true;
}

std::string_view JsonReader::Expect(Kind kind) {
  const Token& token = tokens_[next_++];
  if (token.kind == kind) return {token.text, token.size};
  constexpr auto kKinds =
      Names("null", "true or false", "a number", "a string", "a name", "an object", "a list");
  Reject(Format("expected {}, but found {}", kKinds.at(static_cast<std::size_t>(kind)),
                kKinds.at(static_cast<std::size_t>(token.kind))));
}

void JsonReader::Skip() {
  if (Take(Kind::kObject) || Take(Kind::kArray)) {
    while (!Take(Kind::kEnd)) Skip();
  } else {
    ++next_;
  }
}

void JsonReader::Reject(std::string_view fault) const {
  struct Level {
    bool is_list = false;
    std::size_t values = 0;
    std::string_view name;
  };
  std::vector<Level> open;
  for (std::size_t i = 0; i < next_; ++i) {
    const Token& token = tokens_[i];
    if (token.kind == Kind::kEnd) {
      open.pop_back();
    } else if (token.kind == Kind::kName) {
      open.back().name = {token.text, token.size};
    } else if (!open.empty()) {
      ++open.back().values;
    }
    const bool opens = token.kind == Kind::kObject || token.kind == Kind::kArray;
    if (opens && i + 1 < next_) open.push_back({.is_list = token.kind == Kind::kArray});
  }
  std::string path;
  for (const Level& level : open) {
    path += level.is_list ? Format("/{}", level.values - 1) : Format("/{}", level.name);
  }
  throw WrongValue(Printable(Format("{}: {}", path.empty() ? "/" : path, fault)));
}

}  // namespace sadvise::inline base
