#pragma once

#include "bvh/binary_builder.h"

namespace aglow::bvh {

/// Lowers a binary tree's SAH cost by moving its largest subtrees to better places. A builder that works from the top
/// down cannot take back a split, and its early ones are those that the most rays pay for.
///
/// The root stays the first node. The tree must be no higher than `maxHeight`, and stays so.
void reinsertLargestSubtrees(std::deque<BuildNode>& nodes, uint32_t maxHeight);

} // namespace aglow::bvh
