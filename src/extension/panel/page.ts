import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** The panel's document. It runs one script, and can load nothing but its own style and font, and the images that it is sent. */
export function pageOf(webview: vscode.Webview, bundles: vscode.Uri): string {
  const nonce = randomBytes(16).toString('hex');
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(bundles, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Fixwright</title>
    <link rel="stylesheet" href="${address('panel.css')}" />
  </head>
  <body>
    <script nonce="${nonce}" src="${address('panel.js')}"></script>
  </body>
</html>`;
}
