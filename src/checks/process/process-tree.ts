import { spawnSync, type ChildProcess } from 'node:child_process';
import path from 'node:path';

const TASKKILL = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');

/** A process and all that it has started, followed even into process groups of their own. */
export class ProcessTree {
  private groups: Set<number>;

  /** `leader` must lead a process group. */
  constructor(private readonly leader: Pick<ChildProcess, 'pid' | 'exitCode' | 'signalCode' | 'kill'>) {
    this.groups = new Set(leader.pid ? [leader.pid] : []);
  }

  /** Records its current members, and returns the memory of the largest one in bytes. */
  scan(): number {
    if (process.platform === 'win32') return 0;
    const listing = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,rss='], { encoding: 'utf8' });
    if (listing.status !== 0) return 0;
    const rows = listing.stdout
      .trim()
      .split('\n')
      .map((line) => {
        const [pid = 0, parent = 0, group = 0, kilobytes = 0] = line.trim().split(/ +/).map(Number);
        return { pid, parent, group, kilobytes };
      });
    const members = new Set(rows.filter((row) => this.groups.has(row.group)));
    for (const member of members) for (const row of rows) if (row.parent === member.pid) members.add(row);
    this.groups = new Set([...members].map((member) => member.group));
    return Math.max(0, ...[...members].map((member) => member.kilobytes)) * 1024;
  }

  signal(signal: 'SIGINT' | 'SIGKILL', exceptGroup?: number): void {
    if (process.platform === 'win32') {
      const { pid, exitCode, signalCode } = this.leader;
      // Once it has ended, Windows may have given its id to another program.
      if (exitCode === null && signalCode === null)
        spawnSync(TASKKILL, ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
      // taskkill can be missing or forbidden, and the time limit must still hold.
      this.leader.kill('SIGKILL');
      return;
    }
    this.scan();
    for (const group of this.groups) {
      try {
        if (group !== exceptGroup) process.kill(-group, signal);
      } catch {
        // It has ended by itself.
      }
    }
  }
}
