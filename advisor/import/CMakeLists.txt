find_path(RAPIDJSON_HEADERS rapidjson/reader.h REQUIRED)
target_include_directories(sadvise_advisor SYSTEM PRIVATE ${RAPIDJSON_HEADERS})
