# Gives the targets throng::shared and throng::static.
if(TARGET throng::shared)
  return()
endif()
get_filename_component(_throng_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(throng::shared SHARED IMPORTED)
set_target_properties(throng::shared PROPERTIES
  IMPORTED_LOCATION "${_throng_prefix}/lib/libthrong.so.@VERSION@"
  IMPORTED_SONAME "libthrong.so.@ABI@"
  INTERFACE_INCLUDE_DIRECTORIES "${_throng_prefix}/include")

add_library(throng::static STATIC IMPORTED)
set_target_properties(throng::static PROPERTIES
  IMPORTED_LOCATION "${_throng_prefix}/lib/libthrong.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_throng_prefix}/include"
  INTERFACE_LINK_LIBRARIES "m;pthread;dl")

unset(_throng_prefix)
