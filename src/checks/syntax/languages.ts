/** What differs between the languages whose changes can be mutated. Names are tree-sitter's node types. */
export interface LanguageSyntax {
  /** A compiler rejects unused names, so a mutant keeps the code that it switches off. */
  isCompiled: boolean;
  /** Their children are statements. */
  blocks: string[];
  /** Their children are declarations, before which nothing can run. */
  bodies: string[];
  /** Ends the process. An exception could be caught, or be just what a test expects. */
  exit: string;
  true: string;
  false: string;
  /** What a function returns that returns nothing, where any function may. */
  nothing?: string;
  /** What goes before and after a statement to switch it off. */
  switchOff: [before: string, after: string];
}

const BRACED: Pick<LanguageSyntax, 'true' | 'false' | 'switchOff'> = {
  true: 'true',
  false: 'false',
  switchOff: ['if (false) { ', ' }'],
};

const javascript: LanguageSyntax = {
  ...BRACED,
  isCompiled: false,
  blocks: ['program', 'statement_block', 'switch_case', 'switch_default'],
  bodies: ['class_body'],
  // Test runners replace `process.exit`. A type checker may not know `process`.
  exit: ';\n// @ts-ignore\nglobalThis.process.kill(globalThis.process.pid, "SIGKILL");\n',
  nothing: 'undefined',
  // Without the braces, a following `else` would change its owner.
  switchOff: ['{ if (false) { ', ' } }'],
};

export const python: LanguageSyntax = {
  isCompiled: false,
  blocks: ['module', 'block'],
  bodies: [],
  exit: '__import__("os")._exit(86)',
  true: 'True',
  false: 'False',
  nothing: 'None',
  switchOff: ['', ''],
};

const go: LanguageSyntax = {
  ...BRACED,
  isCompiled: true,
  blocks: ['block', 'statement_list', 'expression_case', 'type_case', 'communication_case', 'default_case'],
  bodies: ['source_file'],
  // It needs no import, and nothing can recover from it.
  exit: 'if true { go func() { panic("reached") }(); select {} }; ',
};

const rust: LanguageSyntax = {
  ...BRACED,
  isCompiled: true,
  blocks: ['block'],
  bodies: ['source_file', 'declaration_list'],
  exit: 'if true { extern crate std; std::process::exit(86); } ',
  switchOff: ['if false { ', ' }'],
};

const java: LanguageSyntax = {
  ...BRACED,
  isCompiled: true,
  blocks: ['block', 'constructor_body', 'switch_block_statement_group'],
  bodies: ['program', 'class_body', 'interface_body', 'enum_body_declarations'],
  exit: 'Runtime.getRuntime().halt(86); ',
  switchOff: ['{ if (false) { ', ' } }'],
};

/** By the name of the grammar. */
export const LANGUAGES: Record<string, LanguageSyntax | undefined> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python,
  go,
  rust,
  java,
};

/** Type declarations end in the same way, and contain nothing that runs. */
export const canBeMutated = (path: string) => /(?<!\.d)\.([cm]?[jt]sx?|py|go|rs|java)$/.test(path);
