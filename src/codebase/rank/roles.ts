/** What a file is for. Most fixes change source, while tests and docs repeat the words best. */
export type Role = 'source' | 'test' | 'docs' | 'config' | 'example' | 'vendored';

// The first that matches decides.
const ROLES: [Role, RegExp][] = [
  [
    'vendored',
    /(^|\/)(_?vendor(ed)?|third[-_]?party|node_modules|dist)\/|\.(min|pb|generated)\.\w+$|_pb2\.py$/i,
  ],
  ['vendored', /(^|\/)([\w-]+[.-]lock(\.json|\.yaml)?|go\.sum)$|\.(map|svg|pot?)$/i],
  ['test', /(^|\/)(\w+[-_])?(tests?|specs?|__tests__|__mocks__|testdata|fixtures?|e2e)([-_]\w+)?\//i],
  ['test', /(^|\/)(testing\/(.*\/)?)?(test_[^/]*|conftest\.py|tests?\.\w+)$|^testing\//],
  ['test', /[._-](test|spec)(-d)?\.\w+$|[a-z]Tests?\.\w+$|\.Tests?\/|\.snap$/],
  ['config', /(^|\/)(CMakeLists|requirements[\w-]*)\.txt$/],
  ['docs', /\.(md|mdx|qmd|markdown|rst|txt|adoc|rdoc|ipynb)$/i],
  ['docs', /(^|\/)(readme|changes|changelog|news|history|authors|licen[cs]e|copying|notice)(\.old)?$/i],
  ['example', /^([^/]+\/)?(docs?|documentation|website|examples?|samples?|demos?|bench(es|marks?)?)\//i],

  ['config', /(^|\/)(\.[^/]+(\/|$)|setup\.py$)|\.(config|conf)\.\w+$/],
];

const SOURCE =
  /\.([cm]?[jt]sx?|py[ix]?|go|rs|java|kts?|scala|groovy|[ch](c|h|pp|xx|\+\+)?|cu|cs|fsx?|vb|rb|rake|php|swift|mm?|dart|lua|r|jl|p[lm]|exs?|erl|hs|mli?|clj[sc]?|el|elm|zig|nim|sol|f\d*|(ba|z)?sh|ps1|bat|sql|vue|svelte|astro|s?css|sass|less|html?|erb|ejs|hbs|jinja2?|twig|razor|cshtml|tf|nix|proto|graphql|gd|glsl|s?v|vhdl?|asm|coffee|vim|tcl)$/i;

export const roleOf = (path: string): Role =>
  ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? (SOURCE.test(path) ? 'source' : 'config');

const ASKS_FOR: [Role, RegExp][] = [
  ['docs', /\b(readme|changelog|typos?|misspell\w*|tutorial|guide|(broken|dead) links?)\b|^\W*docs?\b/i],
  [
    'docs',
    /\b(in|update|fix|improve|to) (the )?(docs|documentation|manual)\b|\b(docs|documentation) (says?|is|are)\b/i,
  ],
  [
    'test',
    /\b(flaky|(add|missing|write|update|fix|failing|broken) (an? |the )?(unit )?tests?)\b|^\W*tests?\b/i,
  ],
  ['test', /\btests? (is|are) (wrong|broken|outdated)|\btests? (expects?|asserts?)\b/i],
  [
    'config',
    /\b(CI|workflow|dockerfile|makefile|bump|dependency|dependencies)\b|\bin (the )?(config\w*|settings)\b/i,
  ],
  ['example', /\b(in|fix|update|broken) (the )?(\w+ )?(example|sample|demo|benchmark)s?\b/i],
];

/** The kinds of file, besides source, that a title asks to have changed. */
export const rolesAskedFor = (title: string): Set<Role> =>
  new Set(ASKS_FOR.filter(([, pattern]) => pattern.test(title)).map(([role]) => role));
