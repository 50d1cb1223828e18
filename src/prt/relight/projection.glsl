// Projects the light around a probe onto nine spherical harmonics of irradiance (Ramamoorthi and Hanrahan 2001).
//
// Sample i is taken as a spherical cap of radiance L_i and solid angle W_i around the direction d_i. With the clamped
// cosine expanded in Legendre polynomials as 1/4 + P1 / 2 + 5 P2 / 16,
//   E(n) = 1/4 sum L_i W_i (1 + 2 a_i P1(n.d_i) + 5/4 a_i (2 a_i - 1) P2(n.d_i)),   a_i = 1 - W_i / (4 pi),
// where a and a (2 a - 1) are the means of P1 and P2 over the cap.
//
// Truncating that series makes a strong light ring: it gives up to a sixteenth of its irradiance to the side that faces
// away. So the samples that are much brighter than the mean are also summed by themselves, in luminance, and the lookup
// reconstructs their light without ringing.
//
// What error remains is a few percent of the brightest light. That is much for a floor in the shade, whose probes also
// see its sunlit part from above. So the irradiance along the normal of the probe's surface is summed exactly, too.
#ifndef AGLOW_PRT_RELIGHT_PROJECTION_GLSL
#define AGLOW_PRT_RELIGHT_PROJECTION_GLSL

#include "prt/relight/relight.glsl"

vec3 surfaceNormalOf(ProbeRecord probe) {
    vec3 normal = unpackSnorm4x8(probe.surfaceNormal).xyz;
    return normal * inversesqrt(max(dot(normal, normal), 1e-10));
}

// What a probe needs to know to add a sample.
struct Projection {
    vec3 surfaceNormal;
    float meanLuminance; // Of the radiance around it when it was last relit.
};

Projection projectionOf(ProbeRecord probe, uint slot) {
    return Projection(surfaceNormalOf(probe), luminance(aglowBakedProbes[slot].mean) / PI);
}

Sums noSums() {
    Sums sums;
    [[unroll]] for (uint row = 0u; row < SUM_ROWS; ++row) {
        sums.rows[row] = vec4(0.0);
    }
    return sums;
}

void addSample(inout Sums sums, Projection projection, vec3 d, float solidAngle, vec3 radiance) {
    // `capFactor` is a_i in the formula at the top.
    float capFactor = 1.0 - solidAngle / (4.0 * PI);
    float band2 = 1.25 * capFactor * (2.0 * capFactor - 1.0);
    // P1(n.d) and P2(n.d), expanded in polynomials of n.
    vec4 first = vec4(2.0 * capFactor * d, band2 * 3.0 * d.x * d.y);
    vec4 last =
        band2 * vec4(3.0 * d.y * d.z, 3.0 * d.z * d.x, 0.25 * (3.0 * d.z * d.z - 1.0), 0.75 * (d.x * d.x - d.y * d.y));

    vec4 weighted = solidAngle * vec4(radiance, 1.0);
    sums.rows[0] += weighted;
    sums.rows[SURFACE_ROW] += capFactor * max(dot(d, projection.surfaceNormal), 0.0) * weighted;
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
        sums.rows[1u + i] += first[i] * weighted;
        sums.rows[5u + i] += last[i] * weighted;
    }
    float ratio = projection.meanLuminance > 0.0 ? luminance(radiance) / projection.meanLuminance : 0.0;
    vec3 bright = weighted.rgb * smoothstep(MIN_BRIGHT_RATIO, FULL_BRIGHT_RATIO, ratio);
    sums.rows[BRIGHT_ROW].rgb += bright;
    sums.rows[BRIGHT_ROW + 1u] += first * luminance(bright);
    sums.rows[BRIGHT_ROW + 2u] += last * luminance(bright);
}

// The rows are padded, so that the threads that add them up read different banks.
shared vec4 partialSums[SUM_ROWS * (GROUP_SIZE + 1u)];

