import * as vscode from 'vscode';

const [ONCE, ALWAYS] = ['Allow Once', 'Always Allow'];

/** Asks in a modal dialog, which no setting of the editor's can answer. `how` stands above the commands. */
export const askPermissionFor =
  (how: string) =>
  async (commands: string[]): Promise<'always' | 'once' | 'no'> => {
    const answer = await vscode.window.showInformationMessage(
      'Allow these commands to run?',
      { modal: true, detail: `${how}\n\n${commands.join('\n')}` },
      ONCE,
      ALWAYS,
    );
    return answer === ALWAYS ? 'always' : answer ? 'once' : 'no';
  };
