// Finds the scene's own surface where it lies a little in front of the one that the application has drawn. Rays that
// left the drawn one would begin inside it.
//
// The search follows the pixel's view ray. The camera sees along that, so it ends on the camera's side of every wall.
// Lifting the pixel along its normal instead would take it through the next wall in a corner.
#ifndef AGLOW_VIEW_PROXY_GLSL
#define AGLOW_VIEW_PROXY_GLSL

#include "scene/materials/surface.glsl"
#include "view/screen.glsl"

THREADS(8, 8);
READS(2, SlackConstants proxy);

const float MIN_VIEW_COSINE = 0.1; // A surface that is seen at a flatter angle gets no longer search.
const float PARALLEL_COSINE = 0.7;
const uint MAX_BACK_FACES = 2;

ivec2 proxySquareCount() {
    return (screen.size + PROXY_SEARCH_STEP - 1) / PROXY_SEARCH_STEP;
}

// How far the scene's surface lies from a pixel toward the viewer, or 0. That is the first front face within the slack.
// The rasteriser may have culled a back face, so one counts only in want of that, and if it lies as the drawn surface
// does. Transparent surfaces are in no depth image, and do not count.
float distanceToProxy(Pixel pixel) {
    vec3 toEye = toViewer(pixel);
    vec3 face = faceNormalOf(pixel);
    float cosine = max(dot(face, toEye), MIN_VIEW_COSINE);
    float margin = 2.0 * positionErrorOf(pixel) / cosine; // Within it, the two are the same surface.
    float slack = min(proxy.slack, proxy.maxSlackPerViewDistance * viewDistanceOf(pixel));
    float left = min(slack / cosine + margin, viewDistanceOf(pixel));
    float found = 0.0;
    [[dont_unroll]] for (uint backFaces = 0u; backFaces <= MAX_BACK_FACES && left > margin; ++backFaces) {
        vec3 origin = screen.eye + (pixel.offset + left * toEye);
        Hit hit = traceLayer(origin, -toEye, left - margin, proxy.rayKind, false, FAR_AWAY);
        left -= hit.t;
        if (isHit(hit)) {
            SurfaceInteraction interaction = interactionAt(origin, -toEye, hit);
            found = !interaction.backFace || dot(interaction.normal, face) > PARALLEL_COSINE ? left : found;
            left = interaction.backFace ? left - margin : 0.0;
        } else {
            left = 0.0;
        }
    }
    return found;
}

#endif
