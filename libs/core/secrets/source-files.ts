import { findSecret } from './secrets.js';

const DIGEST = /\b(?:0x)?[0-9a-f]{64}\b/gi;
const LIST_OF_DIGESTS =
  /(?:[.-]lock(?:file|\.(?:json|ya?ml|hcl|toml))?|\.(?:sum|sha256)|(?:^|\/)(?:npm-shrinkwrap\.json|(?:sha256|check)sums(?:\.txt)?))$/i;
const CALLED_A_DIGEST = /sha-?(?:256|sum)|checksum|digest|integrity|hash/i;
const CALLED_A_KEY = /key|secret|priv|wallet|signer|token|password/i;

/**
 * Like `findSecret`, for lines of a repository's file. There, 64 hex digits count as a checksum and not as a wallet key
 * if the file is a list of checksums, or if their line calls them one.
 */
export function findSecretInFile(path: string, lines: string[]): string | undefined {
  const isList = LIST_OF_DIGESTS.test(path);
  const holdsDigests = (line: string) => isList || (CALLED_A_DIGEST.test(line) && !CALLED_A_KEY.test(line));
  // Adding a letter stops only the wallet key pattern. The fleet's own keys, and digits after `TOKEN=`, are still
  // found.
  const masked = lines.map((line) => (holdsDigests(line) ? line.replace(DIGEST, '$&z') : line));
  return findSecret([path, ...masked].join('\n'));
}
