#include "common/protocol/job_variables.h"

#include <algorithm>
#include <unordered_set>

#include "common/base/text.h"
#include "common/protocol/digest.h"

namespace sadvise::inline protocol {
namespace {

using NameSet = std::unordered_set<std::string_view>;

// The shortest form that Slurm could take for --export is this long, as --exclude shares less.
constexpr std::string_view kExportOption = "--exp";
constexpr std::string_view kExportList = "SLURM_EXPORT_ENV=";
constexpr std::string_view kBlank = "...";
constexpr std::size_t kMostVariables = 256;

// Slurm or the shell sets these anew, or they differ from one login to the next.
bool DescribesTheSession(std::string_view name) {
  constexpr std::array<std::string_view, 7> kPrefixes{"SLURM", "_SLURM", "SADVISE_", "SSH_",
                                                      "XDG_",  "DBUS_",  "KRB5"};
  constexpr std::array<std::string_view, 10> kNames{
      "_",      "PWD",     "OLDPWD", "SHLVL", "HOSTNAME",
      "TMPDIR", "DISPLAY", "TMUX",   "STY",   "CUDA_VISIBLE_DEVICES"};
  return std::ranges::count(kNames, name) > 0 ||
         std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// Any mention counts, not only $NAME: a here-document may read os.environ["NAME"].
void AddNames(std::string_view text, NameSet& names) {
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* start = std::find_if(at, text.end(), IsNameLetter);
    at = std::find_if_not(start, text.end(), IsNameLetter);
    names.emplace(start, at);
  }
}

bool IsDirective(std::string_view line) { return line.starts_with("#SBATCH"); }

// Slurm joins the words of a command line without their quotes, so only `list`, the option's value
// as sbatch saw it, shows where a value with blanks ends.
std::string WithoutExportedValues(std::string text, std::string_view list) {
  const auto blanked = [](std::string_view items) {
    std::string names;
    for (const std::string_view item : Split(items, ",")) {
      const std::size_t equals = item.find('=');
      if (equals == item.npos && names.ends_with(kBlank)) continue;  // may be more of that value
      names += Format("{}{}", names.empty() ? "" : ",", item.substr(0, equals));
      if (equals != item.npos) names += Format("={}", kBlank);
    }
    return names;
  };
  for (std::size_t at = 0; (at = text.find(kExportOption, at)) != text.npos;) {
    const std::size_t end = std::min(text.find_first_of("= \t", at), text.size());
    const bool is_export =
        std::string_view("--export").starts_with(std::string_view(text).substr(at, end - at));
    at = std::min(text.find_first_not_of("= \t", end), text.size());
    if (!is_export) continue;
    std::size_t length = text.compare(at, list.size(), list) == 0 ? list.size() : 0;
    for (char quote = 0; at + length < text.size(); ++length) {
      const char letter = text[at + length];
      if (quote == 0 && (letter == ' ' || letter == '\t')) break;
      if (letter == quote) {
        quote = 0;
      } else if (quote == 0 && (letter == '"' || letter == '\'')) {
        quote = letter;
      }
    }
    const std::string names = blanked(std::string_view(text).substr(at, length));
    text.replace(at, length, names);
    at += names.size();
  }
  return text;
}

void BlankDirectives(std::string& script) {
  for (std::size_t at = 0; (at = script.find(kExportOption, at)) != script.npos;) {
    const std::size_t start = script.rfind('\n', at) + 1;
    at = std::min(script.find('\n', at), script.size());
    if (!IsDirective(std::string_view(script).substr(start))) continue;
    const std::string line = WithoutExportedValues(script.substr(start, at - start), "");
    script.replace(start, at - start, line);
    at = start + line.size();
  }
}

}  // namespace

bool IsNameLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool IsWholeNumber(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x");
  text.remove_prefix(hexadecimal ? 2 : text.starts_with('-') ? 1 : 0);
  return !text.empty() &&
         text.find_first_not_of(hexadecimal ? "0123456789abcdefABCDEF" : "0123456789") == text.npos;
}

void DigestVariables(const std::vector<std::string_view>& environment, Request& request) {
  std::string_view list;
  for (const std::string_view entry : environment) {
    if (entry.starts_with(kExportList)) list = entry.substr(kExportList.size());
  }
  NameSet listed;
  AddNames(list, listed);
  NameSet names;
  AddNames(request.submit_line, names);
  for (const std::string_view line : Split(request.script, "\n")) {
    if (!line.starts_with('#') || IsDirective(line)) AddNames(line, names);
  }
  const bool from_file = request.submit_line.find("--export-file") != std::string::npos;
  std::vector<std::string> surplus;
  for (const std::string_view entry : environment) {
    const std::string_view name = entry.substr(0, entry.find('='));
    const bool named = (from_file || names.contains(name)) && !DescribesTheSession(name);
    if (name == entry || !(named || listed.contains(name))) continue;
    if (request.variables.size() == kMostVariables) {
      surplus.emplace_back(entry);
      continue;
    }
    const bool number = IsWholeNumber(entry.substr(name.size() + 1));
    request.variables[std::string(name)] =
        Format("{}{}", number ? kNumberMark : "", Digest({std::string(entry)}));
  }
  if (!surplus.empty()) request.variables["*"] = Digest(surplus);

  const std::string line = WithoutExportedValues(request.submit_line, list);
  // The command line is all that srun and salloc show of their variables.
  if (request.script.empty() && line != request.submit_line)
    request.variables["--export"] = Digest({request.submit_line});
  request.submit_line = line;
  BlankDirectives(request.script);
}

}  // namespace sadvise::inline protocol
