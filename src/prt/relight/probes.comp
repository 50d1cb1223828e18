#version 460
// Relights the probes that were chosen, one for each work group. It sums the patches that a probe sees. Rays are traced
// only for what the bake does not hold, and only by the probes to which that matters.
#include "gpu/pass.glsl"

#include "prt/relight/emitter_rays.glsl"
#include "prt/relight/entries.glsl"
#include "prt/relight/mover_rays.glsl"

WRITES(0, ProbeJob jobs[]);
READS(4, ProbeRecord probes[]);
READS(5, vec4 patchSpheres[]);

layout(constant_id = SPEC_MOVERS) const bool hasMovers = false;
layout(constant_id = SPEC_SAMPLED_EMITTERS) const bool hasSampledEmitters = false;

// No point is in front of this plane.
const vec4 HIDES_PROBE = vec4(0.0, 0.0, 0.0, -1.0);

vec3 surfaceNormalOf(ProbeRecord probe) {
    return safeNormalize(unpackSnorm4x8(probe.surfaceNormal).xyz, vec3(0.0));
}

vec3 tintOf(ProbeRecord probe, uint entry) {
    return entry < probe.tintCount
               ? unpackEntryTint(entries[probe.firstEntry + probe.entryCount + entry].directionAndWeight)
               : vec3(1.0);
}

Sums bakedIrradiance(ProbeRecord probe, bool isOnScreen, float meanLuminance) {
    Sums sums = noSums(surfaceNormalOf(probe));
    for (uint i = gl_LocalInvocationIndex; i < probe.entryCount; i += GROUP) {
        TransferEntry entry = entries[probe.firstEntry + i];
        uint slot = slotOf(entry);
        if (slot != AGLOW_ABSENT) {
            addSample(sums, directionOf(entry), weightOf(entry) * STERADIANS_PER_UNIT,
                      patchStates[slot].radiance * tintOf(probe, i), meanLuminance);
            if (isOnScreen) {
                patchStates[slot].lastUsedFrame = relight.frame;
            }
        }
    }
    return irradianceOfGroup(sums);
}

// The same sum, with rays for the entries that movers may block. An entry gets more of them the more of the sphere, or
// of the baked light, it stands for. If none of them says anything, it takes the probe's last mean.
Sums irradianceAmongMovers(ProbeRecord probe, vec3 lastMean, float bakedLuminance, uint seed,
                           inout Surroundings around) {
    Sums sums = noSums(surfaceNormalOf(probe));
    vec3 origin = aglowGrid.bake.origin + probe.position;
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < probe.entryCount; i += GROUP) {
        TransferEntry entry = entries[probe.firstEntry + i];
        uint slot = slotOf(entry);
        if (slot == AGLOW_ABSENT) {
            continue;
        }
        vec4 sphere = patchSpheres[slot];
        EntryCone cone = EntryCone(origin, directionOf(entry), weightOf(entry) * STERADIANS_PER_UNIT,
                                   sphere + vec4(aglowGrid.bake.origin, 0.0),
                                   sphere.w > 0.0 ? distance(probe.position, sphere.xyz) : FAR_AWAY);
        vec3 radiance = patchStates[slot].radiance * tintOf(probe, i);
        Contact contact = contactOf(cone);
        if (contact.kinds != 0u) {
            float share = cone.solidAngle / (4.0 * PI) * max(luminance(radiance) / max(bakedLuminance, 1e-30), 1.0);
            uint rayCount = uint(clamp(ceil(share * MOVER_RAYS_PER_SPHERE), 1.0, float(MAX_RAYS_PER_ENTRY)));
            vec4 traced =
                traceEntry(cone, contact, patchStates[slot].radiance, rayCount, hash(seed, i), probe.reach, around);
            radiance = traced.a > 0.0 ? finiteOrBlack(traced.rgb) : lastMean / PI;
        }
        addSample(sums, cone.direction, cone.solidAngle, radiance, luminance(lastMean) / PI);
    }
    return irradianceOfGroup(sums);
}

void main() {
    uint slot = jobs[gl_WorkGroupID.x].slot;
    if (slot == NO_SLOT) {
        return;
    }
    ProbeRecord probe = probes[slot];
    vec3 lastMean = aglowBakedProbes[slot].mean;
    Sums irradiance = bakedIrradiance(probe, jobs[gl_WorkGroupID.x].isOnScreen != 0u, luminance(lastMean) / PI);

    vec3 origin = aglowGrid.bake.origin + probe.position;
    uvec3 bits = floatBitsToUint(probe.position);
    uint seed = hash(bits.x, bits.y, bits.z);
    vec4 wallPlane = vec4(0.0);
    bool isInsideProp = false;
    if (hasMovers || hasSampledEmitters) {
        findNearbyInstances(origin, luminance(lastMean));
    }
    if (hasMovers && nearbyMoverCount != 0u) {
        Surroundings around = Surroundings(vec2(0.0), FAR_AWAY, vec4(0.0));
        Sums amongMovers = irradianceAmongMovers(probe, lastMean, luminance(irradiance.rows[0].rgb) / PI, seed, around);
        around = surroundingsOfGroup(around);
        // A probe that a prop has swallowed sees only its dark inside, and would darken everything around it. It keeps
        // the baked light. One inside a wall has the light of neither side, and is hidden.
        isInsideProp = around.backFaces.x > INSIDE_PROP_FRACTION;
        if (!isInsideProp) {
            irradiance = amongMovers;
            wallPlane = around.backFaces.y > INSIDE_WALL_FRACTION ? HIDES_PROBE
                                                                  : around.wallPlane / vec4(1.0, 1.0, 1.0, probe.reach);
        }
    }
    if (hasSampledEmitters && nearbyEmission >= ENOUGH_EMISSION) {
        Sums emitted =
            sampledEmitterIrradiance(origin, surfaceNormalOf(probe), seed,
                                     isInsideProp ? INDIRECT_RAY | WALL_RAY : INDIRECT_RAY, luminance(lastMean) / PI);
        [[unroll]] for (uint row = 0u; row < ROWS; ++row) {
            irradiance.rows[row] += emitted.rows[row];
        }
    }

    if (gl_LocalInvocationIndex == 0u) {
        AglowBakedProbe relit = aglowBakedProbes[slot];
        packIrradiance(irradiance, relit);
        relit.position = probe.position;
        relit.isLit = 1u;
        // A probe in open air keeps its weight from behind. Otherwise the light on a moving object would step as it
        // passed.
        relit.backFacingWeight = probe.isInOpenAir != 0u ? 1.0 : BACK_FACING_PROBE_WEIGHT;
        relit.reach = probe.reach;
        relit.wallPlane = uvec2(packSnorm2x16(wallPlane.xy), packSnorm2x16(wallPlane.zw));
        relit.distanceMap = probe.distanceMap;
        jobs[gl_WorkGroupID.x].result = relit;
    }
}
