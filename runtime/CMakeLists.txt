add_subdirectory(document)
add_subdirectory(compile)
add_subdirectory(exec)
add_subdirectory(api)
