// The interface of probe_rays.glsl, for HLSL that is compiled to SPIR-V.
#include "begin_glsl.hlsl"
#include "probe_rays.glsl"
#include "end_glsl.hlsl"
