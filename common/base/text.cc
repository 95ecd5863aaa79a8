#include "common/base/text.h"

#include <algorithm>
#include <array>

#include "common/base/result.h"

namespace sadvise::inline base {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t bytes = 1;
};

bool Continues(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

// Nothing unless `text` starts with UTF-8 as RFC 3629 has it.
std::optional<Character> FirstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead};
  const std::size_t bytes = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < bytes) return std::nullopt;
  char32_t code = lead & (0x7fU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (!Continues(byte)) return std::nullopt;
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  const char32_t least = bytes == 4 ? 0x10000 : bytes == 3 ? 0x800 : 0x80;
  if (code < least || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return std::nullopt;
  return Character{code, bytes};
}

bool IsControl(char32_t code) { return code < 0x20 || (code >= 0x7f && code <= 0x9f); }

bool IsUnprintable(char32_t code) {
  constexpr std::array<std::pair<char32_t, char32_t>, 6> kRanges{{
      {0x061c, 0x061c},  // the Arabic mark of direction
      {0x200e, 0x200f},  // the other two marks
      {0x2028, 0x202e},  // ends of lines and paragraphs; embeddings and overrides of direction
      {0x2066, 0x206f},  // isolates, and switches of mirroring and shaping
      {0xfff9, 0xfffb},  // annotations, which may hide text
      {0xfffe, 0xffff},  // which XML forbids
  }};
  if (code < kRanges.front().first) return IsControl(code);
  return std::ranges::any_of(
      kRanges, [&](const auto& range) { return code >= range.first && code <= range.second; });
}

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const auto piece = Trim(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string Printable(std::string_view text) {
  std::string printable(text);
  for (std::size_t at = 0; at < text.size();) {
    const auto character = FirstCharacter(text.substr(at));
    const std::size_t bytes = character ? character->bytes : 1;
    if (!character || IsUnprintable(character->code)) printable.replace(at, bytes, bytes, '?');
    at += bytes;
  }
  return printable;
}

bool HasControlCharacter(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto character = FirstCharacter(text);
    if (character && IsControl(character->code)) return true;
  }
  return false;
}

std::string EscapeUnprintable(std::string json) {
  constexpr const char* kReplacement = "\xef\xbf\xbd";  // U+FFFD
  std::string escaped;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < json.size(); ++at) {
    // Within a string, JSON has escaped the lower controls already.
    if (static_cast<unsigned char>(json[at]) < 0x7f) continue;
    const auto character = FirstCharacter(std::string_view(json).substr(at));
    const std::size_t bytes = character ? character->bytes : 1;
    if (!character || IsUnprintable(character->code)) {
      escaped.append(json, copied, at - copied);
      escaped +=
          character ? Format("\\u{:04X}", static_cast<unsigned>(character->code)) : kReplacement;
      copied = at + bytes;
    }
    at += bytes - 1;
  }
  if (copied == 0) return json;
  escaped.append(json, copied);
  return escaped;
}

std::string_view CutText(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  std::size_t end = max_bytes;
  while (end > 0 && max_bytes - end < 3 && Continues(text[end])) --end;
  return text.substr(0, end);
}

}  // namespace sadvise::inline base
