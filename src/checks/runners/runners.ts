import type { Runner } from '../../domain/proof/checks';
import { ava } from './ava';
import { cargo } from './cargo';
import { ctest } from './ctest';
import { dotnet } from './dotnet';
import { go } from './go';
import { bun, jasmine, jest, mocha, nodeTest, vitest } from './javascript';
import { gradle, maven } from './jvm';
import { phpunit } from './phpunit';
import { pytest } from './pytest';
import type { SteppedRunner, TestRunner } from './reader';
import { rspec } from './rspec';
import { unittest } from './unittest';

export const RUNNERS: Record<Exclude<Runner, 'other'>, TestRunner | SteppedRunner> = {
  vitest,
  jest,
  mocha,
  'node:test': nodeTest,
  pytest,
  go,
  cargo,
  maven,
  gradle,
  ava,
  jasmine,
  bun,
  unittest,
  ctest,
  rspec,
  phpunit,
  dotnet,
};
