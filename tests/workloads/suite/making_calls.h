// Programs whose time goes into calls to the driver, or into the host's own work.
#pragma once

#include "tests/workloads/suite/moving_data.h"

struct Advance {
  float* value;
  const float* rate;
  float by;
  ANYWHERE void operator()(std::size_t i) const { value[i] += by * rate[i]; }
};

// Leapfrog steps of three tiny kernels each. Batched, a hundred steps are one graph.
inline double Oscillators(unsigned size, unsigned steps) {
  Field<float> position(size);
  Field<float> velocity(size);
  position.Randomise().Up();
  velocity.Randomise(size).Up();
  cudaStream_t stream = batched ? NewStream() : nullptr;
  const auto hundred = [&] {
    for (int step = 0; step < 100; ++step) {
      ForEach(size, Advance{velocity.data, position.data, -5e-6F}, stream);
      ForEach(size, Advance{position.data, velocity.data, 1e-5F}, stream);
      ForEach(size, Advance{velocity.data, position.data, -5e-6F}, stream);
    }
  };
  cudaGraphExec_t graph = batched ? Capture(stream, hundred) : nullptr;
  for (unsigned step = 0; step < steps; step += 100) {
    batched ? Check(cudaGraphLaunch(graph, stream)) : hundred();
  }
  Wait();
  return position.Down().Sum();
}

// Every kernel is followed by a wait, as left over from debugging. Batched, none is.
inline double Waits(unsigned size, unsigned steps) {
  Field<float> state(size);
  Field<float> source(size);
  state.Randomise().Up();
  source.Randomise(size).Up();
  for (unsigned step = 0; step < steps; ++step) {
    ForEach(size, Advance{state.data, source.data, 0.1F});
    if (!batched) Wait();
    ForEach(size, Damp{state.data});
    if (!batched) Wait();
  }
  return state.Down().Sum();
}

// Each frame allocates its scratch space and frees it. Batched, that is done once.
inline double Frames(unsigned size, unsigned steps) {
  Field<float> total(size);
  total.Randomise().Up();
  float* kept = batched ? Allocate<float>(size) : nullptr;
  for (unsigned step = 0; step < steps; ++step) {
    float* frame = batched ? kept : Allocate<float>(size);
    ForEach(size, FillRandomly<float>{frame, step * size});
    ForEach(size, Advance{total.data, frame, 0.01F});
    if (!batched) Release(frame);
  }
  return total.Down().Sum();
}

// One core prepares each frame while the GPU waits. Batched, it prepares the next one meanwhile,
// which gains little.
inline double Feeder(unsigned size, unsigned steps) {
  Field<float> frame(size);
  Field<float> total(size);
  total.Randomise().Up();
  for (unsigned step = 0; step < steps; ++step) {
    float walk = 0;
    for (unsigned i = 0; i < size; ++i) frame.host[i] = walk = std::sin(walk + Uniform(step + i));
    ForEach(size, Filter{frame.Up().data});
    ForEach(size, Advance{total.data, frame.data, 0.01F});
    if (!batched) Wait();
  }
  return total.Down().Sum();
}
