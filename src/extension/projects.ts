import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Project } from '../app/project';
import { badInput, problemOf, ProblemError, type Problem } from '../domain/problem';
import { findRepository } from '../git/repository';
import { inert } from './text';

interface Entry {
  project: Project;
  /** The repository's top as the editor names it, which differs from the real path behind a link. */
  top: string;
}

function inside(folder: string, file: string): string | undefined {
  const relative = path.relative(folder, file);
  const names = relative.split(path.sep);
  return names[0] === '..' || path.isAbsolute(relative) ? undefined : names.join('/');
}

async function topAsOpened(folder: string, root: string): Promise<string> {
  const top = path.resolve(folder, path.relative(await realpath(folder), root));
  return (await realpath(top).catch(() => undefined)) === root ? top : root;
}

/** The repositories of the workspace's folders. Two folders of one repository share a project. */
export class Projects {
  private readonly opened = new vscode.EventEmitter<Project>();
  private readonly closed = new vscode.EventEmitter<Project>();
  private readonly scanned = new vscode.EventEmitter<void>();
  private readonly listeners: vscode.Disposable;
  private entries: Entry[] = [];
  readonly onDidOpen = this.opened.event;
  readonly onDidClose = this.closed.event;
  readonly onDidScan = this.scanned.event;
  /** Why the folders that have no project have none. */
  problems: Problem[] = [];
  /** Resolves once the workspace's folders have been tried. */
  ready: Promise<void> = Promise.resolve();

  constructor(private readonly open: (folder: string) => Promise<Project>) {
    const retry = () => (this.problems.length > 0 ? this.scan() : undefined);
    const gitFolders = vscode.workspace.createFileSystemWatcher('**/.git{,/HEAD}', false, true, true);
    this.listeners = vscode.Disposable.from(
      gitFolders,
      gitFolders.onDidCreate(retry),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && retry()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.scan()),
    );
    void this.scan();
  }

  all(): Project[] {
    return this.entries.map(({ project }) => project);
  }

  byKey(key: string): Project | undefined {
    return this.all().find((project) => project.repository.key === key);
  }

  /** The innermost repository that holds the file. */
  forUri(uri: vscode.Uri): Project | undefined {
    return this.all()
      .filter((project) => this.relativePath(project, uri) !== undefined)
      .sort((a, b) => b.repository.root.length - a.repository.root.length)[0];
  }

  /** With `/`; undefined for a file outside the repository. */
  relativePath(project: Project, uri: vscode.Uri): string | undefined {
    if (uri.scheme !== 'file') return undefined;
    return inside(this.topOf(project), uri.fsPath) ?? inside(project.repository.root, uri.fsPath);
  }

  /** The URI by which the editor knows a file of the repository. */
  uriOf(project: Project, file: string): vscode.Uri {
    return vscode.Uri.file(path.join(this.topOf(project), file));
  }

  /** Asks only if there are several. With none it throws a problem that says why. */
  async pick(): Promise<Project | undefined> {
    await this.ready;
    if (this.problems.length > 0) await this.scan();
    const projects = this.all();
    if (projects.length === 1) return projects[0];
    if (projects.length === 0) {
      const [problem] = this.problems;
      throw problem ? new ProblemError(problem) : badInput('Open the folder of a git repository first.');
    }
    const activeUri = vscode.window.activeTextEditor?.document.uri;
    const active = activeUri && this.forUri(activeUri);
    const items = projects
      .sort((a, b) => Number(b === active) - Number(a === active))
      .map((project) => ({
        label: `$(repo) ${inert(project.repository.name)}`,
        description: inert(this.topOf(project)),
        project,
      }));
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a repository' }))?.project;
  }

  /** Brings the projects in line with the workspace's folders. */
  scan(): Promise<void> {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    return this.follow(folders.map(({ uri }) => uri.fsPath));
  }

  close(): Promise<void> {
    this.listeners.dispose();
    return this.follow([]);
  }

  private topOf(project: Project): string {
    return this.entries.find((entry) => entry.project === project)?.top ?? project.repository.root;
  }

  private follow(folders: string[]): Promise<void> {
    return (this.ready = this.ready.then(async () => {
      const problems: Problem[] = [];
      const keep = (error: unknown) => void problems.push(problemOf(error));
      const wanted = new Set<Project | undefined>();
      for (const folder of folders) wanted.add(await this.projectOf(folder).catch(keep));
      const gone = this.all().filter((project) => !wanted.has(project));
      this.entries = this.entries.filter(({ project }) => wanted.has(project));
      for (const project of gone) this.closed.fire(project);
      await Promise.all(gone.map((project) => project.close().catch(keep)));
      this.problems = problems;
      this.scanned.fire();
    }));
  }

  private async projectOf(folder: string): Promise<Project> {
    const { root, key } = await findRepository(folder);
    const known = this.byKey(key);
    if (known) return known;
    const top = await topAsOpened(folder, root);
    const project = await this.open(folder);
    // Opening, its listeners and the scan's each take a while; together they would stall the extension host.
    await setImmediate();
    this.entries.push({ project, top });
    this.opened.fire(project);
    await setImmediate();
    return project;
  }
}
