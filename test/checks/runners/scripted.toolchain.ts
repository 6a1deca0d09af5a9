import path from 'node:path';
import { execaSync } from 'execa';
import { test } from 'vitest';
import { useTool } from '../support';
import { expectRunner } from './support';

const python = (module: string) => ({
  sums: `from ${module} import TestCase
from unittest import skip
class Add(TestCase):
    def test_zero(self): pass
    def test_old(self): self.assertEqual(1, 2)
    @skip("")
    def test_later(self): pass
`,
  words: `from ${module} import TestCase\nclass Join(TestCase):\n    def test_two(self): pass\n`,
});
const inPython = { sums: 'tests/test_add.py', words: 'tests/test_join.py', unloadable: 'import missing\n' };

test.for([
  ['unittest', 'a package', { 'tests/__init__.py': '' }],
  ['unittest', 'a plain folder', {}],
  ['pytest', 'its testpaths', { 'pytest.ini': '[pytest]\ntestpaths = tests\n', 'docs/test_sample.py': '' }],
])('%s, with tests in %s', async ([runner, , more]) => {
  const { sums, words } = python('unittest');
  const files = {
    'shop.py': '',
    [inPython.sums]: sums,
    [inPython.words]: words,
    'tests/helpers.py': '',
    ...more,
  };
  await expectRunner({ runner, files, ...inPython });
});

test('Django’s runner', async () => {
  const { sums, words } = python('django.test');
  const files = {
    '.gitignore': '.venv\n',
    'manage.py': `import os, sys
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)
`,
    'settings.py':
      'SECRET_KEY = "a"\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}\n',
    'tests/__init__.py': '',
    [inPython.sums]: sums,
    [inPython.words]: words,
  };
  await expectRunner({ runner: 'unittest', files, ...inPython }, (root: string) => {
    execaSync('python3', ['-m', 'venv', '.venv'], { cwd: root });
    const pip = path.join(root, '.venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'pip');
    execaSync(pip, ['install', '--quiet', '--no-compile', 'django']);
  });
});

test.runIf(useTool('rspec'))('RSpec', async () => {
  const [sums, words] = ['spec/add_spec.rb', 'spec/join_spec.rb'];
  const files = {
    [sums]:
      "RSpec.describe 'add' do\n  it('zero') {}\n  it('old') { expect(1).to eq(2) }\n  xit('later') {}\nend\n",
    [words]: "RSpec.describe('join') { it('two') {} }\n",
    'spec/spec_helper.rb': '',
  };
  await expectRunner({ runner: 'rspec', files, sums, words, unloadable: "require 'missing'\n" });
});

test.runIf(useTool('phpunit'))('PHPUnit', async () => {
  const [sums, words] = ['tests/AddTest.php', 'tests/JoinTest.php'];
  const php = (name: string, body: string) =>
    `<?php\nclass ${name} extends PHPUnit\\Framework\\TestCase { ${body} }\n`;
  const files = {
    'phpunit.xml':
      '<phpunit><testsuites><testsuite name="shop"><directory>tests</directory></testsuite></testsuites></phpunit>',
    [sums]: php(
      'AddTest',
      `function testZero() { $this->assertSame(0, 0); }
      function testOld() { $this->assertSame(1, 2); }
      function testLater() { $this->markTestSkipped(); }`,
    ),
    [words]: php('JoinTest', 'function testTwo() { $this->assertTrue(true); }'),
    'tests/bootstrap.php': '<?php\n',
  };
  await expectRunner({ runner: 'phpunit', files, sums, words, unloadable: '<?php\nclass {' });
});
