add_executable(aglow_peer)
aglow_add_folders(aglow_peer .)
aglow_use_utf8(aglow_peer)
foreach(shader driver.rgen driver.rchit driver.rmiss)
    aglow_compile_shader(aglow_peer ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
                         ${PROJECT_BINARY_DIR}/generated/bench/${shader}.words)
endforeach()
target_link_libraries(aglow_peer PRIVATE aglow_objects aglow_bakefile_objects aglow_common)
