# libc++ again, where the iterators of std::array and std::string_view are classes, as MSVC's are.
include("${CMAKE_CURRENT_LIST_DIR}/libc++.cmake")
string(APPEND CMAKE_CXX_FLAGS_INIT
  " -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
