import { SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Input, Item, ListRoute } from '../api/client';
import { useList } from '../api/hooks';
import { Notice } from './badge';
import { Button } from './button';
import { TextField } from './fields';
import { Items } from './held-item';
import { Empty, Stack } from './layout';
import { useParam } from './param';

const TYPING_MS = 250;

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null };
  children: (data: Data) => ReactNode;
}

/** Shows a query's data. If a later poll fails, the old data stays on screen below the error. */
export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>) {
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data === undefined ? !error && <p className="loading">Loading…</p> : children(data)}
    </>
  );
}

function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

interface ListProps<R extends ListRoute> {
  route: R;
  input: Input<R>;
  /** The label of a search box, whose words go to the route as `q`. */
  search?: 'q' extends keyof Input<R> ? string : never;
  /** Fields to show beside the search box. */
  filters?: ReactNode;
  /** Shown over the items, such as actions on several of them. */
  above?: (items: Item<R>[]) => ReactNode;
  empty: ReactNode;
  keyOf: (item: Item<R>) => string | number;
  children: (item: Item<R>) => ReactNode;
}

/** A list that keeps itself fresh, with search and "Show more". */
export function List<R extends ListRoute>({
  route,
  input,
  search,
  filters,
  above,
  empty,
  keyOf,
  children,
}: ListProps<R>) {
  const [typed, setTyped] = useParam('q', '');
  const q = useSettled(search ? typed.trim() : '');
  const list = useList(route, q ? { ...input, q } : input);
  const nothing = q ? (
    <Empty icon={SearchX} title="Nothing matches">
      Try fewer words, or other ones.
    </Empty>
  ) : (
    empty
  );

  return (
    <Stack>
      {(search ?? filters) && (
        <div className="filters" role="search">
          {search && (
            <TextField bare type="search" label={search} placeholder={search} value={typed} onChange={setTyped} />
          )}
          {filters}
        </div>
      )}
      {list.data && above?.(list.data)}
      <Loaded query={list}>
        {(items) => (
          <Items items={items} keyOf={keyOf} empty={nothing}>
            {children}
          </Items>
        )}
      </Loaded>
      {list.hasNextPage && (
        <Button busy={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()}>
          Show more
        </Button>
      )}
    </Stack>
  );
}
