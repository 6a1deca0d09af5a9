import * as vscode from 'vscode';
import type { Projects } from '../projects';
import { combine, labelOf, sentenceOf } from './summary';

export function showIndexStatus(projects: Projects): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('index', vscode.StatusBarAlignment.Left);
  item.name = 'Fixwright Index';
  item.command = 'fixwright.showIndex';
  const draw = () => {
    const status = combine(projects.all().map(({ codebase }) => codebase.status));
    if (!status) {
      item.hide();
      return;
    }
    item.text = labelOf(status);
    item.tooltip = projects
      .all()
      .map(({ repository, codebase }) => `${repository.name}: ${sentenceOf(codebase.status)}`)
      .join('\n');
    item.show();
  };
  return vscode.Disposable.from(
    item,
    projects.onDidOpen((project) => project.events.on('index', draw)),
    projects.onDidScan(draw),
  );
}
