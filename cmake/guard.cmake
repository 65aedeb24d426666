# Make doesn't notice a missing byproduct, so this removes the stamp when one is gone.
cmake_minimum_required(VERSION 3.25)

file(READ "${BASE}/outputs.txt" outputs)
string(STRIP "${outputs}" outputs)
foreach(output IN LISTS outputs)
  if(NOT EXISTS "${output}")
    file(REMOVE "${BASE}/stamp")
    break()
  endif()
endforeach()
