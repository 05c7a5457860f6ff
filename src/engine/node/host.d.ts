/** The functions that `script/host.rs` gives to the simulated Node. */
interface Host {
  print(text: string, toStderr: boolean, line: number): void;
  /** Ends the run: nothing that the program does afterwards counts. */
  refuse(cause: string, subject: string, line: number, otherLine: number): never;
  exit(code: number, error: string | undefined, line: number): never;
  /** Says where the program was when a limit stopped it. */
  stoppedAt(line: number, inRegex: boolean): void;

  /** A task begins. A microtask was queued just after the landmark `after`; see `core/tasks.js`. */
  begin(queue: number, after: number): void;
  /** Takes back the last `begin`. */
  retract(): void;
  scheduled(id: number, api: string, line: number): void;
  /** The running task calls this scheduled callback. */
  runs(id: number): void;

  // Each of these records the `Effect` of the same name; see `script/effect.rs`.
  setTimer(id: number, duration: number, repeats: boolean, referenced: boolean): void;
  repeatTimer(id: number, duration: number, referenced: boolean): void;
  clearTimer(id: number, duration: number, referenced: boolean, line: number): void;
  setImmediate(id: number): void;
  clearImmediate(id: number, line: number): void;
  reference(id: number, referenced: boolean): void;
  startJob(id: number, trips: number, tripsSince26_8: number, leastMs: number, mostMs: number): void;
  poolSize(threads: number): void;
  port(index: number, action: number): void;
  holdServer(held: boolean): void;
  closeServer(): void;
  slowLoad(): void;
  work(leastMs: number, mostMs: number): void;

  /** Notes a path in the program's folder that it listed or did not find. */
  lookedFor(path: string): void;

  /** Milliseconds since the start; `whole` for `Date`, which counts whole ones. */
  now(whole: boolean, line: number): number;
  /** Whether the next read of the clock has any use for its line. */
  clockWantsLine(): boolean;
  /** 1 under the late clock and else 0, for making values that no one can predict. */
  varying(line: number): number;

  /** Whether QuickJS has a microtask queued. It calls them jobs; they are not the pool's. */
  hasJobs(): boolean;
  runJob(): void;
  load(name: string): any;
  /** The state is 0 for pending, 1 for fulfilled and 2 for rejected. */
  promiseState(promise: object): [state: number, value: any] | undefined;
  proxyTarget(value: any): any;
  decodeUtf8(latin1: string): string;
  encodeUtf8(text: string): ArrayBuffer;
}

/** What Rust says about the program before it runs. */
interface Setup {
  name: string;
  source: string;
  files: Record<string, string>;
  /** Whether an async generator has a `yield*`. */
  delegatesAsync: boolean;
  misconception?: string;
}

declare function queueMicrotask(callback: () => void): void;
declare const DOMException: new (message: string, name: string) => Error;
