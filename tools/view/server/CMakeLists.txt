find_package(Boost REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

scree_layer(server PUBLIC scree_api scree_scene scree_sheets nlohmann_json::nlohmann_json
  PRIVATE scree_analyze scree_assets scree_lsp Boost::headers Threads::Threads)
# It spends its time being compiled, not being run.
set_source_files_properties(http.cpp PROPERTIES COMPILE_OPTIONS -Og)

# So that the program finds the examples in a build tree where it does in an installed one.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/scree)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/graphs ${PROJECT_BINARY_DIR}/share/scree/graphs SYMBOLIC)
