import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { z } from 'zod';
import { findImage } from '../../app/tracker/images';
import type { Project } from '../../app/project';
import { answer, type Handlers, type Reply, type Screen } from '../../protocol/panel';
import { problemOf } from '../../domain/problem';
import { confirm } from '../workbench';
import type { Activity } from '../../protocol/job-view';
import { presentChains } from './chains';
import { presentChange } from './change';
import { checkPath } from './checked-path';
import { presentComposer } from './composer';
import { Drafts } from './drafts';
import { presentFind } from './find';
import type { PanelHost } from './host';
import { presentIssueTable } from './issue-table';
import { presentJob } from './job';
import { presentMemory } from './memory';
import type { Presenter, Visit } from './presenter';
import { Route } from './route';
import { presentStack } from '../stacks/screen';
import type { Tab } from './tab';

const LAST_ROUTE = 'panel.route';
const LastRoute = z.object({ projectKey: z.string(), route: Route });

interface Current {
  id: string;
  presenter: Presenter;
  project?: Project;
  jobId?: string;
  stackId?: string;
  isChange?: boolean;
  ending?: AbortController;
}

const unavailable = (message: string): Screen => ({ kind: 'unavailable', message });

const REPOSITORY_CLOSED: Current = {
  id: 'closed',
  presenter: {
    draw: () =>
      unavailable('The repository that this panel showed is not open. Open its folder to continue.'),
    handlers: {},
  },
};

function present(visit: Visit, route: Route): Presenter {
  if (route.kind === 'issues') return presentIssueTable(visit, route);
  if (route.kind === 'chains') return presentChains(visit, route);
  if (route.kind === 'composer') return presentComposer(visit, route);
  if (route.kind === 'stack') return presentStack(visit, route);
  if (route.kind === 'memory') return presentMemory(visit);
  if (route.kind === 'change') return presentChange(visit);
  return route.kind === 'find' ? presentFind(visit, route) : presentJob(visit, route);
}

async function screenOf(presenter: Presenter): Promise<Screen> {
  try {
    return await presenter.draw();
  } catch (error) {
    return unavailable(problemOf(error).message);
  }
}

/** Which screen an open tab shows. It keeps that screen drawn, and passes its requests to its presenter. */
export class Screens {
  private current: Current | undefined;
  private drawing = false;
  private stale = false;

  constructor(
    readonly tab: Tab,
    private readonly state: vscode.Memento,
    private readonly host: PanelHost,
    private readonly lastActivity: WeakMap<Project, Activity>,
  ) {
    tab.serve({ ready: () => void this.redraw(), call: (...request) => this.call(...request) });
  }

  get jobId(): string | undefined {
    return this.current?.jobId;
  }

  get stackId(): string | undefined {
    return this.current?.stackId;
  }

  showsChangeOf(project: Project): boolean {
    return this.current?.isChange === true && this.current.project === project;
  }

  /** Goes back to the screen from before the window reloaded, unless another has been asked for meanwhile. */
  async restore(): Promise<void> {
    await this.host.projects.ready;
    if (this.current || this.tab.closed) return;
    const last = LastRoute.safeParse(this.state.get(LAST_ROUTE)).data;
    const project = last && this.host.projects.byKey(last.projectKey);
    if (project) this.navigate(project, last.route);
    else if (last) this.enter(REPOSITORY_CLOSED);
    else this.tab.close();
  }

  navigate(project: Project, route: Route): void {
    const { host, state, tab } = this;
    const ending = new AbortController();
    const whileCurrent =
      <Parameters extends unknown[]>(action: (...parameters: Parameters) => unknown) =>
      (...parameters: Parameters) => {
        if (!ending.signal.aborted) action(...parameters);
      };
    const visit: Visit = {
      project,
      host,
      drafts: new Drafts(state, project),
      ended: ending.signal,
      redraw: whileCurrent(() => this.redraw()),
      remember: whileCurrent((next) =>
        state.update(LAST_ROUTE, { projectKey: project.repository.key, route: next }),
      ),
      navigate: whileCurrent((next) => this.navigate(project, next)),
      async open({ path, start }) {
        await checkPath(project.repository.root, path);
        await tab.openBeside(host.projects.uriOf(project, path), start);
      },
      openBeside: (file, line) => tab.openBeside(file, line),
      async confirm(...dialog) {
        const isConfirmed = await confirm(...dialog);
        // The editor returns the focus to the frame around the page, where keys reach nothing.
        whileCurrent(() => tab.reveal())();
        return isConfirmed;
      },
      close: whileCurrent(() => tab.close()),
    };
    const everywhere: Handlers = {
      open: (place) => visit.open(place),
      openLink: ({ url }) => void vscode.env.openExternal(vscode.Uri.parse(url, true)),
      viewImage: ({ id }) => findImage(project, id),
      showStack: ({ stackId }) => visit.navigate({ kind: 'stack', stackId }),
      applyRemedy: ({ remedy }) => host.applyRemedy(project, remedy),
    };
    visit.remember(route);
    const { draw, handlers } = present(visit, route);
    this.enter({
      id: randomUUID(),
      presenter: { draw, handlers: { ...everywhere, ...handlers } },
      project,
      jobId: route.kind === 'job' ? route.jobId : undefined,
      stackId: route.kind === 'stack' ? route.stackId : undefined,
      isChange: route.kind === 'change',
      ending,
    });
  }

  /** Sends what the shown job was last seen doing. */
  stream(): void {
    const activity = this.current?.project && this.lastActivity.get(this.current.project);
    if (activity && activity.jobId === this.jobId) this.tab.stream(activity);
  }

  leave(project: Project): void {
    if (project === this.current?.project) this.enter(REPOSITORY_CLOSED);
  }

  end(): void {
    this.enter(undefined);
  }

  // A click made just before the screen changed must not act on the next one, which may be another job.
  private call(visit: unknown, method: unknown, parameters: unknown): Promise<Reply> {
    const { current } = this;
    return answer(current && current.id === visit ? current.presenter.handlers : {}, method, parameters);
  }

  private enter(next: Current | undefined): void {
    this.current?.ending?.abort();
    this.current = next;
    void this.redraw();
  }

  /** Draws one screen at a time; what changes meanwhile is drawn once more afterwards. */
  private async redraw(): Promise<void> {
    this.stale = true;
    if (this.drawing) return;
    this.drawing = true;
    while (this.stale && this.current) {
      this.stale = false;
      const { current } = this;
      const screen = await screenOf(current.presenter);
      if (current !== this.current) continue;
      this.tab.show({ visit: current.id, screen });
      this.stream();
    }
    this.drawing = false;
  }
}
