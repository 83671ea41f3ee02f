import { useSearchParams } from 'wouter';

/** State that lives in the address, so that a reload, a bookmark and the back button keep it. */
export function useParam<Value extends string = string>(
  name: string,
  fallback: NoInfer<Value>,
): [Value, (value: Value) => void] {
  const [params, setParams] = useSearchParams();
  const set = (value: Value) => {
    const next = new URLSearchParams(location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true });
  };
  return [(params.get(name) as Value | null) ?? fallback, set];
}
