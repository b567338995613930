find_package(nlohmann_json REQUIRED)
scree_layer(lsp PUBLIC scree_analyze PRIVATE nlohmann_json::nlohmann_json)
