# The main job from C and from C++, in the oldest standards that the headers serve. The tests of the packages
# build them too.
add_executable(main_job_c main_job.c)
add_executable(main_job_cpp main_job.cpp)
foreach(host main_job_c main_job_cpp)
  target_link_libraries(${host} PRIVATE scree::scree)
  target_compile_options(${host} PRIVATE -O0 -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    -Wno-missing-field-initializers)
  set_target_properties(${host} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/hosts)
endforeach()
