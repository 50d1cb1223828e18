// The interface of irradiance.glsl, for HLSL that is compiled to SPIR-V.
#include "begin_glsl.hlsl"
#include "irradiance.glsl"
#include "end_glsl.hlsl"
