import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** The paths of a new private authority, and of a certificate from it for 127.0.0.1 and its key. */
export function makeCertificate(folder: string, name = 'server'): { ca: string; cert: string; key: string } {
  const path = (suffix: string) => join(folder, name + suffix);
  const [ca, caKey, cert, key] = [path('-ca.crt'), path('-ca.key'), path('.crt'), path('.key')];
  const common = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' ');
  const make = (...args: string[]) => execFileSync('openssl', [...common, ...args], { stdio: 'pipe' });
  make('-subj', `/CN=${name} authority`, '-out', ca, '-keyout', caKey);
  const signed = ['-CA', ca, '-CAkey', caKey, '-addext', 'subjectAltName=IP:127.0.0.1'];
  make('-subj', `/CN=${name}`, '-out', cert, '-keyout', key, ...signed);
  return { ca, cert, key };
}
