#version 460
// Gives a probe from the pool to each pocket that cells.comp has just found, and takes back those whose pockets are
// gone. From then on such a probe is scheduled and updated like any other.
//
// Pockets are rare, so one thread stores them, in the order of the jobs. That makes the table the same in every run.
#include "gpu/pass.glsl"

#include "ddgi/probe_grid.glsl"
#include "ddgi/schedule/history.glsl"

THREADS(SCHEDULE_GROUP_SIZE, 1);
READS(1, Schedule schedule);
READS(2, AglowCell foundPockets[]);
WRITES(3, ProbeState states[]);
WRITES(4, uint records[]);
WRITES(5, AglowCell cells[]);

const uint MASK_WORDS = SCHEDULE_GROUP_SIZE / 32u;

shared uint jobMask[MASK_WORDS]; // A bit for each job of a batch that has found a pocket.

// A cell takes its own slot again, or else a free one. Failing that it evicts the cell with the highest index above its
// own, so the finer cascades win when the pool is full. Returns AGLOW_NO_POCKET if there is none.
uint chooseSlot(uint key) {
    uint chosen = AGLOW_NO_POCKET;
    uint highestRank = key;
    [[dont_unroll]] for (uint attempt = 0u; attempt < AGLOW_POCKET_ATTEMPTS; ++attempt) {
        uint slot = aglowPocketSlot(key - 1u, attempt);
        uint other = cells[slot].regions[AGLOW_POCKET_KEY_WORD];
        uint rank = other == key ? ~0u : other == 0u ? ~0u - 1u : other;
        chosen = rank > highestRank ? slot : chosen;
        highestRank = max(highestRank, rank);
    }
    return chosen;
}

void storePocket(AglowCell pocket) {
    uint key = pocket.regions[AGLOW_POCKET_KEY_WORD];
    uint slot = chooseSlot(key);
    if (slot == AGLOW_NO_POCKET) {
        return;
    }
    // A pocket that is found again shows its old light until its next update. A new one is black: its exponent is 0.
    uint oldKey = cells[slot].regions[AGLOW_POCKET_KEY_WORD];
    if (oldKey != key) {
        if (oldKey != 0u) {
            records[oldKey - 1u] &= ~AGLOW_CELL_HAS_POCKET;
        }
        records[slot] = PROBE_RELOCATED;
        states[slot].flags = IN_USE;
        states[slot].detector.peak = 0.0;
    }
    cells[slot] = pocket;
    records[key - 1u] |= AGLOW_CELL_HAS_POCKET;
    restart(states[slot].history, MAX_PENDING_BOUNCES);
    states[slot].updateCount = 0u;
}

// A cell loses its flag when it scrolls away or is classified again, and is no longer cut once its geometry is gone.
void releaseIfGone(uint slot) {
    const uint flags = AGLOW_CELL_CUT | AGLOW_CELL_HAS_POCKET;
    uint key = cells[slot].regions[AGLOW_POCKET_KEY_WORD];
    if (key != 0u && (records[key - 1u] & flags) != flags) {
        records[key - 1u] &= ~AGLOW_CELL_HAS_POCKET;
        cells[slot].regions[AGLOW_POCKET_KEY_WORD] = 0u;
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint jobCount = schedule.lists[CELL_JOBS].count;
    for (uint first = 0u; first < jobCount; first += SCHEDULE_GROUP_SIZE) {
        jobMask[thread % MASK_WORDS] = 0u;
        barrier();

        if (first + thread < jobCount && foundPockets[first + thread].regions[AGLOW_POCKET_KEY_WORD] != 0u) {
            atomicOr(jobMask[thread / 32u], 1u << thread % 32u);
        }
        barrier();

        [[dont_unroll]] for (uint word = 0u; thread == 0u && word < MASK_WORDS; ++word) {
            for (uint bits = jobMask[word]; bits != 0u; bits &= bits - 1u) {
                storePocket(foundPockets[first + 32u * word + uint(findLSB(bits))]);
            }
        }
        memoryBarrierBuffer();
        barrier();
    }
    for (uint slot = aglowGrid.firstPocket + thread; slot < aglowGrid.probeCount; slot += SCHEDULE_GROUP_SIZE) {
        releaseIfGone(slot);
    }
}
