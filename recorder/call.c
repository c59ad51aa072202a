#include "recorder/call.h"

#include "base/redaction.h"

#include <errno.h>
#include <stdlib.h>

void call_record_fields(const struct call *call, const struct field *fields, size_t count) {
  struct field safe[CODEC_MAX_FIELDS] = {0};
  int kept_errno = errno;
  for (size_t at = 0; at < count; at++)
    safe[at] = fields[at].text ? text_field(redact_text(fields[at].text)) : fields[at];
  writer_write_fields(call->writer, GTAP_FIRST_CALL + call->function, call->span, safe, count);
  for (size_t at = 0; at < count; at++)
    free((char *)safe[at].text);
  errno = kept_errno;
}
