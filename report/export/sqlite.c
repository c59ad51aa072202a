/* A database with a view for each kind of event. Texts that repeat, such as the long names of C++
 * kernels, are stored once, and the views put them back. */
#include "base/files.h"
#include "base/os/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "format/errors.h"
#include "merge/stacks.h"
#include "report/export/rows.h"

#include <errno.h>
#include <sqlite3.h>

enum { SCHEMA_VERSION = 1, MOST_REMEMBERED_BYTES = 16 << 20, BYTES_TO_REMEMBER_ONE = 128 };

/* The file is a draft until it is whole, so it needs no journal. */
static const char preamble[] =
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; BEGIN;"
    "CREATE TABLE profile(schema INTEGER, version TEXT, start_unix_ns INTEGER, from_ns INTEGER,"
    " to_ns INTEGER);"
    "CREATE TABLE processes(process INTEGER PRIMARY KEY, host TEXT, pid INTEGER, rank INTEGER,"
    " command TEXT, run TEXT, dropped_records INTEGER, process_uid INTEGER);"
    "CREATE TABLE threads(process INTEGER, thread INTEGER, name TEXT);"
    "CREATE TABLE devices(device_id INTEGER PRIMARY KEY, name TEXT, host TEXT, architecture TEXT,"
    " uuid TEXT, pci_address TEXT, compute_units INTEGER, memory_bytes INTEGER, device_uid "
    "INTEGER);"
    "CREATE TABLE frames(stack INTEGER, depth INTEGER, function TEXT, file TEXT, line INTEGER,"
    " library TEXT, offset INTEGER);"
    "CREATE TABLE lines(file TEXT, line INTEGER, function TEXT, library TEXT, site TEXT,"
    " host_ns INTEGER, device_ns INTEGER, launches INTEGER, transfers INTEGER, waits INTEGER,"
    " wait_ns INTEGER, allocations INTEGER, builds INTEGER);"
    "CREATE TABLE stored_texts(id INTEGER PRIMARY KEY, text TEXT);";

struct database {
  struct profile *profile;
  sqlite3 *connection;
  struct map inserts; /* by the address of the table's name */
  struct index texts;
  struct map text_ids;
  size_t remembered_bytes;
  uint64_t text_count;
  struct text repaired;
};

/* SQLite says "disk I/O error" for a quota, a limit on size, or a lost server. */
static const char *cause_of(const struct database *database, int result) {
  int error = result == SQLITE_FULL ? ENOSPC : 0;
  if (result == SQLITE_IOERR)
    sqlite3_file_control(database->connection, "main", SQLITE_FCNTL_LAST_ERRNO, &error);
  else if (result == SQLITE_CANTOPEN)
    error = sqlite3_system_errno(database->connection);
  return error ? storage_error_text(error) : sqlite3_errmsg(database->connection);
}

static void check(struct database *database, int result) {
  if (result != SQLITE_OK && result != SQLITE_DONE && !database->profile->error)
    database->profile->error =
        format_text("cannot write the database: %s", cause_of(database, result));
}

