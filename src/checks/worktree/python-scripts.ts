// The programs that the project's Python runs for us.

/**
 * Makes a virtual environment that sees the packages of the running one but takes installs itself.
 * Its argument is the new folder.
 */
export const MAKE_OVERLAY = `
import importlib.util, os, site, subprocess, sys, venv
folder = sys.argv[1]
venv.create(folder, with_pip=bool(importlib.util.find_spec('ensurepip')), symlinks=os.name != 'nt')
python = os.path.join(folder, 'Scripts' if os.name == 'nt' else 'bin', 'python')
packages = subprocess.check_output([python, '-c', 'import sysconfig; print(sysconfig.get_path("purelib"))'], text=True).strip()
with open(os.path.join(packages, 'inherited.pth'), 'w') as file:
    for inherited in site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else []):
        file.write('import site; site.addsitedir(%s)\\n' % ascii(inherited))
`;

/**
 * Finds where editable installs lead into the checkout, and the worktree's folders that must come first instead.
 * Its arguments are the checkout and the worktree. It imports nothing of the project's.
 */
export const FIND_OWN_CODE = `
import sys
sys.path = [entry for entry in sys.path if entry]
import glob, importlib.util, json, os, urllib.parse
checkout, worktree = map(os.path.realpath, sys.argv[1:3])

def inside(folder, file):
    return (os.path.normcase(os.path.realpath(file)) + os.sep).startswith(os.path.normcase(os.path.realpath(folder)) + os.sep)

def theirs(file):
    installed = 'site-packages' in file or inside(sys.prefix, file) or inside(sys.base_prefix, file)
    return inside(checkout, file) and not inside(worktree, file) and not installed

mapped = {}
for name, module in list(sys.modules.items()):
    if name.startswith('__editable__'):
        mapped.update(getattr(module, 'MAPPING', {}))
for finder in sys.meta_path:
    mapped.update(getattr(finder, '_redirections', {}))
mapped = {name: file for name, file in mapped.items() if theirs(file)}

entries = [entry for entry in sys.path if theirs(entry)]
for name, file in mapped.items():
    entries.append(os.path.join(file, *['..'] * (name.count('.') + 1 + file.endswith('__init__.py'))))
ours = lambda entry: os.path.normpath(os.path.join(worktree, os.path.relpath(os.path.realpath(entry), checkout)))
roots = [ours(entry) for entry in entries]

# An install that is not editable is a copy of the checkout's code.
copied = set()
for note in [file for entry in sys.path for file in glob.glob(os.path.join(glob.escape(entry), '*.dist-info', 'direct_url.json'))]:
    with open(note, encoding='utf-8') as file:
        origin = json.load(file)
    source = urllib.parse.unquote(origin.get('url', '')[len('file://') + (os.name == 'nt'):])
    record = os.path.join(os.path.dirname(note), 'RECORD')
    if origin.get('dir_info', {'editable': True}).get('editable') or not theirs(source) or not os.path.exists(record):
        continue
    with open(record, encoding='utf-8') as file:
        tops = {row.split(',')[0].split('/')[0] for row in file if row.split(',')[0].endswith('.py')} - {'..'}
    for top in tops:
        homes = [home for home in [os.path.join(ours(source), name) for name in ['src', 'lib', 'python', '']] if os.path.exists(os.path.join(home, top))]
        roots.extend(map(os.path.normpath, homes[:1]))
        if not homes:
            copied.add(top)
if os.path.isdir('src') and not os.path.exists(os.path.join('src', '__init__.py')):
    roots.append(os.path.abspath('src'))
sys.path[:0] = [os.getcwd()] + roots

names = {name.split('.')[0] for name in mapped}
for root in filter(os.path.isdir, [os.getcwd()] + roots):
    names.update(name for name in os.listdir(root) if name.isidentifier() and os.path.exists(os.path.join(root, name, '__init__.py')))
strays = [name for name in sorted(names) if theirs(getattr(importlib.util.find_spec(name), 'origin', None) or worktree)]
hidden = {'entries': [entry for entry in sys.path if theirs(entry)], 'names': list(mapped)}
print(json.dumps({'roots': list(dict.fromkeys(roots)), 'strays': strays + sorted(copied), 'hidden': hidden, 'hasPytest': importlib.util.find_spec('pytest') is not None}))
`;

/**
 * Python runs a sitecustomize.py as it starts. This one takes the checkout off the path, where a module that the
 * change deletes would still be found, and then runs the one that it shadows.
 */
export const hideCheckout = (hidden: unknown) => `
import json, os, sys
hidden = json.loads(${JSON.stringify(JSON.stringify(hidden))})
here = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry not in hidden['entries'] and entry != here]
tables = [getattr(module, 'MAPPING', {}) for name, module in list(sys.modules.items()) if name.startswith('__editable__')]
for table in tables + [getattr(finder, '_redirections', {}) for finder in sys.meta_path]:
    for name in hidden['names']:
        table.pop(name, None)
ours = sys.modules.pop('sitecustomize')
try:
    import sitecustomize
except ImportError:
    sys.modules['sitecustomize'] = ours
`;
