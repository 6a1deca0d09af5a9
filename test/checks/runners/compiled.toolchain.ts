import { expect, test } from 'vitest';
import { useTool } from '../support';
import { expectRunner, statusesOf, suiteIn } from './support';

const RUST = {
  sums: '#[test] fn zero() {}\n#[test] fn old() { assert_eq!(1, 2); }\n#[test] #[ignore] fn later() {}\n',
  words: '#[test] fn two() {}\n',
};
const crate = (more = '') => ({
  '.gitignore': 'Cargo.lock\n',
  'Cargo.toml': `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n${more}`,
  'src/lib.rs': '',
});

test.runIf(useTool('cargo'))(
  'Cargo, with a test file behind a feature and unit tests in a source file',
  async () => {
    const files = {
      ...crate('[features]\nsums = []\n'),
      'src/lib.rs': 'mod text;\n',
      'src/text.rs': `#[cfg(test)]\nmod tests {\n${RUST.words}}\n`,
      'tests/add.rs': `#![cfg(feature = "sums")]\n${RUST.sums}`,
      'tests/common/mod.rs': '',
    };
    await expectRunner({
      runner: 'cargo',
      files,
      sums: 'tests/add.rs',
      words: 'src/text.rs',
      unloadable: 'fn broken(',
    });
  },
);

test.runIf(useTool('cargo'))('Cargo, with test files that are modules of one target', async () => {
  const files = {
    ...crate('autotests = false\n[[test]]\nname = "all"\npath = "tests/all/main.rs"\n'),
    'tests/all/main.rs': '#[path = "../add.rs"]\nmod add;\nmod join;\n',
    'tests/add.rs': RUST.sums,
    'tests/all/join.rs': RUST.words,
  };
  const project = await suiteIn(files);
  expect(statusesOf(await project.run(['tests/all/join.rs']))).toEqual({
    'tests/all/join.rs::join::two': 'passed',
  });
  expect(statusesOf(await project.run())).toMatchObject({ 'tests/add.rs::add::old': 'failed' });
});

test.runIf(useTool('go'))('Go, where a parent of subtests counts only if it fails by itself', async () => {
  const start = (name: string) => `package ${name}\nimport "testing"\n`;
  const files = {
    'go.mod': 'module example.com/shop\ngo 1.20\n',
    'add/add_test.go': `${start('add')}func TestAdd(t *testing.T) {
      t.Run("zero", func(t *testing.T) {})
      t.Run("old", func(t *testing.T) { t.Error("got 1") })
      t.Run("later", func(t *testing.T) { t.Skip() })
    }\n`,
    'join/join_test.go': `${start('join')}func TestTwo(t *testing.T) {}\n`,
    'join/testdata/a_test.go': '',
  };
  const [sums, words] = ['add/add_test.go', 'join/join_test.go'];
  const project = await expectRunner({
    runner: 'go',
    files,
    sums,
    words,
    unloadable: `${start('add')}func TestAdd(t *testing.T) { missing() }\n`,
  });

  await project.change({
    [words]: `${start('join')}func TestTwo(t *testing.T) {}\nfunc TestOwn(t *testing.T) { t.Run("a", func(t *testing.T) {}); t.Error("no") }\n`,
  });
  expect(statusesOf(await project.run([words], { names: ['own'] }))).toEqual({
    [`${words}::TestOwn/a`]: 'passed',
    [`${words}::TestOwn`]: 'failed',
  });
});

test.runIf(useTool('cmake')).for([
  ['add_test', 'add_test(NAME ${name} COMMAND ${name})'],
  ['gtest_discover_tests', 'gtest_discover_tests(${name})'],
])('CTest and GoogleTest, with %s', async ([, registers]) => {
  const start = '#include <gtest/gtest.h>\n';
  const files = {
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.16)
project(shop CXX)
option(SHOP_TESTS "Build the tests" OFF)
if(SHOP_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  foreach(name add join)
    add_executable(\${name} test/\${name}.cc)
    target_link_libraries(\${name} GTest::gtest_main)
    ${registers}
  endforeach()
endif()
`,
    'test/add.cc': `${start}TEST(Add, Zero) {}\nTEST(Add, Old) { EXPECT_EQ(1, 2); }\nTEST(Add, Later) { GTEST_SKIP(); }\n`,
    'test/join.cc': `${start}TEST(Join, Two) {}\n`,
  };
  await expectRunner({
    runner: 'ctest',
    files,
    sums: 'test/add.cc',
    words: 'test/join.cc',
    unloadable: 'int broken(',
  });
});

const JAVA = 'package shop;\nimport org.junit.*;\n';
const [sums, words] = ['sums/src/test/java/shop/AddTest.java', 'words/src/test/java/shop/JoinTest.java'];
const java = {
  sums,
  words,
  unloadable: `${JAVA}public class AddTest { Missing missing; }`,
  sources: {
    '.gitignore': 'target\nbuild\n.gradle\n',
    [sums]: `${JAVA}public class AddTest {
      @Test public void zero() {}
      @Test public void old() { Assert.assertEquals(1, 2); }
      @Test @Ignore public void later() {}
    }`,
    [words]: `${JAVA}public class JoinTest { @Test public void two() {} }`,
    'words/src/test/java/shop/Words.java': 'package shop;\nclass Words {}',
  },
};

test.runIf(useTool('mvn'))('Maven modules', async () => {
  const id = (name: string) => `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
  const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
  const files = {
    ...java.sources,
    'pom.xml': pom(`${id('shop')}<packaging>pom</packaging>
      <modules><module>sums</module><module>words</module></modules>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>`),
    'sums/pom.xml': pom(`<parent>${id('shop')}</parent>${id('sums')}`),
    'words/pom.xml': pom(`<parent>${id('shop')}</parent>${id('words')}`),
  };
  await expectRunner({ runner: 'maven', files, ...java });
});

test.runIf(useTool('gradle'))('Gradle modules', async () => {
  const files = {
    ...java.sources,
    'settings.gradle': "include 'sums', 'words'\n",
    'build.gradle': `subprojects {
      apply plugin: 'java'
      repositories { mavenLocal(); mavenCentral() }
      dependencies { testImplementation 'junit:junit:4.13.2' }
    }`,
  };
  await expectRunner({ runner: 'gradle', files, ...java });
});
