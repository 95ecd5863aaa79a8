#include "common/profile/machine_io.h"

#include <array>

#include "common/base/yaml_reader.h"

namespace sadvise::inline profile {
namespace {

constexpr int kVersion = 1;

constexpr std::array<std::pair<std::string_view, double GpuCosts::*>, 6> kCosts{
    {{"wait_us", &GpuCosts::wait_us},
     {"graph_launch_us", &GpuCosts::graph_launch_us},
     {"graph_kernel_us", &GpuCosts::graph_kernel_us},
     {"allocation_us", &GpuCosts::allocation_us},
     {"pinning_us", &GpuCosts::pinning_us},
     {"context_us", &GpuCosts::context_us}}};

double Positive(const YamlValue& parent, std::string_view key) {
  return parent.Get(key).Number(0.001, 1e9);
}

Rates ReadRates(const YamlValue& value) {
  return {Positive(value, "memory_gb_per_s"), Positive(value, "fp32_gflops"),
          Positive(value, "fp64_gflops")};
}

CpuProfile ReadCpu(const YamlValue& value) {
  value.AllowOnly({"name", "scaling"});
  CpuProfile cpu{.name = value.Get("name").Text(), .scaling = {}};
  for (const YamlValue& item : value.Get("scaling").Items()) {
    item.AllowOnly(
        {"cores", "memory_gb_per_s", "fp32_gflops", "fp64_gflops", "sgemm_gflops", "dgemm_gflops"});
    const std::uint64_t fewest = cpu.scaling.empty() ? 1 : cpu.scaling.back().cores + 1;
    const auto cores = static_cast<std::uint32_t>(item.Get("cores").Count(fewest, 65535));
    cpu.scaling.push_back({cores, ReadRates(item)});
    if (item.Find("sgemm_gflops") || item.Find("dgemm_gflops")) {
      cpu.scaling.back().blas = {Positive(item, "sgemm_gflops"), Positive(item, "dgemm_gflops")};
    }
  }
  if (cpu.scaling.empty()) value.Refuse("scaling is empty; run `sadvise calibrate` again");
  return cpu;
}

GpuProfile ReadGpu(const YamlValue& value) {
  value.AllowOnly({"name", "multiprocessors", "memory_gb_per_s", "fp32_gflops", "fp64_gflops",
                   "launch_us", "wait_us", "graph_launch_us", "graph_kernel_us", "allocation_us",
                   "pinning_us", "context_us", "link"});
  GpuProfile gpu;
  gpu.name = value.Get("name").Text();
  gpu.multiprocessors = static_cast<std::uint32_t>(value.Get("multiprocessors").Count(1, 65535));
  gpu.rates = ReadRates(value);
  gpu.launch_us = Positive(value, "launch_us");
  for (const auto& [key, cost] : kCosts) {
    if (value.Find(key)) gpu.costs.*cost = Positive(value, key);
  }
  for (const YamlValue& item : value.Get("link").Items()) {
    item.AllowOnly(
        {"bytes", "up_pageable_us", "up_pinned_us", "down_pageable_us", "down_pinned_us"});
    const std::uint64_t fewest = gpu.link.empty() ? 1 : gpu.link.back().bytes + 1;
    gpu.link.push_back({item.Get("bytes").Count(fewest, std::uint64_t{1} << 40),
                        Positive(item, "up_pageable_us"), Positive(item, "up_pinned_us"),
                        Positive(item, "down_pageable_us"), Positive(item, "down_pinned_us")});
  }
  if (gpu.link.empty()) value.Refuse("link is empty; run `sadvise calibrate` again");
  return gpu;
}

std::string Quoted(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

std::string WriteRates(const Rates& rates, std::string_view separator) {
  return Format("memory_gb_per_s: {1:.1f}{0}fp32_gflops: {2:.1f}{0}fp64_gflops: {3:.1f}", separator,
                rates.memory_gb_per_s, rates.fp32_gflops, rates.fp64_gflops);
}

}  // namespace

std::string ToYaml(const Machine& machine) {
  std::string text = Format("# Measured by `sadvise calibrate`.\nversion: {}\n", kVersion);
  text += Format("cpu:\n  name: {}\n  scaling:\n", Quoted(machine.cpu.name));
  for (const CpuPoint& point : machine.cpu.scaling) {
    text += Format("    - {{cores: {}, {}", point.cores, WriteRates(point.rates, ", "));
    if (const auto& blas = point.blas) {
      text += Format(", sgemm_gflops: {:.1f}, dgemm_gflops: {:.1f}", blas->fp32_gflops,
                     blas->fp64_gflops);
    }
    text += "}\n";
  }
  if (!machine.gpu) return text;
  const GpuProfile& gpu = *machine.gpu;
  text +=
      Format("gpu:\n  name: {}\n  multiprocessors: {}\n  {}\n  launch_us: {:.2f}\n",
             Quoted(gpu.name), gpu.multiprocessors, WriteRates(gpu.rates, "\n  "), gpu.launch_us);
  for (const auto& [key, cost] : kCosts) text += Format("  {}: {:.2f}\n", key, gpu.costs.*cost);
  text += "  link:\n";
  for (const LinkPoint& point : gpu.link) {
    text += Format(
        "    - {{bytes: {}, up_pageable_us: {:.1f}, up_pinned_us: {:.1f}, "
        "down_pageable_us: {:.1f}, down_pinned_us: {:.1f}}}\n",
        point.bytes, point.up_pageable_us, point.up_pinned_us, point.down_pageable_us,
        point.down_pinned_us);
  }
  return text;
}

Result<Machine> ParseMachine(const std::string& text, const std::string& place) {
  Machine machine;
  const auto read = ReadYaml(text, place, kVersion, [&](const YamlValue& root) {
    root.AllowOnly({"version", "cpu", "gpu"});
    machine.cpu = ReadCpu(root.Get("cpu"));
    if (const auto gpu = root.Find("gpu")) machine.gpu = ReadGpu(*gpu);
  });
  if (!read) return Pass(read);
  return machine;
}

Result<Machine> LoadMachine(const Path& path) {
  return ReadFile(path, kMaxYamlBytes).and_then([&](const std::string& text) {
    return ParseMachine(text, path.string());
  });
}

}  // namespace sadvise::inline profile
