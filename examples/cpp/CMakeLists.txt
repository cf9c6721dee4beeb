cmake_minimum_required(VERSION 3.16)
project(crowd CXX)

find_package(throng 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(crowd crowd.cpp)
target_compile_features(crowd PRIVATE cxx_std_17)
target_link_libraries(crowd PRIVATE throng::static Threads::Threads)
