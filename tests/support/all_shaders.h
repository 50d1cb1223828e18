// Every shader that Aglow ships.
#pragma once

#include "cache/shaders.h"
#include "ddgi/shaders.h"
#include "denoise/shaders.h"
#include "prt/shaders.h"
#include "rays/shaders.h"
#include "reflections/shaders.h"
#include "renderer/shaders.h"
#include "resolve/shaders.h"
#include "scene/shaders.h"
#include "shadows/shaders.h"
#include "view/shaders.h"

namespace aglow::tests {

template <typename... Lists>
std::vector<const gpu::Shader*> joined(const Lists&... lists) {
    std::vector<const gpu::Shader*> shaders;
    (shaders.insert(shaders.end(), lists.begin(), lists.end()), ...);
    return shaders;
}

inline std::vector<const gpu::Shader*> libraryShaders() {
    return joined(cache::shaders::all, ddgi::shaders::all, denoise::shaders::all, prt::shaders::all, rays::shaders::all,
                  reflections::shaders::all, resolve::shaders::all, scene::shaders::all, shadows::shaders::all,
                  view::shaders::all);
}

inline std::vector<const gpu::Shader*> allShaders() {
    return joined(libraryShaders(), renderer::shaders::all);
}

} // namespace aglow::tests
