import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { withStep } from '../../src/domain/chain/edits';
import { scratchFolder } from './repository';

/** A chain with its steps in this order. Each is a role, or a step's fields; those that judge loop to the first coder. */
export function chainOf(...given) {
  const steps = [];
  for (const fields of given.map((step) => (typeof step === 'string' ? { role: step } : step))) {
    const added = withStep(steps, fields.role);
    steps.push({ ...added.steps[added.index], ...fields });
  }
  return { name: 'custom', maxRounds: 3, steps };
}

/** The setting for a real agent that plays these turns, one a run, and its log. The moves are in agent.mjs. */
export function scriptedAgent(...turns: object[][]) {
  const folder = scratchFolder('agent-');
  const logFile = path.join(folder, 'log.jsonl');
  writeFileSync(path.join(folder, 'script.json'), JSON.stringify(turns));
  writeFileSync(logFile, '');
  const entries = () =>
    readFileSync(logFile, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    setting: {
      name: 'helper',
      command: process.execPath,
      args: [path.join(import.meta.dirname, 'agent.mjs'), folder],
    },
    logged: (key: string) => entries().filter((entry) => key in entry),
  };
}

/** The stages that ran, gates included. */
export const wayOf = ({ attempts }) =>
  attempts
    .slice(2)
    .map(({ cursor }) => cursor.stage)
    .join(' ');
