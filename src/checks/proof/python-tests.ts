/** A test function's first line, and the lines below it that are blank or indented further. */
const TEST = /^([ \t]*)((?:async )?def (test\w*)\(.*\n)((?:(?:\1[ \t].*|[ \t\r]*)\n)*)/gm;
const IMPORT = /^from ([\w.]+) import (\([^)]*\)|.*)\r?\n/gm;

function partsOf(text: string) {
  const bodies: { name: string; body: string }[] = [];
  const imports: string[] = [];
  const rest = `${text}\n`
    .replace(TEST, (_, margin: string, head: string, name: string, body: string) => {
      bodies.push({ name, body: body.trimEnd() });
      return margin + head;
    })
    .replace(IMPORT, (_, module: string, names: string) => {
      for (const name of names.match(/[\w*]+( as \w+)?/g) ?? []) imports.push(`${module} ${name}`);
      return '';
    });
  return { bodies, imports, rest: rest.split('\n').filter((line) => line.trim()) };
}

/**
 * The tests whose bodies the edit alters, if it does nothing else to a Python file but add plain tests and import new
 * names. Then no other test asks less than it did, and none is gone.
 */
export function onlyEditedTests(before: string, after: string): string[] | undefined {
  const [old, now] = [partsOf(before), partsOf(after)];
  const words = new Set(before.match(/\w+/g));
  const isNew = (name = '') => /^\w+$/.test(name) && !words.has(name);
  const imports = now.imports.filter((one) => !isNew(one.split(' ').at(-1)));
  const rest = now.rest.filter(
    // A new test below a decorator may have taken it from an old one.
    (line, at) =>
      !isNew(/^\s*(?:async )?def (test\w*)\(/.exec(line)?.[1]) || /^\s*@|\)\s*$/.test(now.rest[at - 1] ?? ''),
  );
  if (imports.join() !== old.imports.join() || rest.join('\n') !== old.rest.join('\n')) return undefined;
  const kept = now.bodies.filter(({ name }) => !isNew(name));
  const edited = old.bodies.filter(({ body }, at) => body !== kept[at]?.body);
  return [...new Set(edited.map(({ name }) => name))];
}
