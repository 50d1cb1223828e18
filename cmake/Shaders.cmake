# Sets `traces` if a shader includes the tracer, however indirectly.
function(aglow_find_tracer file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(STRINGS ${file} lines REGEX "^#include \"(scene|ddgi|prt|resolve|shadows|renderer)/.*glsl\"")
    foreach(line IN LISTS lines)
        string(REGEX REPLACE "^#include \"(.*)\".*" "\\1" included ${line})
        if(included STREQUAL "scene/trace.glsl")
            set(traces ON)
        elseif(NOT traces)
            aglow_find_tracer(${PROJECT_SOURCE_DIR}/src/${included})
        endif()
    endforeach()
    set(traces ${traces} PARENT_SCOPE)
endfunction()

function(aglow_compile_shader target shader words)
    cmake_path(GET words FILENAME name)
    add_custom_command(
        OUTPUT ${words}
        COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -Werror -mfmt=num ${ARGN} -I ${PROJECT_SOURCE_DIR}/src
                -I ${PROJECT_SOURCE_DIR}/include -MD -MF ${words}.d -o ${words} ${shader}
        DEPENDS ${shader}
        DEPFILE ${words}.d
        COMMENT "Compiling ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${words})
endfunction()

# Compiles each .comp file of a folder and embeds it. ddgi/trace.comp becomes aglow::ddgi::shaders::trace, declared in
# "ddgi/shaders.h" and timed as "ddgi.trace". One that traces is compiled a second time, for ray queries.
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
        set(traces OFF)
        aglow_find_tracer(${shader})
        aglow_compile_shader(${target} ${shader} ${out}/${name}.words)
        set(second "static constexpr auto& rayQueryWords = words;")
        if(traces)
            aglow_compile_shader(${target} ${shader} ${out}/${name}.ray-query.words -DRAY_QUERY)
            set(second "static constexpr uint32_t rayQueryWords[] = {\n#include \"${name}.ray-query.words\"\n};")
        endif()
        file(CONFIGURE OUTPUT ${out}/${name}.cpp @ONLY CONTENT [[
#include "@part@/shaders.h"
static constexpr uint32_t words[] = {
#include "@name@.words"
};
@second@
const aglow::gpu::Shader aglow::@part@::shaders::@name@{"@part@.@name@", words, rayQueryWords};
]])
        target_sources(${target} PRIVATE ${out}/${name}.cpp)
    endforeach()

    file(CONFIGURE OUTPUT ${out}/shaders.h @ONLY CONTENT [[
#pragma once
#include "gpu/shader.h"
namespace aglow::@part@::shaders {
@declarations@}
]])
endfunction()
