import type { StepRole } from '../../src/domain/chain/chain';

export const ROLES: Record<StepRole, { name: string; icon: string; duty: string }> = {
  planner: { name: 'Planner', icon: 'checklist', duty: 'Writes a plan for you to approve' },
  tester: { name: 'Tester', icon: 'beaker', duty: 'Writes a test that shows the issue' },
  coder: { name: 'Coder', icon: 'code', duty: 'Writes the change' },
  verify: { name: 'Verify', icon: 'run-all', duty: 'Runs the project’s tests' },
  reviewer: { name: 'Reviewer', icon: 'eye', duty: 'Reads the change and gives a verdict' },
};
