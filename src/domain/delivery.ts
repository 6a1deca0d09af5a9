import { z } from 'zod';
import { ForgeKind, ForgeRepository, forgeTerms } from './forge';

export const DeliveryMethod = z.enum(['squash', 'merge', 'pull-request']);
export type DeliveryMethod = z.infer<typeof DeliveryMethod>;

export const DeliveryRequest = z.object({
  way: DeliveryMethod,
  /** The commit's subject and body, or the pull request's title and description. Absent: as the preview has them. */
  title: z.string().trim().min(1).optional(),
  body: z.string().optional(),
  /** They are the pull request's also once it is open. Otherwise they are then only the new commit's. */
  reword: z.boolean().optional(),
  draft: z.boolean().optional(),
  /** The branch that the pull request is for. */
  base: z.string().optional(),
  /** The name of the pull request's own branch. */
  branch: z.string().trim().min(1).optional(),
  mergeTitle: z.string().trim().min(1).optional(),
  /** The target that the user saw in the preview. No other gets the change. */
  target: z.string().optional(),
});
export type DeliveryRequest = z.infer<typeof DeliveryRequest>;

/** Why no passing run of the tests applies to what would be delivered. */
export const UnprovenReason = z.enum(['moved', 'uncommitted', 'other hunks', 'unverified', 'failed']);
export type UnprovenReason = z.infer<typeof UnprovenReason>;

/** What a delivery would do now. Making one changes nothing. */
export const DeliveryPreview = z.object({
  /** The branch that gets the change, such as `main` or `acme/shop:main`. */
  target: z.string(),
  /** The pull request's own branch, or with a merge commit, that commit's subject. */
  branch: z.string().optional(),
  mergeTitle: z.string().optional(),
  title: z.string(),
  body: z.string(),
  paths: z.array(z.string()),
  /** Files of the checkout that contain the change already. */
  written: z.array(z.string()),
  /** Why it cannot be done. */
  obstacles: z.array(z.string()),
  /** What the user should know first. */
  cautions: z.array(z.string()),
  doubt: UnprovenReason.optional(),
  /** The tests ran on other code than this delivery would give. */
  stale: z.boolean(),
});
export type DeliveryPreview = z.infer<typeof DeliveryPreview>;

const WebAddress = z.url({ protocol: /^https?$/ });

export const PullRequest = z.object({
  /** Absent: GitHub. */
  forge: ForgeKind.optional(),
  repository: ForgeRepository,
  number: z.int(),
  url: WebAddress,
  draft: z.boolean(),
});
export type PullRequest = z.infer<typeof PullRequest>;

/** Such as "Merge request !7". */
export function nameOf({ forge, number }: Pick<PullRequest, 'forge' | 'number'>): string {
  const { pullRequest, sign } = forgeTerms(forge);
  return `${pullRequest.charAt(0).toUpperCase()}${pullRequest.slice(1)} ${sign}${number}`;
}

export const PullRequestState = z.enum(['open', 'merged', 'closed']);
export type PullRequestState = z.infer<typeof PullRequestState>;

export const Check = z.object({
  name: z.string(),
  state: z.enum(['passed', 'failed', 'pending', 'skipped']),
  url: WebAddress.optional().catch(undefined),
});
export type Check = z.infer<typeof Check>;

/** One that does not approve requests changes. */
export const Review = z.object({ author: z.string(), approves: z.boolean() });
export type Review = z.infer<typeof Review>;

/** A pull request's state when it was last fetched. */
export const Progress = z.object({
  state: PullRequestState,
  checks: z.array(Check),
  reviews: z.array(Review),
});
export type Progress = z.infer<typeof Progress>;

/** A failing check or a comment. That of an `other` steers the coder only if the user picks it. */
export interface Feedback {
  id: string;
  kind: 'check' | 'collaborator' | 'other';
  from: string;
  text: string;
  path?: string | undefined;
  line?: number | undefined;
}

/** A commit for a pull request's branch. `carried` is the whole change by then, as a child of `onto`. */
const BranchCommit = z.object({
  commit: z.string(),
  parent: z.string(),
  message: z.string(),
  onto: z.string(),
  carried: z.string(),
});

/** How far a pull request has come. Each part is stored before the outside effect that follows from it. */
export const Publication = z.object({
  /** Where its branch goes: the repository itself, or a fork. */
  source: ForgeRepository.optional(),
  /** Absent: the job's own name for it. */
  branch: z.string().optional(),
  base: z.string().optional(),
  /** The newest commit made, and the newest known to have been pushed. */
  made: BranchCommit.optional(),
  sent: BranchCommit.optional(),
  pullRequest: PullRequest.optional(),
});
export type Publication = z.infer<typeof Publication>;

export const Delivery = Publication.extend({
  /** Approved with the plan: a draft pull request for this branch, if the tests pass. */
  whenVerified: z.object({ base: z.string() }).optional(),
  /** Stored before anything is done, and cleared at the end. One that is left was cut short, or failed. */
  intent: DeliveryRequest.optional(),
  /** The commit that the user's branch is about to move to, from `head`, with the kept commit that it contains. */
  landing: z
    .object({
      way: DeliveryMethod,
      commit: z.string(),
      head: z.string(),
      branch: z.string(),
      kept: z.string(),
      message: z.string(),
    })
    .optional(),
  applied: z.object({ commit: z.string(), branch: z.string() }).optional(),
  progress: Progress.optional(),
  /** The pull request's comments and checks that have been addressed. */
  addressed: z.array(z.string()).optional(),
  /** Why the last try failed, or an unattended one was not made. */
  problem: z.string().optional(),
  /** Who refused it. What they printed follows the first line of `problem`. */
  refusedBy: z.enum(['hook', 'remote']).optional(),
  /** The ref with the manual changes from the worktree. */
  savedByHand: z.string().optional(),
});
export type Delivery = z.infer<typeof Delivery>;

export const isDelivered = (delivery: Delivery | undefined) =>
  (delivery?.applied ?? delivery?.pullRequest) !== undefined;

export const isMerged = (delivery: Delivery | undefined) => delivery?.progress?.state === 'merged';

/** What asks the coder to satisfy the hook that refused the last commit. */
export function hookInstruction({ problem, refusedBy }: Delivery = {}): string | undefined {
  const output = refusedBy === 'hook' && problem?.split('\n').slice(1).join('\n');
  return output ? `A git hook refused the commit. Fix what it reports:\n${output}` : undefined;
}

export const PROOF_START = '<!-- fixwright:proof -->';
export const PROOF_END = '<!-- /fixwright:proof -->';

/** The marked part of a pull request's description; empty if someone has taken a mark out. */
export function proofIn(description: string): string {
  const [start, end] = [description.indexOf(PROOF_START), description.indexOf(PROOF_END)];
  return start < 0 || end < start ? '' : description.slice(start, end + PROOF_END.length);
}

/** A description with a newer proof in place of its own, and all else as people have left it. */
export function withProof(description: string, proof: string): string {
  const old = proofIn(description);
  return old && proof ? description.replace(old, () => proof) : description;
}
