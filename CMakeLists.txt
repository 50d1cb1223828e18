cmake_minimum_required(VERSION 3.25)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/aglow/version.h)
file(STRINGS include/aglow/version.h aglow_version REGEX "^#define AGLOW_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM aglow_version REPLACE "^[^0-9]+([0-9]+).*" "\\1")
list(JOIN aglow_version "." aglow_version)
project(aglow VERSION ${aglow_version} DESCRIPTION "Real-time global illumination for Vulkan" LANGUAGES CXX)

option(AGLOW_BUILD_APPS "Build the aglow command, and the loaders and renderer that it needs" ${PROJECT_IS_TOP_LEVEL})
option(AGLOW_BUILD_BAKEFILE "Build aglow::bakefile, which needs zstd" ${AGLOW_BUILD_APPS})
option(AGLOW_BUILD_TESTS "Build the tests, and the benchmark's peer" OFF)
option(AGLOW_BUILD_SANITISED "Build the fuzzers and the tests of failures alone, which needs Clang" OFF)
option(AGLOW_INSTALL "Offer an install target" ${PROJECT_IS_TOP_LEVEL})
option(AGLOW_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
endif()

find_package(Vulkan 1.2 REQUIRED COMPONENTS glslc)
find_package(glm REQUIRED)
find_package(Threads REQUIRED)
include(GNUInstallDirs)
include(cmake/Shaders.cmake)

# What all of our own targets compile with. Applications inherit none of it.
add_library(aglow_internal INTERFACE)
target_include_directories(aglow_internal INTERFACE include src apps ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(aglow_internal INTERFACE glm::glm Threads::Threads Vulkan::Headers)
target_compile_features(aglow_internal INTERFACE cxx_std_20)
if(WIN32)
    target_compile_definitions(aglow_internal INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
if(MSVC)
    target_compile_options(aglow_internal INTERFACE /utf-8 /bigobj /Zc:preprocessor /Zc:__cplusplus)
else()
    target_compile_options(aglow_internal INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                           -fno-math-errno $<$<BOOL:${AGLOW_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# Parsing these headers would be half of a file's compile time.
function(aglow_precompile_headers target)
    target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <future> <map> <numeric> <optional>
                              <span> <string> <vector> <glm/glm.hpp> <glm/gtc/packing.hpp> <vulkan/vulkan_core.h>)
endfunction()

# Adds the C++ and the shaders below some folders to a target.
function(aglow_add_folders target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        aglow_embed_shaders(${target} ${folder})
    endforeach()
    target_link_libraries(${target} PRIVATE aglow_internal)
    aglow_precompile_headers(${target})
endfunction()

# A library for applications, static or shared, and its objects for our own programs, which reach past the API.
function(aglow_add_library target name)
    add_library(${target}_objects OBJECT)
    aglow_add_folders(${target}_objects ${ARGN})
    target_compile_definitions(${target}_objects PRIVATE VK_NO_PROTOTYPES $<$<BOOL:${BUILD_SHARED_LIBS}>:AGLOW_EXPORTS>)
    set_target_properties(${target}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                          VISIBILITY_INLINES_HIDDEN ON)

    add_library(${target} $<TARGET_OBJECTS:${target}_objects>)
    add_library(aglow::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(BUILD_SHARED_LIBS AND LINUX)
        target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                            LINKER:--no-undefined)
    endif()
endfunction()

aglow_add_library(aglow aglow src/base src/gpu src/sampling src/bvh src/scene src/view src/probes src/cache
                  src/denoise src/ddgi src/prt src/shadows src/resolve src/reflections src/rays)
target_precompile_headers(aglow_objects PRIVATE src/gpu/recorder.h src/scene/scene_view.h)
target_include_directories(aglow PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(aglow PUBLIC Vulkan::Headers PRIVATE Threads::Threads)
target_compile_features(aglow PUBLIC cxx_std_20)

if(AGLOW_BUILD_BAKEFILE OR AGLOW_BUILD_APPS OR AGLOW_BUILD_TESTS OR AGLOW_BUILD_SANITISED)
    find_package(zstd REQUIRED)
    set(zstd zstd::libzstd_shared)
    if(NOT TARGET ${zstd}) # vcpkg builds only one of the two.
        set(zstd zstd::libzstd_static)
    endif()
    aglow_add_library(aglow_bakefile bakefile src/bakefile)
    target_link_libraries(aglow_bakefile_objects PUBLIC ${zstd})
    target_link_libraries(aglow_bakefile PUBLIC aglow PRIVATE ${zstd})
endif()

include(cmake/Apps.cmake)

if(AGLOW_BUILD_SANITISED)
    add_executable(aglow_fuzz_bakefile tests/fuzz/bakefile.cpp tests/bakefile/bake_sections.cpp)
    target_include_directories(aglow_fuzz_bakefile PRIVATE tests)
    target_link_libraries(aglow_fuzz_bakefile PRIVATE aglow_objects aglow_bakefile_objects aglow_internal
                          -fsanitize=fuzzer)
    add_executable(aglow_fuzz_gltf EXCLUDE_FROM_ALL tests/fuzz/gltf.cpp)
    target_link_libraries(aglow_fuzz_gltf PRIVATE aglow_objects aglow_assets aglow_internal -fsanitize=fuzzer)
endif()

if(AGLOW_BUILD_TESTS)
    add_subdirectory(tests/devices)
endif()

if(AGLOW_BUILD_SANITISED OR AGLOW_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests/failures)
endif()

if(AGLOW_BUILD_TESTS)
    add_subdirectory(bench)
    add_subdirectory(tests)
endif()

if(AGLOW_INSTALL)
    include(cmake/Install.cmake)
endif()
include(cmake/CApi.cmake)
