scree_layer(sheets PUBLIC scree_api)
