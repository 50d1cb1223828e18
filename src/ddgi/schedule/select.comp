#version 460
// Fills the lists of jobs with the most urgent requests that fit the ray budget.
//
// It is a stable counting sort. A request's position in its list is the number of requests that are more urgent, plus
// those of the same priority from probes with a lower index. The order in which threads run has no effect on that, so
// a frame can be repeated exactly.
#include "gpu/pass.glsl"

#include "ddgi/probe_grid.glsl"

THREADS(SCHEDULE_GROUP_SIZE, 1);
READS(1, uint requests[]);
READS(2, uint histograms[]);
WRITES(3, uint jobs[]);
WRITES(4, Schedule schedule);
WRITES(5, Packing packing);

const uint MASK_WORDS = SCHEDULE_GROUP_SIZE / 32u;

shared uint totals[HISTOGRAM_BINS];                 // The sum of all groups' histograms.
shared uint binStarts[REQUEST_BINS];                // Where this group's requests of each bin start in their list.
shared uint threadMasks[REQUEST_BINS * MASK_WORDS]; // For each bin, a bit for each thread whose request is in it.
shared uvec3 requestCounts;                         // For each list.

// How many jobs of each list are done. Placement goes first, but leaves updates their part of the budget. Within
// placement, cells go before relocation. Updates get all that is left.
uvec3 allocateBudget(uvec3 requested) {
    if (frame.isClassic != 0u) {
        return requested;
    }
    uvec3 fitting = min(requested, frame.listSizes);
    uint forPlacement =
        frame.rayBudget - min(requested[UPDATE_JOBS] * raysPerProbe, frame.rayBudget / UPDATE_BUDGET_DIVISOR);
    uint forCells = min(requested[CELL_JOBS] * CELL_COST, forPlacement * CELL_BUDGET_THIRDS / 3u);
    uint relocations = min(fitting[RELOCATION_JOBS], (forPlacement - forCells) / RELOCATION_COST);
    uint cells = min(fitting[CELL_JOBS], (forPlacement - relocations * RELOCATION_COST) / CELL_COST);
    uint forUpdates = frame.rayBudget - relocations * RELOCATION_COST - cells * CELL_COST;
    return uvec3(relocations, cells, min(fitting[UPDATE_JOBS], forUpdates / raysPerProbe));
}

// Sums each bin over all groups into `totals`, and over the groups before this one into `binStarts`.
void sumHistograms(uint thread) {
    uint bin = thread % REQUEST_BINS;
    uvec2 sums = uvec2(0u);
    for (uint group = thread / REQUEST_BINS; group < gl_NumWorkGroups.x; group += SCHEDULE_GROUP_SIZE / REQUEST_BINS) {
        sums += histograms[group * HISTOGRAM_BINS + bin] * uvec2(1u, group < gl_WorkGroupID.x);
    }
    atomicAdd(totals[bin], sums.x);
    atomicAdd(binStarts[bin], sums.y);
    for (uint i = thread; gl_WorkGroupID.x == 0u && i < gl_NumWorkGroups.x * CENSUS_BINS; i += SCHEDULE_GROUP_SIZE) {
        uint censusBin = REQUEST_BINS + i % CENSUS_BINS;
        atomicAdd(totals[censusBin], histograms[i / CENSUS_BINS * HISTOGRAM_BINS + censusBin]);
    }
}

// The prefix sum within a list. The list's last bin also learns the list's length.
void addMoreUrgentBins(uint bin) {
    uint list = min(bin / PLACEMENT_PRIORITIES, UPDATE_JOBS);
    uint moreUrgent = 0u;
    for (uint other = list * PLACEMENT_PRIORITIES; other < bin; ++other) {
        moreUrgent += totals[other];
    }
    binStarts[bin] += moreUrgent;
    if (bin + 1u == (list == UPDATE_JOBS ? REQUEST_BINS : (list + 1u) * PLACEMENT_PRIORITIES)) {
        atomicAdd(requestCounts[list], moreUrgent + totals[bin]);
    }
}

uint positionInList(uint bin, uint thread) {
    uint lowerThreads = (1u << thread % 32u) - 1u;
    uint position = binStarts[bin] + bitCount(threadMasks[bin * MASK_WORDS + thread / 32u] & lowerThreads);
    for (uint word = 0u; word < thread / 32u; ++word) {
        position += bitCount(threadMasks[bin * MASK_WORDS + word]);
    }
    return position;
}

void writeSchedule(uvec3 jobCounts) {
    for (uint list = 0u; list < 3u; ++list) {
        schedule.lists[list] = Launch(uvec3(jobCounts[list], 1u, 1u), jobCounts[list]);
    }
    uint rayCount = jobCounts[UPDATE_JOBS] * raysPerProbe;
    schedule.rays = Launch(uvec3(rayCount / GROUP_SIZE, 1u, 1u), rayCount);
    packing = Packing(Launch(uvec3(0u, 2u, 1u), rayCount), uint[](0u, 0u));

    schedule.census = Census(totals[AWAKE_BIN], totals[UNFINISHED_BIN], totals[RESTARTING_BIN], totals[SETTLED_BIN]);
    if (frame.round == 0u) {
        schedule.updatesInFrame = schedule.budgetedRaysInFrame = 0u;
    }
    schedule.updatesInFrame += jobCounts[UPDATE_JOBS];
    schedule.budgetedRaysInFrame +=
        rayCount + jobCounts[RELOCATION_JOBS] * RELOCATION_COST + jobCounts[CELL_JOBS] * CELL_COST;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint probe = gl_GlobalInvocationID.x;
    uvec3 bins =
        probe < aglowGrid.probeCount ? uvec3(requests[probe]) >> uvec3(0u, 8u, 16u) & 0xFFu : uvec3(NO_REQUEST);
    threadMasks[thread] = threadMasks[thread + SCHEDULE_GROUP_SIZE] = 0u;
    totals[min(thread, HISTOGRAM_BINS - 1u)] = binStarts[thread % REQUEST_BINS] = 0u;
    requestCounts = uvec3(0u);
    barrier();

    sumHistograms(thread);
    for (uint list = 0u; list < 3u; ++list) {
        if (bins[list] != NO_REQUEST) {
            atomicOr(threadMasks[bins[list] * MASK_WORDS + thread / 32u], 1u << thread % 32u);
        }
    }
    barrier();

    if (thread < REQUEST_BINS) {
        addMoreUrgentBins(thread);
    }
    barrier();

    uvec3 jobCounts = allocateBudget(requestCounts);
    for (uint list = 0u; list < 3u; ++list) {
        uint position = bins[list] != NO_REQUEST ? positionInList(bins[list], thread) : jobCounts[list];
        if (position < jobCounts[list]) {
            jobs[frame.listStarts[list] + position] = probe;
        }
    }
    if (probe == 0u) {
        writeSchedule(jobCounts);
    }
}
