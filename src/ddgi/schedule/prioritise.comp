#version 460
// Applies this frame's changes to each probe's history. The probe then requests the jobs that it needs, each with a
// priority, and select.comp chooses among the requests.
#include "gpu/pass.glsl"

#include "ddgi/schedule/history.glsl"
#include "ddgi/schedule/impact.glsl"

THREADS(SCHEDULE_GROUP_SIZE, 1);
WRITES(1, ProbeState states[]);
WRITES(2, uint records[]);
WRITES(3, uint requests[]);   // For each probe, a byte for each list: the request's bin in the histogram.
WRITES(4, uint histograms[]); // One for each group.

shared uint histogram[HISTOGRAM_BINS];

// The neighbours of a pocket's probe are the corners of its cell.
bool neighbourDetectedChange(ProbeCoords probe) {
    bool detected = false;
    if (probe.index >= aglowGrid.firstPocket) {
        ProbeCoords lowest = gridProbeCoords(aglowCells[probe.index].regions[AGLOW_POCKET_KEY_WORD] - 1u);
        for (uint i = 0u; i < 8u; ++i) {
            detected =
                detected || states[neighbourIndex(lowest, aglowCorner(i))].detector.detectedFrame == frame.number - 1u;
        }
        return detected;
    }
    for (uint i = 0u; i < 12u; ++i) {
        ivec3 step = faceStep(i % 6u) * (i < 6u ? 1 : LONG_WAKE_STEP);
        detected = detected || (hasNeighbour(probe, step) &&
                                states[neighbourIndex(probe, step)].detector.detectedFrame == frame.number - 1u);
    }
    return detected;
}

void applyChanges(ProbeCoords probe, uint record) {
    History history = states[probe.index].history;
    float changedFraction = frame.globalChange;
    if ((states[probe.index].flags & INVALIDATED) != 0u) {
        states[probe.index].flags &= ~INVALIDATED;
        changedFraction = 1.0;
    }
    for (uint i = 0u; i < frame.dirtyRegionCount; ++i) {
        float impact = impactOn(probe, states[probe.index].detector.mean, frame.dirtyRegions[i]);
        changedFraction += impact;
        // A small object, such as a shutter, can change much of the light. Only new rays can tell.
        if (frame.dirtyRegions[i].changesGeometry != 0u && impact > MIN_RECHECKED_IMPACT) {
            raiseBlendWeight(history, RECHECK_BLEND_WEIGHT);
        }
    }
    // This is how a detected change spreads, from probe to probe, as far as it matters.
    if (frame.detectsChanges != 0u && !isReset(history) && neighbourDetectedChange(probe)) {
        if ((record & AGLOW_INACTIVE) != 0u) {
            restart(history, MAX_PENDING_BOUNCES);
        }
        raiseBlendWeight(history, RECHECK_BLEND_WEIGHT);
    }
    if (changedFraction > MIN_IMPACT) {
        states[probe.index].dirtyFrame = frame.number;
    }
    if (changedFraction > MIN_IMPACT || frame.detectsChanges != 0u) {
        states[probe.index].flags &= ~REACTIVATED;
    }
    applyChange(history, min(changedFraction, 1.0));
    states[probe.index].history = history;
}

vec3 nearestFocus(ProbeCoords probe) {
    vec3 nearest = frame.foci[0].xyz;
    for (uint i = 1u; i < frame.focusCount; ++i) {
        bool isNearer = distance(frame.foci[i].xyz, probe.gridPosition) < distance(nearest, probe.gridPosition);
        nearest = isNearer ? frame.foci[i].xyz : nearest;
    }
    return nearest;
}

// 0, 1 or 2, by the distance from the focus. A probe that serves no surface is in the slowest tier.
uint tierOf(ProbeCoords probe, uint record) {
    uint lastTier = (record & PROBE_TIER_BITS) >> PROBE_TIER_SHIFT;
    vec2 wasBeyond = vec2(greaterThan(uvec2(lastTier), uvec2(0u, 1u)));
    vec2 borders = frame.tierDistances * (1.0 + TIER_DEAD_BAND * (0.5 - wasBeyond));
    uvec2 beyond = uvec2(greaterThan(vec2(distance(probe.gridPosition, nearestFocus(probe))), borders));
    return (record & (AGLOW_NO_NEARBY_GEOMETRY | AGLOW_INACTIVE)) != 0u ? 2u : beyond.x + beyond.y;
}

