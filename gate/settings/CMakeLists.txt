target_sources(equiv_gate PRIVATE config.cpp config_reader.cpp config_rules.cpp idle_rules.cpp settings.cpp user_flags.cpp)
