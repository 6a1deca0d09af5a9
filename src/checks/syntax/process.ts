// Parsing code and reading coverage reports would stall the host, so both happen here.
import { serveParent } from '../../platform/child';
import { readCoverage } from '../coverage/read';
import { analyse } from './analyse';
import type { ChangedText } from './types';

const service = {
  async analyse(files: ChangedText[], tests: string) {
    const all = [];
    for (const file of files) all.push(await analyse(file, tests));
    return all;
  },
  readCoverage,
};

export type SyntaxService = typeof service;

serveParent(service);
