import { expect, test } from 'vitest';
import { isSecretFile, redact } from '../../src/domain/redact';

const madeUp = 'a1B2c3D4e5F6g7H8i9J0k1L2';

test.each([
  [`token: ghp_${madeUp}`, 'token: [REDACTED]'],
  [`sent ghs_12345_eyJ${madeUp}.eyJ${madeUp}.${madeUp}-_x twice`, 'sent [REDACTED] twice'],
  [`const apiKey = "${madeUp}";`, 'const apiKey = "[REDACTED]";'],
  [`DB_PASSWORD=${madeUp}\nPORT=80`, 'DB_PASSWORD=[REDACTED]\nPORT=80'],
  [`postgres://app:${madeUp}@db/x`, 'postgres://app:[REDACTED]@db/x'],
  [`Authorization: Bearer ${madeUp}`, 'Authorization: Bearer [REDACTED]'],
  [
    `-----BEGIN PRIVATE KEY-----\n${madeUp}\n${madeUp}\n-----END PRIVATE KEY-----`,
    '-----BEGIN PRIVATE KEY-----\n[REDACTED]\n[REDACTED]\n-----END PRIVATE KEY-----',
  ],
  [
    `@@ -9,4 +9,4 @@ ${madeUp + madeUp}\n ${madeUp + madeUp}\n ${madeUp}==\n -----END RSA PRIVATE KEY-----\n-a`,
    '@@ -9,4 +9,4 @@ [REDACTED]\n [REDACTED]\n [REDACTED]\n -----END RSA PRIVATE KEY-----\n-a',
  ],
  [
    `-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n${madeUp}\n-----END PGP PRIVATE KEY BLOCK-----`,
    '-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n[REDACTED]\n-----END PGP PRIVATE KEY BLOCK-----',
  ],
])('masks %j', (text, masked) => {
  expect(redact(text)).toBe(masked);
  expect(redact(masked)).toBe(masked);
});

test.each([
  ...[
    'gsk_',
    'ntn_',
    'lin_api_',
    'shpat_',
    'dckr_pat_',
    'figd_',
    'glsa_',
    'glc_eyJ',
    'ops_eyJ',
    'hvs.',
    'xapp-1-',
  ].map((prefix) => prefix + madeUp.repeat(4)),
  `SG.${madeUp.slice(2)}.${madeUp.repeat(2).slice(5)}`,
  `dapi${'0a'.repeat(16)}`,
  `hooks.slack.com/services/T0123456/B0123456/${madeUp}`,
])('knows the token %s by its shape', (token) => {
  expect(redact(`sent ${token} twice`)).toBe('sent [REDACTED] twice');
});

test.each([
  'glsa_check_every_installed_package(hvs.length)',
  'const token = "access_token_name";',
  'password = getPassword2ndTry(user)',
  'connect(token=self.oauth2_token_value )',
  'class="task-list-item-checkbox-wrapper"',
  `const commit = '${'0a'.repeat(20)}';\n\nconst footerOfPrivateKeys =\n  '-----END PRIVATE KEY-----';`,
  'https://${user}:${password}@host',
])('leaves the code %j alone', (code) => {
  expect(redact(code)).toBe(code);
});

test('knows secret files from their templates', () => {
  expect(['.env.prod', 'a/.env', 'tls/server.key', '.env.example', 'src/env.ts'].map(isSecretFile)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});
