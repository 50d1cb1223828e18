// Rectangles, discs and tubes: their unshadowed irradiance in closed form, and points on them for shadow rays.
//
// Each emits the radiance L = intensity / A, where A is its area as seen from far in front. It is based on:
// - Lambert 1760, "Photometria": the irradiance from a polygon.
// - Clarberg, Jarosz, Akenine-Moller and Jensen 2005, "Wavelet Importance Sampling": hierarchical sample warping.
#ifndef AGLOW_SCENE_LIGHTS_AREA_LIGHTS_GLSL
#define AGLOW_SCENE_LIGHTS_AREA_LIGHTS_GLSL

#include "scene/lights/light_sample.glsl"

// The part of an area light that faces a receiver, relative to that receiver. The square from -1 to 1 maps onto it.
struct AreaLight {
    uint shape;
    vec3 centre;
    mat3 axes; // Along its width and its length, and to its front. A tube's front is toward the receiver.
    vec2 halfSize;
    float sinVisible; // For a tube: the sine of the angle around it, from its front, up to which it is seen.
};

// Returns false if the receiver is behind the light, or inside a tube.
bool faceAreaLight(LocalLight light, vec3 receiver, out AreaLight area) {
    area = AreaLight(light.shape, light.position - receiver,
                     mat3(light.widthAxis, cross(light.axis, light.widthAxis), light.axis),
                     vec2(light.radius, light.halfLength), 1.0);
    bool isInFront = dot(area.centre, light.axis) < 0.0;
    if (light.shape == TUBE_SHAPE) {
        vec3 fromAxis = light.axis * dot(area.centre, light.axis) - area.centre;
        float axisDistance = max(length(fromAxis), 1e-20);
        vec3 front = fromAxis / axisDistance;
        float cosVisible = min(light.radius / axisDistance, 1.0);
        area.axes = mat3(cross(light.axis, front), light.axis, front);
        area.sinVisible = sqrt(1.0 - cosVisible * cosVisible);
        isInFront = cosVisible < 1.0;
    }
    return isInFront;
}

struct AreaLightPoint {
    vec3 offset; // From the receiver.
    // The distance times the cosine at the light, times the area around the point over that of A. So a uniform point of
    // the square estimates E = intensity facing cos(at the receiver) / d^3.
    float facing;
};

AreaLightPoint areaLightPoint(AreaLight area, vec2 inSquare) {
    vec3 local = vec3(area.halfSize * (area.shape == DISC_SHAPE ? concentricDiscPoint(inSquare) : inSquare), 0.0);
    vec3 normal = area.axes[2];
    float areaScale = 1.0;
    if (area.shape == TUBE_SHAPE) { // Points are even across its width as it is seen, and not around it.
        float sine = inSquare.x * area.sinVisible;
        float cosine = sqrt(max(1.0 - sine * sine, 1e-8));
        local.xz = area.halfSize.x * vec2(sine, cosine);
        normal = area.axes * vec3(sine, 0.0, cosine);
        areaScale = area.sinVisible / cosine;
    }
    vec3 offset = area.centre + area.axes * local;
    return AreaLightPoint(offset, max(-dot(normal, offset), 0.0) * areaScale);
}

float irradiancePerIntensity(AreaLightPoint point, vec3 normal) {
    float inverseSquare = 1.0 / max(dot(point.offset, point.offset), 1e-20);
    return (point.facing * inverseSquare) * (max(dot(normal, point.offset), 0.0) * inverseSquare);
}

// The point that a ray from the receiver meets. Its `facing` is 0 if it misses.
AreaLightPoint intersectAreaLight(AreaLight area, vec3 direction) {
    vec3 from = -area.centre * area.axes;
    vec3 along = direction * area.axes;
    float t = along.z < 0.0 ? -from.z / along.z : 0.0;
    if (area.shape == TUBE_SHAPE) {
        float squared = max(dot(along.xz, along.xz), 1e-20);
        float toClosest = -dot(from.xz, along.xz) / squared;
        vec2 closest = from.xz + toClosest * along.xz;
        float inside = area.halfSize.x * area.halfSize.x - dot(closest, closest);
        t = inside > 0.0 ? toClosest - sqrt(inside / squared) : 0.0;
    }
    vec2 onLight = (from.xy + t * along.xy) / area.halfSize;
    AreaLightPoint point = AreaLightPoint(t * direction, from.z);
    if (t <= 0.0 || (area.shape == DISC_SHAPE ? length(onLight) : max(abs(onLight.x), abs(onLight.y))) > 1.0) {
        point = AreaLightPoint(direction, 0.0);
    } else if (area.shape == TUBE_SHAPE) {
        point.facing = areaLightPoint(area, vec2(onLight.x / area.sinVisible, onLight.y)).facing;
    }
    return point;
}

// A, as it is seen from far in front.
float frontalArea(AreaLight area) {
    return (area.shape == DISC_SHAPE ? PI : 4.0) * area.halfSize.x * area.halfSize.y;
}

// ---- The closed form

const uint DISC_CORNERS = 16;
const uint TUBE_CORNERS = 10;

// The light's outline is a polygon. A disc's has the disc's area. A tube's follows the arc at each of its ends.
vec3 outlineCorner(AreaLight area, uint corner) {
    if (area.shape == DISC_SHAPE) {
        const float turn = 2.0 * PI / float(DISC_CORNERS);
        float radius = area.halfSize.x * sqrt(turn / sin(turn));
        return area.centre + area.axes * aroundZ(radius, 0.0, float(corner) / float(DISC_CORNERS));
    }
    uint perEnd = area.shape == TUBE_SHAPE ? TUBE_CORNERS / 2u : 2u;
    float across = sin(PI * (float(corner % perEnd) / float(perEnd - 1u) - 0.5));
    return areaLightPoint(area, corner / perEnd == 1u ? vec2(-across, 1.0) : vec2(across, -1.0)).offset;
}

