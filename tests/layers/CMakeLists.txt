scree_pytest(layers)
