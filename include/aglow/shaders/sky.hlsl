// The interface of sky.glsl, for HLSL that is compiled to SPIR-V.
#include "detail/begin_glsl.hlsl"
#include "sky.glsl"
#include "detail/end_glsl.hlsl"
