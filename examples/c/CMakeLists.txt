# A project of its own, in C alone. It needs Aglow installed.
cmake_minimum_required(VERSION 3.25)
project(furnace LANGUAGES C)

find_package(aglow REQUIRED COMPONENTS c)
find_package(Vulkan 1.2 REQUIRED)

add_executable(furnace gpu.c main.c)
set_target_properties(furnace PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(furnace PRIVATE aglow::c Vulkan::Vulkan)
