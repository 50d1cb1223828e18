// Finds which of the instances that the bake does not hold matter to a probe. Before including it, bind `unbaked` and
// `bakedEmitterBits`, which has a bit for each instance whose emission its surfels send out.
#ifndef AGLOW_PRT_RELIGHT_UNBAKED_GLSL
#define AGLOW_PRT_RELIGHT_UNBAKED_GLSL

#include "base/geometry.glsl"
#include "prt/relight/relight.glsl"

const uint ENOUGH_EMISSION = 1024u;

shared uint nearbyMovers[MAX_NEARBY_MOVERS];
shared uint nearbyMoverCount; // It may be more than the list holds.
shared uint nearbyEmission;   // An upper bound on the sampled emitters' light, where ENOUGH_EMISSION is worth rays.

bool hasBakedEmission(uint instance) {
    return instance / 32u < relight.emitterWordCount && (bakedEmitterBits[instance / 32u] >> instance % 32u & 1u) != 0u;
}

float distanceToBox(vec3 point, UnbakedInstance box) {
    return sqrt(squaredDistanceToBox(point, box.min, box.max));
}

// A probe uses the same random numbers every time, so that its light can converge.
uint seedOf(ProbeRecord probe) {
    uvec3 bits = floatBitsToUint(probe.position);
    return hash(bits.x, bits.y, bits.z);
}

// Lists the movers that look large enough, and returns whether there is any. All threads of the group call this.
bool findNearbyMovers(vec3 origin) {
    nearbyMoverCount = 0u;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < relight.unbakedCount; i += GROUP_SIZE) {
        UnbakedInstance instance = unbaked[i];
        float toBox = distanceToBox(origin, instance);
        // A box's mean projected area is a quarter of its surface.
        vec3 size = instance.max - instance.min;
        float minSolidAngle = instance.kind == WALL_MOVER ? MIN_WALL_SOLID_ANGLE : MIN_PROP_SOLID_ANGLE;
        if (instance.kind != 0u && 0.5 * dot(size, size.yzx) >= minSolidAngle * toBox * toBox) {
            uint place = atomicAdd(nearbyMoverCount, 1u);
            nearbyMovers[min(place, MAX_NEARBY_MOVERS - 1u)] = i;
        }
    }
    barrier();
    return nearbyMoverCount != 0u;
}

// `meanIrradiance` is the luminance of the light that the probe has otherwise. All threads of the group call this.
bool areEmittersWorthRays(vec3 origin, float meanIrradiance) {
    nearbyEmission = 0u;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < relight.unbakedCount; i += GROUP_SIZE) {
        float toBox = distanceToBox(origin, unbaked[i]);
        float share = unbaked[i].intensity / max(MIN_EMITTER_SHARE * meanIrradiance * toBox * toBox, 1e-30);
        atomicAdd(nearbyEmission, uint(ceil(min(share, 1.0) * float(ENOUGH_EMISSION))));
    }
    barrier();
    return nearbyEmission >= ENOUGH_EMISSION;
}

// With too many for the list, every instance counts as nearby.
uint countOfNearbyMovers() {
    return nearbyMoverCount <= MAX_NEARBY_MOVERS ? nearbyMoverCount : relight.unbakedCount;
}

UnbakedInstance nearbyMover(uint i) {
    return unbaked[nearbyMoverCount <= MAX_NEARBY_MOVERS ? nearbyMovers[i] : i];
}

#endif
