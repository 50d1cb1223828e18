# What stands in for devices that the tests do not have.
add_library(aglow_strict_layer MODULE strict_layer.cpp)
target_link_libraries(aglow_strict_layer PRIVATE aglow_internal)
set_target_properties(aglow_strict_layer PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
file(GENERATE OUTPUT layers/strict.json INPUT strict_layer.json)
set(strict_device VK_ADD_LAYER_PATH=${CMAKE_CURRENT_BINARY_DIR}/layers VK_INSTANCE_LAYERS=VK_LAYER_AGLOW_strict)
set(strict_device ${strict_device} PARENT_SCOPE)

add_executable(aglow_shaders shaders_main.cpp amd_report.cpp)
target_include_directories(aglow_shaders PRIVATE ..)
target_link_libraries(aglow_shaders PRIVATE aglow_internal aglow_objects aglow_renderer)
