import { column, defineCollection, joinParts, type RowOf, showTime } from '#records';
import { DAY_MS } from '#time';

const { alias, choice, link, notes, optional, orElse, text, time } = column;

export const STAGE = choice(['planned', 'announcement', 'voting', 'finale', 'done', 'cancelled'], {
  announced: 'announcement',
  vote: 'voting',
  final: 'finale',
  finished: 'done',
  canceled: 'cancelled',
});

export const isOn = ({ stage }: { stage: string }) => stage !== 'done' && stage !== 'cancelled';

export const BATTLES = defineCollection({
  name: 'battles',
  noun: 'battle',
  about: 'battles, soonest first',
  skill: 'battles',
  command: 'battle',
  without: ['add'],
  fields: {
    artists: alias(text(), 'matchup', 'battle', 'title', 'name'),
    starts: alias(time(), 'start', 'when', 'date', 'time'),
    stage: alias(orElse(STAGE, 'planned'), 'status'),
    link: alias(optional(link()), 'url'),
    notes: optional(notes()),
  },
  line: (battle, zone) =>
    joinParts(battle.artists, showTime(battle.starts, zone), battle.stage, battle.link, battle.notes),
  isOpen: isOn,
  rank: ({ starts }) => starts,
  // A battle stays listed for a week, because voting goes on after the start and not every battle is marked done.
  since: () => new Date(Date.now() - 7 * DAY_MS).toISOString(),
});
export type Battle = RowOf<typeof BATTLES>;

const CONTRACT = choice(['none', 'sent', 'signed', 'declined'], { no: 'none', pending: 'sent', yes: 'signed' });
const READINESS = choice(['not ready', 'preparing', 'ready'], { no: 'not ready', yes: 'ready' });

export const ARTISTS = defineCollection({
  name: 'artists',
  noun: 'artist',
  about: 'the artist queue, with contract and readiness',
  skill: 'battles',
  command: 'artist',
  fields: {
    name: alias(text(), 'artist'),
    contract: orElse(CONTRACT, 'none'),
    readiness: alias(orElse(READINESS, 'not ready'), 'ready'),
    status: orElse(choice(['queued', 'booked', 'left']), 'queued'),
    notes: optional(notes()),
  },
  line: (artist) =>
    joinParts(
      artist.name,
      `contract: ${artist.contract}`,
      artist.readiness,
      artist.status !== 'queued' && artist.status,
      artist.notes,
    ),
  isOpen: ({ status }) => status === 'queued',
});

/** The line that ends a post about a battle. No model writes it, so it can be rewritten when the battle moves. */
export function detailsOf(battle: Pick<Battle, 'artists' | 'starts' | 'link'>, zone: string): string {
  return [`${battle.artists} · ${showTime(battle.starts, zone)}`, battle.link].filter(Boolean).join('\n');
}
