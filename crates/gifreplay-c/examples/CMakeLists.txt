# cmake -S . -B build -DCMAKE_PREFIX_PATH="$PWD/.." && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(gifreplay_examples C)

find_package(gifreplay REQUIRED)

add_executable(minimal minimal.c)
target_link_libraries(minimal gifreplay::static)

add_executable(minimal-shared minimal.c)
target_link_libraries(minimal-shared gifreplay::shared)

find_package(SDL3 QUIET)
if(SDL3_FOUND)
    add_executable(bricks-sdl sdl.c)
    target_link_libraries(bricks-sdl gifreplay::static SDL3::SDL3)
endif()

find_package(raylib 6 QUIET)
if(raylib_FOUND)
    add_executable(bricks-raylib raylib.c)
    target_link_libraries(bricks-raylib gifreplay::static raylib)
endif()
