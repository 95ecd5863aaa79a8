#include "advisor/import/chrome_event.h"

#include <algorithm>
#include <cmath>

#include "common/base/text.h"

namespace sadvise::importer {
namespace {

constexpr std::int64_t kMaxMicroseconds = 9'000'000'000'000'000;  // as nanoseconds, fits 63 bits

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Also "1024.0", as a trace has it once it has been through a data frame.
std::optional<std::uint64_t> Count(std::string_view text) {
  const auto thousandths = MicrosecondsToNs(text);
  if (!thousandths || *thousandths < 0) return std::nullopt;
  return *thousandths / 1000;
}

// 7, "7" or "stream 7".
std::uint32_t Id(std::string_view text) {
  const char* first = std::find_if(text.data(), text.data() + text.size(), IsDigit);
  std::uint64_t id = 0;
  std::from_chars(first, text.data() + text.size(), id);
  return static_cast<std::uint32_t>(id);
}

void Multiply(std::uint64_t& product, std::string_view factor) {
  product = std::max<std::uint64_t>(product, 1) * Count(factor).value_or(0);
}

}  // namespace

std::optional<std::int64_t> MicrosecondsToNs(std::string_view text) {
  const char* end = text.data() + text.size();
  std::int64_t whole = 0;
  auto [next, error] = std::from_chars(text.data(), end, whole);
  if (error != std::errc{} || whole > kMaxMicroseconds || whole < -kMaxMicroseconds) {
    return std::nullopt;
  }
  std::int64_t fraction = 0;  // in tenths of a nanosecond
  if (next != end && *next == '.') {
    ++next;
    for (std::int64_t place = 1000; next != end && IsDigit(*next); place /= 10, ++next) {
      fraction += place * (*next - '0');
    }
  }
  if (next == end) return whole * 1000 + (text.front() == '-' ? -1 : 1) * ((fraction + 5) / 10);
  // Whoever wrote an exponent held the number in a double.
  const auto real = ParseNumber<double>(text);
  if (!real || !(std::abs(*real) <= kMaxMicroseconds)) return std::nullopt;
  return std::llround(static_cast<long double>(*real) * 1000);
}

ChromeEvent::Field ChromeEvent::MemberNamed(std::string_view key) {
  if (key == "ph") return Field::kPhase;
  if (key == "ts") return Field::kStart;
  if (key == "cat") return Field::kCategory;
  if (key == "dur") return Field::kDuration;
  if (key == "pid") return Field::kPid;
  if (key == "tid") return Field::kTid;
  if (key == "name") return Field::kName;
  return key == "args" ? Field::kArguments : Field::kNone;
}

ChromeEvent::Field ChromeEvent::ArgumentNamed(std::string_view key) {
  if (key == "device") return Field::kDevice;
  if (key == "stream") return Field::kStream;
  if (key == "bytes") return Field::kBytes;
  if (key == "grid") return Field::kGrid;
  if (key == "block") return Field::kBlock;
  if (key == "correlation" || key == "Python id") return Field::kId;
  if (key == "name" || key.ends_with("_details")) return Field::kDetails;
  return key == "graph id" || key == "graph node id" ? Field::kGraph : Field::kNone;
}

void ChromeEvent::Set(Field field, std::string_view text) {
  switch (field) {
    case Field::kPhase:
      phase = text.empty() ? '\0' : text.front();
      break;
    case Field::kCategory:
      category = text;
      break;
    case Field::kName:
      name = text;
      break;
    case Field::kStart:
      numbers.start_ns = MicrosecondsToNs(text);
      break;
    case Field::kDuration:
      numbers.duration_ns = MicrosecondsToNs(text);
      break;
    case Field::kPid:
      numbers.pid = Id(text);
      break;
    case Field::kTid:
      numbers.tid = Id(text);
      break;
    case Field::kDevice:
      numbers.device = Id(text);
      break;
    case Field::kStream:
      numbers.stream = Id(text);
      break;
    case Field::kBytes:
      numbers.bytes = Count(text);
      break;
    case Field::kGrid:
      return Multiply(numbers.blocks, text);
    case Field::kBlock:
      return Multiply(numbers.threads_per_block, text);
    case Field::kGraph:
      numbers.in_graph |= text != "0";
      break;
    case Field::kId:
      numbers.id = Id(text);
      break;
    case Field::kDetails:
      details = text;
      break;
    case Field::kNone:
    case Field::kArguments:
      break;
  }
}

void ChromeEvent::Clear() {
  phase = 0;
  category.clear();
  name.clear();
  details.clear();
  numbers = {};
}

}  // namespace sadvise::importer
