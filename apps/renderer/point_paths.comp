#version 460
// The path tracer's indirect irradiance at query points. Each frame adds one path to each point's running mean.
#include "gpu/pass.glsl"

#include "renderer/paths.glsl"
#include "renderer/records.h"

THREADS(64, 1);
READS(0, PointQuery points[]);
WRITES(1, vec4 irradiance[]);
CONSTANTS(PointConstants pass);

// How far to move a point along its normal so that its rays do not hit the surface that it lies on. That surface is the
// nearest one along the normal, in either direction. A point that is under it by no more than the tolerance (see
// tuning.h) is lifted out. If the point is any deeper, the surface is taken for an occluder, and the point stays below.
float originOffset(PointQuery point) {
    vec3 margin = point.rounding * point.normal;
    Hit ahead = traceClosest(point.position - margin, point.normal, FAR_AWAY, INDIRECT_RAY);
    Hit behind = traceClosest(point.position + margin, -point.normal, FAR_AWAY, INDIRECT_RAY);
    if (!isHit(ahead) && !isHit(behind)) {
        return point.rounding;
    }
    float side = ahead.t <= behind.t ? 1.0 : -1.0;
    Hit nearest = ahead.t <= behind.t ? ahead : behind;
    SurfaceInteraction interaction = interactionAt(point.position - side * margin, side * point.normal, nearest);
    float depth = side * (nearest.t - point.rounding); // How far the point lies under it; negative if above.
    bool isOwnSurface =
        depth <= point.rounding + min(point.tolerance, POINT_TOLERANCE_OF_TRIANGLE * spanOf(interaction));
    return isOwnSurface ? max(depth + 2.0 * roundingErrorAt(interaction), 0.0) + point.rounding : point.rounding;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < pass.count) {
        PointQuery point = points[i];
        Surface surface = whiteSurface(point.position + originOffset(point) * point.normal, point.normal, point.normal);
        vec3 light = pathIrradiance(surface, r2Point(pass.frame, hash(i)), hash(i, pass.frame));
        irradiance[i] = mix(irradiance[i], vec4(light, 0.0), pass.blendWeight);
    }
}
