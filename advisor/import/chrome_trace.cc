#include "advisor/import/chrome_trace.h"

#include "advisor/import/json_cursor.h"
#include "common/base/quantities.h"

namespace sadvise::importer {
namespace {

using Field = ChromeEvent::Field;
using Outcome = JsonCursor::Outcome;

struct EventVisitor : JsonVisitor<EventVisitor> {
  ChromeEvent event;
  Field member = Field::kNone;
  Field field = Field::kNone;

  void Reset() {
    event.Clear();
    member = field = Field::kNone;
  }
  void OnKey(std::string_view key) {
    if (depth == 1) {
      member = field = ChromeEvent::MemberNamed(key);
    } else {
      const bool is_argument = depth == 2 && member == Field::kArguments;
      field = is_argument ? ChromeEvent::ArgumentNamed(key) : Field::kNone;
    }
  }
  void OnValue(std::string_view text) {
    if (field != Field::kNone) event.Set(field, text);
  }
};

// Keeps the shallow values until the whole member is read, since it may be parsed more than once.
struct MetadataVisitor : JsonVisitor<MetadataVisitor> {
  static constexpr std::size_t kMaxValues = 4096;
  static constexpr std::size_t kMaxLength = 256;
  std::string key;
  std::vector<std::pair<std::string, std::string>> values;

  void Reset() {
    key.clear();
    values.clear();
  }
  void OnKey(std::string_view text) { key = text.substr(0, kMaxLength); }
  void OnValue(std::string_view text) {
    if (depth <= 2 && values.size() < kMaxValues)
      values.emplace_back(key, text.substr(0, kMaxLength));
  }
};

class Walk {
 public:
  Walk(TextWindow& text, ChromeTraceSink& sink) : text_(text), json_(text), sink_(sink) {}

  Result<ChromeTraceState> Document(const Path& file) {
    const Result<> walked = json_.Take('{') ? Members() : Events();
    const bool more = walked && json_.Peek() != JsonCursor::kEnd;
    if (!text_.status()) return Pass(text_.status());
    if (!walked) return Pass(walked);
    if (state_.events == 0) return NoEvents(file);
    const std::string events = FormatCount(state_.events);
    if (damaged_ > 0) {
      Warn(Format(
          "{}: not valid JSON{}; {} events were read{}. Look for a raw quote or control "
          "character there.",
          first_damage_, damaged_ > 1 ? Format(", the first of {} places", damaged_) : "", events,
          state_.lost > 0 ? " and at least " + FormatCount(state_.lost) + " lost" : ""));
    }
    if (ends_early_) {
      Warn(Format("{}: the file is cut short; {} events were read. Copy or record it again.",
                  text_.Place(0), events));
    } else if (more) {
      Warn(
          Format("{}: the rest of the file was not read, only the {} events before it. Keep one "
                 "trace in a file.",
                 text_.Place(0), events));
    }
    return std::move(state_);
  }

 private:
  Result<> Members() {
    MetadataVisitor value;
    while (!json_.Take('}')) {
      Outcome outcome = json_.Read(value);
      const std::string member = value.values.empty() ? "" : value.values.front().second;
      if (outcome == Outcome::kRead) json_.Take(':');
      if (outcome == Outcome::kRead && member == "traceEvents" && json_.Peek() == '[') {
        if (auto read = Events(); !read || ends_early_) return read;
      } else if (outcome == Outcome::kRead && (outcome = json_.Read(value)) == Outcome::kRead) {
        for (const auto& [key, text] : value.values) sink_.OnMetadata(member, key, text);
      } else if (outcome == Outcome::kRefused) {
        return json_.Refusal();
      } else if (outcome == Outcome::kCut) {
        return EndEarly();
      } else {
        NoteDamage();
        text_.Advance(1);
        if (!text_.Find("\"traceEvents\"")) break;
      }
      json_.Take(',');
    }
    return {};
  }

  Result<> Events() {
    EventVisitor visitor;
    bool seeking = false;  // for the start of the next event, from inside a damaged one
    state_.cut = json_.Take('[');
    while (seeking ? text_.Find("{") : !json_.Take(']')) {
      const Outcome outcome = json_.Read(visitor);
      if (outcome == Outcome::kRefused) return json_.Refusal();
      if (outcome == Outcome::kCut) return EndEarly();
      const ChromeEvent& event = visitor.event;
      // Kineto has written `inf` and `N/A` among the arguments, after all that places an event.
      const bool usable = event.phase != 0 && (outcome == Outcome::kRead ||
                                               (visitor.depth > 1 && event.numbers.duration_ns));
      if (usable) {
        ++state_.events;
        if (auto taken = sink_.OnEvent(event); !taken) return taken;
      }
      if (outcome == Outcome::kDamaged) {
        if (!seeking || event.phase != 0) {
          NoteDamage();
          state_.lost += usable ? 0 : 1;
        }
        text_.Advance(1);
      }
      seeking = outcome == Outcome::kDamaged || (seeking && !usable);
      json_.Take(',');
    }
    if (seeking) return EndEarly();
    state_.cut = false;
    return {};
  }

  void NoteDamage() {
    if (damaged_++ == 0) first_damage_ = json_.Place();
  }

  Result<> EndEarly() {
    text_.Advance(text_.Ahead().size());
    ends_early_ = true;
    return {};
  }

  void Warn(std::string warning) { state_.warnings.push_back(std::move(warning)); }

  tl::unexpected<Error> NoEvents(const Path& file) const {
    if (damaged_ > 0) {
      return Fail("{}: not valid JSON, and no event could be read; copy or record the file again",
                  first_damage_);
    }
    if (ends_early_) {
      return Fail("{}: cut short before its first event; copy or record the file again",
                  text_.Place(0));
    }
    return Fail(
        "{}: holds no \"traceEvents\"; name a file from PyTorch's export_chrome_trace, or "
        "one that sadvise wrote",
        file.string());
  }

  TextWindow& text_;
  JsonCursor json_;
  ChromeTraceSink& sink_;
  ChromeTraceState state_;
  std::uint64_t damaged_ = 0;
  std::string first_damage_;
  bool ends_early_ = false;
};

}  // namespace

Result<ChromeTraceState> ReadChromeTrace(const Path& file, const Progress& progress,
                                         ChromeTraceSink& sink) {
  auto text = TextWindow::Open(file, progress);
  if (!text) return Pass(text);
  return Walk(*text, sink).Document(file);
}

}  // namespace sadvise::importer
