# Defines the targets gifreplay::static and gifreplay::shared.
if(TARGET gifreplay::static)
    return()
endif()
get_filename_component(gifreplay_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(gifreplay::static STATIC IMPORTED)
set_target_properties(gifreplay::static PROPERTIES
    IMPORTED_LOCATION "${gifreplay_prefix}/lib/@STATIC@"
    INTERFACE_INCLUDE_DIRECTORIES "${gifreplay_prefix}/include"
    INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARY_LIST@")

add_library(gifreplay::shared SHARED IMPORTED)
set_target_properties(gifreplay::shared PROPERTIES
    IMPORTED_LOCATION "${gifreplay_prefix}/lib/@SHARED@"
    INTERFACE_INCLUDE_DIRECTORIES "${gifreplay_prefix}/include")
if(WIN32)
    set_target_properties(gifreplay::shared PROPERTIES IMPORTED_IMPLIB "${gifreplay_prefix}/lib/@IMPORT@")
endif()
unset(gifreplay_prefix)
