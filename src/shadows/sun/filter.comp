#version 460
// The sun's visibility, by percentage-closer soft shadows. A search finds the blockers' mean height h above the
// receiver, and the taps then cover a disc of the shadow map:
//
//     radius = h tan(the sun's angular radius),   visibility = unblocked taps / taps
#include "gpu/pass.glsl"

#include "shadows/taps.glsl"

WRITES_IMAGE(3, target);
UNIFORMS(4, ShadowMapConstants map);
UNIFORMS(5, FilterConstants sun);
PASS_BINDING(6) uniform texture2DArray mapTexels;

#include "view/shadow_map.glsl"

layout(constant_id = SPEC_SEARCH) const bool searches = true;

float positionError;
bool flatSurface;

// The depth test, against the receiver's plane.
bool occludes(Receiver receiver, Blocker blocker) {
    float slopeBias = flatSurface ? FLAT_BIAS_SLOPE * blocker.lateralDistance : CURVED_BIAS_SLOPE * blocker.inPlane;
    return blocker.height > sun.bias * (BIAS_TEXELS * receiver.texel + slopeBias + positionError);
}

// The widest penumbra that anything between the point and the sun could cast.
float maxPenumbraRadius(vec3 offset, Receiver receiver) {
    vec3 exits = abs(sun.exit - offset) / max(abs(sun.toSun), 1e-9);
    float toTop = map.cascades[receiver.cascade].max.z - receiver.position.z;
    return sun.tangent * min(min(exits.x, exits.y), min(exits.z, toTop));
}

// Returns the penumbra's radius, or 0 if it finds no blocker. The taps lie on a golden-angle spiral. A blocker whose
// own penumbra does not reach the receiver gets less weight.
float searchBlockers(Receiver receiver, float maxRadius, float noise) {
    const mat2 GOLDEN_ROTATION = mat2(-0.737369, 0.675490, -0.675490, -0.737369);
    vec2 direction = vec2(cos(6.2831853 * noise), sin(6.2831853 * noise));
    float spread = sun.tangent / receiver.normal.z;
    vec2 sum = vec2(0.0);
    [[unroll]] for (uint tap = 0u; tap < SEARCH_TAPS; ++tap) {
        Blocker blocker = blockerAt(receiver, direction * maxRadius * float(tap) / float(SEARCH_TAPS - 1u));
        float radius = min(blocker.height * spread, maxRadius);
        float coverage = min(radius / max(blocker.lateralDistance, receiver.texel), 1.0);
        sum += occludes(receiver, blocker) ? vec2(radius, 1.0) * coverage * coverage : vec2(0.0);
        direction = GOLDEN_ROTATION * direction;
    }
    return sum.y > 0.0 ? sum.x / sum.y : 0.0;
}

float visibility(Pixel pixel) {
    vec3 normal = faceNormalOf(pixel);
    if (dot(normal, sun.toSun) <= 0.0) {
        return 0.0;
    }
    positionError = positionErrorOf(pixel);
    flatSurface = isFlat(pixel);

    // Noise blends each cascade into the next.
    float noise = squareSample(1u, 0u, 1u).x;
    float blendedDistance = length(pixel.offset) * (1.0 + CASCADE_BLEND * noise);
    float radius = sun.radius;
    Receiver receiver = receiverAt(pixel.offset, normal, radius, blendedDistance, MAX_FILTER_TEXELS);
    if (receiver.cascade == map.count) {
        return 1.0;
    }

    float minSlope = 0.0;
    if (searches) {
        float maxRadius = maxPenumbraRadius(pixel.offset, receiver);
        if (maxRadius > MIN_FILTER_TEXELS * receiver.texel) {
            radius = searchBlockers(receiverAt(pixel.offset, normal, maxRadius, blendedDistance, MAX_FILTER_TEXELS),
                                    maxRadius, noise);
            // The search can miss a sliver near its rim, so without a blocker the taps cover all of its disc. They
            // count only what reaches up toward the sun's cone: anything far below that hides none of the sun.
            minSlope = (radius == 0.0 ? MIN_CONE_HEIGHT_UNSEARCHED : MIN_CONE_HEIGHT) * receiver.normal.z / sun.tangent;
            radius = radius == 0.0 ? maxRadius : radius;
            receiver = receiverAt(pixel.offset, normal, radius, blendedDistance, MAX_FILTER_TEXELS);
        }
    }

    radius = max(radius, MIN_FILTER_TEXELS * receiver.texel);
    float lit = 0.0;
    for (uint tap = 0u; tap < taps; ++tap) {
        vec2 offset = radius * discSample(0u, tap, taps);
        Blocker blocker = blockerAt(receiver, offset);
        bool highEnough =
            !searches || blocker.height >= minSlope * (length(offset) - MIN_FILTER_TEXELS * receiver.texel);
        lit += occludes(receiver, blocker) && highEnough ? 0.0 : 1.0;
    }
    return lit / float(taps);
}

void main() {
    if (isOnScreen(THREAD_COORD)) {
        Pixel pixel = pixelAt(THREAD_COORD);
        imageStore(target, inImage(THREAD_COORD), vec4(isSky(pixel) ? 1.0 : visibility(pixel)));
    }
}
