// Reads one PRT probe: its irradiance, and whether it sees a point. It is internal to irradiance.glsl, and may
// change.
#ifndef AGLOW_BAKED_PROBE_GLSL
#define AGLOW_BAKED_PROBE_GLSL

#include "baked_tree.glsl"

// How far a point may lie behind the plane of a moving wall and still count as the wall's surface, in units of the
// probe's reach. The plane is as old as the probe's light, so a surface that a viewer sees gets the wider margin. Less
// makes a swinging door flicker, and more lights what stands close behind it.
const float AGLOW_WALL_TOLERANCE = 0.02;
const float AGLOW_SEEN_WALL_TOLERANCE = 0.3;

// Toward a black side the terms of a probe cancel. This fraction of its mean is subtracted, so that their rounding
// errors leave exactly 0, and do not keep the light from converging.
const float AGLOW_BAKED_ROUNDING = 1e-5;

// sum c_i Y_i(n) over band 1 and over band 2. The normalisation of the basis is folded into the c_i.
vec2 aglowEvaluateBands(uvec4 coefficients, vec3 n) {
    vec4 first = vec4(unpackHalf2x16(coefficients.x), unpackHalf2x16(coefficients.y));
    vec4 last = vec4(unpackHalf2x16(coefficients.z), unpackHalf2x16(coefficients.w));
    return vec2(dot(first.xyz, n), first.w * n.x * n.y + dot(last, vec4(n.y * n.z, n.z * n.x, 3.0 * n.z * n.z - 1.0,
                                                                        n.x * n.x - n.y * n.y)));
}

float aglowEvaluateSh(uvec4 coefficients, vec3 n) {
    vec2 bands = aglowEvaluateBands(coefficients, n);
    return bands.x + bands.y;
}

// Irradiance over its mean, without ringing. With c the cosine between the normal and a direction of the light, it is
// 4 mean(max(c, 0)). Bands 1 and 2 hold the mean m and the variance of c. If c is uniform from m - w to m + w, then
//   w = sqrt(3 variance),   mean(max(c, 0)) = (m + w)^2 / (4 w) for |m| < w, and max(m, 0) otherwise.
// That is exact for a point, for uniform light, and for any compact source that is wholly above or below the horizon.
float aglowBrightShape(uvec4 coefficients, vec3 n) {
    vec2 bands = aglowEvaluateBands(coefficients, n);
    float m = 0.5 * bands.x;
    float w = sqrt(max(1.0 + 1.6 * bands.y - 3.0 * m * m, 1e-8));
    return abs(m) < w ? (m + w) * (m + w) / w : 4.0 * max(m, 0.0);
}

vec3 aglowUnpackNormal(uvec2 bits) {
    return vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x);
}

// How well a normal matches that of the surface beside a probe: max(cosine, 0)^4.
float aglowSurfaceLobe(uvec2 surfaceNormal, vec3 normal) {
    float lobe = max(dot(aglowUnpackNormal(surfaceNormal), normal), 0.0);
    lobe *= lobe;
    return lobe * lobe;
}

// The formula at AglowBakedProbe. It may be negative.
vec3 aglowEvaluateProbe(AglowBakedProbe probe, vec3 normal) {
    vec3 shape = vec3(aglowEvaluateSh(probe.coefficients[0], normal), aglowEvaluateSh(probe.coefficients[1], normal),
                      aglowEvaluateSh(probe.coefficients[2], normal));
    return probe.mean - probe.brightMean + probe.mean * shape +
           probe.brightMean * aglowBrightShape(probe.brightCoefficients, normal) +
           probe.residual * aglowSurfaceLobe(probe.surfaceNormal, normal);
}

vec3 aglowBakedIrradiance(uint slot, vec3 normal) {
    AglowBakedProbe probe = aglowBakedProbes[slot];
    return max(aglowEvaluateProbe(probe, normal) - AGLOW_BAKED_ROUNDING * probe.mean, 0.0);
}

// The mean distance and the mean of its square, for one texel of a distance map.
vec2 aglowDistanceMoments(uint distanceMap, uint texel) {
    uint bytes = aglowTreeWord(distanceMap + texel / 2u) >> 16u * (texel & 1u);
    float mean = float(bytes & 255u) / 255.0;
    float deviation = float(bytes >> 8u & 255u) / 510.0;
    return vec2(mean, mean * mean + deviation * deviation);
}

// About the probability that no static surface lies between a probe and a point. It varies smoothly with the point.
float aglowBakedVisibility(uint slot, vec3 toPoint) {
    const uint side = AGLOW_DISTANCE_MAP_SIDE;
    uint map = aglowBakedProbes[slot].distanceMap;
    vec2 inTexels = (0.5 + 0.5 * aglowOctahedralPoint(toPoint)) * float(side - 1u);
    uvec2 first = min(uvec2(inTexels), side - 2u);
    vec2 t = inTexels - vec2(first);
    uint texel = first.y * side + first.x;
    vec2 moments =
        mix(mix(aglowDistanceMoments(map, texel), aglowDistanceMoments(map, texel + 1u), t.x),
            mix(aglowDistanceMoments(map, texel + side), aglowDistanceMoments(map, texel + side + 1u), t.x), t.y);
    return aglowChebyshevBound(moments, min(length(toPoint) / aglowBakedProbes[slot].reach, 1.0));
}

// 0 if a moving wall, such as a door, lies between a probe and a point, and 1 if none does.
float aglowWallVisibility(uint slot, vec3 toPoint, vec3 normal, vec3 toViewer) {
    uvec2 bits = aglowBakedProbes[slot].wallPlane;
    float visibility = 1.0;
    if ((bits.x | bits.y) != 0u) {
        vec4 plane = aglowUnpackPlane(bits);
        float alignment = dot(plane.xyz, normal);
        float tolerance = alignment * dot(plane.xyz, toViewer) > 0.0 ? AGLOW_SEEN_WALL_TOLERANCE : AGLOW_WALL_TOLERANCE;
        float height = dot(plane, vec4(toPoint / aglowBakedProbes[slot].reach, 1.0)) +
                       tolerance * aglowNormalBias(alignment, AGLOW_TIGHT_DEAD_ZONE);
        visibility = smoothstep(0.0, AGLOW_WALL_TOLERANCE, height);
    }
    return visibility;
}

#endif
