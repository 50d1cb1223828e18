#version 460
// Computes the radiance that leaves each surfel. A work group relights one chunk of them:
//   L = emission + albedo / pi * (direct irradiance + bounceStrength * the probes' previous irradiance).
#include "gpu/pass.glsl"

#include "prt/relight/schedule.glsl"
#include "scene/lights/light_sampler.glsl"
#include "view/records.h"

WRITES(1, PatchState patchStates[]);
WRITES(2, SurfelChunk chunks[]);
WRITES(3, ProbeSchedule schedules[]);
WRITES(4, vec4 markedRadiances[]);
READS(5, Surfel surfels[]);
READS(6, SurfelMaterial materials[]);
UNIFORMS(7, ShadowMapConstants map);
PASS_BINDING(8) uniform texture2DArray mapTexels;

#include "view/shadow_map.glsl"

// The sun's visibility by 2 x 2 percentage-closer filtering, since a surfel is far wider than a texel. Negative where
// the application's shadow map does not reach.
float sunVisibilityFromMap(Surface surface) {
    Receiver receiver = receiverAt(surface.position, surface.normal, 0.0, 0.0, 1.0);
    if (receiver.cascade == map.count) {
        return -1.0;
    }
    float visibility = 0.0;
    for (uint i = 0u; i < 4u; ++i) {
        Blocker blocker = blockerAt(receiver, (vec2(i & 1u, i >> 1u) - 0.5) * receiver.texel);
        visibility +=
            blocker.height > SHADOW_BIAS_TEXELS * receiver.texel + SHADOW_SLOPE_BIAS * blocker.inPlane ? 0.0 : 0.25;
    }
    return visibility;
}

// Next-event estimation, with one shadow ray for each sample that the shadow map does not cover. A surfel uses the same
// random numbers every time, so that the light can converge. Clusters and probes average the noise away.
vec3 directIrradiance(Surface surface, uint seed) {
    uint random = seed;
    vec2 u = r2Point(seed, 0u);
    vec3 irradiance = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; i < scene.distantLightCount + localLightRayCount(); ++i) {
        LightSample light;
        if (sceneHasLocalLights && i >= scene.distantLightCount) {
            light = sampleLocalLightForRay(i - scene.distantLightCount, FOR_BOUNCE, surface, unitFloat(hash(seed)), u,
                                           random);
            // A light that is nearer than the surfel is wide lights only part of it, so the falloff 1 / d^2 is softened
            // to 1 / sqrt(d^4 + softening * width^4).
            float ratio = min(relight.surfelWidth / light.distance, 1e6);
            light.irradiance *= inversesqrt(1.0 + NEAR_LIGHT_SOFTENING * ratio * ratio * ratio * ratio);
        } else {
            light = sampleDistantLight(sceneDistantLights[i], FOR_BOUNCE, surface, discPoint(u));
        }
        float visibility =
            i == 0u && map.count != 0u && light.irradiance != vec3(0.0) ? sunVisibilityFromMap(surface) : -1.0;
        irradiance +=
            visibility >= 0.0 ? light.irradiance * visibility : shadowedIrradiance(light, surface, SHADOW_RAY);
    }
    return irradiance;
}

// Interpolates the probes that the bake chose for the surfel as the lookup does, and passes its use on to raise their
// priority. If moving walls hide all of them, it is dark.
vec3 indirectIrradiance(Surfel surfel, vec3 normal, bool isUsed) {
    vec4 weights = unpackUnorm4x8(surfel.weights);
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
        uint slot = aglowSlotOf(surfel.probes[i]);
        if (slot != AGLOW_ABSENT) {
            float weight =
                weights[i] * float(aglowBakedProbes[slot].isLit) *
                aglowWallVisibility(slot, surfel.position - aglowBakedProbes[slot].position, normal, vec3(0.0));
            sum += weight * vec4(sqrt(aglowBakedIrradiance(slot, normal)), 1.0);
            if (isUsed) {
                schedules[slot].lastBounceUseFrame = relight.frame;
            }
        }
    }
    return aglowBakedMix(sum).rgb;
}

void main() {
    uint chunk = NO_SLOT;
    float urgency = 0.0;
    for (uint i = firstSlotOfThread(); i < relight.count; i += gl_NumWorkGroups.x * GROUP_SIZE) {
        SurfelChunk other = chunks[i];
        float priority = other.count == 0u                                      ? 0.0
                         : isRecent(patchStates[other.firstSlot].lastUsedFrame) ? USED_SURFEL_PRIORITY
                                                                                : 1.0;
        float candidate = urgencyOf(i, other.lastRelitFrame,
                                    max(other.lastChangedFrame, lastMarkedFrame(BY_PROBES, other.centre)), priority);
        chunk = candidate > urgency ? i : chunk;
        urgency = max(urgency, candidate);
    }
    chunk = chooseSlot(chunk, urgency);
    uint thread = gl_LocalInvocationIndex;
    if (chunk == NO_SLOT || thread >= chunks[chunk].count) {
        return;
    }

    uint slot = chunks[chunk].firstSlot + thread;
    Surfel surfel = surfels[chunk * GROUP_SIZE + thread];
    vec3 normal = safeNormalize(unpackSnorm4x8(surfel.normal).xyz, vec3(0.0, 1.0, 0.0));
    vec3 albedo = materials[surfel.material].albedo.rgb * unpackColor(surfel.albedo).rgb;
    vec3 radiance = materials[surfel.material].emission.rgb * unpackColor(surfel.emission).rgb;
    radiance += albedo / PI * relight.bounceStrength *
                indirectIrradiance(surfel, normal, isRecent(patchStates[slot].lastUsedFrame));
    Surface surface = Surface(aglowGrid.bake.origin + surfel.position, normal, normal, albedo, vec3(0.0), 0u, false);
    uvec3 bits = floatBitsToUint(surfel.position);
    radiance = finiteOrBlack(radiance + albedo / PI * directIrradiance(surface, hash(bits.x, bits.y, bits.z)));

    noteChange(patchStates[slot].radiance, radiance);
    if (relight.marksChanges != 0u && isWorthMarking(markedRadiances[chunk * GROUP_SIZE + thread].rgb, radiance)) {
        markedRadiances[chunk * GROUP_SIZE + thread].rgb = radiance;
        chunks[chunk].lastChangedFrame = relight.frame;
        markCellsAround(BY_SURFELS, surfel.position);
    }
    patchStates[slot].radiance = radiance;
    if (thread == 0u) {
        chunks[chunk].lastRelitFrame = relight.frame;
        atomicAdd(activity.relitSurfels, chunks[chunk].count);
    }
}
