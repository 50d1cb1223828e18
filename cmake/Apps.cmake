# The aglow command, and the loaders, renderer and viewer that it is made of.
if(AGLOW_BUILD_APPS OR AGLOW_BUILD_TESTS OR AGLOW_BUILD_SANITISED)
    find_package(assimp REQUIRED)
    find_package(draco REQUIRED)
    find_package(fmt REQUIRED)
    find_package(meshoptimizer REQUIRED)
    find_package(nlohmann_json REQUIRED)
    find_package(OpenEXR 3 REQUIRED)
    find_package(PkgConfig REQUIRED)
    find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
    pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
    pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)

    add_library(aglow_assets STATIC EXCLUDE_FROM_ALL)
    aglow_add_folders(aglow_assets apps/assets)
    target_precompile_headers(aglow_assets PUBLIC <fmt/format.h>)
    target_link_libraries(aglow_assets PUBLIC fmt::fmt
                          PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
                                  OpenEXR::OpenEXR PkgConfig::stb PkgConfig::webp)
    target_include_directories(aglow_assets SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
    target_compile_definitions(aglow_assets PRIVATE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
endif()

if(AGLOW_BUILD_APPS OR AGLOW_BUILD_TESTS)
    find_package(CLI11 REQUIRED)
    find_package(Fontconfig REQUIRED)
    find_package(glfw3 REQUIRED)
    find_package(tomlplusplus REQUIRED)
    find_library(CSV_LIBRARY csv REQUIRED)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    find_path(IMGUI_BACKENDS_DIR imgui_impl_vulkan.cpp HINTS ${imgui_PREFIX}/share/doc/libimgui-dev/examples/backends
              REQUIRED)

    add_library(aglow_renderer STATIC)
    aglow_add_folders(aglow_renderer apps/renderer)
    target_link_libraries(aglow_renderer PUBLIC aglow_assets Vulkan::Vulkan)

    add_library(aglow_common STATIC)
    aglow_add_folders(aglow_common apps/common)
    target_precompile_headers(aglow_common PUBLIC <nlohmann/json.hpp>)
    target_link_libraries(aglow_common PUBLIC aglow_renderer nlohmann_json::nlohmann_json
                          PRIVATE tomlplusplus::tomlplusplus)

    # ImGui's back ends come as sources, which our warnings do not apply to.
    add_library(aglow_imgui STATIC ${IMGUI_BACKENDS_DIR}/imgui_impl_glfw.cpp ${IMGUI_BACKENDS_DIR}/imgui_impl_vulkan.cpp)
    target_include_directories(aglow_imgui SYSTEM PUBLIC ${imgui_INCLUDEDIR}/backends)
    target_link_libraries(aglow_imgui PUBLIC PkgConfig::imgui glfw Vulkan::Vulkan)

    add_library(aglow_viewer STATIC)
    aglow_add_folders(aglow_viewer apps/viewer)
    target_link_libraries(aglow_viewer PUBLIC aglow_common PRIVATE aglow_imgui Fontconfig::Fontconfig)

    add_executable(aglow_cli)
    aglow_add_folders(aglow_cli apps/cli)
    set_target_properties(aglow_cli PROPERTIES OUTPUT_NAME aglow)
    target_link_libraries(aglow_cli PRIVATE aglow_objects aglow_bakefile_objects aglow_viewer CLI11::CLI11
                          ${CSV_LIBRARY})

    add_executable(aglow_noise)
    aglow_add_folders(aglow_noise tools/noise)
    target_link_libraries(aglow_noise PRIVATE fmt::fmt)
endif()
