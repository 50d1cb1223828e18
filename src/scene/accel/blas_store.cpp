#include "scene/accel/blas_store.h"

namespace aglow::scene {
namespace {

Quad relocated(Quad quad, uvec2 bases) {
    quad.indices += bases.x;
    return quad;
}

} // namespace

BlasStore::BlasStore(gpu::Device& owner)
    : device(owner), nodes(owner, "scene.nodes", sizeof(bvh::BvhNode), gpu::relocateEach<bvh::BvhNode, bvh::relocated>),
      quads(owner, "scene.triangles", sizeof(Quad), gpu::relocateEach<Quad, relocated>) {}

Blas BlasStore::add(const std::shared_ptr<const void>& owner, const BuiltBlas& built, uint32_t firstIndexRow) {
    Blas blas{.firstIndexRow = firstIndexRow, .isQuick = built.isQuick, .opaqueCount = built.opaqueCount};
    try {
        blas.quads = quads.add(owner, built.quads);
        if (!device.vk.rayQuery) {
            blas.depths = built.depths;
            blas.nodes = nodes.add(owner, built.nodes);
        }
    } catch (...) {
        release(blas);
        throw;
    }
    return blas;
}

Blas BlasStore::add(BuiltBlas built, uint32_t firstIndexRow) {
    const auto owner = std::make_shared<BuiltBlas>(std::move(built));
    return add(owner, *owner, firstIndexRow);
}

void BlasStore::release(Blas& blas) noexcept {
    nodes.release(blas.nodes);
    quads.release(blas.quads);
    blas = {};
}

bool BlasStore::send(Blas& blas, uint64_t& budget) {
    quads.send(blas.quads, budget, {blas.firstIndexRow, 0});
    nodes.send(blas.nodes, budget, {blas.nodes.range.first, blas.quads.range.first});
    return blas.isResident();
}

void BlasStore::sendAll(Blas& blas) {
    uint64_t unlimited = ~uint64_t{0};
    send(blas, unlimited);
}

} // namespace aglow::scene
