// Specular anti-aliasing: widens a lobe by as much as the normal and the view turn within a pixel, so that a highlight
// keeps its energy instead of sparkling. After Kaplanyan, Hill, Patney and Lefohn 2016, "Filtering Distributions of
// Normals for Shading Antialiasing".
#ifndef AGLOW_VIEW_SPECULAR_FILTER_GLSL
#define AGLOW_VIEW_SPECULAR_FILTER_GLSL

#include "sampling/brdf.glsl"

const float MAX_FILTERED_ALPHA = 0.2; // A wider lobe does not alias. It also bounds the widening.

// How far a normal turns from one pixel to the next. Of each two sides the smoother counts, which leaves edges out.
float bendPerPixel(texture2D normals, ivec2 corner, ivec2 coord, ivec2 size) {
    vec3 own = texelFetch(normals, corner + coord, 0).xyz;
    vec2 bends;
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        ivec2 step = ivec2(1 - axis, axis);
        bends[axis] =
            min(distance(own, texelFetch(normals, corner + min(abs(coord - step), size - 1), 0).xyz),
                distance(own, texelFetch(normals, corner + max(size - 1 - abs(size - 1 - coord - step), 0), 0).xyz));
    }
    return length(bends);
}

Lobe filteredOverPixel(Lobe lobe, float bend, float pixelAngle) {
    float spread = min(0.5 * (bend + 0.5 * pixelAngle), MAX_FILTERED_ALPHA);
    lobe.alpha = sqrt(lobe.alpha * lobe.alpha + spread * spread);
    return lobe;
}

#endif
