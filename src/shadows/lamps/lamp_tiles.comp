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

shared uvec2 reports[REPORTS]; // The light, and the counts that it adds.
shared uvec2 candidates[CANDIDATES];
shared vec2 scores[CANDIDATES]; // For the list, and for being a key lamp.
shared uint keyCount, label;

// The index of the last frame's tile that showed this one's centre, or the nearest to that.
uint lastTileIndex() {
    ivec2 centre = min((TILE_SIDE * ivec2(gl_WorkGroupID.xy) + TILE_SIDE / 2) * screen.step, screen.size - 1);
    Pixel pixel = pixelAt(centre);
    vec2 motion = isSky(pixel) ? vec2(0.0)
                               : motionOf(pixel, texelFetch(motions, inImage(centre), 0).xy, lamps.reprojection).toLast;
    int lastSide = TILE_SIDE * max(lamps.lastStep, 1);
    ivec2 lastCount = (lamps.reprojection.lastSize + lastSide - 1) / lastSide;
    ivec2 lastPixel = ivec2((vec2(centre) + motion) * lamps.reprojection.lastScale);
    return gridIndex(clamp(lastPixel / lastSide, ivec2(0), lastCount - 1), lastCount);
}

TileLamp aged(TileLamp lamp) {
    return TileLamp(lamp.light, PICKS_KEPT * lamp.picks, PICKS_KEPT * lamp.visiblePicks, PICKS_KEPT * lamp.hardPicks);
}

// Counts of picks, of visible ones and of hard ones, in ten bits each, so that one addition serves all three.
uint countsOf(uint report) {
    return 1u | uint((report & REPORT_VISIBLE) != 0u) << 10 | uint((report & REPORT_HARD) != 0u) << 20;
}

TileLamp withCounts(TileLamp lamp, uint counts) {
    return TileLamp(lamp.light, lamp.picks + float(counts & 1023u), lamp.visiblePicks + float(counts >> 10 & 1023u),
                    lamp.hardPicks + float(counts >> 20));
}

void main() {
    const TileLamp NO_LAMP = TileLamp(NO_LIGHT_INDEX, 0.0, 0.0, 0.0);
    uint thread = gl_LocalInvocationIndex;
    bool hasLast = lamps.lastStep != 0;
    uint last = hasLast ? lastTileIndex() : 0u;
    for (uint i = thread; i < REPORTS; i += CANDIDATES) {
        uint report = hasLast ? lastReports[last * REPORTS + i] : NO_REPORT;
        reports[i] = report != NO_REPORT ? uvec2(report & REPORT_LIGHT, countsOf(report)) : uvec2(NO_LIGHT_INDEX, 0u);
    }
    keyCount = label = 0u;
    barrier();

    TileLamp own = NO_LAMP;
    if (thread >= TILE_LAMPS) {
        own.light = reports[(thread * (REPORTS / TILE_LAMPS + 1u) + screen.frame) % REPORTS].x;
    } else if (hasLast) {
        own = aged(lastTiles[last].lamps[thread]);
    }
    uint ownCounts = 0u;
    uint allCounts = 0u;
    for (uint i = 0u; i < REPORTS; ++i) {
        ownCounts += reports[i].x == own.light ? reports[i].y : 0u;
        allCounts += reports[i].y;
    }
    candidates[thread] = uvec2(own.light, ownCounts);
    barrier();

    bool isRepeat = false;
    uint listedCounts = 0u;
    for (uint i = 0u; i < CANDIDATES; ++i) {
        isRepeat = isRepeat || (i < thread && candidates[i].x == own.light);
        listedCounts += i < TILE_LAMPS ? candidates[i].y : 0u;
    }
    own = isRepeat ? NO_LAMP : withCounts(own, ownCounts);
    float totalPicks = (hasLast ? PICKS_KEPT * lastTiles[last].totalPicks : 0.0) + float(allCounts & 1023u);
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
        tiles[tile].isRelabelled = uint(hasLast && label != lastTiles[last].label);
    }
}
