import { findSecretInFile, rememberSecret } from '#secrets';

const HEX = 'ab12'.repeat(16);
const OWN = 'cd34'.repeat(16);
rememberSecret(OWN);

test.each([
  ['Cargo.lock', `checksum = "${HEX}"`],
  ['api/poetry.lock', `{file = "keyring-25.0.tar.gz", hash = "sha256:${HEX}"},`],
  ['yarn.lock', `  checksum: 10c0/${HEX}`],
  ['pnpm-lock.yaml', `    hash: ${HEX}`],
  ['.terraform.lock.hcl', `    "zh:${HEX}",`],
  ['dist/SHA256SUMS', `${HEX}  site.tar.gz`],
  ['Dockerfile', `RUN echo "${HEX}  node.tgz" | sha256sum -c`],
  ['gradle/wrapper/gradle-wrapper.properties', `distributionSha256Sum=${HEX}`],
  ['src/payouts.test.ts', `const txHash = '0x${HEX}';`],
])('in %s, %s is a checksum', (path, line) => {
  expect(findSecretInFile(path, [line])).toBeUndefined();
});

test.each([
  ['hardhat.config.js', `accounts: ['0x${HEX}'],`, 'wallet key'],
  ['deploy.js', `const hash = sign(message, { privateKey: '${HEX}' });`, 'wallet key'],
  ['src/unlock.json', `"${HEX}"`, 'wallet key'],
  ['yarn.lock', `NPM_TOKEN=${HEX}`, 'secret setting'],
  ['yarn.lock', 'resolved "https://me:madeUp1@registry.example/a.tgz"', 'address with a password'],
  ['Cargo.lock', `checksum = "${OWN}"`, 'fleet secret'],
])('in %s, %s is still a secret', (path, line, kind) => {
  expect(findSecretInFile(path, ['# sha256', line])).toBe(kind);
});
