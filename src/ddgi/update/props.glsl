// Probes are placed without regard to props, so a prop may swallow one. That probe would see only the prop's dark
// inside, and darken everything around it. Its rays therefore pass through props.
#ifndef AGLOW_DDGI_UPDATE_PROPS_GLSL
#define AGLOW_DDGI_UPDATE_PROPS_GLSL

#include "ddgi/probe_grid.glsl"
#include "scene/materials/surface.glsl"

shared uint insideVotes;

bool isOnProp(Hit hit) {
    return sceneHasInstances && hit.instance != NO_INSTANCE && (sceneInstances[hit.instance].flags & WALL_RAY) != 0u;
}

// A probe is inside a prop if most of its rays hit props from behind. All threads of the group call this, each with a
// ray of the same probe. It goes by the winding alone, since many closed meshes have a double-sided material.
bool isInsideProp(vec3 origin, vec3 direction, Hit hit) {
    insideVotes = 0u;
    barrier();
    if (isOnProp(hit) && interactionAt(origin, direction, hit).fromBehind) {
        atomicAdd(insideVotes, 1u);
    }
    barrier();
    return insideVotes > uint(INSIDE_PROP_FRACTION * float(GROUP_SIZE));
}

#endif
