// The syntax of topology.conf. What `scontrol show topology` prints has the same, with more keys.
#include <algorithm>

#include "advisor/fabric/hostlist.h"
#include "advisor/fabric/slurm_layout.h"

namespace sadvise::fabric {
namespace {

constexpr int kMaxIncludeDepth = 16;
constexpr int kMaxIncludes = 4096;
constexpr std::string_view kBlanks = " \t";

struct Setting {
  std::string key;  // in lower case
  std::string value;
};

// Appends one physical line, less its comment and escapes. True if the next line continues it.
bool AppendLine(std::string_view line, std::string& to) {
  for (std::size_t i = 0; i < line.size() && line[i] != '#'; ++i) {
    if (line[i] == '\\') {
      const std::string_view rest = Trim(line.substr(++i));
      if (rest.empty() || (rest[0] == '#' && line[i] != '#')) return true;
    }
    to += line[i];
  }
  return false;
}

Result<std::vector<Setting>> SettingsOf(std::string_view line, const std::string& place) {
  std::vector<Setting> settings;
  while (!(line = Trim(line)).empty()) {
    const std::size_t equals = line.find('=');
    std::string_view key = Trim(line.substr(0, equals));
    if (key.ends_with('+')) key = Trim(key.substr(0, key.size() - 1));
    if (equals == line.npos || key.empty() || key.find_first_of(kBlanks) != key.npos) {
      return Fail("{}: '{}' is not Key=value; put no blank in a list, and # before a comment",
                  place, Excerpt(line));
    }
    line = Trim(line.substr(equals + 1));
    const bool quoted = line.starts_with('"');
    const std::size_t end = quoted ? line.find('"', 1) : line.find_first_of(kBlanks);
    if (quoted && end == line.npos) return Fail("{}: a quote is not closed; close it", place);
    const std::string_view value = quoted ? line.substr(1, end - 1) : line.substr(0, end);
    if (!quoted && value.find('=') != value.npos) {
      return Fail("{}: {} is '{}'; give it one value, and part keys with blanks", place,
                  Excerpt(key), Excerpt(value));
    }
    settings.push_back({Lowercase(key), std::string(value == "(null)" ? "" : value)});
    line.remove_prefix(end == line.npos ? line.size() : end + 1);
  }
  return settings;
}

Result<std::vector<std::uint32_t>> NumbersOf(const Setting& setting, std::string_view separators,
                                             const std::string& place) {
  std::vector<std::uint32_t> numbers;
  for (const std::string_view word : Split(setting.value, separators)) {
    const auto number = ParseNumber<std::uint32_t>(word);
    if (!number) {
      return Fail("{}: {} is '{}'; use whole numbers", place, setting.key, Excerpt(setting.value));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

class ConfReader {
 public:
  ConfReader(const std::string& path, const FileReader& read) : read_(read), layout_{path} {}

  Result<> ReadText(std::string_view text, const std::string& path, int depth) {
    std::string line;
    for (int number = 1, first = 1; !text.empty(); ++number) {
      const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
      const bool continued = AppendLine(text.substr(0, end), line);
      text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
      if (continued && !text.empty()) continue;
      if (auto done = ReadLine(Trim(line), Format("{}:{}", path, first), depth); !done) return done;
      line.clear();
      first = number + 1;
    }
    return {};
  }

  SlurmLayout Finish() && { return std::move(layout_); }

 private:
  Result<> Include(std::string_view name, const std::string& place, int depth) {
    if (depth == kMaxIncludeDepth) {
      return Fail("{}: Include nests past the limit of {} levels; look for a cycle of files", place,
                  kMaxIncludeDepth);
    }
    const std::string path = PathBeside(layout_.place, name);
    const auto text = read_(path);
    if (!text) return Fail("{}: cannot include {}", place, text.error().message);
    if (++includes_ > kMaxIncludes || (bytes_ += text->size()) > kMaxTopologyBytes) {
      return Fail("{}: past the limit of {} included files or {} MiB; include each file once",
                  place, kMaxIncludes, kMaxTopologyBytes >> 20);
    }
    return ReadText(*text, path, depth + 1);
  }

  Result<> ReadLine(std::string_view line, const std::string& place, int depth) {
    const std::size_t blank = line.find_first_of(kBlanks);
    if (blank != line.npos && Lowercase(line.substr(0, blank)) == "include") {
      return Include(Trim(line.substr(blank)), place, depth);
    }
    const auto settings = SettingsOf(line, place);
    if (!settings) return Pass(settings);
    const auto has = [&](std::string_view key) {
      return std::ranges::count(*settings, key, &Setting::key) > 0;
    };
    if (has("placementdims")) return {};
    // scontrol also prints each group of blocks, and all the nodes below an upper switch.
    SlurmUnit group;
    SlurmUnit* unit = has("aggregatedblock") ? &group : nullptr;
    for (const Setting& setting : *settings) {
      if (auto done = Apply(setting, place, unit); !done) return done;
    }
    if (unit != nullptr && has("level") && !unit->switches.empty()) unit->nodes.clear();
    return {};
  }

  Result<> Apply(const Setting& setting, const std::string& place, SlurmUnit*& unit) {
    const auto& [key, value] = setting;
    for (const SlurmPlugin plugin : Enumerators<SlurmPlugin>()) {
      if (!key.ends_with("name") || key != Format("{}name", Name(plugin))) continue;
      if (value.empty()) return Fail("{}: a {} has no name; give it one", place, Name(plugin));
      if (!layout_.units.empty() && plugin != layout_.plugin) {
        return Fail("{}: a {} follows a {}; keep one kind in a file, or use topology.yaml", place,
                    Name(plugin), Name(layout_.plugin));
      }
      layout_.plugin = plugin;
      unit = &layout_.units.emplace_back(SlurmUnit{place, value});
      return {};
    }
    if (key == "blocksizes" || key == "blocksize") {
      const auto sizes = NumbersOf(setting, ",", place);
      if (!sizes) return Pass(sizes);
      if (key == "blocksizes") layout_.block_sizes.clear();
      layout_.block_sizes.insert(layout_.block_sizes.end(), sizes->begin(), sizes->end());
      if (const auto n = layout_.block_sizes.size();
          n > 1 && sizes->size() == 1 && layout_.block_sizes[n - 2] == sizes->at(0)) {
        layout_.block_sizes.pop_back();
      }
      layout_.block_sizes_place = place;
    } else if (unit == nullptr) {
      return Fail(
          "{}: unknown key '{}'; start a line with SwitchName, BlockName, BlockSizes, "
          "RingName or Include",
          place, Excerpt(key));
    } else if (key == "nodes") {
      unit->nodes = value;
    } else if (key == "switches" && layout_.plugin == SlurmPlugin::kTree) {
      unit->switches = value;
    } else if (key == "dims") {
      const auto sizes = NumbersOf(setting, "x", place);
      if (!sizes || sizes->size() != 3) return Fail("{}: write Dims like 4x4x2", place);
      std::ranges::copy(*sizes, unit->sizes.begin());
    } else if (key != "linkspeed" && key != "level" && key != "blockindex" && key != "ringsize" &&
               key != "aggregatedblock") {
      return Fail("{}: unknown key '{}'; use Nodes, or on a switch Switches or LinkSpeed", place,
                  Excerpt(key));
    }
    return {};
  }

  const FileReader& read_;
  SlurmLayout layout_;
  int includes_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Result<SlurmLayout> ReadSlurmConf(std::string_view text, const std::string& path,
                                  const FileReader& read) {
  ConfReader reader(path, read);
  if (const auto done = reader.ReadText(text, path, 0); !done) return Pass(done);
  return std::move(reader).Finish();
}

std::string PathBeside(const std::string& beside, std::string_view path) {
  return Format("{}{}", path.starts_with('/') ? "" : beside.substr(0, beside.rfind('/') + 1), path);
}

}  // namespace sadvise::fabric
