#version 460
// Estimates each texel's light from all lamps but its tile's key lamps, with a few shadow rays.
//
// The candidates are the tile's listed lamps, and some of the others from the light BVH. Rays go to candidates in
// proportion to w_i = luminance(U_i) n_i sqrt(v_i), where U is the unshadowed light, v the visibility that the tile has
// learnt, and n the number of lamps that a candidate stands for. That is resampled importance sampling:
//
//     E = mean over the rays of (V_i U_i n_i sum(w) / w_i)
//
// It is unbiased whatever the tile has learnt. The candidates also tell how the light has changed since the last frame,
// so that the denoiser's history need not lag behind a lamp that moves, flickers or is switched.
#include "gpu/pass.glsl"

#define DENOISE_BINDING 7

#include "denoise/sampling.glsl"
#include "shadows/lamps/lamp_light.glsl"
#include "shadows/lamps/tiles.glsl"
#include "shadows/surface.glsl"

THREADS(8, 8);
READS(2, LampTile tiles[]);
READS(3, uint keyRecords[]);
READS(4, uvec2 knownVisible[]);
READS(5, LocalLight lastLights[]);
WRITES(6, uint reports[]);
WRITES(9, uvec4 blockedHistories[]); // The second denoiser's, for the ratio.
READS(10, LampConstants lamps);

#include "shadows/lamps/lamp_changes.glsl"

bool hasHardShadow(LocalLight lamp, Surface surface) {
    return !castsSoftShadow(lamp) ||
           max(lamp.radius, lamp.halfLength) < MAX_KEY_ANGLE * distance(lamp.position, surface.position);
}

uint reportOf(uint light, Surface surface, bool isVisible) {
    return light | (isVisible ? REPORT_VISIBLE : 0u) |
           (hasHardShadow(sceneLocalLights[light], surface) ? REPORT_HARD : 0u);
}

