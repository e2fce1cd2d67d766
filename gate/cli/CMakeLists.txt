target_sources(equiv_gate PRIVATE command.cpp command_line.cpp commands.cpp comparison.cpp inspection.cpp options.cpp)
