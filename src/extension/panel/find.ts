import { findCode } from '../../app/search/find-code';
import { draftFromText } from '../../domain/issues/issue';
import type { Choices, ScreenOf } from '../../protocol/panel';
import { problemOf } from '../../domain/problem';
import type { Presenter, Visit } from './presenter';
import type { RouteOf } from './route';
import { saveAndStart } from './save-issue';

export function presentFind(visit: Visit, route: RouteOf<'find'>): Presenter {
  const { project, host } = visit;
  const { draft } = route;
  let screen: ScreenOf<'find'> = {
    kind: 'find',
    repository: project.repository.name,
    title: draftFromText(draft.text).title,
    choices: route.choices,
    searching: true,
  };

  function change(changes: Partial<typeof screen>) {
    screen = { ...screen, ...changes };
    visit.redraw();
  }

  async function search(choices: Choices) {
    visit.remember({ ...route, choices });
    change({ choices, searching: true, problem: undefined });
    const outcome = await findCode(project, { text: draft.text, hints: draft.hints, ...choices }).then(
      (result) => ({ result }),
      (error: unknown) => ({ problem: problemOf(error) }),
    );
    // A later search has the last word, whichever ends first.
    if (screen.choices === choices) change({ ...outcome, searching: false });
  }
  void search(route.choices);

  return {
    draw: () => screen,
    handlers: {
      search,
      editSearch: () =>
        visit.navigate({ kind: 'composer', mode: 'find', hints: draft.hints, issue: route.issue }),
      async fixFound() {
        if (!(await host.prepareModels(project))) return;
        await saveAndStart(project, draft, route.issue, (id) =>
          host.startJob(project, id, draft.hints, screen.choices),
        );
        if (visit.ended.aborted) await visit.drafts.of('find', route.issue).forget(draft);
      },
    },
  };
}
