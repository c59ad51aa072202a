/* Turns a chunk's submissions, counter readings and completions into placed commands. */
#pragma once

#include "merge/stream/decoding.h"
#include "merge/stream/pairing.h"

struct command_decoder *command_decoder_create(void);
void command_decoder_free(struct command_decoder *decoder);

/* Each takes the current record. */
void commands_take_submission(struct command_decoder *decoder, struct decoding *decoding);
void commands_take_reading(struct command_decoder *decoder, const struct decoding *decoding);
void commands_take_completion(struct command_decoder *decoder, struct decoding *decoding);

/* Ends the chunk. It places the timed commands, and adds as unfinished those that have no
 * completion here. Commands that a second collector may have seen move to `unpaired`. */
void commands_finish(struct command_decoder *decoder, struct decoding *decoding,
                     struct unpaired_commands *unpaired);
