#include <expat.h>

#include <memory>

#include "advisor/fabric/gpu_affinity.h"
#include "common/base/text.h"

namespace sadvise::fabric {
namespace {

constexpr std::size_t kMaxBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxDepth = 64;

// "0x00000303,0x03030000,,0x0": words of 32 bits, the highest first. An empty one is 0.
std::optional<CpuSet> ReadMask(std::string_view mask) {
  CpuSet cpus;
  for (std::size_t start = 0, end = 0; start <= mask.size(); start = end + 1) {
    end = std::min(mask.find(',', start), mask.size());
    std::string_view word = mask.substr(start, end - start);
    if (word.starts_with("0x")) word.remove_prefix(2);
    std::uint32_t bits = 0;
    if (std::from_chars(word.begin(), word.end(), bits, 16).ptr != word.end()) return std::nullopt;
    cpus = cpus << 32 | CpuSet(bits);
  }
  return cpus;
}

class LayoutReader {
 public:
  static void Start(void* self, const char* element, const char** attributes) {
    static_cast<LayoutReader*>(self)->Enter(element, attributes);
  }
  static void End(void* self, const char* /*element*/) {
    auto& open = static_cast<LayoutReader*>(self)->open_;
    if (open.size() > 1) open.pop_back();
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{XML_ParserCreate(nullptr),
                                                                      XML_ParserFree};
  NodeLayout layout;
  std::string fault;

 private:
  // What an element takes over from those around it.
  struct Scope {
    CpuSet cpus;
    std::optional<std::size_t> gpu;
  };

  void Refuse(const std::string& why) {
    fault = why;
    XML_StopParser(parser.get(), XML_FALSE);
  }

  void Enter(std::string_view element, const char** attributes) {
    const auto get = [&](std::string_view name) -> std::string_view {
      for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (name == pair[0]) return pair[1];
      }
      return {};
    };
    if (open_.size() > kMaxDepth)
      return Refuse(Format("nested past the limit of {} levels", kMaxDepth));
    Scope& scope = open_.emplace_back(Scope(open_.back()));
    if (element == "info" && get("name").ends_with("UUID") && scope.gpu) {
      layout.gpus[*scope.gpu].names.emplace_back(get("value"));
    }
    if (element != "object") return;
    if (!get("cpuset").empty()) {
      const auto cpus = ReadMask(get("cpuset"));
      if (!cpus) return Refuse("a cpuset is no hexadecimal mask");
      scope.cpus = *cpus;
    }
    const std::string_view type = get("type");
    if (type == "Core") layout.cores.push_back(scope.cpus);
    // PCI class 03 is display controllers, and 12 accelerators.
    if (type == "PCIDev" &&
        (get("pci_type").starts_with("03") || get("pci_type").starts_with("12"))) {
      scope.gpu = layout.gpus.size();
      layout.gpus.push_back({std::string(get("pci_busid")), {}, scope.cpus});
    }
    if (type == "OSDev" && scope.gpu) layout.gpus[*scope.gpu].names.emplace_back(get("name"));
  }

  std::vector<Scope> open_{Scope{}};
};

}  // namespace

Result<NodeLayout> ReadHwlocXml(std::string_view xml, const std::string& place) {
  if (xml.size() > kMaxBytes) {
    return Fail("{}: past the limit of {} MiB; check that it is the right file", place,
                kMaxBytes >> 20);
  }
  LayoutReader reader;
  XML_Parser parser = reader.parser.get();
  XML_SetUserData(parser, &reader);
  XML_SetElementHandler(parser, LayoutReader::Start, LayoutReader::End);
  if (XML_Parse(parser, xml.data(), xml.size(), XML_TRUE) != XML_STATUS_OK) {
    return Fail("{}:{}: {}; write the file again with `lstopo --of xml`", place,
                XML_GetCurrentLineNumber(parser),
                reader.fault.empty() ? XML_ErrorString(XML_GetErrorCode(parser)) : reader.fault);
  }
  if (reader.layout.cores.empty())
    return Fail("{}: holds no cores; write it with `lstopo --of xml`", place);
  return std::move(reader.layout);
}

}  // namespace sadvise::fabric
