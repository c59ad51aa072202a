// The data that the writer puts in the page. Only the type checker reads this file.

type Maybe<T> = T | null | undefined;
type Child = Node | string | false | null | undefined;
type Fact = [string, Child];

// From write_json: docs/reports.md describes the fields.

interface Advice {
  code: string;
  message: string;
  evidence: string[];
  remedy: string;
}

interface Period {
  start_ns: number;
  end_ns: number;
}

interface Finding extends Advice {
  site: Maybe<string>;
  text: Maybe<string>;
  minor: boolean;
  gain: Maybe<string>;
  example: Maybe<Period>;
}

interface Verdict {
  bound: string;
  message: string;
  process: Maybe<number>;
  step_ns: Maybe<number>;
  health: Maybe<string>;
  start_up: Maybe<string>;
  crowding: Maybe<string>;
}

/** Each phase has the time of each part, as in `host_ns`. */
interface CriticalPath extends Record<"start_up" | "steady" | "ending", Record<string, number>> {
  sampled: boolean;
}

interface Timed extends RowExtras {
  group?: string;
  count: number;
  total_ns: number;
  min_ns: number;
  median_ns?: number;
  p99_ns?: number;
  max_ns: number;
}

interface Resources {
  registers: Maybe<number>;
  scalar_registers: Maybe<number>;
  shared_bytes: Maybe<number>;
  scratch_bytes: Maybe<number>;
}

interface Occupancy extends Resources {
  local_size: Maybe<number[]>;
  count: number;
  total_ns: number;
  unknown: Maybe<string>;
  share: Maybe<number>;
  waves: number;
  most_waves: number;
  limited_by: Maybe<string>;
  allowed: Maybe<Record<string, Maybe<number>>>;
  advice: Maybe<string>;
  by_design: Maybe<string>;
}

interface Counters {
  launches: number;
  values: { name: string; unit: Maybe<string>; mean: Maybe<number> }[];
  bytes_per_second: Maybe<number>;
  achieved_occupancy: Maybe<number>;
  memory_busy: Maybe<number>;
  compute_busy: Maybe<number>;
  bound: Maybe<string>;
}

interface Kernel extends Timed, Resources {
  name: string;
  backend: string;
  device: Maybe<string>;
  communication?: boolean;
  occupancy?: Maybe<Occupancy[]>;
  counters?: Maybe<Counters>;
}

interface CollectiveSize {
  ranks: Maybe<number>;
  count: number;
  timed: number;
  bytes: Maybe<number>;
  total_ns: Maybe<number>;
  bus_bytes_per_second: Maybe<number>;
}

interface Site {
  name: string;
  count: number;
  total_ns: number;
  site: Maybe<string>;
  stack: { function: Maybe<string>; file: Maybe<string>; line: Maybe<number>; library: Maybe<string> }[];
}

interface Line {
  file: Maybe<string>;
  line: Maybe<number>;
  function: Maybe<string>;
  library: Maybe<string>;
  site: Maybe<string>;
  text: Maybe<string>;
  process?: number;
  host_ns: Maybe<number>;
  states: Maybe<Record<string, number>>;
  device_ns: number;
  launches: number;
  waits: Maybe<number>;
  wait_ns: Maybe<number>;
}

interface Process {
  host: string;
  pid: number;
  rank: Maybe<number>;
  argv: string[];
  state: string;
  collectors: string[];
  totals_only: boolean;
  missing: string[];
  thread_names: Record<string, string>;
  allocations: number;
  peak_bytes: Record<string, Maybe<number>>;
}

interface Device {
  id: number;
  name: Maybe<string>;
  host: Maybe<string>;
  architecture: Maybe<string>;
  driver: Maybe<string>;
  compute_units: Maybe<number>;
  memory_bytes: Maybe<number>;
  process_peak_bytes: Maybe<number>;
  commands: number;
  busy_share: Maybe<number>;
}

interface TimeSplit {
  wall_ns: number;
  kernels_ns: Maybe<number>;
  communication_ns: Maybe<number>;
  transfers_ns: Maybe<number>;
  builds_ns: Maybe<number>;
  host_waiting_ns: Maybe<number>;
  idle_ns: Maybe<number>;
  not_recorded_ns: number;
  between_runs_ns: number;
  idle_without_calls_ns: Maybe<number>;
  communication_overlapped_ns: Maybe<number>;
}

interface Steps {
  source: string;
  count: number;
  warm_up: number;
  median_ns: number;
  compute_ns: number;
  communication_ns: number;
  transfers_ns: number;
  idle_ns: number;
  not_recorded_ns: number;
  slow: { number: number; start_ns: number; duration_ns: number; cause: Maybe<string> }[];
}

