import type { Access, PathRule } from './access';

function mount({ path, mode, isFile }: PathRule, emptyFile: string): string[] {
  if (mode === 'read' || mode === 'write') return [mode === 'read' ? '--ro-bind' : '--bind', path, path];
  return isFile ? ['--ro-bind', emptyFile, path] : ['--tmpfs', path];
}

/** Without `network` the command has a loopback of its own, so it reaches only servers that it starts. */
export const bubblewrapArguments = (places: PathRule[], access: Access, emptyFile: string): string[] => [
  ...['--die-with-parent', '--new-session', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL'],
  ...(access.network ? [] : ['--unshare-net']),
  ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
  ...places.flatMap((place) => mount(place, emptyFile)),
  ...['--chdir', access.folder, '--'],
];
