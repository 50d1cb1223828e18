#version 460
// Makes each tile's list of lamps, from the list and the reports of the tile that showed its surfaces in the last
// frame.
//
// Texels pick lamps in proportion to what they give. So the lamps that were picked most are the ones that matter, and
// the list keeps those. Half of the group's threads recount the old list, and half each try a lamp from a report.
#include "gpu/pass.glsl"

#include "shadows/lamps/tiles.glsl"
#include "view/reprojection.glsl"

const uint CANDIDATES = 2 * TILE_LAMPS;
const uint REPORTS = TILE_SIDE * TILE_SIDE;

THREADS(CANDIDATES, 1);
READS(2, LampConstants lamps);
READS_IMAGE(3, motions);
READS(4, LampTile lastTiles[]);
READS(5, uint lastReports[]);
WRITES(6, LampTile tiles[]);

shared uint reports[REPORTS];
shared TileLamp candidates[CANDIDATES];
shared vec2 scores[CANDIDATES]; // For the list, and for being a key lamp.
shared uint keyCount, label;

// The index of the last frame's tile that showed this one's centre, or the nearest to that.
uint lastTileIndex() {
    ivec2 centre = min((TILE_SIDE * ivec2(gl_WorkGroupID.xy) + TILE_SIDE / 2) * screen.step, screen.size - 1);
    Pixel pixel = pixelAt(centre);
    vec2 motion =
        isSky(pixel) ? vec2(0.0) : motionOf(pixel, texelFetch(motions, centre, 0).xy, lamps.reprojection).toLast;
    int lastSide = TILE_SIDE * max(lamps.lastStep, 1);
    ivec2 lastCount = (lamps.reprojection.lastSize + lastSide - 1) / lastSide;
    ivec2 lastPixel = ivec2((vec2(centre) + motion) * lamps.reprojection.lastScale);
    return gridIndex(clamp(lastPixel / lastSide, ivec2(0), lastCount - 1), lastCount);
}

TileLamp aged(TileLamp lamp) {
    return TileLamp(lamp.light, PICKS_KEPT * lamp.picks, PICKS_KEPT * lamp.visiblePicks, PICKS_KEPT * lamp.hardPicks);
}

// The picks, the visible ones and the hard ones that a report adds.
vec3 countsOf(uint report) {
    return vec3(1.0, (report & REPORT_VISIBLE) != 0u, (report & REPORT_HARD) != 0u);
}

TileLamp withCounts(TileLamp lamp, vec3 counts) {
    return TileLamp(lamp.light, lamp.picks + counts.x, lamp.visiblePicks + counts.y, lamp.hardPicks + counts.z);
}

void main() {
    const TileLamp NO_LAMP = TileLamp(NO_LIGHT_INDEX, 0.0, 0.0, 0.0);
    uint thread = gl_LocalInvocationIndex;
    bool hasLast = lamps.lastStep != 0;
    uint last = hasLast ? lastTileIndex() : 0u;
    for (uint i = thread; i < REPORTS; i += CANDIDATES) {
        reports[i] = hasLast ? lastReports[last * REPORTS + i] : NO_REPORT;
    }
    keyCount = label = 0u;
    barrier();

    TileLamp own = NO_LAMP;
    if (thread >= TILE_LAMPS) {
        uint report = reports[(thread * (REPORTS / TILE_LAMPS + 1u) + screen.frame) % REPORTS];
        own.light = report != NO_REPORT ? report & REPORT_LIGHT : NO_LIGHT_INDEX;
    } else if (hasLast) {
        own = aged(lastTiles[last].lamps[thread]);
    }
    vec3 ownCounts = vec3(0.0);
    vec3 allCounts = vec3(0.0);
    for (uint i = 0u; i < REPORTS; ++i) {
        vec3 counts = reports[i] != NO_REPORT ? countsOf(reports[i]) : vec3(0.0);
        ownCounts += (reports[i] & REPORT_LIGHT) == own.light ? counts : vec3(0.0);
        allCounts += counts;
    }
    candidates[thread] = TileLamp(own.light, ownCounts.x, ownCounts.y, ownCounts.z);
    barrier();

    // The lamps that were not listed share one record.
    bool isRepeat = false;
    vec3 listedCounts = vec3(0.0);
    for (uint i = 0u; i < CANDIDATES; ++i) {
        isRepeat = isRepeat || (i < thread && candidates[i].light == own.light);
        listedCounts += i < TILE_LAMPS ? vec3(candidates[i].picks, candidates[i].visiblePicks, 0.0) : vec3(0.0);
    }
    own = isRepeat ? NO_LAMP : withCounts(own, ownCounts);
    float totalPicks = (hasLast ? PICKS_KEPT * lastTiles[last].totalPicks : 0.0) + allCounts.x;
    bool wasKey = hasLast && thread < lastTiles[last].keyCount;
    float keyScore = own.hardPicks * (wasKey ? KEY_HYSTERESIS : 1.0) / max(totalPicks, MIN_KEY_PICKS);
    scores[thread] = vec2(own.light != NO_LIGHT_INDEX ? own.picks : -1.0, keyScore);
    barrier();

    uint keyRank = 0u;
    for (uint i = 0u; i < CANDIDATES; ++i) {
        keyRank += uint(scores[i].y > keyScore || (scores[i].y == keyScore && i < thread));
    }
    barrier();
    if (keyRank < MAX_KEY_LAMPS && keyScore >= MIN_KEY_FRACTION) {
        // Key lamps come first, in the order of their indices. So tiles with the same keys list them alike.
        scores[thread].x = 2.0 * float(REPORT_LIGHT >> 7) - float(own.light);
        atomicAdd(keyCount, 1u);
        atomicAdd(label, hash(own.light + 1u));
    }
    barrier();

    uint rank = 0u;
    for (uint i = 0u; i < CANDIDATES; ++i) {
        rank += uint(scores[i].x > scores[thread].x || (scores[i].x == scores[thread].x && i < thread));
    }
    uint tile = gridIndex(ivec2(gl_WorkGroupID.xy), squareCount(TILE_SIDE));
    if (rank < TILE_LAMPS) {
        tiles[tile].lamps[rank] = own;
    }
    if (thread == 0u) {
        tiles[tile].lamps[OTHER_LAMPS] =
            withCounts(hasLast ? aged(lastTiles[last].lamps[OTHER_LAMPS]) : NO_LAMP, allCounts - listedCounts);
        tiles[tile].totalPicks = totalPicks;
        tiles[tile].keyCount = keyCount;
        tiles[tile].label = label;
    }
}
