import { ApiError, withLabels } from '../forms';
import type { Routes } from './routes.generated';
import { send } from './session';

/** As the operation declares it: `POST approvals/:id/approve`. */
export type Route = keyof Routes;
export type ReadRoute = Extract<Route, `GET ${string}`>;
export type ListRoute = { [R in ReadRoute]: Output<R> extends Paged ? R : never }[ReadRoute];

/** Path parameters, query and body in one object, as the operation takes them. */
export type Input<R extends Route> = Routes[R]['input'];
export type Output<R extends Route> = Routes[R]['output'];
export type Item<R extends ListRoute> = Output<R> extends Paged<infer Row> ? Row : never;

export interface Paged<Row = unknown> {
  items: Row[];
  next: string | null;
}

/** `sender` names the form or button that writes, so that its retry after a lost answer is not a second write. */
export async function call<R extends Route>(route: R, input: Input<R>, sender?: string): Promise<Output<R>> {
  const [method = '', template = ''] = route.split(' ');
  const fields: Record<string, unknown> = { ...input };
  const path = template.replace(/:(\w+)/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields[name]));
    delete fields[name];
    return value;
  });
  const hasBody = method !== 'GET' && method !== 'DELETE';
  const query = Object.entries(hasBody ? {} : fields)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => [name, String(value)]);
  const target = query.length > 0 ? `${path}?${new URLSearchParams(query).toString()}` : path;

  try {
    return await send(method, target, hasBody ? fields : undefined, sender);
  } catch (error) {
    const { message, status } = error as ApiError;
    throw new ApiError(withLabels(message, input), status);
  }
}
