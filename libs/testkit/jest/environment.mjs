import { TestEnvironment } from 'jest-environment-node';

/** Loads the built test kit once for each worker. In jest's sandbox, every test file would load it again. */
export default class KitEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.testkit = await import('#testkit');
  }
}