void main() {
    SampleRequest request = sampleRequestOf(gl_WorkGroupID.xy, gl_LocalInvocationID.xy);
    uint tile = gridIndex(request.tile, squareCount(TILE_SIDE));
    uint reportIndex = (tile * MAX_RATE + request.turn) * 64u + gl_LocalInvocationIndex;
    Pixel pixel = pixelAt(pixelOfTexel(request.texel));
    if (!isInGrid(request.texel, texelCount()) || isSky(pixel)) {
        reports[reportIndex] = NO_REPORT;
        return;
    }
    Surface surface = surfaceOf(pixel);
    uint texel = gridIndex(request.texel, texelCount());
    uint random = hash(texel, screen.frame);
    vec2 u = samplePoint(request, 0u);
    uint keyCount = tiles[tile].keyCount;

    // Weigh the candidates: first the listed lamps, and then the BVH's. A key lamp gets no ray, but may be reported.
    float weights[TILE_LAMPS + BVH_CANDIDATES];
    PickedLight fromBvh[BVH_CANDIDATES];
    vec2 totals = vec2(0.0);                  // Of the key lamps' weights, and of the rest.
    AvoidedLight strongest = AVOIDS_NO_LIGHT; // Of the listed lamps. It could take nearly all of the BVH's picks.
    float strongestLight = 0.0;
    LampChange change = LampChange(NO_LAMP_LIGHT, 0.0);
    [[dont_unroll]] for (uint i = 0u; i < TILE_LAMPS + BVH_CANDIDATES; ++i) {
        TileLamp lamp = tiles[tile].lamps[min(i, OTHER_LAMPS)];
        float count = 1.0;
        if (i >= TILE_LAMPS) {
            float stratified = min((float(i - TILE_LAMPS) + u.y) / float(BVH_CANDIDATES), 0.9999999);
            PickedLight picked =
                pickLightAvoiding(scene.localLightRoot, strongest, FOR_DIRECT_LIGHT, surface, stratified, random);
            picked.probability *= float(BVH_CANDIDATES);
            fromBvh[i - TILE_LAMPS] = picked;
            lamp.light = picked.probability > 0.0 ? picked.index : NO_LIGHT_INDEX;
            for (uint listed = 0u; listed < TILE_LAMPS; ++listed) {
                lamp.light = tiles[tile].lamps[listed].light == picked.index ? NO_LIGHT_INDEX : lamp.light;
            }
            count = 1.0 / max(picked.probability, 1e-30);
        }
        weights[i] = 0.0;
        if (lamp.light != NO_LIGHT_INDEX) {
            vec3 irradiance = roughIrradiance(sceneLocalLights[lamp.light], surface);
            weights[i] = min(luminance(irradiance) * count * pickFactorOf(lamp), 1e35);
            if (i < TILE_LAMPS && luminance(irradiance) > strongestLight) {
                strongestLight = luminance(irradiance);
                strongest = AvoidedLight(sceneLocalLights[lamp.light].position,
                                         luminance(sceneLocalLights[lamp.light].intensity));
            }
            totals += i < keyCount ? vec2(weights[i], 0.0) : vec2(0.0, weights[i]);
            if (hasChanged(lamp.light) && i < keyCount) {
                addKeyChange(change, lamp, tiles[tile].isRelabelled != 0u, (keyRecords[texel] >> i & 1u) != 0u,
                             irradiance, surface);
            } else if (hasChanged(lamp.light)) {
                addChange(change, lamp, i < TILE_LAMPS, count, irradiance, surface);
            }
        }
    }

    // The rays are stratified over the candidates' cdf, so one walk along it serves them all.
    uint report = NO_REPORT;
    uint reportedRay = uint(nextRandom(random) * float(screen.repeats));
    LampLight sum = NO_LAMP_LIGHT;
    bool sawMover = false;
    uint candidate = keyCount;
    float cdf = weights[candidate];
    [[dont_unroll]] for (uint ray = 0u; ray < screen.repeats && totals.y > 0.0; ++ray) {
        float target = min((float(ray) + u.x) / float(screen.repeats), 0.99999) * totals.y;
        while (cdf <= target && candidate + 1u < TILE_LAMPS + BVH_CANDIDATES) {
            cdf += weights[++candidate];
        }
        PickedLight picked = PickedLight(tiles[tile].lamps[min(candidate, TILE_LAMPS - 1u)].light, 1.0);
        if (candidate >= TILE_LAMPS) {
            picked = fromBvh[candidate - TILE_LAMPS];
        }
        picked.probability *= float(screen.repeats) * weights[candidate] / totals.y;
        picked.index = picked.probability > 0.0 ? picked.index : 0u; // Rounding may have led past the last candidate.
        vec2 onLight = r2Point(screen.frame * screen.repeats + ray, hash(texel));
        LightSample light = samplePickedLight(picked, FOR_DIRECT_LIGHT, surface, onLight);
        Hit blocker = traceShadowRay(light, surface, SHADOW_RAY);
        addLamp(sum, light.irradiance, float(!isHit(blocker)));
        sawMover = sawMover || isMover(blocker);
        report = ray == reportedRay ? reportOf(picked.index, surface, !isHit(blocker)) : report;
    }

    float target = nextRandom(random) * (totals.x + totals.y);
    for (uint key = 0u; key < keyCount && target >= 0.0; ++key) {
        target -= weights[key];
        report = target < 0.0 ? reportOf(tiles[tile].lamps[key].light, surface, (keyRecords[texel] >> key & 1u) != 0u)
                              : report;
    }
    reports[reportIndex] = report;

    // The rays were stratified together, so they count as one sample.
    Samples visible = NO_SAMPLES;
    addSample(visible, finiteOrBlack(sum.visible), 0.0, sawMover);
    vec3 known = unpackKnownLight(knownVisible[texel]).light;
    submitSamples(request, visible, Forecast(change.expected.visible, change.doubt, known));
    if (wantsRatio) {
        Samples blocked = NO_SAMPLES;
        addSample(blocked, finiteOrBlack(sum.blocked), 0.0, sawMover);
        Forecast forecast = Forecast(change.expected.blocked, change.doubt, known + sum.visible);
        blockedHistories[texel] = updatedHistory(blockedHistories[texel], texel, blocked, forecast);
    }
}
