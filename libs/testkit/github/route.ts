import type { FakeRepo } from './fake-repo.js';

export interface ApiCall {
  repo: FakeRepo;
  /** What the route's `*` stood for. */
  param: string;
  url: URL;
  body: unknown;
  /** The asked-for page of a list. It also sets the `link` header. */
  page: <Item>(items: Item[]) => Item[];
}

/** By method and path under `/repos/:owner/:name`. */
export type Routes = Record<string, (call: ApiCall) => unknown>;
