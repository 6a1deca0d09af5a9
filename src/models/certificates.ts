import { readFileSync } from 'node:fs';
import tls from 'node:tls';

/** Where Debian and Alpine, Fedora, and openSUSE keep them. */
const LINUX_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
];

function certificatesIn(file: string | undefined): string[] {
  try {
    return (
      (file
        ? readFileSync(file, 'utf8').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)
        : []) ?? []
    );
  } catch {
    return [];
  }
}

/** Trusts the system's certificates as well as Node's own: a company's proxy signs with one of its own. */
export function systemTrust(): tls.SecureContext {
  const { NODE_EXTRA_CA_CERTS, SSL_CERT_FILE } = process.env;
  // Node can read the system's store from 22.15 on.
  const { getCACertificates } = tls as Partial<typeof tls>;
  const system = getCACertificates?.('system') ?? LINUX_BUNDLES.flatMap(certificatesIn);
  const named = [NODE_EXTRA_CA_CERTS, SSL_CERT_FILE].flatMap(certificatesIn);
  return tls.createSecureContext({ ca: [...new Set([...tls.rootCertificates, ...system, ...named])] });
}
