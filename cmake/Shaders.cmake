set(AGLOW_SHADERS_FROM "" CACHE PATH "A finished build of the same sources, whose compiled shaders this one takes")
set(AGLOW_SHADER_ROOTS ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/include)

# Sets `traces` if a shader includes the tracer, however indirectly. The tracer is the file that asks for
# HAS_RAY_QUERY_BUILD, and it refuses to compile without that: a shader that this search misses is a build error.
function(aglow_find_tracer shader)
    set(pending ${shader})
    set(visited "")
    set(traces OFF PARENT_SCOPE)
    while(pending)
        list(POP_FRONT pending file)
        if(file IN_LIST visited OR NOT EXISTS ${file})
            continue()
        endif()
        list(APPEND visited ${file})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        cmake_path(GET file PARENT_PATH folder)
        file(STRINGS ${file} lines REGEX "^#(include \".*\\.glsl\"|ifndef HAS_RAY_QUERY_BUILD)")
        foreach(line IN LISTS lines)
            if(NOT line MATCHES "\"(.*)\"")
                set(traces ON PARENT_SCOPE)
                return()
            endif()
            foreach(root IN LISTS folder AGLOW_SHADER_ROOTS)
                list(APPEND pending ${root}/${CMAKE_MATCH_1})
            endforeach()
        endforeach()
    endwhile()
endfunction()

function(aglow_compile_shader target shader words)
    cmake_path(GET words FILENAME name)
    list(TRANSFORM AGLOW_SHADER_ROOTS PREPEND -I OUTPUT_VARIABLE includes)
    add_custom_command(
        OUTPUT ${words}
        COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -Werror -mfmt=num ${ARGN} ${includes}
                -MD -MF ${words}.d -o ${words} ${shader}
        DEPENDS ${shader}
        DEPFILE ${words}.d
        COMMENT "Compiling ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${words})
endfunction()

# Compiles each .comp file below a folder and embeds it, named after that top folder: ddgi/update/trace.comp becomes
# aglow::ddgi::shaders::trace, declared in "ddgi/shaders.h" and timed as "ddgi.trace". A shader that traces rays is
# compiled a second time, for ray queries.
function(aglow_embed_shaders target folder)
    file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${folder}/*.comp)
    if(NOT shaders)
        return()
    endif()
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    string(REGEX REPLACE "/$" "" folder ${folder})
    cmake_path(GET folder FILENAME part)
    set(out ${PROJECT_BINARY_DIR}/generated/${part})

    set(declarations "")
    set(definitions "")
    set(addresses "")
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader STEM name)
        aglow_find_tracer(${shader})
        if(traces)
            aglow_embed_words(${name}Words ${name}.words -DHAS_RAY_QUERY_BUILD)
            aglow_embed_words(${name}RayQueryWords ${name}.ray-query.words -DHAS_RAY_QUERY_BUILD -DRAY_QUERY)
            set(second ${name}RayQueryWords)
        else()
            aglow_embed_words(${name}Words ${name}.words)
            set(second ${name}Words)
        endif()
        string(APPEND declarations "extern const gpu::Shader ${name};\n")
        string(APPEND definitions "const gpu::Shader ${name}{\"${part}.${name}\", ${name}Words, ${second}};\n")
        string(APPEND addresses "&${name}, ")
    endforeach()

    file(CONFIGURE OUTPUT ${out}/shaders.h @ONLY CONTENT [[
#pragma once
#include "gpu/shader.h"
namespace aglow::@part@::shaders {
@declarations@inline constexpr std::array all{@addresses@};
}
]])
    file(CONFIGURE OUTPUT ${out}/shaders.cpp @ONLY CONTENT [[
#include "@part@/shaders.h"
namespace aglow::@part@::shaders {
@definitions@}
]])
    target_sources(${target} PRIVATE ${out}/shaders.cpp)
    set_source_files_properties(${out}/shaders.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# A step of the function above: defines an array that holds one compilation of its `shader`.
macro(aglow_embed_words array file)
    set(words ${AGLOW_SHADERS_FROM}/generated/${part}/${file})
    if(NOT AGLOW_SHADERS_FROM)
        set(words ${out}/${file})
        aglow_compile_shader(${target} ${shader} ${words} ${ARGN})
    endif()
    string(APPEND definitions "static constexpr uint32_t ${array}[] = {\n#include \"${words}\"\n};\n")
endmacro()
