import type { Db } from '#db';
import { redactSecrets } from '#secrets';
import { clip } from '#text';

const MOST_ENTRIES = 500;
const LONGEST_ENTRY = 4200;

/** Text from the sandbox, fit to keep: short, without secrets, and without what Postgres refuses. */
export function storable(text: string, max: number): string {
  return clip(redactSecrets(text.replaceAll('\0', '')), max).toWellFormed();
}

/** What a run did, stored as it happens, so that the portal can follow it and a crash leaves it. */
export class RunLog {
  private entries = 0;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Db,
    private readonly id: string,
  ) {}

  add(text: string): void {
    if (++this.entries > MOST_ENTRIES) return;
    const entry = this.entries < MOST_ENTRIES ? storable(text.trim(), LONGEST_ENTRY) : 'The rest is not kept.';
    const write = () => this.db.codingRun.updateMany({ where: { id: this.id }, data: { log: { push: entry } } });
    // A lost line must not end a run that is being paid for.
    this.writing = this.writing.then(write).catch(() => undefined);
  }

  async flushed(): Promise<void> {
    await this.writing;
  }
}
