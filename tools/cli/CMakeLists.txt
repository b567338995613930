# Boost.Process needs Boost.Filesystem. Static, so that the program needs no further library to start.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scree_cli ${sources})
target_link_libraries(scree_cli PRIVATE scree_analyze scree_api scree_io scree_physics CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(scree_cli PRIVATE scree_lsp scree_scene scree_sheets Boost::filesystem)
set_target_properties(scree_cli PROPERTIES OUTPUT_NAME scree)
scree_use_private_libraries(scree_cli ${CMAKE_INSTALL_BINDIR})
scree_optimize(scree_cli -Og)

target_link_libraries(scree_cli PRIVATE scree_server)

# Plugins find the C interface in the program.
target_link_libraries(scree_cli PRIVATE scree_c)
target_link_options(scree_cli PRIVATE LINKER:--export-dynamic-symbol=scree_*)
