// The interface of radiance.glsl, for HLSL that is compiled to SPIR-V.
#include "detail/begin_glsl.hlsl"
#include "radiance.glsl"
#include "detail/end_glsl.hlsl"
