scree_test(lsp scree_lsp scree_test_support)
scree_pytest(lsp)
