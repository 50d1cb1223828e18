#pragma once

#include "scene/extent.h"
#include "scene/geometry/instances.h"
#include "scene/geometry/meshes.h"

namespace aglow::scene {

/// What an instance adds to an Extent. It is a copy, so that a task may measure it.
struct ExtentPart {
    ExtentPart(const Meshes& meshes, const InstanceData& instance)
        : geometry(meshes[instance.description.mesh].geometry), worldFromMesh(instance.description.worldFromMesh),
          bounds(instance.bounds) {}

    std::shared_ptr<const MeshGeometry> geometry;
    Transform worldFromMesh;
    WorldBox bounds;
};

/// From a sample of the triangles, so its cost does not grow with them.
Extent measureExtent(std::span<const ExtentPart> parts);

} // namespace aglow::scene
