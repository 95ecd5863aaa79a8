#include "common/base/yaml_reader.h"

#include <yaml-cpp/depthguard.h>

#include <algorithm>
#include <set>

namespace sadvise::inline base {
namespace {

// Also bounds what aliases can multiply.
constexpr std::size_t kMaxItems = 1000;
constexpr std::size_t kMaxLineBytes = 500;

struct Refusal {
  int line;
  std::string message;
};

}  // namespace

void YamlValue::Refuse(const std::string& fault_and_remedy) const {
  throw Refusal{line_, fault_and_remedy};
}

std::vector<YamlValue> YamlValue::Entries() const {
  if (node_.IsNull()) return {};
  if (!node_.IsMap()) Refuse(Format("{} is not a mapping; write `key: value` lines", key_));
  if (node_.size() > kMaxItems) Refuse(Format("{} has over {} keys; use fewer", key_, kMaxItems));
  std::vector<YamlValue> entries;
  std::set<std::string> keys;
  for (const auto& entry : node_) {
    entries.emplace_back(entry.second, entry.first.Scalar(), entry.first.Mark().line + 1);
    if (!keys.insert(Lowercase(entry.first.Scalar())).second) {
      entries.back().Refuse(Format("{} is given twice; keep one", entry.first.Scalar()));
    }
  }
  return entries;
}

std::vector<YamlValue> YamlValue::Items() const {
  if (node_.IsNull()) return {};
  if (!node_.IsSequence()) Refuse(Format("{} is not a list; start each item with `- `", key_));
  if (node_.size() > kMaxItems) Refuse(Format("{} has over {} items; use fewer", key_, kMaxItems));
  std::vector<YamlValue> items;
  for (const YAML::Node& item : node_) {
    items.emplace_back(item, "an item of " + key_, std::max(item.Mark().line + 1, line_));
  }
  return items;
}

std::vector<YamlValue> YamlValue::ItemsAt(std::string_view key) const {
  const auto list = Find(key);
  return list ? list->Items() : std::vector<YamlValue>{};
}

void YamlValue::AllowOnly(Keys keys) const {
  for (const YamlValue& entry : Entries()) {
    if (std::find(keys.begin(), keys.end(), Lowercase(entry.key_)) != keys.end()) continue;
    std::string known;
    for (const std::string_view key : keys) known += Format("{}{}", known.empty() ? "" : ", ", key);
    entry.Refuse(Format("unknown key '{}'; use one of {}", entry.key_, known));
  }
}

std::optional<YamlValue> YamlValue::Find(std::string_view key) const {
  for (const YamlValue& entry : Entries()) {
    if (Lowercase(entry.key_) == key) return entry;
  }
  return std::nullopt;
}

YamlValue YamlValue::Get(std::string_view key) const {
  const auto value = Find(key);
  if (!value) Refuse(Format("{} has no {}; add `{}:`", key_, key, key));
  return *value;
}

std::string YamlValue::Text() const {
  if (!node_.IsScalar() || Trim(node_.Scalar()).empty()) {
    Refuse(Format("{} needs one value; write it after the colon", key_));
  }
  return std::string(Trim(node_.Scalar()));
}

std::string YamlValue::Line() const {
  const std::string text = Text();
  std::string line;
  for (const std::string_view word : Split(text, " \t\r\n")) {
    line += Format("{}{}", line.empty() ? "" : " ", word);
  }
  if (line.size() > kMaxLineBytes || HasControlCharacter(line)) {
    Refuse(Format("{} is too long or holds a control character; use up to {} bytes of text", key_,
                  kMaxLineBytes));
  }
  return line;
}

std::vector<std::string> YamlValue::Lines(std::size_t least) const {
  std::vector<std::string> lines;
  for (const YamlValue& item : node_.IsScalar() ? std::vector{*this} : Items()) {
    lines.push_back(item.Line());
    // Read as one name, "a, b" would quietly match nobody.
    if (lines.back().find(',') != std::string::npos) {
      item.Refuse(Format("{} is '{}'; write a list as [a, b]", item.key_, lines.back()));
    }
  }
  if (lines.size() < least) Refuse(Format("{} is empty; give a value, or remove it", key_));
  return lines;
}

bool YamlValue::Flag() const {
  bool flag = false;
  if (!YAML::convert<bool>::decode(YAML::Node(Lowercase(Text())), flag)) {
    Refuse(Format("{} is '{}'; use true or false", key_, Text()));
  }
  return flag;
}

double YamlValue::Number(double lowest, double highest) const {
  const std::string text = Text();
  const bool percent = text.ends_with('%');
  auto number = ParseNumber<double>(Trim(text.substr(0, text.size() - (percent ? 1 : 0))));
  if (number && percent) *number /= 100;
  if (!number || !(*number >= lowest && *number <= highest)) {
    Refuse(Format("{} is '{}'; use a number from {} to {}", key_, text, lowest, highest));
  }
  return *number;
}

std::uint64_t YamlValue::Count(std::uint64_t lowest, std::uint64_t highest) const {
  const auto count = ParseNumber<std::uint64_t>(Text());
  if (!count || *count < lowest || *count > highest) {
    Refuse(Format("{} is '{}'; use a whole number from {} to {}", key_, Text(), lowest, highest));
  }
  return *count;
}

Result<> ReadYaml(const std::string& text, const std::string& place, int newest_version,
                  const std::function<void(const YamlValue&)>& read) {
  try {
    std::string lines = text;  // yaml-cpp takes no carriage return alone for a line's end
    if (lines.find('\n') == std::string::npos) std::ranges::replace(lines, '\r', '\n');
    const YamlValue root(YAML::Load(lines), "the file", 1);
    if (!root.Find("version")) root.Refuse("no version; start the file with `version: 1`");
    const YamlValue version = root.Get("version");
    if (const int number = ParseNumber<int>(version.Text()).value_or(0);
        number < 1 || number > newest_version) {
      version.Refuse(
          Format("version is '{}'; use {}, or a newer sadvise", version.Text(), newest_version));
    }
    read(root);
    return {};
  } catch (const Refusal& refusal) {
    return Fail("{}:{}: {}", place, refusal.line, refusal.message);
  } catch (const YAML::DeepRecursion& error) {
    return Fail("{}:{}: nested over {} levels deep; flatten it", place, error.mark.line + 1,
                error.depth());
  } catch (const YAML::Exception& error) {
    return Fail("{}:{}: {}; mend the YAML there, and indent with spaces", place,
                error.mark.line + 1, error.msg);
  }
}

}  // namespace sadvise::inline base
