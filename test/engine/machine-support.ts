import { Work } from '../../src/domain/job/work';
import { firstState } from '../../src/engine/machine';

const task = { files: [] };
const proofOf = (result, more = {}) => ({
  result,
  ledger: { reproduction: { state: 'passes' }, testChanges: [] },
  ...more,
});
const coded = { ...Work.parse({ head: 'new' }), reproduction: { commit: 'test', paths: [] } };
const failed = { head: 'new', proof: proofOf('failed'), notes: [] };

/** One job's work for each answer that the machine's guards can give. */
export const WORK = {
  nothing: Work.parse({ head: 'base' }),
  untested: coded,
  twoTasks: { ...coded, plan: { tasks: [task, task] } },
  failing: { ...coded, ...failed, best: failed },
  proven: { ...coded, proof: proofOf('proven') },
  weak: { ...coded, proof: proofOf('proven', { strength: { level: 'weak' } }) },
  badTest: { ...coded, ...failed, reproduction: { ...coded.reproduction, breaks: 'another' } },
  editedTest: { ...coded, proof: { result: 'unverified', ledger: { testChanges: [{ accepted: false }] } } },
};

export const newJob = (chain, more = {}) =>
  firstState({ chain, base: { commit: 'base' }, delivered: 'base', work: WORK.nothing, ...more });

export const finished = (result) => ({ type: 'finished', result });
export const RESULTS = ['passed', 'changes-requested', 'inconclusive'];
