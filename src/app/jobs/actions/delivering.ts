import { isDelivered } from '../../../domain/delivery';
import type { Hunk } from '../../../domain/hunks/hunk';
import type { Job } from '../../../domain/job/job';
import type { Work } from '../../../domain/job/work';
import type { Note } from '../../../domain/job/outcome';
import { cleanPath } from '../../../domain/paths';
import { badInput } from '../../../domain/problem';
import { advance, send } from '../../../engine/advance';
import { reproductionFor } from '../../../stages/verify/kept-test';
import { offeredChanges } from '../changes';
import { commitsAsSaved } from '../kept-tree';
import type { Project } from '../../project';
import type { Handler } from './handler';

const QUOTED_LINES = 12;

const offeredHunks = async (job: Job) => (await offeredChanges(job)).flatMap((change) => change.hunks);

function hunkWithId(hunks: Hunk[], id: string): Hunk {
  const hunk = hunks.find((one) => one.id === id);
  if (!hunk) throw badInput('That hunk is out of date. Open the job to see its current change.');
  return hunk;
}

export const decide: Handler<'decide'> = async ({ store }, job, action) => {
  const hunks = await offeredHunks(job);
  for (const id of Object.keys(action.decisions)) hunkWithId(hunks, id);
  const given = Object.entries({ ...job.decisions, ...action.decisions });
  const decisions = Object.fromEntries(
    given.flatMap(([id, decision]) => (decision ? [[id, decision] as const] : [])),
  );
  const done = hunks.every(({ id }) => decisions[id]);
  const fixed = done && (job.delivered !== job.base.commit || Object.values(decisions).includes('accepted'));
  return store.transaction(() => {
    const decided = send(store, job, { type: 'decide', isComplete: done }, { decisions });
    if (decided && (done || job.status === 'done')) {
      store.issues.save({ ...store.issues.get(job.issueId), status: fixed ? 'closed' : 'open' });
    }
    return decided;
  });
};

/** A note at the place where the hunk stands once the rejected ones are gone. */
function noteOn(hunk: Hunk, kept: Hunk[], text: string): Note {
  const above = kept.filter(({ path, offset }) => path === hunk.path && offset < hunk.offset);
  const line = above.reduce(
    (sum, { added, removed }) => sum + added.length - removed.length,
    hunk.offset + 1,
  );
  const quote = (sign: string, lines: string[]) =>
    lines.slice(0, QUOTED_LINES).map((one) => sign + one.trimEnd());
  return {
    from: 'user',
    path: hunk.path,
    line,
    text: [text, ...quote('-', hunk.removed), ...quote('+', hunk.added)].join('\n'),
  };
}

interface Round {
  type: 'requestChanges' | 'addressReview' | 'refuseTestChanges';
  /** Replaces the job's. */
  work?: Work;
  notes: Note[];
  /** A note about one hunk. */
  about?: { hunkId: string; text: string };
  /** Files that join the plan. */
  added?: string[];
  delivery?: Job['delivery'];
  /** What the round starts from, if that is more than the kept hunks. */
  head?: string;
}

/** Sends the job back to the coder, with the files as the user has kept them. */
export async function anotherRound({ store }: Project, stored: Job, round: Round): Promise<Job | undefined> {
  const { type, about, added = [] } = round;
  const job = { ...stored, work: round.work ?? stored.work };
  const hunks = await offeredHunks(job);
  const kept = hunks.filter(({ id }) => job.decisions[id] !== 'rejected');
  const commits = await commitsAsSaved(job);
  const notes: Note[] = [
    ...(about ? [noteOn(hunkWithId(hunks, about.hunkId), kept, about.text)] : []),
    ...round.notes,
    ...added.map((path): Note => ({ from: 'user', path, text: 'This file may now be changed too.' })),
    ...hunks
      .filter((hunk) => !kept.includes(hunk) && hunk.id !== about?.hunkId)
      .map((hunk) => noteOn(hunk, kept, 'This was rejected and has been taken out. Do not make it again:')),
    ...commits.conflicts.map((hunk) =>
      noteOn(hunk, kept, 'The author has changed these lines themselves, so this has been taken out:'),
    ),
  ];
  // A try at delivering the earlier change says nothing about the next.
  const delivery = job.delivery && {
    ...job.delivery,
    ...round.delivery,
    intent: undefined,
    problem: undefined,
    refusedBy: undefined,
  };
  const head = round.head ?? commits.kept;
  const work = {
    ...job.work,
    notes,
    head,
    reproduction: await reproductionFor(job, head),
    review: undefined,
    tried: [],
    widened: [...job.work.widened, ...added],
    blocked: job.work.blocked.filter((path) => !added.includes(path)),
  };
  return store.transaction(() => {
    const moved = advance(
      store,
      stored,
      { type },
      {
        outcome: { kind: 'changes-requested', notes },
        work,
        delivery,
        delivered: commits.accepted,
        decisions: {},
      },
    );
    // Deciding the last hunk closed it.
    if (moved && stored.status === 'done' && !stored.stack && !isDelivered(stored.delivery))
      store.issues.save({ ...store.issues.get(job.issueId), status: 'open' });
    return moved;
  });
}

export const requestChanges: Handler<'requestChanges'> = (
  project,
  job,
  { instruction: text, hunkId, paths = [] },
) => {
  const added = paths.map((path) => {
    const clean = cleanPath(path);
    if (clean === undefined) throw badInput(`"${path}" is not a path inside the repository.`);
    return clean;
  });
  const said: Pick<Round, 'notes' | 'about'> =
    hunkId === undefined ? { notes: [{ from: 'user', text }] } : { notes: [], about: { hunkId, text } };
  return anotherRound(project, job, { type: 'requestChanges', ...said, added });
};
