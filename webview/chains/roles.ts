import type { StepRole } from '../../src/domain/chain/chain';

export const ROLES: Record<StepRole, { name: string; icon: string; purpose: string }> = {
  planner: { name: 'Planner', icon: 'checklist', purpose: 'Writes a plan for you to approve' },
  tester: { name: 'Tester', icon: 'beaker', purpose: 'Writes a test that shows the issue' },
  coder: { name: 'Coder', icon: 'code', purpose: 'Writes the change' },
  verify: { name: 'Verify', icon: 'run-all', purpose: 'Runs the project’s tests' },
  reviewer: { name: 'Reviewer', icon: 'eye', purpose: 'Reads the change and gives a verdict' },
};
