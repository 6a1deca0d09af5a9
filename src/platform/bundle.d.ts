/** The folder that holds the bundles and their assets; the build defines it. */
declare const BUNDLE_FOLDER: string;

/** The extension's files in that folder, in load order; the last exports `wiring.ts`. */
declare const EXTENSION_PARTS: string[];

declare module '*.md' {
  const text: string;
  export default text;
}

declare module '*.scm' {
  const text: string;
  export default text;
}
