// Programs that work on points.
#pragma once

#include "tests/workloads/suite/suite.h"

// A node of an octree, stored depth first. A body is a node of no width.
struct Cell {
  float x, y, z, mass, width;
  unsigned past;  // the first node that is not below this one
};

// Sorts the bodies from `first` to `last` into a cube, and appends its nodes.
inline void AddCells(Cell* first, Cell* last, Cell cube, Cell* tree, unsigned& size) {
  if (first == last) return;
  const unsigned at = size++;
  Cell whole{0, 0, 0, 0, last - first > 1 ? cube.width : 0, 0};
  for (const Cell* body = first; body != last; ++body) {
    whole = {whole.x + body->x, whole.y + body->y, whole.z + body->z,
             whole.mass + 1,    whole.width,       0};
  }
  const auto octant = [&](const Cell& body) {
    return (body.x > cube.x ? 1 : 0) + (body.y > cube.y ? 2 : 0) + (body.z > cube.z ? 4 : 0);
  };
  for (int part = 0; whole.width > 1e-5F && part < 8; ++part) {
    Cell* end = std::partition(first, last, [&](const Cell& body) { return octant(body) == part; });
    const auto side = [&](int bit) { return cube.width * ((part & bit) != 0 ? 0.25F : -0.25F); };
    AddCells(first, end,
             {cube.x + side(1), cube.y + side(2), cube.z + side(4), 0, cube.width / 2, 0}, tree,
             size);
    first = end;
  }
  tree[at] = {whole.x / whole.mass, whole.y / whole.mass, whole.z / whole.mass,
              whole.mass,           whole.width,          size};
}

struct WalkTree {
  Cell* bodies;
  const Cell* tree;
  ANYWHERE void operator()(std::size_t i) const {
    const Cell body = bodies[i];
    for (unsigned at = 0; at < tree[0].past;) {
      const Cell cell = tree[at];
      const float x = cell.x - body.x;
      const float y = cell.y - body.y;
      const float z = cell.z - body.z;
      const float square = x * x + y * y + z * z + 1e-4F;
      const bool far = cell.width * cell.width < 0.25F * square;
      at = far ? cell.past : at + 1;
      if (!far) continue;
      const float pull = 1e-9F * cell.mass / (square * sqrtf(square));
      bodies[i].x += pull * x;
      bodies[i].y += pull * y;
      bodies[i].z += pull * z;
    }
  }
};

// Barnes and Hut's N-body method. One core builds the tree, and the GPU walks it.
inline double TreeCode(unsigned count, unsigned steps) {
  Field<Cell> bodies(count);
  Field<Cell> tree(std::size_t{2} * count);
  for (unsigned i = 0; i < count; ++i)
    bodies.host[i] = {Uniform(3 * i), Uniform(3 * i + 1), Uniform(3 * i + 2), 1, 0, 0};
  for (unsigned step = 0; step < steps; ++step) {
    unsigned size = 0;
    AddCells(bodies.host, bodies.host + count, {0.5, 0.5, 0.5, 0, 1, 0}, tree.host, size);
    ForEach(count, WalkTree{bodies.Up().data, tree.Up().data});
    bodies.Down();
  }
  double spread = 0;
  for (unsigned i = 0; i < count; ++i) spread += std::abs(bodies.host[i].x - 0.5);
  return spread;
}

inline constexpr std::size_t kDimensions = 16;
inline constexpr std::size_t kClusters = 8;

struct Assign {
  const float* points;
  const float* centres;
  unsigned char* nearest;
  ANYWHERE void operator()(std::size_t i) const {
    float least = 1e30F;
    for (std::size_t cluster = 0; cluster < kClusters; ++cluster) {
      float square = 0;
      for (std::size_t axis = 0; axis < kDimensions; ++axis) {
        const float apart = points[i * kDimensions + axis] - centres[cluster * kDimensions + axis];
        square += apart * apart;
      }
      if (square < least) nearest[i] = cluster;
      least = fminf(least, square);
    }
  }
};

// The points are uploaded for every round, and the host moves the centres by a sample of them.
// Batched, the points go up once.
inline double KMeans(unsigned count, unsigned steps) {
  Field<float> points(count * kDimensions);
  Field<float> centres(kClusters * kDimensions);
  Field<unsigned char> nearest(count);
  points.Randomise().Up();
  centres.Randomise();
  for (unsigned step = 0; step < steps; ++step) {
    if (!batched) points.Up();
    ForEach(count, Assign{points.data, centres.Up().data, nearest.data});
    nearest.Down();
    for (std::size_t i = step % 50; i < count; i += 50) {
      for (std::size_t axis = 0; axis < kDimensions; ++axis) {
        float& centre = centres.host[nearest.host[i] * kDimensions + axis];
        centre += 1e-5F * (points.host[i * kDimensions + axis] - centre);
      }
    }
  }
  return centres.Sum();
}
