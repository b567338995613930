scree_pytest(python)
