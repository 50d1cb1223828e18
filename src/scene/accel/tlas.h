#pragma once

#include "bvh/dynamic_bvh.h"
#include "gpu/pool_buffer.h"

namespace aglow::scene {

/// The TLAS of the software tracer. Its nodes lie in pages of the node buffer, and only those that change are uploaded.
class Tlas {
public:
    explicit Tlas(gpu::PoolBuffer& nodes) : nodes_(nodes) {}

    void update(const Workers& workers);  ///< After the edits of `tree`, and before the node buffer is uploaded.
    void upload(gpu::Recorder& recorder); ///< After that.
    uint32_t root() const { return tree.itemCount() != 0 ? pages_.front() : bvh::NO_CHILD; }

    bvh::DynamicBvh tree; ///< Its items are the indices of InstanceRecords.

private:
    uint32_t inBuffer(uint32_t node) const;

    gpu::PoolBuffer& nodes_;
    std::vector<uint32_t> pages_;
};

} // namespace aglow::scene
