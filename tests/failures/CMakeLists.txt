# A program of its own, since it replaces operator new. It needs little of the renderer, and so builds soon with sanitisers.
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)

add_executable(aglow_failure_tests ${PROJECT_SOURCE_DIR}/apps/assets/files.cpp ${PROJECT_SOURCE_DIR}/apps/renderer/vulkan_device.cpp
               ${PROJECT_SOURCE_DIR}/apps/renderer/vulkan_instance.cpp ../support/color.cpp)
aglow_add_folders(aglow_failure_tests .)
target_precompile_headers(aglow_failure_tests PRIVATE <gmock/gmock.h>)
target_include_directories(aglow_failure_tests PRIVATE ..)
target_link_libraries(aglow_failure_tests PRIVATE aglow_objects aglow_bakefile_objects fmt::fmt GTest::gmock_main Vulkan::Vulkan)
target_compile_definitions(aglow_failure_tests PRIVATE AGLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME Failures COMMAND aglow_failure_tests)
set_tests_properties(Failures PROPERTIES ENVIRONMENT "${strict_device}")
