// Not secretlint's rules: they run only asynchronously, and miss JWTs, bearer tokens, assigned secrets and parts of keys.
export const MASK = '[REDACTED]';

const KNOWN_TOKENS = new RegExp(
  String.raw`\b(?:` +
    [
      // An app's token, such as that of GitHub Actions, may contain a JWT.
      String.raw`ghs_[\w.-]{36,}`,
      String.raw`gh[pousr]_[A-Za-z0-9]{20,}`,
      String.raw`github_pat_\w{20,}`,
      String.raw`glpat-[\w-]{20,}`,
      String.raw`sk-(?=[\w-]{0,80}\d)[\w-]{20,}`,
      String.raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`,
      String.raw`xox[abeprs]-[\w-]{10,}`,
      String.raw`(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
      String.raw`AIza[\w-]{35}`,
      String.raw`(?:npm|hf|gsk|ntn|lin_api|shp(?:at|ca|pa|ss))_[A-Za-z0-9]{30,}`,
      String.raw`(?:dckr_pat|figd|glsa)_(?=[\w-]{0,80}[A-Z])[\w-]{27,}`,
      String.raw`(?:glc_|ops_)eyJ[\w+/-]{30,}=*`,
      String.raw`hv[sbr]\.[\w-]{80,}`,
      String.raw`SG\.[\w-]{22}\.[\w-]{43}`,
      String.raw`dapi[\da-f]{32}`,
      String.raw`xapp-\d-[\w-]{20,}`,
      String.raw`hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,}`,
      String.raw`eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,}`,
    ].join('|') +
    ')',
  'g',
);
const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:[\w+/=\s:,\\]|-(?!----))*)/g;
const KEY_END = /-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_LINE = /[A-Za-z\d+/]{40,}=*/g;
// It may be short, so a digit must tell it from a name.
const LAST_KEY_LINE = /(?=[A-Za-z+/]{0,80}\d)[A-Za-z\d+/]{16,}=*/g;
const URL_PASSWORD = /(:\/\/[^\s:/@]{1,100}:)[^\s/@${}]{3,200}(?=@)/g;
const BEARER = /(\bBearer )(?=[\w.~+/-]{0,100}\d)[\w.~+/-]{20,}=*/g;

const SECRET_NAME = String.raw`(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key)`;
// Letters and digits together tell a secret from a name such as "access_token".
const SECRET_VALUE = String.raw`(?=[\w+/=.~!@#%^&*-]{0,200}\d)(?=[\w+/=.~!@#%^&*-]{0,200}[a-z])[\w+/=.~!@#%^&*-]{12,}`;
const QUOTED_SECRET = new RegExp(
  String.raw`(${SECRET_NAME}\w{0,20}["']?\s{0,3}(?:=>|:=|[:=])\s{0,3}["'\x60])${SECRET_VALUE}(?=["'\x60])`,
  'gi',
);
const ENVIRONMENT_SECRET = new RegExp(String.raw`(${SECRET_NAME}\w{0,20}=)${SECRET_VALUE}(?=\s|$)`, 'gi');

/** An excerpt, such as the context of a diff, may contain the end of a key without its beginning. */
function maskKeyTails(text: string): string {
  if (!KEY_END.test(text)) return text;
  const lines = text.split('\n');
  let linesToEnd = Infinity;
  for (const [index, line] of [...lines.entries()].reverse()) {
    if (KEY_END.test(line)) linesToEnd = 0;
    else if (++linesToEnd < Infinity) {
      lines[index] = line.replace(linesToEnd === 1 ? LAST_KEY_LINE : KEY_LINE, MASK);
      if (linesToEnd > 1 && lines[index] === line) linesToEnd = Infinity;
    }
  }
  return lines.join('\n');
}

/** Masks what looks like a secret. The number of lines stays, so line numbers stay valid. */
export function redact(text: string): string {
  const maskKey = (_all: string, begin: string, key: string) => begin + key.replace(/[\w+/=]{16,}/g, MASK);
  return maskKeyTails(text.replace(PRIVATE_KEY, maskKey))
    .replace(KNOWN_TOKENS, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`)
    .replace(QUOTED_SECRET, `$1${MASK}`)
    .replace(ENVIRONMENT_SECRET, (all, name: string) => (name === name.toUpperCase() ? name + MASK : all));
}

const SECRET_FILE =
  /(^|\/)(\.env(?![._-](example|sample|template)$)[^/]*|\.netrc|\.npmrc|\.pypirc|\.git-credentials|id_(rsa|dsa|ecdsa|ed25519))$|\.(env|pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate)$/i;

/** Such a file is neither indexed nor shown to a model. */
export const isSecretFile = (path: string) => SECRET_FILE.test(path);
