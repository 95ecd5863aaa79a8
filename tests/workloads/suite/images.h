// Programs that make or process images.
#pragma once

#include "tests/workloads/suite/suite.h"

struct Expose {
  const float* in;
  float* out;
  float gain;
  ANYWHERE void operator()(std::size_t i) const { out[i] = gain * in[i] * (2 - in[i]); }
};

// Like the next, it takes pointers past the first row, and leaves a margin alone.
struct Blur {
  const float* in;
  float* out;
  std::ptrdiff_t width;
  ANYWHERE void operator()(std::size_t i) const {
    const auto row = [](const float* at) { return at[-1] + 2 * at[0] + at[1]; };
    out[i] = (row(in + i - width) + 2 * row(in + i) + row(in + i + width)) / 16;
  }
};

struct FindEdges {
  const float* in;
  float* out;
  std::ptrdiff_t width;
  ANYWHERE void operator()(std::size_t i) const {
    const float* at = in + i;
    out[i] = fabsf(at[1] - at[-1]) + fabsf(at[width] - at[-width]);
  }
};

// Three filters on a microscope's frames, each of which takes and returns an image of the host's.
// Batched, only the frame and its edges cross, in pinned memory.
inline double Micrographs(unsigned width, unsigned frames) {
  const std::size_t pixels = std::size_t{width} * width;
  const std::size_t margin = width + 1;
  Field<float> frame(pixels, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> edges(pixels, batched ? Pinned::kYes : Pinned::kNo);
  Field<float> exposed(pixels);
  Field<float> blurred(pixels);
  frame.Randomise();
  double sum = 0;
  for (unsigned shot = 0; shot < frames; ++shot) {
    for (std::size_t i = shot % 499; i < pixels; i += 499) frame.host[i] = Uniform(shot + i);
    ForEach(pixels, Expose{frame.Up().data, exposed.data, 1 + 1e-3F * shot});
    if (!batched) exposed.Down().Up();
    ForEach(pixels - 2 * margin, Blur{exposed.data + margin, blurred.data + margin, width});
    if (!batched) blurred.Down().Up();
    ForEach(pixels - 4 * margin,
            FindEdges{blurred.data + 2 * margin, edges.data + 2 * margin, width});
    edges.Down();
    for (std::size_t i = 2 * margin; i < pixels - 2 * margin; i += 499) sum += edges.host[i];
  }
  return sum;
}

// Follows a ray from the origin through up to four mirror bounces, and adds the light it meets.
struct TraceRay {
  const float4* spheres;  // the radius is w
  float* image;
  unsigned count, width, seed;
  ANYWHERE void operator()(std::size_t i) const {
    const unsigned row = static_cast<unsigned>(i) / width * 61 % width;  // shares out the work
    const float u = (static_cast<unsigned>(i) % width + Uniform(seed + i)) / width - 0.5F;
    const float v = (row + Uniform(~seed - i)) / width - 0.5F;
    const float z = 1 / sqrtf(u * u + v * v + 1);
    float3 from{0, 0, 0};
    float3 way{u * z, v * z, z};
    float light = 1;
    for (int bounce = 0; bounce < 4; ++bounce, light *= 0.7F) {
      float nearest = 1e9F;
      float4 hit{0, 0, 0, 0};
      for (unsigned s = 0; s < count; ++s) {
        const float4 ball = spheres[s];
        const float3 to{ball.x - from.x, ball.y - from.y, ball.z - from.z};
        const float along = to.x * way.x + to.y * way.y + to.z * way.z;
        const float inside =
            ball.w * ball.w + along * along - (to.x * to.x + to.y * to.y + to.z * to.z);
        if (inside <= 0 || along <= 0 || along - sqrtf(inside) >= nearest) continue;
        nearest = along - sqrtf(inside);
        hit = ball;
      }
      if (hit.w == 0) break;
      from = {from.x + nearest * way.x, from.y + nearest * way.y, from.z + nearest * way.z};
      const float3 out{from.x - hit.x, from.y - hit.y, from.z - hit.z};
      const float turn = 2 * (out.x * way.x + out.y * way.y + out.z * way.z) /
                         (out.x * out.x + out.y * out.y + out.z * out.z);
      way = {way.x - turn * out.x, way.y - turn * out.y, way.z - turn * out.z};
    }
    image[i] += light * (2 + way.y);
  }
};

// The samples gather in an image on the device. There is nothing to mend.
inline double RayTracing(unsigned width, unsigned samples) {
  Field<float4> spheres(128);
  for (unsigned i = 0; i < spheres.count; ++i) {
    spheres.host[i] = {8 * Uniform(3 * i) - 4, 8 * Uniform(3 * i + 1) - 4,
                       6 + 6 * Uniform(3 * i + 2), 0.4F};
  }
  spheres.Up();
  Field<float> image(std::size_t{width} * width);
  image.Randomise().Up();
  for (unsigned sample = 0; sample < samples; ++sample)
    ForEach(image.count, TraceRay{spheres.data, image.data, 128, width, sample * width * width});
  return image.Down().Sum();
}

inline constexpr unsigned kSliceWidth = 256;
inline constexpr unsigned kDetectorWidth = 512;

// A fan beam, whose source is 1000 voxels from the axis.
struct BackProject {
  const float* view;
  float* volume;
  float cosine, sine;
  ANYWHERE void operator()(std::size_t i) const {
    const auto line = static_cast<unsigned>(i) / kSliceWidth;
    const float x = static_cast<int>(i % kSliceWidth) - 127.5F;
    const float y = static_cast<int>(line % kSliceWidth) - 127.5F;
    const float zoom = 1000 / (1000 + y * cosine - x * sine);
    const float at = 256 + zoom * (x * cosine + y * sine);
    const auto left = static_cast<int>(at);
    const float* pixel = view + std::size_t{line / kSliceWidth} * kDetectorWidth + left;
    volume[i] += zoom * zoom * (pixel[0] + (at - left) * (pixel[1] - pixel[0]));
  }
};

// The routine for one view takes and returns the host's volume. Batched, the volume stays, and the
// views are pinned.
inline double Tomography(unsigned slices, unsigned views) {
  Field<float> volume(std::size_t{slices} * kSliceWidth * kSliceWidth);
  Field<float> view(std::size_t{slices} * kDetectorWidth, batched ? Pinned::kYes : Pinned::kNo);
  std::fill_n(volume.host, volume.count, 0);
  for (unsigned shot = 0; shot < views; ++shot) {
    for (std::size_t i = 0; i < view.count; ++i)
      view.host[i] = -std::log(1 - Uniform(shot * view.count + i));
    const float angle = 6.2831853F * shot / views;
    if (!batched || shot == 0) volume.Up();
    ForEach(volume.count,
            BackProject{view.Up().data, volume.data, std::cos(angle), std::sin(angle)});
    if (!batched || shot + 1 == views) volume.Down();
  }
  return volume.Sum();
}
