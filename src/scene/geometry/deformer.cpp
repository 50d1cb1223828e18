#include "scene/geometry/deformer.h"

#include "scene/shaders.h"

namespace aglow::scene {
namespace {

VkDescriptorBufferInfo rangeOf(const GpuAttribute& attribute, size_t count) {
    const VkDeviceSize lead = attribute.offset % gpu::bindingAlignment;
    const VkDeviceSize toLast = VkDeviceSize{std::max<size_t>(count, 1) - 1} * attribute.stride;
    return {attribute.buffer, attribute.offset - lead, lead + toLast + sizeof(vec3)};
}

void requireValid(const gpu::Device& device, const GpuAttribute& attribute, size_t count) {
    require(attribute.offset % 4 == 0 && attribute.stride % 4 == 0 && attribute.stride >= sizeof(vec3) &&
                attribute.stride <= 2048,
            "a GpuAttribute's offset and stride must be multiples of 4, and its stride 12 to 2,048");
    device.requireBufferFits("a GpuAttribute's vertices, at its stride,", rangeOf(attribute, count).range);
}

uvec2 wordsOf(const GpuAttribute& attribute) {
    return uvec2(attribute.offset % gpu::bindingAlignment, attribute.stride) / 4U;
}

} // namespace

Pose poseOf(const MeshData& mesh, const Attribute<3>& positions, const Attribute<3>& normals) {
    require(positions.count == mesh.vertexCount(), "a deformed mesh must keep its number of vertices");
    Pose pose{.values = positionsOf(positions)};
    std::ranges::for_each(pose.values, [&](const vec3& position) { pose.bounds.grow(position); });
    std::ranges::copy(normalsOf(normals, positions.count), std::back_inserter(pose.values));
    return pose;
}

Pose poseOf(const gpu::Device& device, const MeshData& mesh, const GpuVertices& vertices) {
    require(vertices.positions.buffer != VK_NULL_HANDLE, "GpuVertices need a buffer of positions");
    require(isVolume(vertices.bounds) || mesh.triangleCount() == 0,
            "the bounds of GpuVertices are empty, inside out or NaN");
    requireValid(device, vertices.positions, mesh.vertexCount());
    requireValid(device, vertices.normals, mesh.vertexCount());
    return {.bounds = {toGlm(vertices.bounds.min), toGlm(vertices.bounds.max)},
            .positions = vertices.positions,
            .normals = vertices.normals};
}

void Deformer::moveVertices(gpu::Recorder& recorder, MeshData& mesh, const gpu::SpecConstants& specConstants) {
    const Pose& pose = *mesh.pose;
    const uint32_t count = mesh.vertexCount();
    DeformConstants constants{.min = pose.bounds.min,
                              .firstQuad = mesh.blas.quads.range.first,
                              .max = pose.bounds.max,
                              .quadCount = mesh.blas.quads.range.count,
                              .firstVertex = mesh.vertices.range.first,
                              .vertexCount = count};
    gpu::Pass pass = recorder.pass(shaders::deform);
    if (pose.values.empty()) {
        const bool hasNormals = pose.normals.buffer != VK_NULL_HANDLE;
        constants.positions = wordsOf(pose.positions);
        constants.normals = hasNormals ? wordsOf(pose.normals) : uvec2(0);
        pass.reads(gpu::Binding(rangeOf(pose.positions, count)),
                   gpu::Binding(rangeOf(hasNormals ? pose.normals : pose.positions, count)));
    } else {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(pose.values));
        gpu::Buffer& values = mesh.poseValues;
        if (values.size() < bytes.size()) {
            values = gpu::Buffer(recorder.device(), "scene.deformed", bytes.size());
        }
        recorder.upload(values, bytes);
        constants.positions = {0, 3};
        constants.normals = {3 * count, pose.values.size() > count ? 3 : 0};
        pass.reads(values, values);
    }
    pass.specialise(specConstants)
        .reads(meshes_.indices.buffer(), meshes_.indices.buffer())
        .writes(meshes_.vertices.buffer(), meshes_.vertices.buffer(), store_.quads.buffer(), store_.quads.buffer())
        .constants(constants)
        .run(std::max(count, constants.quadCount));
    mesh.blas.needsRefit = true;
    ++version_;
}

void Deformer::record(gpu::Recorder& recorder, std::span<const MeshHandle> handles,
                      const gpu::SpecConstants& specConstants) {
    // All meshes share a dispatch for each level.
    std::vector<std::vector<uint32_t>> levels;
    for (const MeshHandle handle : handles) {
        MeshData& mesh = meshes_[handle];
        moveVertices(recorder, mesh, specConstants);
        for (uint32_t node = mesh.blas.nodes.range.first; const size_t depth : mesh.blas.depths) {
            levels.resize(std::max(levels.size(), depth + 1));
            levels[depth].push_back(node++);
        }
    }
    std::vector<uint32_t> all;
    std::ranges::for_each(levels, [&](const auto& level) { std::ranges::copy(level, std::back_inserter(all)); });
    RefitConstants constants{.first = static_cast<uint32_t>(all.size())};
    dueNodes_.assign(std::move(all));
    dueNodes_.upload(recorder);
    for (; !levels.empty(); levels.pop_back()) {
        constants.count = static_cast<uint32_t>(levels.back().size());
        constants.first -= constants.count;
        recorder.pass(shaders::refit)
            .specialise(specConstants)
            .reads(dueNodes_.buffer(), store_.quads.buffer(), store_.quads.buffer())
            .writes(store_.nodes.buffer(), store_.nodes.buffer())
            .constants(constants)
            .run(constants.count);
    }
    std::ranges::for_each(handles, [&](MeshHandle handle) { meshes_[handle].pose.reset(); });
}

} // namespace aglow::scene
