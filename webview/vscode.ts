/** The editor hands this out once. */
export const vscode = acquireVsCodeApi<unknown>();
