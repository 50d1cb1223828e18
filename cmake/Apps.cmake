# The aglow command, and the loaders, renderer and viewer that it is made of. Each package is found as Debian has it, and
# as its port in vcpkg.json has it.
option(AGLOW_BUILD_VIEWER "Give the aglow command its viewer, which needs GLFW, Dear ImGui and Fontconfig" ON)

# Makes an imported target of a library that comes without a CMake package. Further arguments are for find_path.
function(aglow_find_plain_library target library header)
    string(TOUPPER ${library} name)
    find_path(${name}_INCLUDE_DIR ${header} ${ARGN} REQUIRED)
    find_library(${name}_LIBRARY NAMES ${library} lib${library} REQUIRED)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

# On Windows, this makes UTF-8 the encoding of a program's arguments, its environment and its narrow paths.
function(aglow_use_utf8 target)
    if(MSVC)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/apps/common/utf8.manifest)
    elseif(WIN32)
        # Resource 1 of type 24 is a program's manifest.
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/utf8.rc CONTENT "1 24 \"${PROJECT_SOURCE_DIR}/apps/common/utf8.manifest\"\n")
        target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/utf8.rc)
    endif()
endfunction()

if(AGLOW_BUILD_APPS OR AGLOW_BUILD_TESTS OR AGLOW_BUILD_SANITISED)
    if(WIN32)
        enable_language(RC)
    endif()
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        message(WARNING "This GCC's std::filesystem may misread UTF-8, so that only ASCII paths work. Use a later one.")
    endif()
    find_package(assimp REQUIRED)
    find_package(draco REQUIRED)
    find_package(fmt REQUIRED)
    find_package(meshoptimizer REQUIRED)
    find_package(nlohmann_json REQUIRED)
    find_package(OpenEXR 3 REQUIRED)
    find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)

    find_package(WebP CONFIG QUIET)
    if(NOT TARGET WebP::webp)
        aglow_find_plain_library(WebP::webp webp webp/decode.h)
    endif()
    if(NOT TARGET WebP::libwebpmux)
        aglow_find_plain_library(WebP::libwebpmux webpmux webp/mux.h)
    endif()

    find_package(libuv CONFIG QUIET)
    if(NOT TARGET libuv::uv AND NOT TARGET libuv::uv_a)
        aglow_find_plain_library(libuv::uv uv uv.h)
    endif()

    # Debian compiles stb into a library. Elsewhere it is headers alone.
    find_library(STB_LIBRARY stb)
    if(STB_LIBRARY)
        aglow_find_plain_library(aglow_stb stb stb_image.h PATH_SUFFIXES stb)
    else()
        find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
        file(CONFIGURE OUTPUT stb.cpp CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
        add_library(aglow_stb STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/stb.cpp)
        target_compile_definitions(aglow_stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
        target_include_directories(aglow_stb SYSTEM PUBLIC ${STB_INCLUDE_DIR})
    endif()

    add_library(aglow_assets STATIC EXCLUDE_FROM_ALL)
    aglow_add_folders(aglow_assets apps/assets)
    target_precompile_headers(aglow_assets PUBLIC <fmt/format.h>)
    set_source_files_properties(apps/assets/gltf_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(aglow_assets PUBLIC fmt::fmt
                          PRIVATE aglow_stb assimp::assimp draco::draco meshoptimizer::meshoptimizer
                                  nlohmann_json::nlohmann_json OpenEXR::OpenEXR WebP::libwebpmux WebP::webp
                                  $<IF:$<TARGET_EXISTS:libuv::uv>,libuv::uv,libuv::uv_a>)
    target_include_directories(aglow_assets SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
    # From version 1.0 on, glm's gtx headers ask for the last of these.
    target_compile_definitions(aglow_assets PRIVATE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE
                               PUBLIC GLM_ENABLE_EXPERIMENTAL)
endif()

# Nearly every file of the command includes the settings and the level, whose templates would be most of its compile time.
function(aglow_precompile_level target)
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/apps/common/level.h)
endfunction()

if(AGLOW_BUILD_APPS OR AGLOW_BUILD_TESTS)
    find_package(CLI11 REQUIRED)
    find_package(tomlplusplus REQUIRED)
    aglow_find_plain_library(aglow_csv csv csv.h)

    add_library(aglow_renderer STATIC)
    aglow_add_folders(aglow_renderer apps/renderer)
    target_link_libraries(aglow_renderer PUBLIC aglow_assets Vulkan::Vulkan)

    add_library(aglow_common STATIC)
    aglow_add_folders(aglow_common apps/common)
    aglow_precompile_level(aglow_common)
    target_precompile_headers(aglow_common PUBLIC <nlohmann/json.hpp>)
    target_link_libraries(aglow_common PUBLIC aglow_renderer nlohmann_json::nlohmann_json
                          PRIVATE tomlplusplus::tomlplusplus)

    add_executable(aglow_cli)
    aglow_add_folders(aglow_cli apps/cli)
    aglow_precompile_level(aglow_cli)
    aglow_use_utf8(aglow_cli)
    set_target_properties(aglow_cli PROPERTIES OUTPUT_NAME aglow)
    target_link_libraries(aglow_cli PRIVATE aglow_objects aglow_bakefile_objects aglow_common aglow_csv CLI11::CLI11)

    add_executable(aglow_noise)
    aglow_add_folders(aglow_noise tools/noise)
    target_link_libraries(aglow_noise PRIVATE fmt::fmt)
endif()

if(TARGET aglow_cli AND AGLOW_BUILD_VIEWER)
    find_package(Fontconfig REQUIRED)
    find_package(glfw3 REQUIRED)

    # vcpkg compiles ImGui's back ends into its library. Debian has them as sources, which our warnings do not apply to.
    find_package(imgui CONFIG QUIET)
    if(NOT TARGET imgui::imgui)
        aglow_find_plain_library(aglow_imgui_core imgui imgui.h PATH_SUFFIXES imgui)
        find_path(IMGUI_BACKENDS_DIR imgui_impl_vulkan.cpp
                  HINTS ${IMGUI_INCLUDE_DIR}/../../share/doc/libimgui-dev/examples/backends REQUIRED)
        target_link_libraries(aglow_imgui_core INTERFACE aglow_stb)
        add_library(aglow_imgui STATIC ${IMGUI_BACKENDS_DIR}/imgui_impl_glfw.cpp ${IMGUI_BACKENDS_DIR}/imgui_impl_vulkan.cpp)
        target_include_directories(aglow_imgui SYSTEM PUBLIC ${IMGUI_INCLUDE_DIR}/backends)
        target_link_libraries(aglow_imgui PUBLIC aglow_imgui_core glfw Vulkan::Vulkan)
        add_library(imgui::imgui ALIAS aglow_imgui)
    endif()

    add_library(aglow_viewer STATIC)
    aglow_add_folders(aglow_viewer apps/viewer)
    aglow_precompile_level(aglow_viewer)
    target_link_libraries(aglow_viewer PUBLIC aglow_common PRIVATE Fontconfig::Fontconfig glfw imgui::imgui)
    target_link_libraries(aglow_cli PRIVATE aglow_viewer)
elseif(TARGET aglow_cli)
    target_compile_definitions(aglow_common INTERFACE AGLOW_NO_VIEWER)
endif()
