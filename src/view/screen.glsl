// Reconstructs the surface behind a pixel from the application's depth image: its position, its normals and their
// error.
#ifndef AGLOW_VIEW_SCREEN_GLSL
#define AGLOW_VIEW_SCREEN_GLSL

#include "view/records.h"

READS_IMAGE(0, screenDepths);
READS_IMAGE(1, screenNormals);
CONSTANTS(ScreenConstants screen);

#define THREAD_COORD ivec2(gl_GlobalInvocationID.xy)

struct Pixel {
    ivec2 coord;
    float depth;
    vec3 offset; // From the eye.
    vec3 perX;   // The offset's derivatives by x, y and depth.
    vec3 perY;
    vec3 perDepth;
    float footprint; // The pixel's width at this depth, in scene units.
};

bool hasNormalImage() {
    return (screen.flags & HAS_NORMALS) != 0u;
}

// Where a pixel of the picture lies in the application's images.
ivec2 inImage(ivec2 coord) {
    return coord + ivec2(screen.corner & 0xFFFFu, screen.corner >> 16);
}

bool isOnScreen(ivec2 coord) {
    return all(lessThan(uvec2(coord), uvec2(screen.size)));
}

uint pixelIndex(ivec2 coord) {
    return uint(coord.y * screen.size.x + coord.x);
}

bool isSky(Pixel pixel) {
    return pixel.depth == 1.0 - screen.nearDepth;
}

Pixel pixelWithDepth(ivec2 coord, float depth) {
    mat4 m = screen.offsetFromPixel;
    vec4 point = m * vec4(vec2(coord) + 0.5, depth, 1.0);
    float scale = 1.0 / point.w;
    vec3 offset = point.xyz * scale;
    vec3 perY = (m[1].xyz - offset * m[1].w) * scale;
    return Pixel(coord, depth, offset, (m[0].xyz - offset * m[0].w) * scale, perY, (m[2].xyz - offset * m[2].w) * scale,
                 length(perY));
}

Pixel pixelAt(ivec2 coord) {
    return pixelWithDepth(coord, texelFetch(screenDepths, inImage(coord), 0).r);
}

vec3 toViewer(Pixel pixel) {
    return normalize(pixel.perDepth) * (2.0 * screen.nearDepth - 1.0);
}

// Where the pixel's ray starts, from the eye.
vec3 viewerOf(Pixel pixel) {
    vec4 point = screen.offsetFromPixel * vec4(vec2(pixel.coord) + 0.5, screen.nearDepth, 1.0);
    return point.xyz / point.w;
}

float viewDistanceOf(Pixel pixel) {
    return distance(pixel.offset, viewerOf(pixel));
}

// The angle that a pixel spans, seen from where its ray starts.
float pixelAngleOf(Pixel pixel) {
    return pixel.footprint / max(viewDistanceOf(pixel), 16.0 * pixel.footprint);
}

// Of unit length. It holds for the sky too.
vec3 rayOf(ivec2 coord) {
    vec4 near = screen.offsetFromPixel * vec4(vec2(coord) + 0.5, screen.nearDepth, 1.0);
    vec4 far = screen.offsetFromPixel * vec4(vec2(coord) + 0.5, 1.0 - screen.nearDepth, 1.0);
    return normalize(far.xyz - near.xyz * (far.w / near.w)) * sign(near.w);
}

float depthBeside(Pixel pixel, ivec2 step) {
    return isOnScreen(pixel.coord + step) ? texelFetch(screenDepths, inImage(pixel.coord + step), 0).r : -1e9;
}

// The derivative of depth along a screen axis. Depth is linear across a plane, so at an edge it takes the side with the
// smaller second difference, which is the pixel's own surface. `unitSlope` is the slope of a surface at 45 degrees.
float depthSlope(Pixel pixel, ivec2 axis, float unitSlope, inout bool isReliable) {
    float before = depthBeside(pixel, -axis);
    float after = depthBeside(pixel, axis);
    vec2 slopes = vec2(pixel.depth - before, after - pixel.depth);
    if (abs(slopes.x - slopes.y) < 0.03 * (unitSlope + abs(slopes.x))) {
        return 0.5 * (slopes.x + slopes.y);
    }
    vec2 curvatures = abs(slopes - vec2(before - depthBeside(pixel, -2 * axis), depthBeside(pixel, 2 * axis) - after));
    float slope = curvatures.x < curvatures.y ? slopes.x : slopes.y;
    bool isStraight = min(curvatures.x, curvatures.y) < 0.3 * (unitSlope + abs(slope));
    // At the image's edge there is only one side, so it must pass the stricter test.
    isReliable =
        isReliable && isStraight &&
        (max(curvatures.x, curvatures.y) < 1e8 || min(curvatures.x, curvatures.y) < 0.03 * (unitSlope + abs(slope)));
    return isStraight ? slope : 0.0;
}

vec3 gBufferNormal(Pixel pixel) {
    vec3 normal = texelFetch(screenNormals, inImage(pixel.coord), 0).xyz;
    return dot(normal, normal) > 0.0 ? normalize(normal) : toViewer(pixel);
}

// The geometric normal, from the depth image. Where the triangle is too narrow for that, it is the G-buffer's normal.
vec3 faceNormalOf(Pixel pixel) {
    float unitSlope = pixel.footprint / length(pixel.perDepth);
    bool isReliable = true;
    vec3 alongX = pixel.perX + pixel.perDepth * depthSlope(pixel, ivec2(1, 0), unitSlope, isReliable);
    vec3 alongY = pixel.perY + pixel.perDepth * depthSlope(pixel, ivec2(0, 1), unitSlope, isReliable);
    if (!isReliable && hasNormalImage()) {
        return gBufferNormal(pixel);
    }
    vec3 normal = normalize(cross(alongX / pixel.footprint, alongY / pixel.footprint));
    return dot(normal, pixel.perDepth) * (screen.nearDepth - 0.5) < 0.0 ? -normal : normal;
}

// Whether the G-buffer's normal is the same two pixels away, on at least one side.
bool isFlat(Pixel pixel) {
    vec3 own = texelFetch(screenNormals, inImage(pixel.coord), 0).xyz;
    return hasNormalImage() &&
           (texelFetch(screenNormals, inImage(max(pixel.coord - 2, 0)), 0).xyz == own ||
            texelFetch(screenNormals, inImage(min(pixel.coord + 2, screen.size - 1)), 0).xyz == own);
}

vec3 shadingNormalOf(Pixel pixel) {
    return hasNormalImage() ? gBufferNormal(pixel) : faceNormalOf(pixel);
}

// How far the position may lie from the true surface. It sums the errors of rasterisation, of the depth's float, of the
// scene's vertices and of the eye's position.
float positionErrorOf(Pixel pixel) {
    return 0.02 * pixel.footprint + 2.4e-7 * pixel.depth * length(pixel.perDepth) +
           min(screen.rounding, 4.0 * pixel.footprint) + 4e-7 * length(screen.eye);
}

// Clear of the surface, so that rays can leave from it.
vec3 offsetRayOrigin(Pixel pixel, vec3 faceNormal) {
    return screen.eye + (pixel.offset + (faceNormal + toViewer(pixel)) * positionErrorOf(pixel));
}

#endif