// The angle that an edge spans, times the cosine between `normal` and the normal of the edge's plane.
float edgeIntegral(vec3 from, vec3 to, vec3 normal) {
    vec3 planeNormal = cross(from, to - from);
    float sine = length(planeNormal);
    return sine > 1e-18 ? atan(sine, dot(from, to)) * dot(planeNormal, normal) / sine : 0.0;
}

// The unshadowed irradiance, over the intensity. For the part of a polygon that is above the horizon,
//
//     E = L / 2 |sum over its edges of edgeIntegral|
float areaLightIrradiance(AreaLight area, vec3 normal) {
    float centreDistance = length(area.centre);
    if (length(area.halfSize) < 0.01 * centreDistance) { // The sum would cancel, and a point is within 0.1%.
        return irradiancePerIntensity(areaLightPoint(area, vec2(0.0)), normal);
    }
    float scale = 1.0 / (centreDistance + length(area.halfSize)); // Keeps the products within a float's range.
    uint corners = area.shape == DISC_SHAPE ? DISC_CORNERS : area.shape == TUBE_SHAPE ? TUBE_CORNERS : 4u;
    vec3 from = scale * outlineCorner(area, corners - 1u);
    vec3 setting = vec3(0.0); // Where the outline goes below the horizon, and where it comes up again.
    vec3 rising = vec3(0.0);
    float sum = 0.0;
    [[dont_unroll]] for (uint corner = 0u; corner < corners; ++corner) {
        vec3 to = scale * outlineCorner(area, corner);
        vec2 heights = vec2(dot(from, normal), dot(to, normal));
        bvec2 isAbove = greaterThan(heights, vec2(0.0));
        vec3 crossing = isAbove.x != isAbove.y ? mix(from, to, heights.x / (heights.x - heights.y)) : from;
        setting = isAbove.x && !isAbove.y ? crossing : setting;
        rising = isAbove.y && !isAbove.x ? crossing : rising;
        sum += edgeIntegral(isAbove.x ? from : crossing, isAbove.y ? to : crossing, normal);
        from = to;
    }
    sum += edgeIntegral(setting, rising, normal);
    return 0.5 * abs(sum) / frontalArea(area);
}

// ---- Sampling

// A piece of the square is small enough to be sampled evenly once its radius is this fraction of its distance.
const float MAX_PIECE_ANGLE = 0.04;
const uint MAX_PIECE_SPLITS = 24;

// The point of the square, or of the plane around it, that lies nearest to the receiver.
vec2 nearestPointOf(AreaLight area) {
    vec2 foot = -(area.centre * area.axes).xy / area.halfSize;
    return area.shape == DISC_SHAPE ? concentricSquarePoint(foot) : foot;
}

// An estimate of the irradiance from a piece of the square. It is above 0 if any of the piece is above the horizon.
float pieceImportance(AreaLight area, vec2 centre, vec2 halfExtent, vec2 nearest, vec3 normal) {
    AreaLightPoint middle = areaLightPoint(area, centre);
    float radius = length(area.halfSize * halfExtent) * (area.shape == RECTANGLE_SHAPE ? 1.0 : 1.5);
    float height = dot(normal, middle.offset);
    float above = max(height + radius, 0.0);
    float meanHeight = height > radius ? height : above * above / (4.0 * radius);
    float distanceSquared = dot(middle.offset, middle.offset) + 0.25 * radius * radius;
    float nearestDistance =
        length(areaLightPoint(area, clamp(nearest, centre - halfExtent, centre + halfExtent)).offset);
    return middle.facing / max(nearestDistance, 1e-10) * (meanHeight * inversesqrt(distanceSquared)) / distanceSquared;
}

// Picks a point about in proportion to what it gives: halves the square again and again, and chooses a half by its
// importance. `density` is the point's pdf over that of a uniform one.
AreaLightPoint sampleAreaLight(AreaLight area, vec3 normal, vec2 u, out float density) {
    vec2 nearest = nearestPointOf(area);
    vec2 centre = vec2(0.0);
    vec2 halfExtent = vec2(1.0);
    density = 1.0;
    [[dont_unroll]] for (uint split = 0u; split < MAX_PIECE_SPLITS; ++split) {
        vec2 size = area.halfSize * halfExtent;
        if (length(size) < MAX_PIECE_ANGLE * length(areaLightPoint(area, centre).offset)) {
            break;
        }
        vec2 axis = size.x > size.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
        halfExtent *= 1.0 - 0.5 * axis;
        vec2 step = axis * halfExtent;
        float lower = pieceImportance(area, centre - step, halfExtent, nearest, normal);
        float total = lower + pieceImportance(area, centre + step, halfExtent, nearest, normal);
        float lowerProbability = total > 0.0 ? lower / total : 0.5;
        float along = dot(u, axis);
        bool takesLower = along < lowerProbability;
        float probability = takesLower ? lowerProbability : 1.0 - lowerProbability;
        u = mix(u, vec2(min((takesLower ? along : along - lowerProbability) / probability, ONE_MINUS_EPSILON)), axis);
        centre += takesLower ? -step : step;
        density *= 2.0 * probability;
    }
    return areaLightPoint(area, centre + halfExtent * (2.0 * u - 1.0));
}

#endif
