find_package(Boost REQUIRED CONFIG)
find_package(Iconv REQUIRED)

scree_layer(platform PRIVATE Boost::headers Iconv::Iconv ${CMAKE_DL_LIBS})
