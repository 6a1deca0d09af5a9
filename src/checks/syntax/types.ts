/** Replaces `[start, end)` of a file's text. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** One run of changed lines. Lines count from 1; with none added, `first` is the line after the removed ones. */
export interface ChangedLines {
  first: number;
  added: number;
  /** With their endings. */
  removed: string[];
}

export interface ChangedText {
  path: string;
  /** As the change has it. */
  text: string;
  hunks: ChangedLines[];
}

export interface Mutant {
  edits: TextEdit[];
  line: number;
  /** Ends "No test fails if". */
  what: string;
}

export interface Statement {
  start: number;
  end: number;
  firstLine: number;
  lastLine: number;
  /** The changed lines that are its own, and no inner statement's. */
  lines: number[];
  /** Statements share a `block` if they have one parent, and a `stretch` if nothing between them can jump. */
  block: number;
  stretch: number;
  /** Ends the process when the statement is reached. Absent for a constant or a field, which is never said to run. */
  trap?: TextEdit[] | undefined;
  /** The most informative first. */
  mutants: Mutant[];
}

/** A branch that answers a test's own input with its expected value. */
export interface SpecialCase {
  line: number;
  inputs: string[];
  output: string;
  /** Otherwise a real fix could look the same, as an entry of a table does. */
  isCertain: boolean;
}

/** What the syntax of one changed file shows. */
export interface ChangedCode extends ChangedText {
  statements: Statement[];
  /** Each reverts a hunk. Those marked `isInformative` add something to the other mutants. */
  reverts: (Mutant & { isInformative: boolean })[];
  /** Ends the process when any changed code is reached. Absent if some is outside every function. */
  trap?: TextEdit[] | undefined;
  specialCases: SpecialCase[];
}
