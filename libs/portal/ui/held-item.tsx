import { createContext, type ReactNode, use, useEffect, useState } from 'react';

interface Hold {
  /** Keeps the item on screen, until the returned function is called. */
  keep(): () => void;
  /** The item is no longer in its list. */
  isGone: boolean;
}

const HoldContext = createContext<Hold | undefined>(undefined);

/** Keeps the surrounding list item on screen while the caller is mounted. True once the item has left its list. */
export function useHeldItem(): boolean {
  const hold = use(HoldContext);
  const [first] = useState(hold);
  useEffect(() => first?.keep(), [first]);
  return hold?.isGone ?? false;
}

interface Props<Item> {
  items: Item[];
  keyOf: (item: Item) => string | number;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

/** A list's items. One that is being edited stays when a refresh drops it, so that what was typed is not lost. */
export function Items<Item>({ items, keyOf, empty, children }: Props<Item>) {
  const [held, setHeld] = useState<Item>();
  const gone = held !== undefined && !items.some((item) => keyOf(item) === keyOf(held)) ? held : undefined;
  const shown = gone === undefined ? items : [...items, gone];
  if (shown.length === 0) return empty;

  return shown.map((item) => {
    const keep = () => {
      setHeld(item);
      return () => setHeld(undefined);
    };
    return (
      <HoldContext key={keyOf(item)} value={{ keep, isGone: item === gone }}>
        {children(item)}
      </HoldContext>
    );
  });
}
