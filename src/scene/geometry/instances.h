#pragma once

#include <aglow/scene.h>

#include "base/handle_pool.h"
#include "base/math.h"
#include "scene/records.h"

namespace aglow::scene {

struct InstanceData {
    Instance description;
    WorldBox bounds{};
    uint32_t material = 0;       ///< The index of its MaterialRecord.
    uint32_t flags = 0;          ///< The kinds of ray that it hides from, ALPHA_MASKED and TRANSPARENT.
    bool isProp = false;         ///< It is dynamic, and no wall: see MoverKind.
    bool isJudgedBySize = false; ///< It is dynamic, and of MoverKind::Automatic.

    /// Whether a bake would hold it: it is static, and takes part in indirect light.
    bool isBakeable() const { return !description.dynamic && (flags & INDIRECT_RAY) == 0; }
    dmat4 worldFromMesh() const { return toGlm(description.worldFromMesh); }
};

using Instances = HandlePool<InstanceHandle, InstanceData>;

} // namespace aglow::scene
