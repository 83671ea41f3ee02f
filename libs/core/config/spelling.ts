import { distance } from 'fastest-levenshtein';

/** The known name that `typed` probably means: one that differs by a letter or two, or that it is a part of. */
export function meantName(typed: string, known: Iterable<string>): string | undefined {
  const said = typed.toLowerCase().replaceAll('-', '_');
  const slips = (name: string) => distance(said, name.toLowerCase());
  const isPartOf = (name: string) => said.length > 3 && name.toLowerCase().includes(said);
  return [...known]
    .filter((name) => slips(name) <= Math.min(2, said.length / 3) || isPartOf(name))
    .toSorted((a, b) => slips(a) - slips(b))[0];
}
