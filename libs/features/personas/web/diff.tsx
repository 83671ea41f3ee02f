import { diffLines } from 'diff';
import { Muted } from '#portal/ui';

/** Past this many changed lines, finding the shortest diff would hold up the typing. */
const LONGEST_EDIT = 500;

/** Shows the changed lines, with one unchanged line above each group of them. */
export function Diff({ from, to }: { from: string; to: string }) {
  const changes = diffLines(`${from}\n`, `${to}\n`, { maxEditLength: LONGEST_EDIT });
  if (!changes) return <Muted>Nearly all of it differs.</Muted>;
  if (from === to) return <Muted>The text is the same.</Muted>;
  return (
    <div className="diff" aria-label="Changes">
      {changes.map(({ added, removed, value }, index) => {
        if (added)
          return (
            <ins key={index} className="tone-good">
              {value}
            </ins>
          );
        if (removed)
          return (
            <del key={index} className="tone-bad">
              {value}
            </del>
          );
        return index < changes.length - 1 && <span key={index}>{value.trimEnd().split('\n').at(-1)}</span>;
      })}
    </div>
  );
}
