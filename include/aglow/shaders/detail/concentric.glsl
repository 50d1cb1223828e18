#ifndef AGLOW_CONCENTRIC_GLSL
#define AGLOW_CONCENTRIC_GLSL

// From the unit square to the unit disc. It keeps areas and neighbours (Shirley and Chiu 1997).
vec2 aglowConcentric(vec2 inSquare) {
    vec2 p = 2.0 * inSquare - 1.0;
    bool wide = abs(p.x) > abs(p.y);
    float radius = wide ? p.x : p.y;
    float angle = radius != 0.0 ? 0.78539816 * (wide ? p.y : p.x) / radius : 0.0;
    return radius * (wide ? vec2(cos(angle), sin(angle)) : vec2(sin(angle), cos(angle)));
}

#endif
