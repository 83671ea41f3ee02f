export default {
  roots: ['apps', 'libs', 'tools'],
  testMatch: ['**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  // The last choice is for a dependency's own `#` imports.
  moduleNameMapper: {
    '^#(.+)$': ['<rootDir>/libs/core/$1/index.ts', '<rootDir>/libs/$1/index.ts', '#$1'],
    '^(\\.{1,2}/.+)\\.js$': '$1',
  },
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
  testEnvironment: '<rootDir>/libs/testkit/jest/environment.mjs',
  setupFiles: ['<rootDir>/libs/testkit/jest/share-kit.mjs'],
  globalSetup: '<rootDir>/dist/libs/testkit/global-setup.js',
  globalTeardown: '<rootDir>/dist/libs/testkit/global-teardown.js',
  testTimeout: 60_000,
  // Most of a test's time is spent waiting for a fleet in another process.
  maxWorkers: 3,
};
