import { fileNameResolver } from './c/resolver';
import { goResolver } from './go/resolver';
import type { Project, Resolver } from './grammar';
import { javaResolver } from './java/resolver';
import { javascriptResolver } from './javascript/resolver';
import { pythonResolver } from './python/resolver';
import { rustResolver } from './rust/resolver';

/** How names in one language find their definitions. Languages that can call each other share one. */
export interface Linking {
  resolver?(project: Project): Resolver;
  /** A bare name that no import or scope explains may still be defined in another file. */
  globalNames?: boolean;
  /** In a method, a bare name may be another member of its class. */
  implicitSelf?: boolean;
  /** A type's methods may stand in other files than the type. */
  openTypes?: boolean;
  /** A call may name a module that the file never imported. */
  inlineModules?: boolean;
  /** Lower-case names of the standard library that need no import. */
  builtIns?: string[];
}

const javascript: Linking = {
  resolver: javascriptResolver,
  builtIns: ['console', 'document', 'process', 'window'],
};
const c: Linking = {
  resolver: fileNameResolver,
  globalNames: true,
  implicitSelf: true,
  openTypes: true,
  builtIns: ['std'],
};

/** By the name of the grammar. */
export const LINKING: Record<string, Linking> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python: { resolver: pythonResolver },
  go: { resolver: goResolver, openTypes: true },
  rust: { resolver: rustResolver, openTypes: true, inlineModules: true, builtIns: ['std', 'core', 'alloc'] },
  java: { resolver: javaResolver, implicitSelf: true, globalNames: true },
  c,
  cpp: c,
  csharp: { globalNames: true, implicitSelf: true, openTypes: true },
  ruby: { resolver: fileNameResolver, globalNames: true, implicitSelf: true, openTypes: true },
  php: { globalNames: true },
};
