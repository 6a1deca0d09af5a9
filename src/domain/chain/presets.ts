import { DEFAULT_CHAIN, type Chain, type StepRole } from './chain';

function preset(name: string, roles: StepRole[]): Chain {
  const steps = roles.flatMap((role) => DEFAULT_CHAIN.steps.filter((step) => step.role === role));
  return { name, steps, maxRounds: 3, maxCandidates: 1 };
}

export const PRESETS: { chain: Chain; purpose: string }[] = [
  { chain: DEFAULT_CHAIN, purpose: 'Plans, writes a failing test, and proves the change with it.' },
  { chain: preset('quick', ['coder', 'verify']), purpose: 'The fewest model calls, for slow machines.' },
  { chain: preset('duet', ['coder', 'reviewer']), purpose: 'One writes and one reviews. Runs no tests.' },
  {
    chain: preset('team', ['planner', 'coder', 'reviewer', 'verify']),
    purpose: 'Plans, codes and reviews, then runs the tests.',
  },
];

export const presetNamed = (name: string) => PRESETS.find(({ chain }) => chain.name === name);
