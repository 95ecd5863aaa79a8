// Strict reading of the YAML that people write: unknown keys, repeated keys and wrong values get a
// message with file, line and remedy. Keys may be in any case.
#pragma once

#include <yaml-cpp/yaml.h>

#include <functional>
#include <initializer_list>
#include <map>

#include "common/base/names.h"
#include "common/base/result.h"

namespace sadvise::inline base {

inline constexpr std::size_t kMaxYamlBytes = std::size_t{1} << 20;

// A node, with its key for messages. Its members throw, and only ReadYaml catches.
class YamlValue {
 public:
  using Keys = std::initializer_list<std::string_view>;

  YamlValue(const YAML::Node& node, std::string key, int line)
      : node_(node), key_(std::move(key)), line_(line) {}

  [[noreturn]] void Refuse(const std::string& fault_and_remedy) const;

  void AllowOnly(Keys keys) const;
  std::optional<YamlValue> Find(std::string_view key) const;
  YamlValue Get(std::string_view key) const;
  std::vector<YamlValue> Entries() const;                      // of a mapping
  std::vector<YamlValue> Items() const;                        // of a list
  std::vector<YamlValue> ItemsAt(std::string_view key) const;  // none if the key is absent

  const std::string& key() const { return key_; }
  std::string Text() const;
  std::string Line() const;  // up to 500 bytes, with any run of blanks and line ends as one blank
  std::vector<std::string> Lines(std::size_t least = 1) const;  // of a list, or one value
  bool Flag() const;
  double Number(double lowest, double highest) const;  // "20%" reads as 0.2
  std::uint64_t Count(std::uint64_t lowest, std::uint64_t highest) const;

  template <NamedEnum Enum>
  Enum Word() const {
    const auto value = ParseName<Enum>(Text());
    if (!value) Refuse(Format("{} is '{}'; use {}", key_, Text(), ListNames<Enum>()));
    return *value;
  }

 private:
  YAML::Node node_;
  std::string key_;
  int line_;
};

// Parses `text`, checks that its `version` is from 1 to `newest_version`, and calls `read` on it.
Result<> ReadYaml(const std::string& text, const std::string& place, int newest_version,
                  const std::function<void(const YamlValue&)>& read);

}  // namespace sadvise::inline base
