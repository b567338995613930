# test_cluster.py is slow, and belongs to `run`.
scree_pytest(sweep test_local.py)
