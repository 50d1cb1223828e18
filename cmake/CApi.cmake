# aglow::c, the C API. It is always shared and holds all of Aglow, so that its ABI is the only one that a program meets.
# Include this file after Install.cmake.
option(AGLOW_BUILD_C "Build aglow::c, the shared library of the C API" ${PROJECT_IS_TOP_LEVEL})
if(NOT AGLOW_BUILD_C AND NOT AGLOW_BUILD_TESTS)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/c/*.cpp)
add_library(aglow_c SHARED ${sources})
add_library(aglow::c ALIAS aglow_c)
target_include_directories(aglow_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(aglow_c PUBLIC Vulkan::Headers PRIVATE aglow_objects aglow_internal)
target_compile_definitions(aglow_c PRIVATE VK_NO_PROTOTYPES)
if(TARGET aglow_bakefile_objects)
    target_link_libraries(aglow_c PRIVATE aglow_bakefile_objects)
    target_compile_definitions(aglow_c PRIVATE AGLOW_C_HAS_BAKEFILE)
endif()

# The ABI only grows, so the SOVERSION never changes.
set_target_properties(aglow_c PROPERTIES EXPORT_NAME c DEFINE_SYMBOL AGLOW_C_EXPORTS CXX_VISIBILITY_PRESET hidden
                      VISIBILITY_INLINES_HIDDEN ON SOVERSION 1 VERSION 1.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(LINUX)
    target_link_options(aglow_c PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports_c.map)
    set_target_properties(aglow_c PROPERTIES LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports_c.map)
elseif(APPLE)
    target_link_options(aglow_c PRIVATE "LINKER:-exported_symbol,_aglow*")
elseif(MSVC)
    target_compile_options(aglow_c PRIVATE /Zc:preprocessor) # For __VA_OPT__.
endif()

if(AGLOW_INSTALL)
    aglow_install_library(aglow_c aglow-c "${PROJECT_DESCRIPTION}, from C" "")
endif()
