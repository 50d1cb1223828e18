#include "scene/accel/hardware_accel.h"

#include "scene/accel/accel.h"

namespace aglow::scene {
namespace {

static_assert(sizeof(Triangle) == 3 * sizeof(vec4), "the driver reads a triangle as three vertices");

void bringUpToDate(gpu::Recorder& recorder, const gpu::Buffer& triangles, Blas& blas, bool deforms) {
    if (blas.structure && !blas.needsRefit) {
        return;
    }
    const std::array<gpu::TriangleRun, 2> runs{{{blas.triangles.first * sizeof(Triangle), blas.opaqueCount, true},
                                                {(blas.triangles.first + blas.opaqueCount) * sizeof(Triangle),
                                                 blas.triangles.count - blas.opaqueCount, false}}};
    gpu::AccelerationStructure structure = blas.structure;
    recorder.build("scene.build", structure,
                   gpu::AccelerationBuild::ofTriangles(triangles, sizeof(vec4),
                                                       std::span(runs).first(runs[1].count != 0 ? 2 : 1), deforms),
                   static_cast<bool>(blas.structure));
    structure.scratch = deforms ? structure.scratch : gpu::Buffer();
    blas.structure = structure;
    blas.needsRefit = false;
}

VkAccelerationStructureInstanceKHR driverInstanceOf(const Blas& blas, uint32_t index, const Affine& pose,
                                                    uint32_t flags) {
    // A bit for each kind of ray that sees it, three more for those kinds with STATIC_RAY, and one for WALL_RAY.
    const uint32_t seenBy = ~flags & ANY_RAY;
    VkAccelerationStructureInstanceKHR instance{.transform = std::bit_cast<VkTransformMatrixKHR>(pose),
                                                .accelerationStructureReference = blas.structure.address};
    instance.instanceCustomIndex = index;
    instance.mask = seenBy | ((flags & STATIC_RAY) != 0 ? 0 : seenBy << 3U) |
                    ((flags & (INDIRECT_RAY | WALL_RAY)) != 0 ? 0 : WALL_RAY_MASK);
    instance.flags = (flags & (ALPHA_MASKED | TRANSPARENT)) != 0 ? VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR : 0;
    return instance;
}

} // namespace

void HardwareAccel::record(gpu::Recorder& recorder, Accel& accel, Meshes& meshes, const Instances& instances) {
    if (tlas_ && builtVersion_ == accel.version()) {
        return;
    }
    std::vector<VkAccelerationStructureInstanceKHR> instanceList;
    std::vector<std::shared_ptr<gpu::Resource>> parts;
    const auto add = [&](Blas& blas, bool deforms, uint32_t index, const Affine& pose, uint32_t flags) {
        if (blas.triangles.count != 0) {
            bringUpToDate(recorder, accel.triangles.buffer(), blas, deforms);
            instanceList.push_back(driverInstanceOf(blas, index, pose, flags));
            parts.push_back(blas.structure.storage.resource());
        }
    };
    add(accel.staticBlas(), false, STATIC_BLAS_INDEX, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, 0);
    instances.forEach([&](uint32_t index, const InstanceData& instance) {
        if (MeshData& mesh = meshes[instance.description.mesh]; !accel.isInStaticBlas(index) && mesh.isResident()) {
            const InstanceRecord& record = accel.instanceRecords.items()[index];
            add(mesh.blas, mesh.deformation.has_value(), index, record.worldFromMesh, record.flags);
        }
    });

    builtVersion_ = 0;
    instanceList_.assign(std::move(instanceList));
    instanceList_.upload(recorder);
    gpu::AccelerationBuild description =
        gpu::AccelerationBuild::ofInstances(instanceList_.buffer(), static_cast<uint32_t>(parts.size()));
    description.inputs.insert(description.inputs.end(), parts.begin(), parts.end());
    recorder.build("scene.build", tlas_, description);
    builtVersion_ = accel.version();
}

} // namespace aglow::scene
