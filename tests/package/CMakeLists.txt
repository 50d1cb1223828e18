cmake_minimum_required(VERSION 3.25)
project(reader LANGUAGES CXX)

find_package(aglow 0.1 REQUIRED COMPONENTS bakefile)
add_executable(reader reader.cpp)
target_link_libraries(reader PRIVATE aglow::bakefile)
