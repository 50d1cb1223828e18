// As Draw in raster.cpp.
layout(push_constant) uniform Draw {
    mat4 clipFromWorld;
    vec3 centre;
    uint albedo; // Alpha is the roughness. Here 0 is a metal mirror, and 1 is matte.
    vec3 halfSize;
    uint readsProbes;
    vec3 eye;
    float sunIrradiance;
    vec3 toSun;
};
