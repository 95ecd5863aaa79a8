#include "profiler/node/hwloc_layout.h"

#include <hwloc.h>

#include <cstdlib>
#include <memory>

#include "common/base/dynamic_symbol.h"

static_assert(HWLOC_API_VERSION >> 16 == 2, "libhwloc.so.15 has the structures of hwloc 2");

namespace sadvise::node {
namespace {

// hwloc's inline helpers are of no use here, since they need the library at link time.
struct Hwloc {
  bool Load() {
    void* library = dlopen("libhwloc.so.15", RTLD_NOW);
    return Bind(library, "hwloc_topology_init", init) &&
           Bind(library, "hwloc_topology_set_io_types_filter", set_io_filter) &&
           Bind(library, "hwloc_topology_set_flags", set_flags) &&
           Bind(library, "hwloc_topology_load", load) &&
           Bind(library, "hwloc_topology_destroy", destroy) &&
           Bind(library, "hwloc_get_obj_by_depth", object_at) &&
           Bind(library, "hwloc_bitmap_list_snprintf", print_list);
  }

  std::string List(hwloc_const_cpuset_t cpus) const {
    std::string list(std::max(print_list(nullptr, 0, cpus), 0), '\0');
    print_list(list.data(), list.size() + 1, cpus);
    return list;
  }

  decltype(&hwloc_topology_init) init = nullptr;
  decltype(&hwloc_topology_set_io_types_filter) set_io_filter = nullptr;
  decltype(&hwloc_topology_set_flags) set_flags = nullptr;
  decltype(&hwloc_topology_load) load = nullptr;
  decltype(&hwloc_topology_destroy) destroy = nullptr;
  decltype(&hwloc_get_obj_by_depth) object_at = nullptr;
  decltype(&hwloc_bitmap_list_snprintf) print_list = nullptr;
};

bool IsGpu(const hwloc_obj& object) {
  constexpr int kDisplayController = 0x03;
  constexpr int kAccelerator = 0x12;
  if (object.type != HWLOC_OBJ_PCI_DEVICE) return false;
  const int pci_class = object.attr->pcidev.class_id >> 8;
  return pci_class == kDisplayController || pci_class == kAccelerator;
}

// A device has no CPUs of its own: it is near those of the object that it hangs from.
void Collect(const Hwloc& hwloc, const hwloc_obj& object, hwloc_const_cpuset_t cpus,
             NodeLayout& layout) {
  if (object.cpuset != nullptr) cpus = object.cpuset;
  if (object.type == HWLOC_OBJ_CORE) layout.cores.push_back(hwloc.List(cpus));
  if (IsGpu(object)) {
    const auto& pci = object.attr->pcidev;
    layout.gpus.push_back(
        {Format("{:04x}:{:02x}:{:02x}.{:x}", pci.domain, pci.bus, pci.dev, pci.func),
         hwloc.List(cpus)});
  }
  for (const hwloc_obj* child : {object.first_child, object.io_first_child}) {
    for (; child != nullptr; child = child->next_sibling) Collect(hwloc, *child, cpus, layout);
  }
}

}  // namespace

Result<NodeLayout> ReadNodeLayout() {
  // sysfs alone, or HWLOC_XMLFILE: hwloc's other components open GPUs and displays.
  setenv("HWLOC_COMPONENTS", "xml,linux,stop", 1);
  Hwloc hwloc;
  hwloc_topology_t topology = nullptr;
  if (!hwloc.Load() || hwloc.init(&topology) != 0)
    return Fail("libhwloc.so.15: this node does not have it; install hwloc 2");
  const std::unique_ptr<hwloc_topology, decltype(hwloc.destroy)> owner(topology, hwloc.destroy);
  NodeLayout layout;
  if (hwloc.set_io_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT) == 0 &&
      hwloc.set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) == 0 &&
      hwloc.load(topology) == 0) {
    Collect(hwloc, *hwloc.object_at(topology, 0, 0), nullptr, layout);
  }
  if (layout.cores.empty()) return Fail("hwloc finds no cores on this node; check it with lstopo");
  return layout;
}

}  // namespace sadvise::node