// How far a probe is from the focus, or from the nearest point of its cascade, in units of NEAR_FOCUS_RADIUS. That
// is measured in its own spacings, so this ranks probes by how large their cells look, and coarse cascades reach
// further.
float distanceFromFocus(ProbeCoords probe) {
    vec3 focus = (nearestFocus(probe) - probe.cascade.firstPosition) / probe.cascade.spacing;
    return distance(vec3(probe.localCoord), clamp(focus, vec3(0.0), vec3(probe.cascade.size - 1))) / NEAR_FOCUS_RADIUS;
}

// New probes and cells come first, in shells around the focus that each double the volume. The others follow by the
// logarithm of the time that they have waited.
uint placementPriority(ProbeCoords probe, bool isNew) {
    uint waited = frame.number - states[probe.index].waitingSince;
    const uint last = PLACEMENT_PRIORITIES - 1u;
    return isNew ? min(uint(3.0 * log2(max(distanceFromFocus(probe), 1.0))), PLACEMENT_SHELLS - 1u)
                 : last - min(uint(findMSB(waited + 1u)) / 2u, last - PLACEMENT_SHELLS);
}

uint requestCellJob(ProbeCoords probe, inout uint record) {
    if (!hasNeighbour(probe, ivec3(1))) {
        return NO_REQUEST; // A probe on the cascade's upper side has no cell.
    }
    // A cell is ready without any rays if none of its corners has geometry nearby.
    uint ofAllCorners = AGLOW_NO_NEARBY_GEOMETRY;
    for (uint corner = 0u; corner < 8u; ++corner) {
        ofAllCorners &= records[neighbourIndex(probe, aglowCorner(corner))];
    }
    if (ofAllCorners != 0u && (states[probe.index].flags & CELL_PROBE_MOVED) == 0u) {
        record = (record & ~AGLOW_CELL_CUT) | AGLOW_CELL_READY;
        states[probe.index].flags &= ~NEEDS_CELL;
        return NO_REQUEST;
    }
    // Classification traces rays to the probes around the cell, so it waits until they have been relocated.
    for (uint i = 0u; i < 64u; ++i) {
        ivec3 step = aglowAroundCell(i);
        if (hasNeighbour(probe, step) && (records[neighbourIndex(probe, step)] & PROBE_RELOCATED) == 0u) {
            return NO_REQUEST;
        }
    }
    return FIRST_CELL_BIN + placementPriority(probe, (record & AGLOW_CELL_READY) == 0u);
}

// A probe that has moved may now be behind a wall. It must get no light until the cells that read it know of that.
bool isWaitingForCells(ProbeCoords probe) {
    bool waits = false;
    for (uint i = 0u; i < 64u; ++i) {
        ivec3 toCell = -aglowAroundCell(i);
        waits = waits || (hasNeighbour(probe, toCell) && hasNeighbour(probe, toCell + 1) &&
                          (states[neighbourIndex(probe, toCell)].flags & CELL_PROBE_MOVED) != 0u);
    }
    return waits;
}

