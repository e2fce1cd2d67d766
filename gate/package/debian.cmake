# The Debian package, which scripts/package makes with CPack.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The equiv authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "show what behaviour a change to C or C++ code has changed")
set(CPACK_PACKAGE_DESCRIPTION
  "For each function that a change can affect, equiv gives an input on which
the two versions differ, a proof that there is none, or the reason why it
cannot tell. It needs no harness and no configuration.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The libraries that it links with are found by dpkg-shlibdeps. These are the programs that it runs, and what Clang
# needs to build the code under test.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, lld-19, libclang-rt-19-dev, g++, cvc5, git (>= 1:2.31)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "autoconf, automake, cmake, libtool, make, meson, ninja-build, pkgconf")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gdb, libgtest-dev")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
