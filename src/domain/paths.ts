const LONGEST_PATH = 1024;
// Control characters, what Windows forbids (the colon also names a drive or a stream), and invisible
// characters, some of which macOS ignores: there `.g\u200cit` is `.git`.
const FORBIDDEN_CHARACTER = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}<>:"|?*]/u;
const GIT_FOLDER = /^(\.git|git~\d+)$/i;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)/i;

// Windows drops trailing dots and spaces, so such a name is another name in disguise. That covers `..`.
const isUnsafe = (name: string) => /[. ]$/.test(name) || GIT_FOLDER.test(name) || WINDOWS_DEVICE.test(name);

/**
 * A path from a model or a person, made relative to the repository with `/`.
 * It is `undefined` if on any platform it could lead out of the repository, into `.git` or to a device.
 */
export function cleanPath(raw: string): string | undefined {
  const path = raw.trim().replaceAll('\\', '/');
  if (path.length > LONGEST_PATH || /^~?\//.test(path) || FORBIDDEN_CHARACTER.test(path)) return undefined;
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  return names.length === 0 || names.some(isUnsafe) ? undefined : names.join('/');
}
