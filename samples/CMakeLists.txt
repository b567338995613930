# A project of its own, as a host's would be: cmake -S samples -B out -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(scree_samples LANGUAGES C CXX)

if(NOT TARGET scree::scree)
  find_package(scree REQUIRED)
endif()

add_executable(game_loop game_loop/main.cpp)
target_compile_features(game_loop PRIVATE cxx_std_17)
target_link_libraries(game_loop PRIVATE scree::scree)

add_executable(sound_levels sound_levels/main.c)
target_link_libraries(sound_levels PRIVATE scree::scree)

add_library(ripple MODULE plugin/ripple.c)
target_link_libraries(ripple PRIVATE scree::plugin m)
set_target_properties(ripple PROPERTIES PREFIX "")
