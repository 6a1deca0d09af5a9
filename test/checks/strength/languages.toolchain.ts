import { execaSync } from 'execa';
import { test } from 'vitest';
import { useTool } from '../support';
import { branches, checkStrengthOf } from './languages';

test.runIf(useTool('cargo'))('Rust, by mutants alone', () =>
  checkStrengthOf({
    files: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n',
      '.gitignore': 'Cargo.lock\n',
    },
    source: 'src/lib.rs',
    line: 2,
    code: (isFixed) => `pub fn fee(total: i32) -> i32 {\n${branches(isFixed, String)}  5\n}\n`,
    testFile: 'tests/fee.rs',
    test: (cases) =>
      cases
        .map(
          ([total, fee]) => `#[test]\nfn fee_${total}() {\n  assert_eq!(shop::fee(${total}), ${fee});\n}\n`,
        )
        .join(''),
  }),
);

test.runIf(useTool('mvn'))('Java, by mutants alone', () =>
  checkStrengthOf({
    files: {
      '.gitignore': 'target\n',
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>`,
    },
    source: 'src/main/java/Fee.java',
    line: 3,
    code: (isFixed) => `class Fee {\n static int of(int total) {\n${branches(isFixed)}  return 5;\n }\n}\n`,
    testFile: 'src/test/java/FeeTest.java',
    test: (cases) =>
      `public class FeeTest {\n${cases.map(([total, fee]) => `  @org.junit.Test public void fee${total}() { org.junit.Assert.assertEquals(${fee}, Fee.of(${total})); }\n`).join('')}}\n`,
  }),
);

test.for([
  ['jest', { jest: '29' }],
  ['vitest --globals', { vitest: '3', '@vitest/coverage-v8': '3' }],
  ['vitest --globals', { vitest: '3' }],
])('%s with %j', ([script, devDependencies]) =>
  checkStrengthOf({
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({ scripts: { test: script }, devDependencies }),
    },
    prepare: (cwd) => execaSync('npm', ['install', '--no-audit', '--no-fund', '--no-package-lock'], { cwd }),
    source: script === 'jest' ? 'src/fee.js' : 'src/fee.ts',
    line: 2,
    code: (isFixed) =>
      `${script === 'jest' ? 'exports.fee =' : 'export const fee ='} (total) => {\n${branches(isFixed)}  return 5;\n};\n`,
    testFile: 'test/fee.test.js',
    test: (cases) =>
      `${script === 'jest' ? "const { fee } = require('../src/fee');" : "import { fee } from '../src/fee';"}\n${cases.map(([total, fee]) => `test('${total}', () => expect(fee(${total})).toBe(${fee}));\n`).join('')}`,
  }),
);
