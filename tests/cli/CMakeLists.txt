scree_pytest(cli)
