# Writes a copy of one of the prover's sources with a fault put in: cmake -DFROM= -DTO= -DSOUND= -DBROKEN= -P
file(READ "${FROM}" source)
string(FIND "${source}" "${SOUND}" place)
if(place EQUAL -1)
  message(FATAL_ERROR "${FROM} no longer has '${SOUND}'; update bench/campaign/CMakeLists.txt")
endif()
string(REPLACE "${SOUND}" "${BROKEN}" source "${source}")
file(WRITE "${TO}" "${source}")