interface Summary {
  block: Maybe<string>;
  launches: { argv: string[]; status: Maybe<number>; signal: Maybe<number>; wall_ns: Maybe<number> }[];
  local_settings: string[];
  start_unix_ns: Maybe<number>;
  span_ns: number;
  active_ns: number;
  hosts: { name: string }[];
  processes: Process[];
  devices: Device[];
  kernels: Kernel[];
  transfers: (Timed & { kind: string; bytes: Maybe<number> })[];
  other_commands: (Timed & { kind: string })[];
  calls: (Timed & { name: string; backend: string; errors: number })[];
  ranges: (Timed & { name: string; device_ns: Maybe<number> })[];
  collectives: { name: string; group?: string; sizes: CollectiveSize[] }[];
  errors: { call: string; status: string; count: number; first_ns: number }[];
  builds: { call: string; options: Maybe<string>; status: string; count: number; total_ns: number; log: Maybe<string> }[];
  commands: { submitted: number; timed: number };
  diagnoses: Advice[];
  verdict: Verdict;
  critical_path: Maybe<CriticalPath>;
  what_if: Maybe<{ message: Maybe<string>; edits: { message: Maybe<string> }[] }>;
  findings: Finding[];
  time?: Maybe<TimeSplit>;
  steps?: Maybe<Steps>;
  triage?: Maybe<string[]>;
  lines: Line[];
  line_notes: string[];
  sites?: Maybe<Site[]>;
  serialised?: boolean;
}

// From rows.c.

interface Histogram {
  counts: number[];
  edges_ns: number[];
}

interface RowExtras {
  short_name?: string;
  histogram?: Maybe<Histogram>;
}

interface RowData {
  version: string;
  kernels_ns: number;
  launches: number;
  limits: string[];
  filtered: boolean;
  kernels: RowExtras[];
  transfers: RowExtras[];
  other_commands: RowExtras[];
  ranges: RowExtras[];
  left_out: Record<string, number>;
  /** For each finding, its row in the table of lines. */
  finding_lines: Maybe<number>[];
}

// From kernel_code.c. A listing that several kernels share has its text the first time only.

interface Listing {
  kind: "source" | "options" | "disassembly";
  number?: number;
  text?: string | null;
  cut?: boolean;
}

interface KernelCode {
  row: number;
  listings: Listing[];
  complete: boolean;
}

// From timeline_data.c.

interface TrackData {
  kind: "ranges" | "calls" | "queue" | "memory" | "not_recorded" | "path";
  process: number;
  id: Maybe<number>;
  is_rest?: boolean;
  sampled?: boolean;
  backend?: string;
  space?: string;
  device_id?: number;
  grain_ns: number;
  blocks: string;
}

interface TimelineData {
  alphabet: string;
  labels: [kind: string, name: string, shortName?: string][];
  tracks: TrackData[];
}

// From flame_data.c. A node comes before its descendants, and gives its texts by their places.

type FlameRow = [depth: number, ns: number, kind: number, name: number, path: number | null, line: number];

interface FlameData {
  graphs: { kind: string; brief: FlameRow[]; whole: FlameRow[] }[];
  texts: string[];
}

// What the page makes of it.

interface FlameNode {
  name: string;
  kind: string;
  path: string | null;
  line: number;
  depth: number;
  /** The time of the nodes to its left. */
  start: number;
  ns: number;
  parent: FlameNode | null;
  children: FlameNode[];
}

interface Profile {
  summary: Summary;
  rows: RowData;
  code: KernelCode[];
  /** The first row of each name. */
  kernelRows: Map<string, number>;
}

interface Column<Row> {
  title: string;
  /** What it sorts and filters by. A column without one does neither. */
  value?: (row: Row) => Maybe<number | string>;
  show: (row: Row) => Child;
  style?: "number" | "wide";
}

interface Label {
  kind: string;
  name: string;
  shown: string;
  colour: string;
  matches: boolean;
}

/** One event, or `count` neighbours that the writer joined. */
interface Block {
  track: Track;
  lane: number;
  start: number;
  end: number;
  count: number;
  label: Label;
  total: number;
  peak: number;
  bytes: number | null;
  /** Its thread or queue, on a track that has several. */
  owner: number | null;
  note: Label | null;
  launcher: Track | null;
  launched: number;
  /** Of a command. */
  isOnPath: boolean;
  /** On the critical path's track, its time in each of PATH_PARTS. */
  parts: number[] | null;
}

interface Lane {
  blocks: Block[];
  /** For each block, the latest end so far. */
  reach: number[];
}

interface Track {
  data: TrackData;
  title: string;
  subtitle: string;
  blocks: Block[];
  lanes: Lane[];
  /** The commands that its calls launched, in the order of those calls. */
  launches: Block[];
  peak: number;
  top: number;
  height: number;
}

interface Group {
  title: string;
  tracks: Track[];
  folded: boolean;
  top: number;
}
