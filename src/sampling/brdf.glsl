// The BRDF: glTF's metallic-roughness model, made to conserve energy. docs/materials.md derives it.
//
//     S(f0)      = D V (f0 + (1 - f0) (1 - v.h)^5) (1 + f0 (1 / E1 - 1))
//     dielectric = specular S(f0) + (1 - specular A(f0)) base / pi           A is the albedo of S, and E1 that of D V
//     f          = mix(dielectric, S(base), metallic)
//
// All of the specular part is one lobe, D V, times a Fresnel term that is linear in (1 - v.h)^5. So whatever sums light
// over the lobe needs only the normal and the roughness, and the material's colours are applied afterwards.
//
// It is based on:
// - Walter, Marschner, Li and Torrance 2007, "Microfacet Models for Refraction through Rough Surfaces": GGX's D.
// - Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs": the height-correlated V.
// - Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
// - Turquin 2019, "Practical multiple scattering compensation for microfacet models".
#ifndef AGLOW_SAMPLING_BRDF_GLSL
#define AGLOW_SAMPLING_BRDF_GLSL

#include "sampling/color.glsl"
#include "sampling/sphere.glsl"

// ---- The specular lobe

const float MIN_ALPHA = 1e-4; // A mirror's. It keeps the pdf finite.
const float MIN_VIEW_COSINE = 0.005;

struct Lobe {
    vec3 normal;
    vec3 toViewer;
    float alpha; // The square of the roughness.
};

// An interpolated or a mapped normal may face away from the viewer. It is bent back until it just does not.
Lobe lobeOf(vec3 normal, vec3 toViewer, float roughness) {
    vec3 bent = normal + max(MIN_VIEW_COSINE - dot(normal, toViewer), 0.0) * toViewer;
    return Lobe(normalize(bent), toViewer, max(roughness * roughness, MIN_ALPHA));
}

vec3 mirrorDirection(Lobe lobe) {
    return reflect(-lobe.toViewer, lobe.normal);
}

// D = alpha^2 / (pi (sin^2 + alpha^2 cos^2)^2). The sine comes from a cross product, which stays precise for a mirror.
float normalDistribution(Lobe lobe, vec3 toLight) {
    vec3 halfway = lobe.toViewer + toLight;
    vec3 across = cross(lobe.normal, halfway);
    float along = lobe.alpha * dot(lobe.normal, halfway);
    float root = lobe.alpha * dot(halfway, halfway) / max(dot(across, across) + along * along, 1e-30);
    return root * root / PI;
}

// cos (1 + 2 Lambda), in Smith's model of masking.
float smithTerm(Lobe lobe, float cosine) {
    return sqrt(mix(cosine * cosine, 1.0, lobe.alpha * lobe.alpha));
}

// The pdf of sampleLobe, per solid angle: G1(v) D / (4 n.v).
float lobePdf(Lobe lobe, vec3 toLight) {
    float nv = dot(lobe.normal, lobe.toViewer);
    return normalDistribution(lobe, toLight) / (2.0 * (nv + smithTerm(lobe, nv)));
}

// D V n.l / pdf, which is G2 / G1(v).
float lobeWeight(Lobe lobe, vec3 toLight) {
    float nv = dot(lobe.normal, lobe.toViewer);
    float nl = max(dot(lobe.normal, toLight), 0.0);
    return nl * (nv + smithTerm(lobe, nv)) / (nl * smithTerm(lobe, nv) + nv * smithTerm(lobe, nl));
}

// D V n.l
float lobeValue(Lobe lobe, vec3 toLight) {
    return lobeWeight(lobe, toLight) * lobePdf(lobe, toLight);
}

// (1 - v.h)^5
float schlickWeight(Lobe lobe, vec3 toLight) {
    float rest = max(1.0 - 0.5 * length(lobe.toViewer + toLight), 0.0);
    return rest * rest * rest * rest * rest;
}

// Reflects the view off a microfacet that it sees. Stretched to an alpha of 1 the microfacets form a hemisphere, which
// reflects evenly into a spherical cap. The result may lie below the horizon, where its weight is 0.
vec3 sampleLobe(Lobe lobe, vec2 u) {
    mat3 basis = basisAround(lobe.normal);
    vec3 stretch = vec3(lobe.alpha, lobe.alpha, 1.0);
    vec3 view = normalize(lobe.toViewer * basis * stretch);
    float height = mix(1.0, -view.z, u.x);
    vec3 microfacet = (view + aroundZ(sqrt(max(1.0 - height * height, 0.0)), height, u.y)) * stretch;
    return reflect(-lobe.toViewer, basis * normalize(microfacet + vec3(0.0, 0.0, 1e-10)));
}

// Light that is summed over the lobe. RGB is the sum of L D V n.l, and alpha that of its luminance times Schlick's
// weight.
vec4 lobeLight(Lobe lobe, vec3 toLight, vec3 light) {
    return vec4(light, luminance(light) * schlickWeight(lobe, toLight));
}

// The same with alpha as the mean of Schlick's weight, which is how images hold it.
vec4 withMeanSchlick(vec4 sum) {
    vec3 light = finiteOrBlack(sum.rgb);
    return vec4(light, light != vec3(0.0) ? clamp(sum.a / max(luminance(light), 1e-37), 0.0, 1.0) : 0.0);
}

// ---- The material

struct BrdfParameters {
    vec3 baseColor;
    float metallic;
    vec3 dielectricF0;
    float specular;
    float transmission;
};

// The BRDF for one direction of view:
//
//     f = diffuse / pi + D V mix(f0, f90, (1 - v.h)^5)
struct Reflectance {
    vec3 diffuse;
    vec3 transmitted; // What thin glass takes from the diffuse part, and passes straight on.
    vec3 f0, f90;     // With the energy of multiple scattering.
    vec2 lobeAlbedo;  // E1, and the mean of Schlick's weight over the lobe.
};

Reflectance lambertReflectance(vec3 albedo) {
    return Reflectance(albedo, vec3(0.0), vec3(0.0), vec3(0.0), vec2(1.0, 0.0));
}

Reflectance reflectanceOf(BrdfParameters material, vec2 lobeAlbedo) {
    float lost = 1.0 / lobeAlbedo.x - 1.0;
    vec3 dielectricF90 = material.specular * (1.0 + material.dielectricF0 * lost);
    vec3 dielectricF0 = material.dielectricF0 * dielectricF90;
    vec3 metalF90 = 1.0 + material.baseColor * lost;
    float reflected = lobeAlbedo.x * largest(mix(dielectricF0, dielectricF90, lobeAlbedo.y));
    vec3 entering = (1.0 - material.metallic) * max(1.0 - reflected, 0.0) * material.baseColor;
    return Reflectance((1.0 - material.transmission) * entering, material.transmission * entering,
                       mix(dielectricF0, material.baseColor * metalF90, material.metallic),
                       mix(dielectricF90, metalF90, material.metallic), lobeAlbedo);
}

vec3 fresnel(Reflectance reflectance, float schlick) {
    return mix(reflectance.f0, reflectance.f90, schlick);
}

// `light` is summed over the lobe, as withMeanSchlick gives it.
vec3 reflectedHighlight(Reflectance reflectance, vec4 light) {
    return light.rgb * fresnel(reflectance, light.a);
}

// The split sum's second factor: times the mean radiance over the lobe, it gives the reflected radiance.
vec3 specularAlbedo(Reflectance reflectance) {
    return reflectance.lobeAlbedo.x * fresnel(reflectance, reflectance.lobeAlbedo.y);
}

#endif
