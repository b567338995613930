if(TARGET scree_scene)
  find_package(nlohmann_json REQUIRED)
  scree_test(scene scree_test_support scree_scene nlohmann_json::nlohmann_json)
endif()
