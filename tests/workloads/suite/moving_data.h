// Programs whose time goes into moving data.
#pragma once

#include "tests/workloads/suite/suite.h"

struct Diffuse {
  const float* now;
  float* next;
  std::size_t width;
  ANYWHERE void operator()(std::size_t inner) const {
    const std::size_t i = inner + width;
    next[i] = 0.2F * (now[i] + now[i - 1] + now[i + 1] + now[i - width] + now[i + width]);
  }
};

// A stencil whose grid goes down and up again at every step. Batched, it stays.
inline double Heat(unsigned width, unsigned steps) {
  Field<float> grid(std::size_t{width} * width);
  Field<float> spare(grid.count);
  grid.Randomise().Up();
  spare.Randomise().Up();
  for (unsigned step = 0; step < steps; ++step) {
    if (!batched) grid.Up();
    ForEach(width * (width - 2), Diffuse{grid.data, spare.data, width});
    ForEach(width * (width - 2), Diffuse{spare.data, grid.data, width});
    if (!batched) grid.Down();
  }
  return grid.Down().Sum();
}

struct Relax {
  float* values;
  int rounds;
  ANYWHERE void operator()(std::size_t i) const {
    float value = values[i];
    for (int round = 0; round < rounds; ++round) value = 0.5F + 0.4F * value * (1 - value);
    values[i] = value;
  }
};

// The host's own model changes the field between steps, so the copies must stay. Batched, they use
// pinned memory.
inline double Coupled(unsigned size, unsigned steps) {
  Field<float> field(size, batched ? Pinned::kYes : Pinned::kNo);
  field.Randomise();
  for (unsigned step = 0; step < steps; ++step) {
    ForEach(size, Relax{field.Up().data, 1});
    field.Down();
    for (unsigned i = step % 997; i < size; i += 997) field.host[i] *= 0.5F;
  }
  return field.Sum();
}

struct Filter {
  float* samples;
  ANYWHERE void operator()(std::size_t i) const {
    float value = samples[i];
#pragma GCC unroll 32
    for (int tap = 0; tap < 32; ++tap) value = 0.1F + 0.8F * value / (1 + 0.1F * value);
    samples[i] = 0.5F * (samples[i] + value);
  }
};

// Sixteen channels are filtered in turn, from pinned memory. Batched, their copies and kernels
// overlap.
inline double Channels(unsigned size, unsigned steps) {
  std::vector<Field<float>> channels;
  std::vector<cudaStream_t> streams;
  for (unsigned i = 0; i < 16; ++i) {
    channels.emplace_back(size, Pinned::kYes).Randomise(i * size);
    if (batched) streams.push_back(NewStream());
  }
  const std::size_t bytes = size * sizeof(float);
  for (unsigned step = 0; step < steps; ++step) {
    for (std::size_t i = 0; i < channels.size(); ++i) {
      Field<float>& channel = channels[i];
      channel.host[step % size] += 1;
      if (batched) {
        Check(cudaMemcpyAsync(channel.data, channel.host, bytes, cudaMemcpyDefault, streams[i]));
        ForEach(size, Filter{channel.data}, streams[i]);
        Check(cudaMemcpyAsync(channel.host, channel.data, bytes, cudaMemcpyDefault, streams[i]));
      } else {
        ForEach(size, Filter{channel.Up().data});
        channel.Down();
      }
    }
    Wait();
  }
  return channels.front().Sum() + channels.back().Sum();
}

// Records of 64 bytes are uploaded one by one as they change. Batched, they go up together.
inline double Records(unsigned records, unsigned steps) {
  constexpr std::size_t kValues = 16;
  Field<float> table(records * kValues);
  double sum = 0;
  for (unsigned step = 0; step < steps; ++step) {
    for (std::size_t at = 0; at < table.count; at += kValues) {
      for (std::size_t i = at; i < at + kValues; ++i)
        table.host[i] = Uniform(std::size_t{step} * 7919 + i);
      if (on_cpu || batched) continue;
      Check(cudaMemcpy(table.data + at, table.host + at, kValues * sizeof(float),
                       cudaMemcpyHostToDevice));
    }
    if (batched) table.Up();
    ForEach(table.count, Relax{table.data, 8});
    sum += table.Down().host[step % table.count];
  }
  return sum;
}

struct Damp {
  float* values;
  ANYWHERE void operator()(std::size_t i) const { values[i] *= 0.9F; }
};

// One loop over managed memory was left on the host, so every page crosses twice a step. Batched,
// that loop is a kernel too.
inline double Managed(unsigned size, unsigned steps) {
  float* values = on_cpu ? Allocate<float>(size) : nullptr;
  if (!on_cpu) Check(cudaMallocManaged(&values, size * sizeof(float)));
  for (unsigned i = 0; i < size; ++i) values[i] = Uniform(i);
  for (unsigned step = 0; step < steps; ++step) {
    ForEach(size, Relax{values, 2});
    if (batched || on_cpu) {
      ForEach(size, Damp{values});
    } else {
      Wait();
      for (unsigned i = 0; i < size; ++i) Damp{values}(i);
    }
  }
  Wait();
  return values[0] + values[size - 1];
}
