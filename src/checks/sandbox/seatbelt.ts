import type { Access, PathRule } from './access';

const RULES: Record<PathRule['mode'], (filter: string) => string> = {
  read: (filter) => `(allow file-read-data ${filter}) (deny file-write* ${filter})`,
  write: (filter) => `(allow file-read-data file-write* ${filter})`,
  temporary: (filter) => `(allow file-read-data file-write* ${filter})`,
  hidden: (filter) => `(deny file-read-data file-write* ${filter})`,
};

/** The last rule that matches wins. macOS has no loopback apart, so the machine's own stays open. */
export function seatbeltArguments(places: PathRule[], { network, socket }: Access): string[] {
  const profile = [
    '(version 1) (allow default)',
    '(deny file-write*) (allow file-write* (subpath "/dev"))',
    // Each would have a program outside the sandbox do the work.
    '(deny appleevent-send lsopen job-creation)',
    '(deny network*) (allow network-bind network-inbound (local ip "localhost:*"))',
    network
      ? '(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))'
      : '(allow network-outbound (remote ip "localhost:*")) (deny mach-lookup (global-name "com.apple.SecurityServer"))',
    ...(socket ? ['(allow network-outbound (literal (param "SOCKET")))'] : []),
    // Paths go in as parameters, so that none can end a string.
    ...places.map(({ mode }, index) => RULES[mode](`(subpath (param "P${index}"))`)),
  ];
  const parameters = [
    ...places.map(({ path }, index) => `P${index}=${path}`),
    ...(socket ? [`SOCKET=${socket}`] : []),
  ];
  return [...parameters.flatMap((parameter) => ['-D', parameter]), '-p', profile.join('\n')];
}
