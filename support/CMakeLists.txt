add_library(gputap_support STATIC
  alloc.c
  exceptions.c
  index.c
  invocation.c
  listing.c
  quoting.c
  sheet.c
  short_names.c
  text.c
  tools.c
  units.c)
target_link_libraries(gputap_support PUBLIC gputap_options gputap_base PRIVATE utf8proc)
