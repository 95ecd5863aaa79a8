// Steps through a JSON document of any size, one value at a time, so that a damaged value costs
// only itself. RapidJSON parses each value; numbers stay text, since a double cannot hold a
// timestamp's digits.
#pragma once

#include "advisor/import/text_window.h"
#include "common/base/rapidjson.h"

namespace sadvise::importer {

inline constexpr int kMaxJsonDepth = 64;
inline constexpr std::size_t kMaxJsonValueBytes = std::size_t{16} << 20;

// The base of what JsonCursor::Read fills. `Self` has Reset(), OnKey(text) and OnValue(text).
template <typename Self>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): its heirs are aggregates
struct JsonVisitor : rapidjson::BaseReaderHandler<Utf8, Self> {
  int depth = 0;  // objects and arrays that are open

  bool StartObject() { return ++depth <= kMaxJsonDepth; }
  bool StartArray() { return ++depth <= kMaxJsonDepth; }
  bool EndObject(unsigned /*members*/) { return --depth >= 0; }
  bool EndArray(unsigned /*elements*/) { return --depth >= 0; }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    static_cast<Self*>(this)->OnKey({text, size});
    return true;
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {  // and numbers
    static_cast<Self*>(this)->OnValue({text, size});
    return true;
  }
};

class JsonCursor {
 public:
  static constexpr int kEnd = -1;
  enum class Outcome : std::uint8_t { kRead, kDamaged, kCut, kRefused };

  explicit JsonCursor(TextWindow& text) : text_(text) {}

  // The next character that is not blank, or kEnd.
  int Peek() {
    while (!text_.Ahead().empty() || text_.ReadMore()) {
      const char next = text_.Ahead().front();
      if (next != ' ' && next != '\n' && next != '\r' && next != '\t') {
        return static_cast<unsigned char>(next);
      }
      text_.Advance(1);
    }
    return kEnd;
  }

  bool Take(char expected) {
    if (Peek() != expected) return false;
    text_.Advance(1);
    return true;
  }

  // Advances only if the value is read. Otherwise `visitor` holds what came before the fault.
  template <typename Visitor>
  Outcome Read(Visitor& visitor) {
    constexpr unsigned kFlags = rapidjson::kParseStopWhenDoneFlag |
                                rapidjson::kParseNumbersAsStringsFlag |
                                rapidjson::kParseNanAndInfFlag;
    Peek();
    rapidjson::StringStream stream("");
    do {
      visitor.depth = 0;
      visitor.Reset();
      stream = rapidjson::StringStream(text_.Ahead().data());
      reader_.Parse<kFlags>(stream, visitor);
      stopped_at_ = stream.Tell();
      too_deep_ = visitor.depth > kMaxJsonDepth;
      if (too_deep_ || stopped_at_ > kMaxJsonValueBytes) return Outcome::kRefused;
    } while (RanOut() && text_.ReadMore());
    if (reader_.HasParseError()) return RanOut() ? Outcome::kCut : Outcome::kDamaged;
    text_.Advance(stopped_at_);
    return Outcome::kRead;
  }

  // Where the last Read failed.
  std::string Place() const { return text_.Place(stopped_at_); }

  // Why the last Read was refused.
  tl::unexpected<Error> Refusal() const {
    return Fail("{}: {}; check that it is the right file", text_.Place(0),
                too_deep_ ? Format("nested deeper than the limit of {} levels", kMaxJsonDepth)
                          : Format("one value is longer than the limit of {} MiB",
                                   kMaxJsonValueBytes >> 20));
  }

 private:
  bool RanOut() const { return stopped_at_ >= text_.Ahead().size(); }

  TextWindow& text_;
  JsonParser reader_;
  std::size_t stopped_at_ = 0;
  bool too_deep_ = false;
};

}  // namespace sadvise::importer
