target_sources(gputap PRIVATE
  ../rcprof.c
  flags.c
  launch.c
  listing.c
  outputs.c
  pages.c
  request.c)
