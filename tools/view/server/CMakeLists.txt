find_package(Boost REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

scree_layer(server PUBLIC scree_api scree_scene scree_sheets nlohmann_json::nlohmann_json
  PRIVATE scree_analyze scree_assets scree_lsp Boost::headers Threads::Threads)
scree_optimize(scree_server -Og)
# In a batch, GCC would take its private types for those of a header, and warn.
set_source_files_properties(http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# So that the program finds the examples in a build tree where it does in an installed one.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/scree)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/graphs ${PROJECT_BINARY_DIR}/share/scree/graphs SYMBOLIC)
