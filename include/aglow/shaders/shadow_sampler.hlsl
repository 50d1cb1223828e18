// The interface of shadow_sampler.glsl, for HLSL that is compiled to SPIR-V.
#include "begin_glsl.hlsl"
#include "shadow_sampler.glsl"
#include "end_glsl.hlsl"
