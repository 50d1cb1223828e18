include(CMakeFindDependencyMacro)
find_dependency(Vulkan 1.2)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/aglow-targets.cmake)

# Only an application that asks for aglow::bakefile needs zstd.
if(bakefile IN_LIST aglow_FIND_COMPONENTS)
    find_dependency(zstd)
    include(${CMAKE_CURRENT_LIST_DIR}/aglow_bakefile-targets.cmake)
endif()

# aglow::c holds all of Aglow, so it needs neither C++ nor zstd's package.
if(c IN_LIST aglow_FIND_COMPONENTS)
    if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/aglow_c-targets.cmake)
        include(${CMAKE_CURRENT_LIST_DIR}/aglow_c-targets.cmake)
        set(aglow_c_FOUND TRUE)
    elseif(aglow_FIND_REQUIRED_c)
        set(aglow_FOUND FALSE)
        set(aglow_NOT_FOUND_MESSAGE "This Aglow has no C API: build it with AGLOW_BUILD_C=ON.")
    endif()
endif()