uint requestUpdate(ProbeCoords probe, uint record, uint tier) {
    ProbeState state = states[probe.index];
    if (state.updateCount == 0u && isWaitingForCells(probe)) {
        return NO_REQUEST;
    }
    bool isInactive = (record & AGLOW_INACTIVE) != 0u;
    bool changesEnded = frame.number - state.dirtyFrame > FRAMES_UNTIL_CHANGE_ENDS;

    // While changes go on, a probe is due once in each period. A random phase spreads a tier over the frames.
    // Once they have ended, an inactive probe takes the middle tier's period.
    uint random = hash(probe.index);
    uint phase = random >> 16;
    uint period = frame.tierPeriods[isInactive && changesEnded ? 1u : tier];
    bool isDue = (frame.number + phase) / period != (state.updatedFrame + phase) / period;

    // It ignores the period while it restarts, and once the changes have ended, in order to get back to sleep. An
    // inactive probe keeps to a period, so that it is still awake if later bounces bring it light.
    bool ignoresPeriod = isInactive ? isReset(state.history) : isRestarting(state.history) || changesEnded;
    if (!isDue && !ignoresPeriod) {
        return NO_REQUEST;
    }

    // urgency = (frames waited / expected wait) sqrt(blend weight) (relative noise). Its logarithm is dithered into a
    // bin. The expected wait is the period. For a probe that ignores that, it is the fastest period, doubled for each
    // tier.
    float expectedWait = ignoresPeriod ? float(frame.tierPeriods[0] << tier) : float(period);
    // After a start or a cut, the probes around the focus get their bounces before those far away get theirs.
    bool isStarting = (state.flags & STARTING) != 0u && !isInactive;
    if (isStarting) {
        float distance = max(distanceFromFocus(probe), 1.0);
        expectedWait *= min(distance * distance / NEAR_FOCUS_URGENCY, MAX_STARTING_DELAY) /
                        (state.updateCount == 0u ? FIRST_LIGHT_URGENCY : 1.0);
    }
    float urgency = float(frame.number - state.updatedFrame) * sqrt(state.history.blendWeight) / expectedWait;
    urgency *= isRestarting(state.history)
                   ? 1.0
                   : clamp(NOISE_URGENCY * sqrt(state.detector.variance), MIN_NOISE_URGENCY, MAX_NOISE_URGENCY);
    float priority = 0.5 * float(UPDATE_PRIORITIES) - PRIORITIES_PER_OCTAVE * log2(urgency) +
                     unitFloat(hash(random, state.updateCount));
    return FIRST_UPDATE_BIN +
           (state.updateCount == 0u && !isStarting ? 0u : uint(clamp(priority, 1.0, float(UPDATE_PRIORITIES - 1u))));
}

// Returns the probe's bin for each list of jobs.
uvec3 requestJobs(uint index) {
    ProbeCoords probe = probeCoords(index);
    uint record = records[index];
    uint flags = states[index].flags;
    bool isRelocated = (record & PROBE_RELOCATED) != 0u;
    applyChanges(probe, record);

    uvec3 bins = uvec3(NO_REQUEST);
    bins[RELOCATION_JOBS] = (flags & NEEDS_RELOCATION) != 0u ? placementPriority(probe, !isRelocated) : NO_REQUEST;
    uint tier = tierOf(probe, record);
    bool awake = frame.isClassic != 0u || isAwake(states[index].history);
    if (frame.isClassic != 0u) {
        bins[UPDATE_JOBS] = FIRST_UPDATE_BIN;
    } else if (isRelocated) {
        bins[CELL_JOBS] = (flags & NEEDS_CELL) != 0u ? requestCellJob(probe, record) : NO_REQUEST;
        bins[UPDATE_JOBS] = awake ? requestUpdate(probe, record, tier) : NO_REQUEST;
    }
    records[index] =
        (record & ~(PROBE_TIER_BITS | PROBE_AWAKE)) | tier << PROBE_TIER_SHIFT | (awake ? PROBE_AWAKE : 0u);
    return bins;
}

void addToCensus(uint index, uvec3 bins) {
    History history = states[index].history;
    bool hasLight = states[index].updateCount != 0u;
    atomicAdd(histogram[AWAKE_BIN], uint((records[index] & PROBE_AWAKE) != 0u));
    atomicAdd(histogram[UNFINISHED_BIN],
              uint(!hasLight || bins[RELOCATION_JOBS] != NO_REQUEST || bins[CELL_JOBS] != NO_REQUEST));
    atomicAdd(histogram[RESTARTING_BIN], uint(isRestarting(history) && (records[index] & AGLOW_INACTIVE) == 0u));
    // Only the cascades' probes count toward `settled`, since the CPU knows how many those are.
    atomicAdd(histogram[SETTLED_BIN],
              hasLight && index < aglowGrid.skyProbe ? uint(progressOf(history) * float(FULLY_SETTLED)) : 0u);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    if (thread < HISTOGRAM_BINS) {
        histogram[thread] = 0u;
    }
    barrier();

    uint index = gl_GlobalInvocationID.x;
    if (index < aglowGrid.probeCount) {
        uvec3 bins = uvec3(NO_REQUEST);
        if (!isFreeSlot(index)) {
            bins = requestJobs(index);
            addToCensus(index, bins);
        }
        requests[index] = bins.x | bins.y << 8 | bins.z << 16;
        for (uint i = 0u; i < 3u; ++i) {
            if (bins[i] != NO_REQUEST) {
                atomicAdd(histogram[bins[i]], 1u);
            }
        }
    }
    barrier();

    if (thread < HISTOGRAM_BINS) {
        histograms[gl_WorkGroupID.x * HISTOGRAM_BINS + thread] = histogram[thread];
    }
}
