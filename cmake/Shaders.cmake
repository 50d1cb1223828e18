# Compiles each .comp file of a folder and embeds it. ddgi/trace.comp becomes aglow::ddgi::shaders::trace, declared in
# "ddgi/shaders.h" and timed as "ddgi.trace".
function(aglow_embed_shaders target folder)
    file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*.comp)
    if(NOT shaders)
        return()
    endif()
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    string(REGEX REPLACE "/$" "" folder ${folder})
    cmake_path(GET folder FILENAME part)
    set(out ${PROJECT_BINARY_DIR}/generated/${part})

    set(declarations "")
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader STEM name)
        string(APPEND declarations "extern const gpu::Shader ${name};\n")
        add_custom_command(
            OUTPUT ${out}/${name}.words
            COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -Werror -mfmt=num -I ${PROJECT_SOURCE_DIR}/src
                    -I ${PROJECT_SOURCE_DIR}/include -MD -MF ${out}/${name}.d -o ${out}/${name}.words ${shader}
            DEPENDS ${shader}
            DEPFILE ${out}/${name}.d
            COMMENT "Compiling ${part}/${name}.comp"
            VERBATIM)
        file(CONFIGURE OUTPUT ${out}/${name}.cpp @ONLY CONTENT [[
#include "@part@/shaders.h"
static constexpr uint32_t words[] = {
#include "@name@.words"
};
const aglow::gpu::Shader aglow::@part@::shaders::@name@{"@part@.@name@", words};
]])
        target_sources(${target} PRIVATE ${out}/${name}.cpp ${out}/${name}.words)
    endforeach()

    file(CONFIGURE OUTPUT ${out}/shaders.h @ONLY CONTENT [[
#pragma once
#include "gpu/shader.h"
namespace aglow::@part@::shaders {
@declarations@}
]])
endfunction()
