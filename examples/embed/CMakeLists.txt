# A project of its own. It needs Aglow installed, or -DAGLOW_GIT_URL=... to fetch it.
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES C CXX)

if(AGLOW_GIT_URL)
    include(FetchContent)
    set(AGLOW_GIT_TAG main CACHE STRING "")
    FetchContent_Declare(aglow GIT_REPOSITORY ${AGLOW_GIT_URL} GIT_TAG ${AGLOW_GIT_TAG})
    FetchContent_MakeAvailable(aglow)
elseif(NOT TARGET aglow::aglow)
    find_package(aglow REQUIRED)
endif()
find_package(Vulkan 1.3 REQUIRED COMPONENTS glslc)
find_package(glm REQUIRED)
find_package(Threads REQUIRED)
find_path(VOLK_DIR volk.c REQUIRED)

add_executable(embed gpu.cpp level.cpp lighting.cpp main.cpp raster.cpp streaming.cpp ${VOLK_DIR}/volk.c)
target_link_libraries(embed PRIVATE aglow::aglow glm::glm Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(embed PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(embed PRIVATE VK_NO_PROTOTYPES)
if(NOT MSVC) # As many engines are built.
    target_compile_options(embed PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
endif()

# Aglow's shader includes lie beside its headers.
set(includes "-I$<JOIN:$<TARGET_PROPERTY:aglow::aglow,INTERFACE_INCLUDE_DIRECTORIES>,;-I>")
foreach(shader box.vert normal.frag shade.frag)
    add_custom_command(
        OUTPUT ${shader}.words
        COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -mfmt=num "${includes}" -MD -MF ${shader}.d
                -o ${CMAKE_CURRENT_BINARY_DIR}/${shader}.words ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        DEPENDS ${shader}
        DEPFILE ${shader}.d
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(embed PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.words)
endforeach()
