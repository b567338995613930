find_package(Iconv REQUIRED)

scree_layer(platform PRIVATE Iconv::Iconv)
