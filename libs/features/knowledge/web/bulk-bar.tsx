import './knowledge.css';
import { Row } from '#portal/ui';
import { Decisions, isDecidable } from './decisions';
import type { Entry } from './entry-card';

const MOST_AT_ONCE = 200;

interface Props {
  entries: Entry[];
  chosen: number[];
  setChosen: (ids: number[]) => void;
  onDecided: (ids: number[]) => void;
}

/** Acts only on what is listed, so an entry that a search has hidden is never decided unseen. */
export function BulkBar({ entries, chosen, setChosen, onDecided }: Props) {
  const open = entries.filter(isDecidable);
  const all = open.slice(0, MOST_AT_ONCE);
  const selected = open.filter(({ id }) => chosen.includes(id));
  if (open.length === 0) return null;
  return (
    <div className="bulk-bar" role="toolbar" aria-label="Selected contributions">
      <Row spread>
        <label className="choice">
          <input
            type="checkbox"
            aria-label="Select all shown"
            checked={selected.length >= all.length}
            onChange={({ target }) => setChosen(target.checked ? all.map(({ id }) => id) : [])}
          />
          {selected.length > 0 ? `${selected.length} selected` : 'Select all shown'}
        </label>
        <Row>
          <Decisions entries={selected} onDecided={onDecided} />
        </Row>
      </Row>
    </div>
  );
}
