# cmake -DPONG=<[emulator;]program> -P pong_is_deterministic.cmake
# The headless game must end the same on any number of threads, and with goals scored.

foreach(threads 1 2 8)
  execute_process(COMMAND ${PONG} --headless --frames 6000 --threads ${threads}
    OUTPUT_VARIABLE line ERROR_VARIABLE complaints COMMAND_ERROR_IS_FATAL ANY)
  if(complaints OR line MATCHES " 0:0 " OR NOT line MATCHES "^score [0-9:]+ hash [0-9a-f]+\n$")
    message(FATAL_ERROR "With ${threads} threads, pong printed: ${complaints}${line}")
  elseif(DEFINED first AND NOT line STREQUAL first)
    message(FATAL_ERROR "One thread gave ${first}but ${threads} gave ${line}")
  endif()
  set(first "${line}")
endforeach()

# And the same again if it is saved on the way, and loaded by another process.
set(save "${CMAKE_CURRENT_BINARY_DIR}/pong_test.sav")
execute_process(COMMAND ${PONG} --headless --frames 2100 --save "${save}" OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${PONG} --headless --frames 3900 --threads 4 --load "${save}"
  OUTPUT_VARIABLE line ERROR_VARIABLE complaints COMMAND_ERROR_IS_FATAL ANY)
if(complaints OR NOT line STREQUAL first)
  message(FATAL_ERROR "Playing through gave ${first}but saving and loading gave ${complaints}${line}")
endif()
