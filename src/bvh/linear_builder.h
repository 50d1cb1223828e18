// A linear BVH (LBVH): the quads are sorted along a Morton curve, and each node is split where their codes first
// differ.
//
// Lauterbach, Garland, Sengupta, Luebke and Manocha 2009, "Fast BVH Construction on GPUs".
#pragma once

#include "bvh/bvh.h"

namespace aglow::bvh {

/// `quads` must not be empty.
Bvh buildLinearBvh(std::span<const Quad> quads);

} // namespace aglow::bvh
