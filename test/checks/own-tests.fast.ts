import { expect, test } from 'vitest';
import { ProofFindings } from '../../src/checks/proof/findings';
import { requireOwnTestsToPass } from '../../src/checks/proof/own-tests';

test.for([
  ['test_cart.py', 'unconfirmed'],
  ['test_other.py', 'none'],
])(
  'an old failure in %s, where the change edits test_cart.py, leaves the reproduction %s',
  ([path, state]) => {
    const findings = new ProofFindings();
    findings.finish('test_cart.py');
    findings.add(
      { id: 'total', name: 'total', path, entry: path, status: 'failed' },
      { before: 'failed', after: 'failed', part: 'already-failing' },
    );
    requireOwnTestsToPass({ findings }, { before: '', runs: [], files: ['test_cart.py'], support: [] });
    expect(findings.reproduction.state).toBe(state);
  },
);
