# cmake -DFROM=file -DTO=file -P embed.cmake writes a file's bytes as a std::string_view literal.
file(READ "${FROM}" bytes HEX)
string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
file(WRITE "${TO}" "\"${bytes}\"sv\n")
