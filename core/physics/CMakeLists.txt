# What bodies are made of, for code that shows or moves them and needs no engine.
add_library(scree_shape STATIC shape.cpp anchors.cpp)
target_link_libraries(scree_shape PUBLIC scree_geometry)
