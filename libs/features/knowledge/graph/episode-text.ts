import { DateTime } from 'luxon';
import type { EntrySource, EpisodeKind } from '#db';
import { type Authored, nameOf, textOf } from '../entry.js';
import { episodeNameOf } from './episodes.js';

const SOURCE_TAGS: Record<EntrySource, string> = {
  website: 'web',
  chat: 'telegram',
  api: 'api',
  mcp: 'mcp',
  admin: 'admin',
};

interface Wording {
  zone: string;
  submittedVia: string;
  sourcePrefix: string;
}

function provenanceOf({ author, submittedAt }: Authored, { zone, submittedVia }: Wording): string {
  const name = author.handle ? `@${author.handle}` : nameOf(author);
  const who = !author.fid ? name : author.handle || author.name ? `${name} (${author.fid})` : `FID ${author.fid}`;
  return `Submitted by ${who} via ${submittedVia}, ${DateTime.fromJSDate(submittedAt, { zone }).toISODate()}.`;
}

/**
 * A correction repeats the retracted text, so that Bonfire knows what to contradict, unless the text holds personal
 * data.
 */
function correctionOf(entry: Authored): string {
  const notice = `Correction: ${episodeNameOf('promotion', entry)} was retracted, and must not be relied on.`;
  return entry.personalData ? notice : `${notice} It said:\n${textOf(entry)}`;
}

/** The fields of `episode/create`. It has no `uuid`, which Bonfire would look up and fail on. */
export function episodeOf(kind: EpisodeKind, entry: Authored, wording: Wording): object {
  const isPromotion = kind === 'promotion';
  return {
    name: episodeNameOf(kind, entry),
    episode_body: `${isPromotion ? textOf(entry) : correctionOf(entry)}\n\n${provenanceOf(entry, wording)}`,
    source: 'text',
    source_description: `${wording.sourcePrefix}-${SOURCE_TAGS[entry.source]}`,
    reference_time: (isPromotion ? entry.submittedAt : new Date()).toISOString(),
  };
}