// Adds up the sums of all threads. Each of the first SUM_ROWS threads gets the total of the row with its index.
vec4 totalOfRow(Sums sums) {
    [[unroll]] for (uint row = 0u; row < SUM_ROWS; ++row) {
        partialSums[row * (GROUP_SIZE + 1u) + gl_LocalInvocationIndex] = sums.rows[row];
    }
    barrier();
    vec4 total = vec4(0.0);
    for (uint i = 0u; i < GROUP_SIZE && gl_LocalInvocationIndex < SUM_ROWS; ++i) {
        total += partialSums[gl_LocalInvocationIndex * (GROUP_SIZE + 1u) + i];
    }
    return total;
}

// Scales sums whose samples cover the sphere to coefficients of irradiance. Dividing by sum(W), and not by 4 pi,
// replaces the patches that are not loaded by the mean of the rest.
Sums irradianceOf(Sums sums) {
    float scale = PI / max(sums.rows[0].a, 1e-10);
    [[unroll]] for (uint row = 0u; row < SURFACE_ROW; ++row) {
        sums.rows[row] *= scale;
    }
    sums.rows[SURFACE_ROW] *= PI / max(sums.rows[SURFACE_ROW].a, 1e-10);
    // Uniform radiance should give only the constant term. What the samples give besides is their own quadrature error,
    // and is subtracted for the light that is not bright.
    vec3 restRadiance = (sums.rows[0].rgb - sums.rows[BRIGHT_ROW].rgb) / PI;
    [[unroll]] for (uint term = 1u; term < SH_TERMS; ++term) {
        sums.rows[term].rgb -= restRadiance * sums.rows[term].a;
    }
    return sums;
}

// Replaces each pair of coefficients that has moved by a noticeable part of itself or of `scale`.
uvec4 packCoefficients(uvec4 previous, vec4 first, vec4 last, float scale) {
    vec2 pairs[] = {first.xy, first.zw, last.xy, last.zw};
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
        bool hasMoved =
            distance(pairs[i], unpackHalf2x16(previous[i])) > MIN_SH_COEFFICIENT_STEP * max(scale, length(pairs[i]));
        previous[i] = hasMoved ? packHalf2x16(pairs[i]) : previous[i];
    }
    return previous;
}

// Writes irradiance into a probe, in the form that AglowBakedProbe describes.
void packIrradiance(Sums irradiance, vec3 normal, inout AglowBakedProbe probe) {
    probe.mean = finiteOrBlack(irradiance.rows[0].rgb);
    probe.brightMean = min(finiteOrBlack(irradiance.rows[BRIGHT_ROW].rgb), probe.mean);
    float bright = luminance(probe.brightMean);
    vec4 brightFirst = bright > 1e-30 ? irradiance.rows[BRIGHT_ROW + 1u] / bright : vec4(0.0);
    vec4 brightLast = bright > 1e-30 ? irradiance.rows[BRIGHT_ROW + 2u] / bright : vec4(0.0);
    probe.brightCoefficients = packCoefficients(probe.brightCoefficients, brightFirst, brightLast, 1.0);
    [[unroll]] for (uint channel = 0u; channel < 3u; ++channel) {
        vec4 first, last;
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            first[i] = irradiance.rows[1u + i][channel] - probe.brightMean[channel] * brightFirst[i];
            last[i] = irradiance.rows[5u + i][channel] - probe.brightMean[channel] * brightLast[i];
        }
        float mean = probe.mean[channel];
        probe.coefficients[channel] = mean > 1e-30
                                          ? packCoefficients(probe.coefficients[channel], first / mean, last / mean,
                                                             1.0 - probe.brightMean[channel] / mean)
                                          : uvec4(0u);
    }
    probe.surfaceNormal = uvec2(packHalf2x16(normal.xy), packHalf2x16(vec2(normal.z, 0.0)));
    probe.residual = vec3(0.0);
    if (irradiance.rows[SURFACE_ROW].a > 0.0) {
        probe.residual = finiteOrBlack(irradiance.rows[SURFACE_ROW].rgb) - aglowEvaluateProbe(probe, normal);
    }
}

#endif
