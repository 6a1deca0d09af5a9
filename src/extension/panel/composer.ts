import * as vscode from 'vscode';
import { listChains } from '../../app/chains/chains';
import { listImages, copyImages, detachImages, attachImage } from '../../app/tracker/images';
import { setPriority } from '../../app/tracker/issues';
import type { ModelChoice } from '../../domain/catalog';
import { textOf, withComments } from '../../domain/issues/issue';
import type { Draft } from '../../protocol/panel';
import { foldName } from '../../protocol/saved-chain';
import { readImage } from '../../platform/read-image';
import { issueNamedBy } from '../tracker/forge';
import type { Presenter, Visit } from './presenter';
import type { RouteOf } from './route';
import { saveAndStart, saveIssue } from './save-issue';

export function presentComposer(visit: Visit, route: RouteOf<'composer'>): Presenter {
  const { project, host } = visit;
  const { mode, issue } = route;

  const kept = visit.drafts.of(mode, issue);
  let { hints, chain = foldName(project.host.settings().chain) } = route;
  let modelChoices: ModelChoice[] | undefined;

  async function findModels() {
    const found = host.firstModelChoices();
    modelChoices = found && (modelChoices ?? []);
    modelChoices = await found;
    visit.redraw();
  }
  if (mode === 'fix') {
    // An invalid setting is reported when the issue is submitted.
    const look = () => void findModels().catch(() => (modelChoices = undefined));
    const listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('fixwright') && look(),
      ),
      // The user may have left the editor to start a server, or signed in to a provider of models.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && look()),
      vscode.lm.onDidChangeChatModels(look),
    );
    visit.ended.addEventListener('abort', () => void listeners.dispose());
    look();
  }

  async function keepDraft(draft: Draft) {
    hints = draft.hints;
    chain = draft.chain ?? chain;
    visit.remember({ ...route, hints, chain });
    await kept.keep(draft);
  }

  async function submit({ modelChoice, ...draft }: Draft & { modelChoice?: string }) {
    await keepDraft(draft);
    const named = issue ? undefined : await issueNamedBy(project, draft.text);
    const fetched = named && { id: named.id, text: textOf(withComments(named)), priority: draft.priority };
    if (mode === 'find') {
      const choices = { pinned: [], dropped: [] };
      visit.navigate({
        kind: 'find',
        draft: { ...draft, text: fetched?.text ?? draft.text },
        choices,
        issue: fetched ?? issue,
      });
      return;
    }
    const choice = modelChoices?.find(({ id }) => id === modelChoice);
    if (mode === 'fix' && !(await host.prepareModels(project, choice))) return;
    const finish = async (id: string) => {
      if (!issue) copyImages(project, kept.images, ['issue', id]);
      if (mode === 'save') visit.close();
      else await host.startJob(project, id, hints, { chain });
    };
    if (named && draft.priority !== 'normal') setPriority(project, [named.id], draft.priority);
    if (named || mode === 'save') await finish((named ?? saveIssue(project, draft, issue)).id);
    else await saveAndStart(project, draft, issue, finish);
    if (visit.ended.aborted) await kept.forget(draft);
  }

  return {
    draw: async () => ({
      kind: 'composer',
      repository: project.repository.name,
      mode,
      editing: issue !== undefined,
      draft: { ...kept.read(), hints, chain },
      modelChoices,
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
