import { proofIn, withProof } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { redact } from '../../domain/redact';
import type { Pull } from '../../forge/client';
import { mergeTrees } from '../../git/merge';
import { mergeBase } from '../../git/repository';
import { descriptionPartsOf, proofSection } from '../delivery/description';
import type { Destination } from '../delivery/destination';
import { fillPullRequestTemplate, templateAt } from '../delivery/template';
import { asMarkdown } from '../delivery/text';
import { freshnessFor } from '../jobs/freshness';

export type PullRequestText = Pick<Pull, 'title' | 'body'>;

/** A pause has no job. The proof counts only if it is of what merging `commit`, and all below it, would give. */
export async function textOfTask(
  root: string,
  { tip, client }: Destination,
  { title, job, commit }: { title: string; job: Job | undefined; commit: string },
): Promise<PullRequestText> {
  const { tree } = await mergeTrees(root, (await mergeBase(root, tip, commit)) ?? tip, tip, commit);
  const parts = job
    ? descriptionPartsOf(job, freshnessFor(job, tree), '')
    : {
        problem: '',
        change: asMarkdown(title),
        risks: '',
        proof: proofSection({ proof: undefined, isStale: false }),
        closing: '',
      };
  return {
    title,
    body: redact(fillPullRequestTemplate(await templateAt(root, tip, client.server.kind), parts)),
  };
}

/** Forges change line endings and trim the end. */
const withoutProof = (body: string) => body.replace(proofIn(body), '').replaceAll('\r\n', '\n').trim();

/**
 * What people wrote on the forge stays, and only the proof is renewed. If the task has run again, `earlier` is what
 * was written for it before, and a title or description that still reads so is replaced.
 */
export function updatedText(current: PullRequestText, next: PullRequestText, earlier?: PullRequestText) {
  const isBodyOurs = earlier !== undefined && withoutProof(current.body) === withoutProof(earlier.body);
  return {
    title: current.title === earlier?.title ? next.title : current.title,
    body: isBodyOurs ? next.body : withProof(current.body, proofIn(next.body)),
  };
}
