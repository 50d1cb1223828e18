#include "scene/emitters.h"

namespace aglow::scene {

EmitterList listEmitters(const Meshes& meshes, const Materials& materials, const Instances& instances,
                         const dvec3& origin) {
    EmitterList list;
    std::vector<double> sums;
    double sum = 0;
    instances.forEach([&](uint32_t index, const InstanceData& instance) {
        const double radiance = luminance(toGlm(materials[instance.description.material].description.emission));
        const MeshData& mesh = meshes.slots[instance.description.mesh];
        if (radiance == 0 || (instance.flags & INDIRECT_RAY) != 0 || mesh.deformation || !mesh.hasArrived()) {
            return;
        }
        const dmat4 transform = relativeTo(instance.worldFromMesh(), origin);
        for (uint32_t i = 0; i < mesh.triangleCount(); ++i) {
            const Triangle t = meshes.triangle(mesh, i, transform, index);
            sum += radiance * glm::length(glm::cross(dvec3(t.b - t.a), dvec3(t.c - t.a))) / 2;
            sums.push_back(sum);
            list.triangles.push_back({t.a, t.firstIndex, t.b, index, t.c, 0});
        }
    });
    if (sum == 0) {
        return {};
    }
    for (size_t i = 0; i < sums.size(); ++i) {
        list.triangles[i].cumulativeChance = static_cast<float>(sums[i] / sum);
    }
    list.power = static_cast<float>(sum);
    return list;
}

} // namespace aglow::scene
