import os from 'node:os';
import path from 'node:path';

/** How to apply a job's change. `job` is its id with any `--repo`. In a subfolder, git apply silently skips the files outside it. */
export function applyCommands(job: string, checkout: string, platform = process.platform): string {
  if (platform !== 'win32') return `fixwright diff ${job} | git -C "${checkout}" apply`;
  // Windows PowerShell changes the line endings and accents of what goes through a pipe.
  const patch = path.join(os.tmpdir(), 'fixwright.patch');
  return `fixwright deliver ${job} --patch "${patch}" --force, then git -C "${checkout}" apply "${patch}"`;
}
