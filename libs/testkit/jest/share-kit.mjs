import { jest } from '@jest/globals';

jest.unstable_mockModule('#testkit', () => globalThis.testkit);
