import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { z } from 'zod';
import { useChosenInterpreter } from '../checks/worktree/python';

const PYTHON_EXTENSION = 'ms-python.python';
const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'requirements.txt',
  'Pipfile',
  'environment.yml',
  'pytest.ini',
];
const TIMEOUT_MILLISECONDS = 3000;

interface PythonApi {
  environments?: { getActiveEnvironmentPath?(resource: vscode.Uri): unknown };
}
const ActivePath = z.object({ path: z.string() });

const pythonExtension = () => vscode.extensions.getExtension<PythonApi | undefined>(PYTHON_EXTENSION);

function interpreterFor(folder: string): string | undefined {
  const resource = vscode.Uri.file(folder);
  const extension = pythonExtension();
  const api = extension?.isActive ? extension.exports : undefined;
  const chosen =
    ActivePath.safeParse(api?.environments?.getActiveEnvironmentPath?.(resource)).data?.path ??
    z.string().safeParse(vscode.workspace.getConfiguration('python', resource).get('defaultInterpreterPath'))
      .data;
  // The workspace folder may lie below the repository's top.
  const top = vscode.workspace.getWorkspaceFolder(resource)?.uri.fsPath;
  return top ? chosen?.replace('${workspaceFolder}', () => top) : chosen;
}

/** Has checks use the interpreter that is chosen in the editor. Only a running Python extension says which that is. */
export async function followInterpreter(folder: string): Promise<void> {
  useChosenInterpreter(interpreterFor);
  const extension = pythonExtension();
  if (!extension || extension.isActive || !MANIFESTS.some((name) => existsSync(path.join(folder, name))))
    return;
  await Promise.race([
    Promise.resolve(extension.activate()).catch(() => undefined),
    setTimeout(TIMEOUT_MILLISECONDS),
  ]);
}
