target_sources(gputap PRIVATE hsa.c nvidia_driver.c table.c)
target_include_directories(gputap PRIVATE .)
