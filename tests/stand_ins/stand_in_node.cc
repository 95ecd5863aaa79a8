// NVML for a node that $STAND_IN_NODE describes: one word for each device, in the order of the bus.
// A word is the N of /dev/nvidiaN, which also makes its UUID, and then any of
//   x  this process may not open it      m  MIG divides it in two      t  it is of another model
//   p  it holds the process whose id is in the file `pid`
// Results and error codes are those that nvml.h documents.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <sstream>
#include <vector>

namespace {

constexpr int kInvalidArgument = 2;
constexpr int kNotSupported = 3;
constexpr int kNoPermission = 4;
constexpr int kNotFound = 6;

struct Device {
  std::string word;
  std::string uuid;
  Device* card = nullptr;
  std::vector<Device*> instances;

  bool Has(char letter) const { return word.find(letter) != std::string::npos; }
};

std::deque<Device> devices;
std::vector<Device*> cards;

struct Memory {
  unsigned version;
  std::uint64_t total, reserved, free, used;
};

template <typename Value>
int Give(Value* answer, Value value) {
  *answer = value;
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
int nvmlInit_v2() {
  const char* text = std::getenv("STAND_IN_NODE");
  std::istringstream words(text != nullptr ? text : "");
  for (std::string word; words >> word;) {
    const std::string number = word.substr(0, 1);
    Device& card = devices.emplace_back(Device{word, "GPU-" + number + "-card"});
    cards.push_back(&card);
    if (!card.Has('m')) continue;
    for (const char* part : {"-a", "-b"})
      card.instances.push_back(&devices.emplace_back(Device{word, "MIG-" + number + part, &card}));
  }
  return 0;
}
int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device** device) {
  if (index >= cards.size()) return kInvalidArgument;
  return cards[index]->Has('x') ? kNoPermission : Give(device, cards[index]);
}
int nvmlDeviceGetHandleByUUID(const char* uuid, Device** device) {
  for (Device& own : devices) {
    if (own.uuid == uuid && !own.Has('x')) return Give(device, &own);
  }
  return kNotFound;
}
int nvmlDeviceGetMaxMigDeviceCount(Device* /*device*/, unsigned* count) { return Give(count, 7U); }
int nvmlDeviceGetMigDeviceHandleByIndex(Device* card, unsigned index, Device** device) {
  return index < card->instances.size() ? Give(device, card->instances[index]) : kNotFound;
}
int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(Device* device, Device** card) {
  return device->card != nullptr ? Give(card, device->card) : kInvalidArgument;
}
int nvmlDeviceGetUUID(Device* device, char* text, unsigned size) {
  std::snprintf(text, size, "%s", device->uuid.c_str());
  return 0;
}
int nvmlDeviceGetName(Device* device, char* text, unsigned size) {
  std::snprintf(text, size, "%s", device->Has('t') ? "T400" : "A100");
  return 0;
}
int nvmlDeviceGetMinorNumber(Device* device, unsigned* minor) {
  return Give<unsigned>(minor, device->word[0] - '0');
}
int nvmlDeviceGetUtilizationRates(Device* device, unsigned* percent) {
  return device->Has('m') ? kNotSupported : Give(percent, 50U);
}
int nvmlDeviceGetMemoryInfo_v2(Device* /*device*/, Memory* memory) {
  return Give<std::uint64_t>(&memory->used, 1000);
}
int nvmlDeviceGetMaxPcieLinkWidth(Device* device, unsigned* width) {
  return device->card != nullptr ? kInvalidArgument : Give(width, 16U);
}
int nvmlDeviceGetComputeRunningProcesses_v2(Device* device, unsigned* count, unsigned* list) {
  return Give(count, device->Has('p') && std::ifstream("pid") >> *list ? 1U : 0U);
}
}
// NOLINTEND(readability-identifier-naming)
