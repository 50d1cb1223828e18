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

// The thread's candidates: first its tile's list, and then the BVH's picks. Key lamps get no rays, but may be reported.
const uint CANDIDATES = TILE_LAMPS + BVH_CANDIDATES;
float weights[CANDIDATES];
PickedLight fromBvh[BVH_CANDIDATES];
float keyWeight = 0.0; // The sums of the weights.
float restWeight = 0.0;

bool isListed(uint tile, uint light) {
    bool found = false;
    for (uint i = 0u; i < TILE_LAMPS; ++i) {
        found = found || tiles[tile].lamps[i].light == light;
    }
    return found;
}

// Fills the above, and returns what the candidates tell of the light's change. `u` stratifies the BVH's picks.
LampChange weighCandidates(uint tile, uint texel, Surface surface, float u, inout uint random) {
    uint keyCount = tiles[tile].keyCount;
    Preference preference = NO_PREFERENCE; // It avoids the strongest listed lamp, which could take nearly all picks.
    float strongestLight = 0.0;
    LampChange change = LampChange(NO_LAMP_LIGHT, 0.0);
    [[dont_unroll]] for (uint i = 0u; i < CANDIDATES; ++i) {
        TileLamp lamp = tiles[tile].lamps[min(i, OTHER_LAMPS)];
        float count = 1.0;
        if (i >= TILE_LAMPS) {
            float stratified = min((float(i - TILE_LAMPS) + u) / float(BVH_CANDIDATES), ONE_MINUS_EPSILON);
            PickedLight picked =
                pickPreferredLight(scene.localLightRoot, preference, FOR_DIRECT_LIGHT, surface, stratified, random);
            picked.probability *= float(BVH_CANDIDATES);
            fromBvh[i - TILE_LAMPS] = picked;
            lamp.light = picked.probability > 0.0 && !isListed(tile, picked.index) ? picked.index : NO_LIGHT_INDEX;
            count = 1.0 / max(picked.probability, 1e-30);
        }
        weights[i] = 0.0;
        if (lamp.light == NO_LIGHT_INDEX) {
            continue;
        }
        vec3 irradiance = roughIrradiance(sceneLocalLights[lamp.light], surface);
        weights[i] = min(luminance(irradiance) * count * pickFactorOf(lamp), 1e35);
        keyWeight += i < keyCount ? weights[i] : 0.0;
        restWeight += i < keyCount ? 0.0 : weights[i];
        if (i < TILE_LAMPS && luminance(irradiance) > strongestLight) {
            strongestLight = luminance(irradiance);
            preference.avoidedPosition = sceneLocalLights[lamp.light].position;
            preference.avoidedIntensity = luminance(sceneLocalLights[lamp.light].intensity);
        }
        if (hasChanged(lamp.light) && i < keyCount) {
            addKeyChange(change, lamp, tiles[tile].isRelabelled != 0u, (keyRecords[texel] >> i & 1u) != 0u, irradiance,
                         surface);
        } else if (hasChanged(lamp.light)) {
            addChange(change, lamp, i < TILE_LAMPS, count, irradiance, surface);
        }
    }
    return change;
}

struct TracedRays {
    LampLight light;
    uint report; // Of one of them.
    bool sawMover;
};

// The rays are stratified over the candidates' cdf, so one walk along it serves them all.
TracedRays traceRays(uint tile, uint texel, Surface surface, float u, inout uint random) {
    TracedRays traced = TracedRays(NO_LAMP_LIGHT, NO_REPORT, false);
    uint reportedRay = uint(nextRandom(random) * float(screen.repeats));
    uint candidate = tiles[tile].keyCount;
    float cdf = weights[candidate];
    [[dont_unroll]] for (uint ray = 0u; ray < screen.repeats && restWeight > 0.0; ++ray) {
        float target = min((float(ray) + u) / float(screen.repeats), 0.99999) * restWeight;
        while (cdf <= target && candidate + 1u < CANDIDATES) {
            cdf += weights[++candidate];
        }
        PickedLight picked = PickedLight(tiles[tile].lamps[min(candidate, TILE_LAMPS - 1u)].light, 1.0);
        if (candidate >= TILE_LAMPS) {
            picked = fromBvh[candidate - TILE_LAMPS];
        }
        picked.probability *= float(screen.repeats) * weights[candidate] / restWeight;
        picked.index = picked.probability > 0.0 ? picked.index : 0u; // Rounding may have led past the last candidate.
        vec2 onLight = r2Point(screen.frame * screen.repeats + ray, hash(texel));
        LightSample light = samplePickedLight(picked, FOR_DIRECT_LIGHT, surface, onLight);
        Shadow shadow = traceShadowRay(light, surface, SHADOW_RAY);
        addLamp(traced.light, light.irradiance, shadow.transmittance);
        traced.sawMover = traced.sawMover || isMover(shadow.blocker);
        traced.report =
            ray == reportedRay ? reportOf(picked.index, surface, shadow.transmittance != vec3(0.0)) : traced.report;
    }
    return traced;
}

// A key lamp replaces the ray's report as often as it would have been picked, so that the reports stand for all lamps.
uint reportAmongAll(uint tile, uint texel, Surface surface, uint rayReport, float u) {
    uint report = rayReport;
    float target = u * (keyWeight + restWeight);
    for (uint key = 0u; key < tiles[tile].keyCount && target >= 0.0; ++key) {
        target -= weights[key];
        report = target < 0.0 ? reportOf(tiles[tile].lamps[key].light, surface, (keyRecords[texel] >> key & 1u) != 0u)
                              : report;
    }
    return report;
}

// A texel's rays were stratified together, so they count as one sample.
Samples oneSample(vec3 light, bool sawMover) {
    Samples samples = NO_SAMPLES;
    addSample(samples, finiteOrBlack(light), 0.0, sawMover);
    return samples;
}

void main() {
    SampleRequest request = sampleRequestOf(gl_WorkGroupID.xy, gl_LocalInvocationID.xy);
    uint tile = gridIndex(request.tile, squareCount(TILE_SIDE));
    uint reportIndex =
        (tile * MAX_RATE + request.turn) * gl_WorkGroupSize.x * gl_WorkGroupSize.y + gl_LocalInvocationIndex;
    Pixel pixel = pixelAt(pixelOfTexel(request.texel));
    if (!isInGrid(request.texel, texelCount()) || isSky(pixel)) {
        reports[reportIndex] = NO_REPORT;
        return;
    }
    Surface surface = surfaceOf(pixel);
    uint texel = gridIndex(request.texel, texelCount());
    uint random = hash(texel, screen.frame);
    vec2 u = samplePoint(request, 0u);

    LampChange change = weighCandidates(tile, texel, surface, u.y, random);
    TracedRays traced = traceRays(tile, texel, surface, u.x, random);
    reports[reportIndex] = reportAmongAll(tile, texel, surface, traced.report, nextRandom(random));

    vec3 known = unpackKnownLight(knownVisible[texel]).light;
    submitSamples(request, oneSample(traced.light.visible, traced.sawMover),
                  Forecast(change.expected.visible, change.doubt, known));
    if (wantsRatio) {
        Forecast forecast = Forecast(change.expected.blocked, change.doubt, known + traced.light.visible);
        blockedHistories[texel] =
            updatedHistory(blockedHistories[texel], texel, oneSample(traced.light.blocked, traced.sawMover), forecast);
    }
}
