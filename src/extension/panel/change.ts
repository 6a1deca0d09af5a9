import { titleOfChange } from '../../protocol/change';
import { badInput } from '../../domain/problem';
import { compareTestChange } from '../../git/side-by-side';
import { redrawOnOutsideChanges } from './outside-changes';
import type { Presenter, Visit } from './presenter';
import { openProvenLine } from './proven-lines';
import { diffTestChange } from './test-changes';

const REPLACED = 'A newer proof has replaced this one.';

export function presentChange(visit: Visit): Presenter {
  const { project, host } = visit;
  const { myChanges } = host;
  const refresh = () => visit.redraw();
  const listeners = [myChanges.onDidChange(refresh), myChanges.onDidProgress(refresh)];
  for (const listener of listeners) visit.ended.addEventListener('abort', () => void listener.dispose());
  redrawOnOutsideChanges(visit, refresh, () => myChanges.stateOf(project)?.proved !== undefined);

  function proved() {
    const found = myChanges.stateOf(project)?.proved;
    if (!found) throw badInput(REPLACED);
    return found;
  }
  function testChange(id: string) {
    const { base, proof } = proved();
    const change = proof.ledger?.testChanges.find((one) => one.id === id);
    if (!change) throw badInput(REPLACED);
    return { change, from: base, to: proof.tree };
  }

  return {
    async draw() {
      const state = myChanges.stateOf(project);
      const result = await myChanges.resultOf(project);
      return {
        kind: 'change',
        repository: project.repository.name,
        title: result?.title ?? (state ? titleOfChange(state.base) : 'Your changes'),
        activity: state?.running?.activity,
        problem: state?.problem,
        result,
      };
    },
    handlers: {
      refresh,
      proveAgain: () => host.proveAgain(project),
      cancelProof: () => myChanges.cancel(project),
      writeMissingTests: () => host.writeMissingTests(project),
      acceptTestChange: ({ id }) => myChanges.accept(project, testChange(id).change.id),
      viewTestChange({ id }) {
        const { change, from, to } = testChange(id);
        return compareTestChange(project.repository.root, from, to, change);
      },
      diffTestChange: ({ id }) => diffTestChange(visit, testChange(id)),
      openProven: (place) => openProvenLine(visit, { base: proved().base, tree: proved().proof.tree }, place),
      viewRun({ runId }) {
        const run = proved().runs.find(({ id }) => id === runId);
        if (!run) throw badInput(REPLACED);
        return run;
      },
    },
  };
}
