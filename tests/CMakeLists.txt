find_package(embree REQUIRED)
find_package(GTest REQUIRED)

# The folders mirror src/ and apps/. The four that are left out here hold programs of their own.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^(devices|failures|fuzz|package)/")
if(NOT AGLOW_BUILD_VIEWER)
    list(FILTER sources EXCLUDE REGEX "^apps/viewer/")
endif()
if(NOT LINUX) # It reads an ELF library's symbols.
    list(REMOVE_ITEM sources c/abi_test.cpp)
endif()
add_executable(aglow_tests ${sources})
aglow_use_utf8(aglow_tests)
aglow_embed_shaders(aglow_tests .)
aglow_precompile_headers(aglow_tests)
target_precompile_headers(aglow_tests PRIVATE <gmock/gmock.h> <random> support/support.h)
target_include_directories(aglow_tests PRIVATE .)
# The tests' own code does little of their work, and optimising it fully takes minutes.
target_compile_options(aglow_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
# This glslc turns HLSL's buffers into a form that only Vulkan 1.1's SPIR-V has.
aglow_compile_shader(aglow_tests ${CMAKE_CURRENT_SOURCE_DIR}/probes/application_lookup.hlsl
                     ${PROJECT_BINARY_DIR}/generated/tests/application_lookup.hlsl.words -fshader-stage=compute
                     --target-env=vulkan1.1)
target_link_libraries(aglow_tests PRIVATE aglow_internal aglow_objects aglow_bakefile_objects aglow_c aglow_common aglow_stb
                      $<TARGET_NAME_IF_EXISTS:aglow_viewer> draco::draco embree GTest::gmock GTest::gtest
                      meshoptimizer::meshoptimizer OpenEXR::OpenEXR WebP::webp)
target_compile_definitions(aglow_tests PRIVATE AGLOW_COMMAND="$<TARGET_FILE:aglow_cli>"
                           AGLOW_NOISE_COMMAND="$<TARGET_FILE:aglow_noise>" AGLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(aglow_tests PRIVATE AGLOW_C_LIBRARY="$<TARGET_FILE:aglow_c>")
add_dependencies(aglow_tests aglow_cli aglow_noise aglow_strict_layer)

# These are only compiled here, so that they keep up.
add_library(aglow_fuzz_check OBJECT fuzz/bakefile.cpp fuzz/gltf.cpp package/reader.cpp)
if(AGLOW_BUILD_VIEWER AND LINUX) # It needs Xlib.
    target_sources(aglow_fuzz_check PRIVATE package/macros.cpp)
endif()
target_include_directories(aglow_fuzz_check PRIVATE .)
target_link_libraries(aglow_fuzz_check PRIVATE aglow_internal)

# So that the linters know how the example is compiled.
find_path(VOLK_DIR volk.c)
if(VOLK_DIR)
    add_subdirectory(../examples/embed embed EXCLUDE_FROM_ALL)
    target_link_libraries(embed PRIVATE aglow_internal)
    set_source_files_properties(${VOLK_DIR}/volk.c TARGET_DIRECTORY embed PROPERTIES COMPILE_OPTIONS -w)
endif()

# A process for each group of suites, whose tests share a device and its compiled shaders.
function(aglow_add_test name filter)
    add_test(NAME ${name} COMMAND aglow_tests --gtest_filter=${filter})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${strict_device};${ARGN}" TIMEOUT 900)
endfunction()

# Tests start in this order. The short ones come last, so that no core waits for a long one at the end.
if(AGLOW_BUILD_VIEWER AND LINUX)
    add_test(NAME Window COMMAND xvfb-run --auto-servernum $<TARGET_FILE:aglow_tests> --gtest_filter=Window.*)
    set_tests_properties(Window PROPERTIES TIMEOUT 600)
endif()

# Lavapipe's subgroups are as wide as its vectors.
foreach(subgroup 4 8 16)
    math(EXPR bits "32 * ${subgroup}")
    aglow_add_test(SameLight.subgroups-of-${subgroup} SameLight.* LP_NATIVE_VECTOR_WIDTH=${bits} MESA_SHADER_CACHE_DISABLE=true)
endforeach()

set(groups Gather Materials Reflections ProbeChanges Command Streaming Cache GBuffers Commands Lamps ProbeLight
           ProbeSampling Resolve CApi ProbeLeaks Relight Tracer ApplicationShaders Reference BakeFiles Shadows BakedLookup Assets Baking)
list(TRANSFORM groups REPLACE ".+" "*\\0.*" OUTPUT_VARIABLE filters)
list(JOIN filters ":" grouped)
aglow_add_test(Others -${grouped}:SameLight.*:Window.*:EmbeddedExample.*)
foreach(group IN LISTS groups)
    aglow_add_test(${group} *${group}.*)
endforeach()
