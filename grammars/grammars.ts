import { posix } from 'node:path';
import { c } from './c/grammar';
import { cpp } from './cpp/grammar';
import { csharp } from './csharp/grammar';
import { go } from './go/grammar';
import type { Grammar } from './grammar';
import { java } from './java/grammar';
import { javascript } from './javascript/grammar';
import { php } from './php/grammar';
import { python } from './python/grammar';
import { ruby } from './ruby/grammar';
import { rust } from './rust/grammar';
import { tsx, typescript } from './typescript/grammar';

const grammars = [typescript, tsx, javascript, python, go, rust, java, c, cpp, csharp, ruby, php];
const byExtension = new Map(grammars.flatMap((grammar) => grammar.extensions.map((end) => [end, grammar])));

export const grammarOf = (path: string): Grammar | undefined =>
  byExtension.get(posix.extname(path).toLowerCase());
