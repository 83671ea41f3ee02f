import { keepPreviousData, QueryClient, useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { useId, useRef } from 'react';
import { toast } from '../ui/toast';
import {
  call,
  type Input,
  type Item,
  type ListRoute,
  type Output,
  type Paged,
  type ReadRoute,
  type Route,
} from './client';

const POLL_MS = 4000;

// No retries, because the next poll is one. "always", because a local fleet answers while the browser is offline.
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

interface ReadOptions {
  everyMs?: number | false;
  enabled?: boolean;
}

/** Reads a route, and again every few seconds while the tab is in view. */
export function useApi<R extends ReadRoute>(
  route: R,
  input: Input<R>,
  { everyMs = POLL_MS, enabled }: ReadOptions = {},
) {
  return useQuery({ queryKey: [route, input], queryFn: () => call(route, input), refetchInterval: everyMs, enabled });
}

/** Reads a list page by page. When the filters change, the old items stay until the new ones arrive. */
export function useList<R extends ListRoute>(route: R, input: Input<R>, { everyMs = POLL_MS }: ReadOptions = {}) {
  return useInfiniteQuery({
    queryKey: [route, input, 'pages'],
    queryFn: async ({ pageParam }) => (await call(route, { ...input, cursor: pageParam })) as Paged<Item<R>>,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    placeholderData: keepPreviousData,
    refetchInterval: everyMs,
  });
}

interface ActionOptions<R extends Route> {
  /** Shown as a toast when it has worked. */
  done?: string | ((output: Output<R>) => string);
  onDone?: (output: Output<R>) => void;
}

/** A write, done once however often it is tried. Its refusal is shown as a toast, and everything on screen is read again afterwards. */
export function useAction<R extends Route>(route: R, { done, onDone }: ActionOptions<R> = {}) {
  const sender = useId();
  const underWay = useRef(new Set<string>());
  const { mutate, isPending, data } = useMutation({
    mutationFn: (input: Input<R>) => call(route, input, sender),
    onSettled: (_output, _error, input) => void underWay.current.delete(JSON.stringify(input)),
    onSuccess: async (output) => {
      // Refresh before `onDone`, so that a form which it resets never shows the old value.
      await queries.invalidateQueries();
      if (done) toast(typeof done === 'string' ? done : done(output));
      onDone?.(output);
    },
    onError: ({ message }) => {
      toast(message, 'bad');
      void queries.invalidateQueries();
    },
  });
  // `busy` is true only from the next render, which a second press can come before.
  const run: typeof mutate = (...request) => {
    const input = JSON.stringify(request[0]);
    if (underWay.current.has(input)) return;
    underWay.current.add(input);
    mutate(...request);
  };
  return { run, busy: isPending, result: data };
}
