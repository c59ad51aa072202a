#include "rcprof/files/pages.h"

#include "rcprof/files/words.h"

struct rcprof_page *page_open(struct rcprof_pages *pages, const char *prefix, const char *name,
                              const char *titles) {
  APPEND(*pages, (struct rcprof_page){.name = format_text("%s%s", prefix, name)});
  struct rcprof_page *page = &pages->items[pages->count - 1];
  text_add(&page->html,
           "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>%s</title>\n"
           "<style>:root{color-scheme:light dark;font:14px system-ui,sans-serif}"
           "table{border-collapse:collapse}"
           "th,td{padding:.3em .8em;border-bottom:1px solid #8886;text-align:right}"
           "tr>:first-child{text-align:left}</style></head>\n<body><h1>%s</h1><table>\n<tr>",
           page->name, page->name);
  for (const char *at = titles; *at; at += strspn(at, "|")) {
    size_t length = strcspn(at, "|");
    text_add(&page->html, "<th>%.*s</th>", (int)length, at);
    at += length;
  }
  return page;
}

void page_row(struct rcprof_page *page) {
  text_add(&page->html, "</tr>\n<tr>");
}

void page_cell(struct rcprof_page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  OWNED char *content = format_list(format, arguments);
  va_end(arguments);
  OWNED char *safe = with_entities(content, "<>&");
  text_add(&page->html, "<td>%s</td>", safe);
}

void page_close(struct rcprof_page *page) {
  text_add(&page->html, "</tr>\n</table></body></html>\n");
}

void pages_free(struct rcprof_pages *pages) {
  FOR_EACH (page, *pages) {
    free(page->name);
    free(page->html.bytes);
  }
  free(pages->items);
}
