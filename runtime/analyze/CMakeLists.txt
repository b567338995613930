find_package(nlohmann_json REQUIRED)
scree_layer(analyze PUBLIC scree_compile PRIVATE nlohmann_json::nlohmann_json)
scree_optimize(scree_analyze -Og)
