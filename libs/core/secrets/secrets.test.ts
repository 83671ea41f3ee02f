import fc from 'fast-check';
import { findSecret, redactSecrets, rememberSecret } from './secrets.js';

const HEX = 'ab12'.repeat(16);
const MADE_UP = [
  `sk-ant-${'madeUp1'.repeat(4)}`,
  `sk-proj-${'madeUp1'.repeat(4)}`,
  `ghp_${'x1'.repeat(18)}`,
  `123456789:${'madeUp1'.repeat(5)}`,
  `xoxb-${'1234-'.repeat(3)}madeUp`,
  `AKIA${'MADEUP12'.repeat(2)}`,
  `0x${HEX}`,
  `Bearer ${'madeUp1'.repeat(4)}`,
  'postgres://fleet:madeUp1@db.example/fleet',
  'SERVICE_API_KEY=madeUp1madeUp1',
  'a remembered password',
];
rememberSecret('a remembered password');

test('a secret is found and removed, whatever stands around it', () => {
  const around = fc.constantFrom(' ', '\n', '"', '`', '(', '*', '𝄞', ': ');
  fc.assert(
    fc.property(fc.string(), around, fc.constantFrom(...MADE_UP), around, fc.string(), (...parts) => {
      const text = parts.join('');
      expect(findSecret(text)).toBeDefined();
      expect(redactSecrets(text)).not.toContain(parts[2].slice(-12));
    }),
    { seed: 20270104, numRuns: 500 },
  );
});

test.each([
  `https://basescan.org/tx/0x${HEX}`,
  `sha256: ${HEX}`,
  `Send it to 0x${HEX.slice(0, 40)}`,
  'Set ANTHROPIC_API_KEY=your-key-goes-here',
  'Our risk-assessment-for-the-outdoor-stage is due at 18:30',
  'postgres://user:password@localhost/db',
])('%s is no secret', (text) => {
  expect([findSecret(text), redactSecrets(text)]).toEqual([undefined, text]);
});
