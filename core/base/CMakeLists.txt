find_package(Boost REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)

scree_layer(base PUBLIC fmt::fmt scree_platform PRIVATE Boost::headers nlohmann_json::nlohmann_json TBB::tbb)
