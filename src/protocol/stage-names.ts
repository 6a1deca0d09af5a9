import type { Stage } from '../domain/job/cursor';

export const STAGE_NAMES: Record<Stage, string> = {
  intake: 'Read issue',
  locate: 'Locate',
  question: 'Question',
  candidates: 'Pick files',
  plan: 'Plan',
  approval: 'Approval',
  commands: 'Commands',
  reproduce: 'Reproduce',
  code: 'Code',
  verify: 'Verify',
  strengthen: 'Add tests',
  recheck: 'Rerun tests',
  permission: 'Permission',
  scope: 'More files',
  review: 'Review',
  delivery: 'Delivery',
};