static void execute(struct database *database, const char *sql) {
  if (!database->profile->error)
    check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

static int bind(struct database *database, sqlite3_stmt *statement, int place,
                const struct value *value) {
  char buffer[SPELLING_SIZE];
  if (!value_is_known(value))
    return sqlite3_bind_null(statement, place);
  if (value->type == VALUE_REAL)
    return sqlite3_bind_double(statement, place, value->real);
  if (value->type == VALUE_UNSIGNED && value->number > INT64_MAX)
    return sqlite3_bind_double(statement, place, (double)value->number);
  if (value->type < VALUE_HEX)
    return sqlite3_bind_int64(statement, place, value->signed_number);
  return sqlite3_bind_text(statement, place,
                           as_utf8(value_spelling(value, buffer), &database->repaired), -1,
                           SQLITE_TRANSIENT); // NOLINT(performance-no-int-to-ptr)
}

static sqlite3_stmt *insertion(struct database *database, const char *prefix, const char *table,
                               size_t count) {
  sqlite3_stmt *statement = map_get(&database->inserts, (uintptr_t)table);
  if (statement)
    return statement;
  struct text sql = {0};
  text_add(&sql, "INSERT INTO %s%s VALUES (?", prefix, table);
  while (--count)
    text_add(&sql, ",?");
  text_add(&sql, ")");
  check(database, sqlite3_prepare_v2(database->connection, sql.bytes, -1, &statement, NULL));
  free(sql.bytes);
  return statement
             ? must(map_put(&database->inserts, (uintptr_t)table, statement) ? statement : NULL)
             : NULL;
}

static void insert(struct database *database, const char *prefix, const char *table,
                   const struct value *values, size_t count) {
  sqlite3_stmt *statement =
      database->profile->error ? NULL : insertion(database, prefix, table, count);
  if (!statement)
    return;
  for (size_t at = 0; at < count; at++)
    check(database, bind(database, statement, (int)at + 1, &values[at]));
  check(database, sqlite3_step(statement));
  sqlite3_reset(statement);
}

#define INSERT(database, table, ...)                                                               \
  do {                                                                                             \
    const struct value values[] = {__VA_ARGS__};                                                   \
    insert(database, "", table, values, COUNT_OF(values));                                         \
  } while (0)

static void forget_texts(struct database *database) {
  index_free(&database->texts);
  map_free_with_values(&database->text_ids);
  database->remembered_bytes = 0;
}

static struct value stored_text(struct database *database, const char *text) {
  if (database->remembered_bytes > MOST_REMEMBERED_BYTES)
    forget_texts(database);
  uintptr_t key = (uintptr_t)intern(&database->texts, text);
  uint64_t *id = map_get(&database->text_ids, key);
  if (!id) {
    id = NEW(uint64_t);
    *id = ++database->text_count;
    must(map_put(&database->text_ids, key, id) ? id : NULL);
    database->remembered_bytes += strlen(text) + BYTES_TO_REMEMBER_ONE;
    INSERT(database, "stored_texts", unsigned_value(*id), text_value(text));
  }
  return unsigned_value(*id);
}

static void insert_event(void *database, const struct event_row *row) {
  const struct table_spec *table = &table_specs[row->table];
  struct value values[COLUMN_COUNT];
  size_t count = 0;
  for (column_set rest = table->columns; rest; rest &= rest - 1) {
    int column = first_column(rest);
    const struct value *cell = &row->cells[column];
    bool stored_once = column_specs[column].repeats && value_is_known(cell);
    char buffer[SPELLING_SIZE];
    values[count++] = stored_once ? stored_text(database, value_spelling(cell, buffer)) : *cell;
  }
  insert(database, "stored_", table->name, values, count);
}

static void create_table(struct database *database, const struct table_spec *table) {
  struct text stored = {0};
  struct text shown = {0};
  for (column_set rest = table->columns; rest; rest &= rest - 1) {
    const struct column_spec *column = &column_specs[first_column(rest)];
    text_separate(&stored, ", ");
    text_separate(&shown, ", ");
    text_add(&stored, "%s %s", column->name, column->repeats ? "INTEGER" : column->sql_type);
    if (column->repeats)
      text_add(&shown, "(SELECT text FROM stored_texts WHERE id = event.%s) AS ", column->name);
    text_add(&shown, "%s", column->name);
  }
  OWNED char *sql =
      format_text("CREATE TABLE stored_%s(%s); CREATE VIEW %s AS SELECT %s FROM stored_%s AS event",
                  table->name, stored.bytes, table->name, shown.bytes, table->name);
  execute(database, sql);
  free(stored.bytes);
  free(shown.bytes);
}

/* The same in every export, whatever else that holds. A double can hold it exactly. */
static struct value uid_on(const struct machine *machine, const void *identity, size_t length) {
  enum { UID_BITS = 52 };
  const char *host = machine->key.host ? machine->key.host : "";
  uint64_t hash = map_hash(0, machine->key.boot_id, sizeof machine->key.boot_id);
  hash = map_hash(map_hash(hash, host, strlen(host)), identity, length);
  return unsigned_value(hash >> (64 - UID_BITS));
}

static void insert_process(struct database *database, const struct process *process) {
  const struct source *latest = process->latest;
  OWNED char *command = latest->arguments.count ? recorded_command(latest) : NULL;
  const char *block = process->key.block;
  uint64_t start = block ? map_hash(process->key.start, block, strlen(block)) : process->key.start;
  const uint64_t identity[] = {process->key.pid_namespace, process->key.pid, start};
  uint64_t dropped = 0;
  FOR_EACH (source, process->sources) {
    dropped += (*source)->header.dropped_records;
    FOR_EACH (named, (*source)->thread_names)
      INSERT(database, "threads", unsigned_value(process->number), unsigned_value(named->thread),
             text_value(named->name));
  }
  INSERT(database, "processes", unsigned_value(process->number), text_value(latest->host),
         unsigned_value(process->key.pid), unsigned_value(latest->rank), text_value(command),
         text_value(latest->run), unsigned_value(dropped),
         uid_on(process->key.machine, identity, sizeof identity));
}

static void insert_device(struct database *database, const struct device *device) {
  INSERT(database, "devices", unsigned_value(device->number), text_value(device->name),
         text_value(device->host), text_value(device->architecture), text_value(device->uuid),
         text_value(device->pci_address), unsigned_value(device->compute_units),
         unsigned_value(device->memory),
         uid_on(device->key.machine, device->key.identity, strlen(device->key.identity)));
}

static void insert_frames(struct database *database, const struct numbered_stack *numbered) {
  struct stack stack = stack_resolved_copy(database->profile, numbered->stack);
  FOR_EACH (frame, stack.frames)
    INSERT(database, "frames", unsigned_value(numbered->number),
           signed_value(frame - stack.frames.items - (ptrdiff_t)stack.own),
           text_value(frame->function), text_value(frame->file),
           unsigned_value(frame->file ? frame->line : GTAP_UNKNOWN), text_value(frame->library),
           unsigned_value(frame->file && !frame->library ? GTAP_UNKNOWN : frame->offset));
  free(stack.frames.items);
}

static void insert_line(struct database *database, const struct lines *lines,
                        const struct line_row *row) {
  const struct frame *frame = row->key.line ? &row->key.line->frame : &(struct frame){0};
  OWNED char *site = row->key.line ? describe_frame(frame) : NULL;
  INSERT(database, "lines", text_value(frame->file),
         unsigned_value(frame->file ? frame->line : GTAP_UNKNOWN), text_value(frame->function),
         text_value(frame->library), text_value(site), unsigned_value(line_host_ns(lines, row)),
         unsigned_value(row->device_ns), unsigned_value(row->launches),
         unsigned_value(row->transfers), unsigned_value(line_waits(lines, row->waits)),
         unsigned_value(line_waits(lines, row->wait_ns)), unsigned_value(row->allocations),
         unsigned_value(row->builds));
}

static void insert_surroundings(struct database *database, const struct query *query,
                                const struct event_row *row) {
  const struct profile *profile = database->profile;
  INSERT(database, "profile", unsigned_value(SCHEMA_VERSION), text_value(GPUTAP_VERSION),
         unsigned_value(profile->sources.count ? profile->origin_wall_ns : GTAP_UNKNOWN),
         query->from == INT64_MIN ? (struct value){0} : signed_value(query->from),
         query->to == INT64_MAX ? (struct value){0} : signed_value(query->to));
  FOR_EACH (process, profile->processes.entries)
    if (query_shows(query, *process))
      insert_process(database, *process);
  FOR_EACH (device, profile->devices.entries)
    insert_device(database, *device);
  FOR_EACH (stack, row->stacks.entries)
    insert_frames(database, *stack);
  FOR_EACH (line, row->lines.rows.entries)
    insert_line(database, &row->lines, *line);
}

void write_sqlite(const struct export_job *job) {
  struct profile *profile = job->profile;
  struct database database = {.profile = profile};
  struct event_row row = {.profile = profile};
  /* Some builds of SQLite take a name that starts with "file:" for a URI. */
  OWNED char *absolute = os_absolute_path(job->path);
  OWNED char *path = must(os_native_path(absolute ? absolute : job->path));
  /* Nobody else knows of the draft, and some network file systems have no locks. */
  check(&database,
        sqlite3_open_v2(path, &database.connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        SQLITE_WITHOUT_LOCKS));
  execute(&database, preamble);
  for (size_t table = 0; table < EVENT_TABLE_COUNT; table++)
    create_table(&database, &table_specs[table]);
  if (!profile->error)
    walk_rows(job, &row, insert_event, &database);
  insert_surroundings(&database, job->query, &row);
  execute(&database, "COMMIT");
  MAP_FOR_EACH (entry, &database.inserts)
    sqlite3_finalize(entry->value);
  sqlite3_close(database.connection);
  map_free(&database.inserts);
  forget_texts(&database);
  free(database.repaired.bytes);
  row_free(&row);
}

static int note_table(void *context, int count, char **values, char **names) {
  (void)count;
  (void)names;
  bool *is_export = context;
  const char *name = values[0] ? values[0] : "";
  OWNED char *creation = format_text("CREATE TABLE %s(", name);
  bool is_ours = strstr(preamble, creation) || starts_with(name, "sqlite_");
  const char *prefix = values[1] && strcmp(values[1], "view") == 0 ? "" : "stored_";
  for (size_t table = 0; table < EVENT_TABLE_COUNT && starts_with(name, prefix); table++)
    is_ours |= strcmp(name + strlen(prefix), table_specs[table].name) == 0;
  *is_export |= strcmp(name, "stored_texts") == 0;
  return !is_ours;
}

/* As immutable, a database gets no lock and no files beside it. */
static char *immutable_uri(const char *path) {
  struct text uri = {0};
  text_add(&uri, "file:");
  for (; *path; path++)
    text_add(&uri, "%%%02x", (unsigned char)*path);
  text_add(&uri, "?immutable=1");
  return text_take(&uri);
}

bool is_foreign_database(const char *path) {
  static const char magic[] = "SQLite format 3";
  char start[sizeof magic] = "";
  int descriptor = os_open_for_reading(path);
  if (descriptor < 0)
    return false;
  bool foreign =
      os_read_at(descriptor, start, sizeof start, 0) > 0 && memcmp(start, magic, sizeof magic) == 0;
  os_close(descriptor);
  OWNED char *uri = immutable_uri(path);
  sqlite3 *connection = NULL;
  bool is_export = false;
  if (foreign &&
      sqlite3_open_v2(uri, &connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) ==
          SQLITE_OK &&
      sqlite3_exec(connection, "SELECT name, type FROM sqlite_master WHERE type != 'index'",
                   note_table, &is_export, NULL) == SQLITE_OK)
    foreign = !is_export;
  sqlite3_close(connection);
  return foreign;
}
