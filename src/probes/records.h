// What the library's own passes know of probes, beyond what applications get in
// <aglow/shaders/detail/probe_layout.glsl>.
#ifndef AGLOW_PROBES_RECORDS_H
#define AGLOW_PROBES_RECORDS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(probes)

// A specialisation constant, so that a pass holds the code for one kind of probe.
const uint SPEC_BAKED = 3;

const uint MAX_FOCI = 4;

// The bits of a DDGI probe's record that the lookup does not read. DDGI's scheduler and the debug views do.
const uint PROBE_RELOCATED = 1U << 23U;
const uint PROBE_SEES_BACK_FACES = 1U << 24U;
const uint CELL_HAS_FALLBACK = 1U << 25U; // A region of the probe's cell has looked beyond the corners for a probe.
const uint PROBE_AWAKE = 1U << 26U;
const uint PROBE_TIER_SHIFT = 27;
const uint PROBE_TIER_BITS = 3U << PROBE_TIER_SHIFT;

AGLOW_SHARED_END

#endif
