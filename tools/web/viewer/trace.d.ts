// What `make see` records: the simulator writes each run's records, and the grader adds the rest.
// Every string may come from a student, and must stay text.

export type Dim3 = [x: number, y: number, z: number];
/** An index into Run.places. */
export type PlaceId = number;
/** Bit i is lane i. Unsigned, up to 2^32 - 1. */
export type LaneMask = number;
/** Bytes from the first up to, and without, the second. Lists of them are sorted and disjoint. */
export type Range = [start: number, end: number];
/** A string for what JSON lacks ("NaN", "inf", a 64-bit integer); null for an element that nothing has written. */
export type Value = number | string | null;

export interface Trace {
  format: 1;
  file: string;
  /** "08 vector-add", or empty. */
  lesson: string;
  /** The lines of each file that a place names, and always of `file`. */
  sources: Record<string, string[]>;
  /** The most telling first: the trial that failed, or else main. Empty if the file did not compile. */
  runs: Run[];
  verdict: "pass" | "fail" | "error";
  /** Of the whole check, causes first. */
  findings: Finding[];
}

export interface Place {
  file: string;
  line: number;
}

export interface Finding {
  kind: string;
  severity: "error" | "warning";
  title: string;
  message: string;
  advice: string;
  locations: Place[];
  excerpt: string[];
  /** The title of its run, unless that is main. */
  trial?: string;
}

/** One process: the program's own main, or one call of a trial. */
export interface Run {
  /** "main", or "scaleAdd<<<1, 256>>> with n = 200". */
  title: string;
  /** null where the line is unknown. */
  places: (Place | null)[];
  buffers: Buffer[];
  /** In the order in which the host made them. */
  calls: HostCall[];
  launches: Launch[];
  /** How many did not fit. */
  omitted: { calls: number; launches: number };
  stdout: string;
}

export interface Buffer {
  id: number;
  /** "d_a", or a phrase such as "the memory allocated on line 12". */
  name: string;
  memory: "device" | "managed" | "pinned" | "variable";
  bytes: number;
}

export interface HostCall {
  /** The API function, such as "cudaMemcpy". For a launch, the kernel. */
  name: string;
  kind: "allocate" | "free" | "copy" | "fill" | "launch" | "wait" | "other";
  place: PlaceId;
  /** For work in a queue, and for a wait on one. 0 is the default stream. */
  stream?: number;
  /** What is allocated, freed or filled, and a copy's destination. Absent for the host's ordinary memory. */
  to?: number;
  /** A copy's source, likewise. */
  from?: number;
  bytes?: number;
  /** Launch.id. It may have been omitted, refused, or never run. */
  launch?: number;
  /** For queued work: the index of the call by whose end the host knew it finished. Absent if it never waited. */
  awaitedBy?: number;
  /** Such as "cudaErrorInvalidValue". */
  error?: string;
}

export interface Launch {
  id: number;
  kernel: string;
  grid: Dim3;
  block: Dim3;
  place: PlaceId;
  /** The integer arguments, by name. One may be the width of an array. */
  numbers: Record<string, number>;
  /** Those that parameters point to, in their order, and then the others that it touched. */
  arrays: TracedArray[];
  /** Those that were recorded, by index: the first few, the last, and any in which a mistake was first met. */
  blocks: TracedBlock[];
  races: Race[];
  /** The first few lines that multiply on tensor cores. */
  products: Product[];
  /** Of the first block, for the shared arrays that an asynchronous operation touched. */
  pipeline: { spans: Span[]; isCut: boolean };
  /** From the optimised build, for the whole launch. The keys are those of docs/simulator-protocol.md. */
  lineCosts: { place: Place; cost: Record<string, number> }[];
}

export interface TracedArray {
  name: string;
  space: "global" | "shared" | "constant";
  /** Buffer.id, for a global one. */
  buffer?: number;
  bytes: number;
  elementSize: number;
  /** As declared, outermost first: [16, 17] for tile[16][17]. Empty for a pointer or a scalar. */
  dimensions: number[];
  /** The rest is for global arrays, and true of the whole launch, whichever blocks were recorded. */
  read: Range[];
  written: Range[];
  /** What nothing at all had written when the launch ended. */
  unwritten: Range[];
  /** Each of the three lists is complete only below this byte. */
  knownUpTo: number;
  /** The first elements, up to 1024; empty if their type is no number. */
  before: Value[];
  after: Value[];
}

export interface TracedBlock {
  /** x + gridDim.x * (y + gridDim.y * z). Threads are numbered in the same way, and thread t is in warp t / 32. */
  index: number;
  /** In the order that the simulator chose: each warp in turn, up to a barrier. It is one of many legal orders. */
  steps: Step[];
  /** Warps that ran so long that their later steps are missing, but for those with a mistake. */
  cutWarps: number[];
}

export type Step = LineStep | BarrierStep;

/** Some lanes of a warp run one line. */
export interface LineStep {
  warp: number;
  place: PlaceId;
  lanes: LaneMask;
  accesses?: Access[];
  /** These lanes used a value that nothing had written. */
  undefinedLanes?: LaneMask;
  /** These lanes passed a `*_sync` call a mask that differs from the lanes that made the call. */
  wrongMaskLanes?: LaneMask;
}

/** The block passes a barrier. With no parties, it ends: that is the last step of a block that finished. */
export interface BarrierStep {
  /** More than one means that threads wait at different barriers. */
  parties: { place: PlaceId; threads: number }[];
  /** Shared arrays that changed since the last such step, by index in Launch.arrays: up to 1,100 elements each. */
  shared: Record<number, Value[]>;
}

/** One instruction of the source as written (-G), for one warp and one array. */
export interface Access {
  /** An index into Launch.arrays; -1 for a pointer that leads to no array. */
  array: number;
  kind: "load" | "store" | "atomic";
  /** Bytes for each lane. */
  size: number;
  lanes: LaneMask;
  /** Byte offsets in the array, one for each lane of `lanes` in order; or the n-th is first + n * step. */
  offsets: number[] | { first: number; step: number };
  /** Such as "out-of-bounds" or "misaligned". The offsets may then be negative, or past the end. */
  fault?: string;
  /** What it costs by itself: 32-byte sectors of global memory, or wavefronts of shared memory. */
  cost: number;
  /** For a store to shared memory, one for each lane of `lanes`. */
  values?: Value[];
}

export interface Product {
  place: PlaceId;
  /** A, B and the sums; null for one that is read from shared memory. */
  fragments: (Fragment | null)[];
}

export type Cell = [row: number, column: number];

/** How a warp shares a matrix. Element i of a lane lies at the sum of ofLane[lane] and ofElement[i]. */
export interface Fragment {
  rows: number;
  columns: number;
  elementsPerRegister: number;
  ofLane: Cell[];
  ofElement: Cell[];
}

/** An asynchronous operation from its start to its end, or the threads' own accesses on one line. */
export interface Span {
  kind: "copyIn" | "copyOut" | "product" | "read" | "write";
  place: PlaceId;
  array: number;
  /** From the first byte that it touched to the last, with any gaps. */
  bytes: Range;
  /** Moments, which count the changes between starting operations, awaiting them, and using memory. */
  start: number;
  /** Absent if nothing waited for it. */
  end?: number;
}

export interface Race {
  array: number;
  offset: number;
  isWarning: boolean;
  earlier: RaceSide;
  later: RaceSide;
}

export interface RaceSide {
  /** Both are absent for one of several readers. */
  block?: number;
  thread?: number;
  place: PlaceId;
  writes: boolean;
  isAtomic: boolean;
}
