import { listChains } from '../../app/chains/chains';
import { listImages, copyImages, detachImages, attachImage } from '../../app/tracker/images';
import { setPriority } from '../../app/tracker/issues';
import { textOf, withComments } from '../../domain/issues/issue';
import type { Draft } from '../../protocol/panel';
import { foldName } from '../../protocol/saved-chain';
import { readImage } from '../../platform/read-image';
import { issueNamedBy } from '../tracker/forge';
import type { Presenter, Visit } from './presenter';
import type { RouteOf } from './route';
import { saveIssue } from './save-issue';

export function presentComposer(visit: Visit, route: RouteOf<'composer'>): Presenter {
  const { project, host } = visit;
  const { mode, issue } = route;

  const kept = visit.drafts.of(mode, issue);
  let { hints, chain = foldName(project.host.settings().chain) } = route;
  // A start that failed has saved the issue already; trying again must not make a second one.
  let saved = issue;

  async function keepDraft(draft: Draft) {
    hints = draft.hints;
    chain = draft.chain ?? chain;
    visit.remember({ ...route, hints, chain });
    await kept.keep(draft);
  }

  async function submit(draft: Draft) {
    await keepDraft(draft);
    const named = issue ? undefined : await issueNamedBy(project, draft.text);
    const fetched = named && { id: named.id, text: textOf(withComments(named)), priority: draft.priority };
    if (mode === 'find') {
      const choices = { pinned: [], dropped: [] };
      visit.turnTo({
        kind: 'find',
        draft: { ...draft, text: fetched?.text ?? draft.text },
        choices,
        issue: fetched ?? issue,
      });
      return;
    }
    if (named && draft.priority !== 'normal') setPriority(project, [named.id], draft.priority);
    const { id } = named ?? (saved = saveIssue(project, draft, saved));
    // An earlier try may have saved some that have been removed since.
    if (!issue) copyImages(project, kept.images, ['issue', id], { replace: !named });
    if (mode === 'save') visit.close();
    else await host.startJob(project, id, hints, { chain });
    if (visit.ended.aborted) await kept.forget(draft);
  }

  return {
    draw: async () => ({
      kind: 'composer',
      repository: project.repository.name,
      mode,
      editing: issue !== undefined,
      draft: { ...kept.read(), hints, chain },
      images: listImages(project, kept.images),
      chains: (await listChains(project)).flatMap((one) =>
        one.chain ? [{ name: one.name, plans: one.chain.steps[0]?.role === 'planner' }] : [],
      ),
    }),
    handlers: {
      keepDraft,
      submit,
      async attachImage({ name, data }) {
        const image = await readImage(
          [Buffer.from(data, 'base64')],
          name,
          'Take a screenshot of it instead.',
        );
        attachImage(project, kept.images, image);
        visit.redraw();
      },
      removeImage({ id }) {
        detachImages(project, kept.images, id);
        visit.redraw();
      },
    },
  };
}
