// As Draw in raster.cpp.
layout(push_constant) uniform Draw {
    mat4 clipFromWorld;
    vec3 centre;
    uint albedo;
    vec3 halfSize;
    uint readsProbes;
    vec3 eye;
    float sunIrradiance;
    vec3 toSun;
};
