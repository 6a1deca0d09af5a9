const COMPILED = /\.(so|pyd|dylib|dll|node|wasm)$/;
const COMPILED_FROM = /\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|pxi|rs)$/;

/** Says why, if one of the files that were copied from the checkout may have been made from a changed one. */
export function outdatedCopy(copies: readonly string[], changed: readonly string[]): string | undefined {
  const copy = copies.find((file) => COMPILED.test(file));
  const source = changed.find((file) => COMPILED_FROM.test(file));
  if (!copy || !source) return undefined;
  return `${copy} was copied from your checkout, and may have been made from ${source}, which the change edits. Name the command that makes it as "build" in .fixwright.json.`;
}
