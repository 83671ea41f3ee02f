/** One item of a feed, or one mail, as plain text. */
export interface Entry {
  id: string | null;
  title: string;
  link: string | null;
  text: string;
  /** ISO 8601, in UTC. */
  published: string | null;
}

export interface ParsedFeed {
  title: string;
  /** In document order. */
  items: Entry[];
}

/** How much of an item's text is kept, and shown to the model. */
export const TEXT_LIMIT = 1200;
