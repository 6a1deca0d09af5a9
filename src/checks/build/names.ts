// What the names of files and commands say about builds.

/** The usual names of a folder of build output. */
export const OUTPUT_FOLDERS = 'dist distribution build built out output lib es esm cjs umd compiled'.split(
  ' ',
);

export const SCRIPT_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;
export const CODE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kt|scala|[ch](c|h|pp|xx)?|inc|cs|rb|php|swift|dart|exs?|lua)$/;
export const COMPILED_FILE = /\.(so(\.\d+)*|pyd|dylib|dll|node|wasm|mo)$/;
export const GENERATED_NAME = /(^|[/._-])(_*generated_*|gen|codegen|autogen|pb2?)([/._-]|$)/i;

/** A command that makes files from the project's own. */
export const BUILDS =
  /build|compile|bundle|generate|codegen|\b(tsc|tsup|tsdown|babel|rollup|rolldown|webpack|swc|c?make|ninja|protoc|gulp|grunt|maturin)\b/i;
/** A command that only removes, copies or makes room for files. */
export const ARRANGES_FILES = /^(npx |shx )?(rimraf|rm|del(-cli)?|premove|mkdirp?|cp[xy]?|copyfiles|chmod)\b/;

/**
 * Whether a file, by its path inside its package, contains only tests. Fixtures and helpers among sources may be
 * built.
 */
export const containsOnlyTests = (file: string) =>
  /\.([cm]?[jt]sx?|py|snap)$/.test(file) &&
  /^(tests?|specs?)\/|(^|\/)(__tests__|__snapshots__)\/|\.(test|spec)\.\w+$/.test(file) &&
  !/fixture/i.test(file);
