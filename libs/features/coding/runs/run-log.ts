import type { Db } from '#db';
import { redactSecrets } from '#secrets';
import { clip } from '#text';

const MOST_ENTRIES = 500;
const LONGEST_ENTRY = 4200;

/** Makes text from the sandbox safe to store: shortens it, and removes secrets and characters that Postgres refuses. */
export function storable(text: string, max: number): string {
  return clip(redactSecrets(text.replaceAll('\0', '')), max).toWellFormed();
}

/** A run's log. Each line is stored at once, so that the portal can follow the run and a crash loses nothing. */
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
    // Ignore a failed write: losing a log line is better than ending a run that has cost money.
    this.writing = this.writing.then(write).catch(() => undefined);
  }

  async flushed(): Promise<void> {
    await this.writing;
  }
}
