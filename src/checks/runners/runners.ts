import type { Runner } from '../../domain/checks';
import { cargo } from './cargo';
import { go } from './go';
import { jest, mocha, nodeTest, vitest } from './javascript';
import { gradle, maven } from './jvm';
import { pytest } from './pytest';
import type { TestRunner } from './reader';

export const RUNNERS: Record<Exclude<Runner, 'other'>, TestRunner> = {
  vitest,
  jest,
  mocha,
  'node:test': nodeTest,
  pytest,
  go,
  cargo,
  maven,
  gradle,
};
