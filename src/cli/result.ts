export const EXIT = { done: 0, failed: 1, badInput: 2, waiting: 3 } as const;

/** What a command prints on standard output, with and without `--json`. */
export interface Result {
  json: unknown;
  text: string;
  exitCode?: number;
}
