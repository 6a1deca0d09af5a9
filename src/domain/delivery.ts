import { z } from 'zod';
import { ForgeRepository } from './forge';

export const Way = z.enum(['squash', 'merge', 'pull-request']);
export type Way = z.infer<typeof Way>;

export const DeliveryRequest = z.object({
  way: Way,
  /** The commit's subject and body, or the pull request's title and description. Absent: as the preview has them. */
  title: z.string().trim().min(1).optional(),
  body: z.string().optional(),
  /** They are the pull request's also once it is open. Otherwise they are then only the new commit's. */
  reword: z.boolean().optional(),
  draft: z.boolean().optional(),
  /** The branch that the pull request is for. */
  base: z.string().optional(),
});
export type DeliveryRequest = z.infer<typeof DeliveryRequest>;

/** Why no passing run of the tests holds for what would be delivered. */
export const Doubt = z.enum(['moved', 'uncommitted', 'other hunks', 'unverified', 'failed']);
export type Doubt = z.infer<typeof Doubt>;

/** What a delivery would do now. Making one changes nothing. */
export const DeliveryPreview = z.object({
  /** The branch that gets the change, such as `main` or `acme/shop:main`. */
  target: z.string(),
  title: z.string(),
  body: z.string(),
  paths: z.array(z.string()),
  /** Files of the checkout that hold the change already. */
  written: z.array(z.string()),
  /** Why it cannot be done. */
  obstacles: z.array(z.string()),
  /** What the user should know first. */
  cautions: z.array(z.string()),
  doubt: Doubt.optional(),
  /** The tests ran on other code than this delivery would give. */
  stale: z.boolean(),
});
export type DeliveryPreview = z.infer<typeof DeliveryPreview>;

export const PullRequest = z.object({
  repository: ForgeRepository,
  number: z.int(),
  url: z.url({ protocol: /^https?$/ }),
  draft: z.boolean(),
});
export type PullRequest = z.infer<typeof PullRequest>;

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
  /** The commit that the user's branch is about to move to, from `head`, with the kept commit that it holds. */
  landing: z
    .object({
      way: Way,
      commit: z.string(),
      head: z.string(),
      branch: z.string(),
      kept: z.string(),
      message: z.string(),
    })
    .optional(),
  applied: z.object({ commit: z.string(), branch: z.string() }).optional(),
  /** The pull request's comments and checks that have had their round. */
  addressed: z.array(z.string()).optional(),
  /** Why the last try failed, or an unattended one was not made. */
  problem: z.string().optional(),
  /** The ref that holds what was changed by hand in the worktree. */
  savedByHand: z.string().optional(),
});
export type Delivery = z.infer<typeof Delivery>;

export const isDelivered = (delivery: Delivery | undefined) =>
  (delivery?.applied ?? delivery?.pullRequest) !== undefined;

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
