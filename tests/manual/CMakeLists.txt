# Each page's block of C++ becomes PAGE.inc, which a test includes.
foreach(page contributing embedding)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
  file(GENERATE OUTPUT ${page}.inc CONTENT "${CMAKE_MATCH_1}")
endforeach()

scree_test(manual scree_test_support scree::scree)
# The public header and the inner ones have names in common.
set_target_properties(test_manual PROPERTIES UNITY_BUILD OFF)
target_include_directories(test_manual PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
