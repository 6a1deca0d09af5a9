import type { Node } from 'web-tree-sitter';

/** One name, or one whole module, that a file takes from elsewhere. */
export interface Import {
  /** As the source writes it. */
  module: string;
  /** The name in that module; `*` for all of them; absent for the module itself. */
  name?: string;
  /** What the importing file calls it. */
  local?: string;
  /** The file offers it to others in turn. */
  reexport?: boolean;
  /** Its names are in scope without being asked for, so it says nothing of what the file uses. */
  implicit?: boolean;
}

/**
 * How one language is parsed. Its query captures:
 * - `@function`, `@class` and `@other`: a definition, with `@name`, and `@owner` where it stands outside its type
 * - `@declarator`: in place of `@name`, a C declarator with the name somewhere inside
 * - `@scope` with `@name`: a block that lends its name to the definitions in it
 * - `@decorator`: lines that belong to the definition below them
 * - `@call` and `@base`: the last name of what is called or inherited from
 * - `@import`: a node for `imports`
 */
export interface Grammar {
  name: string;
  extensions: string[];
  query: string;
  /** Matches a called name where it starts, for a language whose names hold unusual characters. */
  calledName?: RegExp;
  /** The text with macros that hide definitions taken out of the way, each line in its place. */
  withoutMacros?(text: string): string;
  imports?(node: Node, path: string): Import[];
}

/** The indexed files, as a resolver sees them. Paths are relative to the repository, whose own is `.`. */
export interface Project {
  has(path: string): boolean;
  filesIn(folder: string): readonly string[];
  /** The paths that end with these whole segments. */
  endingWith(tail: string): readonly string[];
  foldersEndingWith(tail: string): readonly string[];
  /** The text of a manifest, such as `go.mod`. */
  manifest(path: string): string | undefined;
}

export interface Resolver {
  /** The files that make up a module, as seen from the file `from`. None for one outside the repository. */
  files(module: string, from: string): readonly string[];
  /** For a language in which a module's member may be a file that the module never mentions. */
  submodule?(file: string, name: string): string | undefined;
}

export const fieldText = (node: Node, field: string) => node.childForFieldName(field)?.text;
