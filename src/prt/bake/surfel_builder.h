#pragma once

#include "base/workers.h"
#include "prt/bake/key_table.h"
#include "prt/bake/records.h"
#include "prt/data/baked.h"

#include <random>

namespace aglow::prt {

/// Merges the hits of the probes' rays into surfels, which all probes share. A surfel lies within one region of one
/// leaf, so no wall crosses it.
class SurfelBuilder {
public:
    /// Takes the hits of some probes, equally many for each of `probeNumbers`. Returns each hit's patch, where surfel
    /// `i` is patch `SKY_PATCHES + i`.
    std::vector<uint32_t> add(std::span<const CaptureHit> captureHits, std::span<const uint32_t> probeNumbers,
                              const Workers& workers);

    /// The surfels so far take no more hits.
    void freeze() { frozen_ = count(); }

    uint32_t count() const { return countOf(accumulators_); }

    /// The surfel is not complete: its only probe is one whose ray hit it, and its `material` is an instance's index.
    Surfel surfel(uint32_t i) const;
    uint32_t facing(uint32_t i) const { return accumulators_[i].key & KEY_FACING_MASK; }

private:
    /// Sums the attributes of a surfel's first hits.
    struct Accumulator {
        /// One of the hits, chosen at random. Mean positions would line up in rows, and a strip of sunlight would then
        /// light either a whole row or none of it.
        vec3 position{};
        uint32_t sourceProbe = 0; ///< Whose ray that was.
        uint32_t key = 0;
        uint32_t hits = 0;
        vec3 normal{}, albedo{}, emission{};
    };

    bool takesHits(uint32_t i) const;
    void accumulate(Accumulator& sum, const CaptureHit& captured, uint32_t probe);

    KeyTable surfelIndices_; ///< By region and key.
    std::vector<Accumulator> accumulators_;
    uint32_t frozen_ = 0;
    std::minstd_rand random_; ///< With its default seed, so that bakes are reproducible.
};

} // namespace aglow::prt
