# test_cluster.py is slow, and belongs to `run`.
add_test(NAME sweep.local
  COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/test_local.py)
set_tests_properties(sweep.local PROPERTIES ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/python;SCREE_LIBRARY=$<TARGET_FILE:scree>;SCREE=$<TARGET_FILE:scree_cli>")
