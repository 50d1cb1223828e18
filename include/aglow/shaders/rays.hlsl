// The interface of rays.glsl, for HLSL that is compiled to SPIR-V.
#include "detail/begin_glsl.hlsl"
#include "rays.glsl"
#include "detail/end_glsl.hlsl"
