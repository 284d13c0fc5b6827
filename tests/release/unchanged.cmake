# Fails if a file in SHA256SUMS has changed or gone, or if a release's folder holds an unlisted program or pickle.
cmake_minimum_required(VERSION 3.22)
cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
file(GLOB unlisted RELATIVE "${root}" "${root}/tests/release/*/*.?pp" "${root}/python/tests/release/*/*.py"
    "${root}/python/tests/release/*/*.pickle")

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/SHA256SUMS" lines)
foreach(line IN LISTS lines)
    string(SUBSTRING "${line}" 0 64 expected)
    string(SUBSTRING "${line}" 66 -1 path)
    file(SHA256 "${root}/${path}" found)
    if(NOT found STREQUAL expected)
        message(SEND_ERROR "${path} has changed. Restore it: see tests/release/README.md.")
    endif()
    list(REMOVE_ITEM unlisted "${path}")
endforeach()

if(unlisted)
    message(SEND_ERROR "Not in tests/release/SHA256SUMS: ${unlisted}")
endif()
