import type { Command } from 'commander';

/** Each belongs to the command that it starts with. Words in capitals stand for ids that other commands print. */
const EXAMPLES = [
  'index',
  'index --embedder none --json',
  'locate --issue bug.md --top 5',
  'locate --issue bug.md --rerank --model ollama:qwen3:8b',
  'fix --issue bug.md',
  'fix --issue bug.md --model ollama:qwen3:8b --yes --json',
  'fix --issue bug.md --chain quick --test-command "npm test"',
  'fix --issue bug.md --image before.png after.png',
  'resume JOB --approve',
  'resume JOB --request-changes "Keep the old signature"',
  'instruct JOB "Leave the public API as it is"',
  'ask JOB "Why did the rounding move?"',
  'prove --base main',
  'prove --base HEAD~1 --head HEAD --yes --json',
  'prove JOB --full',
  'prove JOB --rebase',
  'prove JOB --accept-test-changes',
  'prove JOB --refuse-test-changes',
  'prove JOB --my-test',
  'prove JOB --without-test',
  'jobs',
  'diff JOB',
  'diff JOB | git -C "$(git rev-parse --show-toplevel)" apply',
  'discard JOB',
  'deliver JOB --squash',
  'deliver JOB --pr --draft',
  'deliver JOB --patch fix.patch',
  'address JOB --yes',
  'issues list --status open --label bug',
  'issues import jira.csv',
  'issues sync --label bug',
  'chains list',
  'chains show team',
  'chains check careful.json',
  'chains save careful --file careful.json',
  'chains save quick --copy duet --replace',
  'chains reset quick',
  'chains remove careful',
  'stack new --tasks tasks.md --name billing',
  'stack list',
  'stack show STACK',
  'stack run STACK --yes',
  'stack back STACK 2 --tasks instead.md',
  'stack drop STACK 3',
  'stack mend STACK 1',
  'stack recover STACK WORK',
  'stack land STACK --preview',
  'stack land STACK --squash',
  'stack ask STACK "Where is the total worked out?"',
  'stack delete STACK',
  'schedule add triage --label auto-fix --issues 3 --cron "0 3 * * 1-5"',
  'schedule add docs --task "Bring the README up to date" --chain quick',
  'schedule run',
  'schedule run docs --yes',
  'schedule list',
  'schedule pause triage',
  'schedule resume triage',
  'schedule remove triage',
  'memory use local',
  'memory write --kind decision "Prices are in cents"',
  'memory search prices',
  'memory list',
  'memory edit ID "Prices are in whole cents"',
  'memory link ID OTHER --relation replaces',
  'memory delete ID',
  'memory export > memories.json',
  'doctor',
  'doctor --run',
  'doctor --model ollama:qwen3:8b',
  'trial --commits 5 --model ollama:qwen3:8b --yes',
  'sample --terminal',
];

const FIRST_STEPS = ['doctor', 'fix --issue bug.md', 'diff JOB', 'deliver JOB --squash'];

function showWithHelp(command: Command, examples: string[]): void {
  command.addHelpText('after', ['\nExamples:', ...examples].join('\n  fixwright '));
}

/** A group shows the examples of all its commands. */
export function addExamples(command: Command, words = ''): void {
  showWithHelp(command, words ? EXAMPLES.filter((one) => `${one} `.startsWith(words)) : FIRST_STEPS);
  for (const child of command.commands) addExamples(child, `${words}${child.name()} `);
}
