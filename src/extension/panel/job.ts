import { withdrawInstruction } from '../../app/jobs/actions/steering';
import { listQuestions, findJob, getJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import { askAboutJob } from '../../app/chat/ask-about-job';
import { listCalls, listToolRows, viewJob, viewRun, viewToolUse } from '../../app/jobs/view';
import { ShownCall, ShownJob } from '../../protocol/panel';
import { shownChange } from '../../protocol/shown-change';
import { followQuietly } from '../delivery/follow';
import { deliveryHandlers } from '../delivery/handlers';
import { versionOf } from '../stacks/diffs';
import { chats, followChat } from './chat';
import { redrawOnOutsideChanges } from './outside-changes';
import type { Presenter, Visit } from './presenter';
import { openProvenLine } from './proven-lines';
import { ReproductionFiles } from './reproduction';
import type { RouteOf } from './route';
import { testChangeHandlers } from './test-changes';

const DISCARDING =
  'Its worktree, its branch and the changes that you have not accepted are removed. The issue and your files stay as they are, and git keeps what you changed by hand in the worktree.';

export function presentJob(visit: Visit, { jobId }: RouteOf<'job'>): Presenter {
  const { project, host } = visit;

  let view: ShownJob | undefined;
  const forge = project.forge.kind();
  const { current, refresh } = followChat(visit, async () => {
    const whole = await viewJob(project, jobId);
    return ShownJob.parse({
      ...whole,
      changes: whole.changes.map(shownChange),
      acceptedEarlier: whole.acceptedEarlier.map(shownChange),
      forge: await forge,
    });
  });
  const { pullRequest, progress } = findJob(project, jobId)?.delivery ?? {};
  if (pullRequest && progress?.state !== 'merged') void followQuietly(project, jobId);
  redrawOnOutsideChanges(visit, refresh, () => view?.job.work.proof !== undefined);
  const reproduction = new ReproductionFiles(visit, jobId);

  return {
    async draw() {
      view = await current();
      const chat = { turns: listQuestions(project, jobId), answering: chats.answering(jobId) };
      return { kind: 'job', repository: project.repository.name, view, ...chat };
    },
    handlers: {
      ...deliveryHandlers(visit, jobId),
      ...testChangeHandlers(visit, jobId),
      async act(action) {
        if (action.type === 'discard' && !(await visit.confirm('Discard this job?', DISCARDING, 'Discard')))
          return;
        if (action.type === 'adoptTest') await reproduction.save();
        if (action.type === 'discard') chats.stop(jobId);
        await actOnJob(project, jobId, action);
        if (action.type === 'discard') visit.close();
      },
      async switchModel({ attemptId }) {
        const model = await host.pickModel();
        if (!model) return;
        await actOnJob(
          project,
          jobId,
          attemptId ? { type: 'retry', attemptId, model } : { type: 'resume', model },
        );
      },
      applyRemedy: ({ remedy }) => host.applyRemedy(project, remedy, jobId),
      listCalls: ({ attemptId, from }) =>
        listCalls(project, attemptId, from).map((one) => ShownCall.parse(one)),
      listToolRows: ({ fromCallId }) => listToolRows(project, jobId, fromCallId),
      viewToolUse: (place) => viewToolUse(project, jobId, place),
      withdrawInstruction: ({ id }) => withdrawInstruction(project, jobId, id),
      async ask({ question }) {
        await chats.start(jobId, (options) => askAboutJob(project, jobId, question, options));
        return true;
      },
      stopAnswer: () => chats.stop(jobId),
      openChanged: ({ path, start }) =>
        visit.openBeside(versionOf(host.projects, project, getJob(project, jobId).work.head, path), start),
      openProven(place) {
        const { testsFor, base, work } = view?.job ?? getJob(project, jobId);
        return openProvenLine(
          visit,
          { base: testsFor ?? base.commit, tree: work.proof?.tree ?? work.head },
          place,
        );
      },
      viewRun: ({ runId }) => viewRun(project, jobId, runId),
      open: (place) =>
        reproduction.includes(place.path) ? reproduction.read(place.path) : visit.open(place),
      editTest: () => reproduction.edit(),
      refresh,
      showHunk: ({ hunkId }) => host.hunks.show(project, jobId, hunkId),
      showAllFiles: () => host.hunks.showAllFiles(project, jobId),
      decide: ({ hunkIds, decision }) => host.hunks.decide(project, jobId, hunkIds, decision),
      openWorktree: () => host.openWorktree(project, jobId),
    },
  };
}
