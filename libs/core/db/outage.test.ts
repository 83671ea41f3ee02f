import { isDatabaseOutage, StatementFailed } from './outage.js';

const withCode = (code) => Object.assign(new Error('It failed.'), { code });

test.each([
  ...['ECONNREFUSED', 'ECONNRESET', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', '57P01', '40P01'].map((code) => [
    code,
    true,
  ]),
  ['23505', false],
  [undefined, false],
])('a statement that fails with %s is an outage: %s', (code, isOutage) => {
  expect(isDatabaseOutage(new StatementFailed('It failed.', { cause: withCode(code) }))).toBe(isOutage);
});

test("another service's refused connection is no outage of the database", () => {
  expect(isDatabaseOutage(withCode('ECONNREFUSED'))).toBe(false);
});
