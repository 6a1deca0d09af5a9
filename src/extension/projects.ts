import path from 'node:path';
import * as vscode from 'vscode';

export interface Project {
  repository: { root: string; name: string; key: string };
}

/** The repositories of the workspace's folders. */
export class Projects {
  private readonly opened = new vscode.EventEmitter<Project>();
  private readonly closed = new vscode.EventEmitter<Project>();
  private readonly projects: Project[] = [];
  readonly onDidOpen = this.opened.event;
  readonly onDidClose = this.closed.event;
  /** Resolves once the folders that the window started with have been tried. */
  readonly ready: Promise<unknown>;

  constructor(open: (folder: string) => Promise<Project>) {
    this.ready = Promise.all(
      (vscode.workspace.workspaceFolders ?? []).map(async (folder) => {
        const project = await open(folder.uri.fsPath);
        this.projects.push(project);
        this.opened.fire(project);
      }),
    );
  }

  all(): Project[] {
    return [...this.projects];
  }

  byKey(key: string): Project | undefined {
    return this.projects.find((project) => project.repository.key === key);
  }

  forUri(uri: vscode.Uri): Project | undefined {
    return this.projects.find(({ repository }) => uri.fsPath.startsWith(repository.root + path.sep));
  }

  async pick(): Promise<Project | undefined> {
    await this.ready;
    if (this.projects.length <= 1) return this.projects[0];
    const items = this.projects.map((project) => ({ label: project.repository.name, project }));
    return (await vscode.window.showQuickPick(items))?.project;
  }

  close(): Promise<void> {
    for (const project of this.projects.splice(0)) this.closed.fire(project);
    return Promise.resolve();
  }
}
