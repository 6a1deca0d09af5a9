import type { WorkStage } from '../domain/job/cursor';
import type { ChatRole } from '../domain/model';
import type { AgentContext } from './agent/agent';
import { codeByAgent } from './agent/code';
import { reviewByAgent } from './agent/review';
import { code } from './code/code';
import { withExamples } from './code/examples';
import { intake } from './intake/intake';
import { locate } from './locate/locate';
import { plan } from './plan/plan';
import { reproduce } from './reproduce/reproduce';
import { review } from './review/review';
import type { ModelFreeContext, StageContext, StageResult } from './stage';
import { strengthen } from './strengthen/strengthen';
import { recheck } from './verify/recheck';
import { verify } from './verify/verify';

type Definition =
  | {
      role: ChatRole;
      run(context: StageContext): Promise<StageResult>;
      /** Absent: an external agent answers the stage's prompts as a model would. */
      byAgent?(context: AgentContext): Promise<StageResult>;
    }
  | { role?: undefined; run(context: ModelFreeContext): Promise<StageResult> };

/** Each stage that does work, with the role whose model it uses. */
export const STAGES: Record<WorkStage, Definition> = {
  intake: { role: 'quick', run: intake },
  locate: { role: 'planner', run: locate },
  plan: { role: 'planner', run: plan },
  reproduce: { role: 'tester', run: reproduce },
  code: { role: 'coder', run: withExamples(code), byAgent: withExamples(codeByAgent) },
  verify: { run: verify },
  strengthen: { role: 'tester', run: strengthen },
  review: { role: 'reviewer', run: review, byAgent: reviewByAgent },
  recheck: { run: recheck },
};
