// Lets HLSL read the GLSL of these includes, until end_glsl.hlsl. No interface of its own.
#define AGLOW_HLSL
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define ivec2 int2
#define ivec3 int3
#define ivec4 int4
#define uvec2 uint2
#define uvec3 uint3
#define uvec4 uint4
#define const static const
#define point aglowPoint
#define findLSB firstbitlow
#define inversesqrt rsqrt
#define mix lerp
#define uintBitsToFloat asfloat
#define greaterThanEqual(a, b) ((a) >= (b))
#define unpackHalf2x16(bits) f16tof32(uint2((bits) & 0xFFFFu, (bits) >> 16u))
