find_package(nlohmann_json REQUIRED)
scree_layer(analyze PUBLIC scree_compile PRIVATE nlohmann_json::nlohmann_json)
# It spends its time being compiled, not being run.
set_source_files_properties(catalog_json.cpp PROPERTIES COMPILE_OPTIONS -O0)
