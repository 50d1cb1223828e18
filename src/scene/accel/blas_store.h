#pragma once

#include "gpu/pool_buffer.h"
#include "scene/accel/blas_builder.h"

namespace aglow::scene {

/// A tree over up to so many triangles is built on the spot, in about a third of a millisecond.
constexpr uint64_t maxTrianglesBuiltAtOnce = 1024;

/// Where a BLAS lies in the buffers of nodes and quads.
struct Blas {
    gpu::PoolBlock nodes{}, quads{};
    uint32_t firstIndexRow = 0; ///< Added to its quads' as they are sent.
    std::vector<uint8_t> depths{};
    bool isQuick = false;

    // With ray queries it has no nodes, and the driver's structure instead.
    std::shared_ptr<gpu::AccelerationStructure> structure{};
    uint32_t opaqueCount = 0; ///< Its first quads, which stop every ray.
    bool needsRefit = false;

    explicit operator bool() const { return quads.range.count != 0; }
    bool isResident() const { return nodes.isResident() && quads.isResident(); }

    /// What tracing it begins with: its first node, or with ray queries its first quad.
    uint32_t root() const {
        const Range first = nodes.range.count != 0 ? nodes.range : quads.range;
        return first.count != 0 ? first.first : bvh::NO_CHILD;
    }
};

/// The nodes and quads of every BLAS, on the GPU.
class BlasStore {
public:
    explicit BlasStore(gpu::Device& owner);

    /// What to pass to `buildBlas` on this device.
    std::optional<bvh::BvhPreference> orNone(bvh::BvhPreference preference) const {
        return device.vk.rayQuery ? std::nullopt : std::optional(preference);
    }

    /// Makes room for it, and sends nothing yet. `owner` keeps `built` alive.
    Blas add(const std::shared_ptr<const void>& owner, const BuiltBlas& built, uint32_t firstIndexRow);
    Blas add(BuiltBlas built, uint32_t firstIndexRow);
    void release(Blas& blas) noexcept;

    /// Queues as much of it as `budget` has bytes for. Returns whether that was all.
    bool send(Blas& blas, uint64_t& budget);
    void sendAll(Blas& blas);

    gpu::Device& device;
    gpu::PoolBuffer nodes; ///< It holds the TLAS too.
    gpu::PoolBuffer quads;
};

} // namespace aglow::scene
