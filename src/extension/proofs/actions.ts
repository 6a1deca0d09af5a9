import * as vscode from 'vscode';
import { z } from 'zod';
import type { Project } from '../../app/project';
import { writeMissingTests } from '../../app/prove/write-missing-tests';
import { badInput } from '../../domain/problem';
import type { PanelHost } from '../panel/host';
import type { Panel } from '../panel/panel';
import { chooseBase } from './choose-base';
import type { ProofWatcher } from './my-changes';
import { offerToSave } from './unsaved';

/** A command's argument that names a repository's own proof, or one of its jobs. */
const Target = z.object({ projectKey: z.string(), jobId: z.string().optional() });
const SourceControl = z.object({ rootUri: z.custom<vscode.Uri>((value) => value instanceof vscode.Uri) });

export const targetOf = (project: Project, jobId?: string): z.infer<typeof Target> => ({
  projectKey: project.repository.key,
  jobId,
});

export interface ProveOptions extends ProofWatcher {
  base?: string | undefined;
  /** Takes the base of the last proof. */
  again?: boolean;
  /** Leaves the panel as it is, because the result is shown elsewhere. */
  quietly?: boolean;
}

/** What the user can do with their own change, from the palette, the panel, a quick fix or the chat. */
export class ChangeActions {
  /** A second click while the first is still starting its job must not start another. */
  private readonly starting = new Set<Project>();

  constructor(
    private readonly host: PanelHost,
    private readonly panel: Panel,
  ) {}

  /** False if no proof ended: the user backed out or cancelled, or one is running already. */
  async prove(project: Project, options: ProveOptions = {}): Promise<boolean> {
    const { myChanges, projects } = this.host;
    const state = myChanges.stateOf(project);
    if (state?.running) {
      this.panel.showChange(project);
      return false;
    }
    if (!(await offerToSave(projects, project))) return false;
    const earlier = options.again && state?.proved ? state.base : undefined;
    const base = options.base ?? (await chooseBase(project, earlier));
    if (!base) return false;
    const ended = myChanges.prove(project, base, options);
    if (!options.quietly) this.panel.showChange(project);
    if ((await ended) === 'cancelled') return false;
    if (!options.quietly && !this.panel.showsChange(project)) void this.announce(project);
    return true;
  }

  /** `again` takes the base of the last proof even if that is stale. */
  async writeTests(project: Project, again: boolean): Promise<void> {
    if (this.starting.has(project)) return;
    this.starting.add(project);
    try {
      const { myChanges, projects } = this.host;
      if (!(await offerToSave(projects, project))) return;
      const result = await myChanges.resultOf(project);
      const earlier = again ? myChanges.stateOf(project)?.base : undefined;
      const base = result && !result.isStale ? result.base : await chooseBase(project, earlier);
      if (!base || !(await this.host.prepareModels(project))) return;
      const proof = result?.isStale ? undefined : result?.proof;
      this.panel.showJob(project, (await writeMissingTests(project, { base, proof })).id);
    } finally {
      this.starting.delete(project);
    }
  }

  commands() {
    const on =
      (act: (project: Project, target?: z.infer<typeof Target>) => unknown) => async (argument: unknown) => {
        const project = await this.projectFor(argument);
        if (project) await act(project, Target.safeParse(argument).data);
      };
    return {
      proveChanges: on((project) => this.prove(project)),
      writeMissingTests: on((project, target) => this.writeTests(project, target !== undefined)),
      showProof: on((project, target) =>
        target?.jobId ? this.panel.showJob(project, target.jobId) : this.panel.showChange(project),
      ),
    };
  }

  /** It names no verdict, because a notification stays as it is when the proof goes stale. */
  private async announce(project: Project): Promise<void> {
    const message = 'The proof of your changes has finished.';
    if (await vscode.window.showInformationMessage(message, 'Show Proof')) this.panel.showChange(project);
  }

  private async projectFor(argument: unknown): Promise<Project | undefined> {
    const { projects } = this.host;
    await projects.ready;
    const key = Target.safeParse(argument).data?.projectKey;
    if (key) return projects.byKey(key);
    const root = SourceControl.safeParse(argument).data?.rootUri;
    if (!root) return projects.pick();
    // Source Control also lists submodules and nested repositories, whose changes are not the outer one's.
    const project = projects.all().find((one) => projects.relativePath(one, root) === '');
    if (!project) throw badInput('Add this repository’s folder to the workspace to prove its changes.');
    return project;
  }
}
