scree_layer(exec PUBLIC scree_compile scree_bake PRIVATE scree_physics)

# Virtual machines often turn off the prediction of indirect jumps, which then cost more than the
# arithmetic they lead to. Comparisons are always predicted.
set_source_files_properties(runner.cpp PROPERTIES COMPILE_OPTIONS -fno-jump-tables SKIP_PRECOMPILE_HEADERS ON)
