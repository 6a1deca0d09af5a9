import type { WorkStage } from '../domain/cursor';
import type { ChatRole } from '../domain/model';
import { code } from './code/code';
import { intake } from './intake/intake';
import { locate } from './locate/locate';
import { plan } from './plan/plan';
import { review } from './review/review';
import type { StageContext, StageResult } from './stage';

/** Each stage that does work, with the role whose model it uses. */
export const STAGES: Record<WorkStage, { role: ChatRole; run(context: StageContext): Promise<StageResult> }> =
  {
    intake: { role: 'quick', run: intake },
    locate: { role: 'planner', run: locate },
    plan: { role: 'planner', run: plan },
    code: { role: 'coder', run: code },
    review: { role: 'reviewer', run: review },
  };
